"""Bytes to text."""

import re
import shutil
from itertools import islice
from pathlib import Path

from factbound.errors import InputError

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp949", "cp1252", "cp932", "gb18030"]
_BLOCK_BYTES = 1 << 20
_SAMPLE_LINES = 500


def encoding_of(file: Path) -> str:
    sample = _telling_lines(file)
    # Text is never valid UTF-8 by chance, but the detector may still prefer Shift-JIS for a few accented words.
    if b"\0" not in sample and sample.decode(errors="replace").encode() == sample:
        return "utf_8"
    from charset_normalizer import from_bytes

    # A table repeats a few words among much punctuation, which the default threshold would reject as noise.
    best = from_bytes(sample, cp_isolation=_ENCODINGS, threshold=1.0).best()
    if best is None:
        raise InputError(f"{file.name} is not text in a known encoding. Save it as UTF-8.")
    return best.encoding


def _telling_lines(file: Path) -> bytes:
    """Lines that are not plain ASCII. Among thousands that are, the detector would overlook them."""
    with file.open("rb") as stream:
        while block := stream.read(_BLOCK_BYTES) + stream.readline():
            if b"\0" in block:
                return block[: len(block) // 2 * 2]
            if not block.isascii():
                lines = (line[0] for line in re.finditer(rb"[^\r\n]+[\r\n]?", block) if not line[0].isascii())
                return b"".join(islice(lines, _SAMPLE_LINES))
    return b""


def as_utf8(file: Path, encoding: str, copy: Path) -> Path:
    """The file itself if it is plain UTF-8, and otherwise a copy that is."""
    with file.open(encoding=encoding) as source:
        first = source.read(1)
        if encoding == "utf_8" and first != "\ufeff":
            return file
        with copy.open("w", encoding="utf-8", newline="") as target:
            target.write(first.removeprefix("\ufeff"))
            shutil.copyfileobj(source, target)
    return copy


def read_text(file: Path) -> str:
    return file.read_text(encoding=encoding_of(file)).removeprefix("\ufeff")
