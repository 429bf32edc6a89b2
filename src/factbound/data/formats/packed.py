"""Compressed files and zip archives, unpacked into the workspace."""

import bz2
import gzip
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path, PurePosixPath
from typing import IO

from factbound.data.formats import zstandard
from factbound.data.limits import check_size
from factbound.data.staging import Origin, Workspace
from factbound.errors import InputError

_OPENERS: dict[str, Callable[[Path], BufferedIOBase]] = {
    ".gz": gzip.GzipFile,
    ".bz2": bz2.BZ2File,
    ".xz": lzma.LZMAFile,
}
SUFFIXES = (*_OPENERS, ".zst", ".zip")
_BLOCK_BYTES = 1 << 22
_MAX_MEMBERS = 1_000
_UTF8_NAME = 0x800


def unpack(work: Workspace, origin: Origin) -> list[Path]:
    suffix, stem = origin.file.suffix.lower(), origin.file.stem
    try:
        if suffix == ".zip":
            return _unzip(work, origin)
        blocks = zstandard.blocks_of(work, origin) if suffix == ".zst" else _blocks(_OPENERS[suffix](origin.file))
        return [_save(work, origin, blocks, stem if Path(stem).suffix else f"{stem}.csv")]
    except (EOFError, RuntimeError, gzip.BadGzipFile, lzma.LZMAError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{origin} is damaged, cut short or has a password. Unpack it, or get it again.") from error


def _unzip(work: Workspace, origin: Origin) -> list[Path]:
    with zipfile.ZipFile(origin.file) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        check_size(origin, sum(member.file_size for member in members))
        if len(members) > _MAX_MEMBERS:
            raise InputError(f"{origin} holds over {_MAX_MEMBERS:,} files. Unpack those that the analysis needs.")
        return [_save(work, origin, _blocks(archive.open(member)), _name(member)) for member in members]


def _name(member: zipfile.ZipInfo) -> str:
    """Without its folders. Korean Windows writes names in CP949, and macOS in UTF-8, and neither says so."""
    name = member.filename
    if not member.flag_bits & _UTF8_NAME:
        readings = (name.encode("cp437").decode(encoding, "replace") for encoding in ("utf-8", "cp949"))
        name = next((reading for reading in readings if "\ufffd" not in reading), name)
    return PurePosixPath(name.replace("\\", "/").replace(":", "_")).name


def _blocks(stream: IO[bytes] | BufferedIOBase) -> Iterator[bytes]:
    with stream:
        while block := stream.read(_BLOCK_BYTES):
            yield block


def _save(work: Workspace, origin: Origin, blocks: Iterator[bytes], name: str) -> Path:
    folder = work.new_file()
    folder.mkdir()
    with (folder / name).open("wb") as target:
        for block in blocks:
            check_size(origin, target.tell() + len(block))
            target.write(block)
    return folder / name
