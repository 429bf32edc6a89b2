"""Writes that neither a kill nor a full disk can leave half done."""

import errno
import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from factbound.errors import FactboundError, causes

PARTIAL = ".*.partial"
_NO_SPACE = (errno.ENOSPC, errno.EDQUOT)


class _FullDisk(FactboundError):
    """Already explained, with the next step that suits how far the command had got."""


def write_whole(path: Path, content: str | bytes) -> None:
    if not path.parent.is_dir():
        path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(PARTIAL.replace("*", uuid.uuid4().hex))
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write_json(path: Path, value: object) -> None:
    write_whole(path, json.dumps(value, ensure_ascii=False, indent=1, allow_nan=False) + "\n")


def append_line(path: Path, line: str) -> None:
    """Adds to a log, in place of any line that an earlier writer left unfinished."""
    with path.open("a+b") as log:
        log.seek(max(0, log.seek(0, os.SEEK_END) - 1))
        if log.read(1) not in (b"", b"\n"):
            log.seek(0)
            log.truncate(log.read().rfind(b"\n") + 1)
        log.write(f"{line}\n".encode())


def is_full_disk(error: BaseException) -> bool:
    """Whether this error, or one behind it, is for lack of space."""
    for cause in causes(error):
        # DuckDB says so only in words. Its other errors may quote cells, which can hold any words.
        words = str(cause) if type(cause).__name__ in ("IOException", "FatalException", "TransactionException") else ""
        if any(getattr(cause, "errno", None) == code or os.strerror(code) in words for code in _NO_SPACE):
            return True
    return False


@contextmanager
def explaining_full_disk(next_step: str) -> Iterator[None]:
    """Also a decorator. Whatever a full disk made go wrong becomes one sentence."""
    try:
        yield
    except Exception as error:
        if isinstance(error, _FullDisk) or not is_full_disk(error):
            raise
        raise _FullDisk(f"The disk is full; free some space, then {next_step}.") from None
