"""Text packed with Zstandard. Python unpacks it only from 3.14 on, so the engine's CSV reader does, line by line."""

import os
from collections.abc import Iterator
from typing import IO

import duckdb

from factbound.data.formats.dialect import Dialect
from factbound.data.staging import Origin, Workspace
from factbound.errors import InputError

_FRAME, _SKIPPABLE_FRAMES = 0xFD2FB528, range(0x184D2A50, 0x184D2A60)
_RUN_BLOCK = 1


def blocks_of(work: Workspace, origin: Origin) -> Iterator[bytes]:
    with origin.file.open("rb") as stream:
        while stream.peek(1):
            _pass_frame(stream)
    reader = Dialect("\x1f", "", "").reader(origin.file, 1, "compression = 'zstd'")
    try:
        lines = work.con.execute(f"SELECT concat(c0, chr(10)) FROM {reader}")
        while batch := lines.fetchmany(10_000):
            yield "".join(line for (line,) in batch).encode()
    except duckdb.InvalidInputException as error:
        raise InputError(f"{origin} does not hold lines of UTF-8 text. Unpack it first.") from error


def _pass_frame(stream: IO[bytes]) -> None:
    """The engine reads a file that is cut short without a word, so its frames (RFC 8878) are walked to their ends."""
    magic = _number(stream, 4)
    if magic in _SKIPPABLE_FRAMES:
        stream.seek(_number(stream, 4), os.SEEK_CUR)
        return
    if magic != _FRAME:
        raise EOFError
    flags = _number(stream, 1)
    is_one_segment = flags >> 5 & 1
    _read(stream, 1 - is_one_segment + (0, 1, 2, 4)[flags & 3] + (is_one_segment, 2, 4, 8)[flags >> 6])
    is_last = 0
    while not is_last:
        header = _number(stream, 3)
        is_last = header & 1
        _read(stream, 1 if header >> 1 & 3 == _RUN_BLOCK else header >> 3)
    _read(stream, 4 * (flags >> 2 & 1))  # The checksum.


def _number(stream: IO[bytes], size: int) -> int:
    return int.from_bytes(_read(stream, size), "little")


def _read(stream: IO[bytes], size: int) -> bytes:
    if len(found := stream.read(size)) < size:
        raise EOFError
    return found
