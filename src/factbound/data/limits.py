"""How much can be read. Each limit lies above what people bring, and is checked before the work that it bounds."""

import errno
import os
import re

import duckdb

from factbound.errors import InputError

MAX_COLUMNS = 5_000
MAX_TABLES_IN_SHEET = 200
MAX_NESTING = 32
MAX_COPIED_BYTES = 20_000_000_000
MAX_WORKBOOK_BYTES = 2_000_000_000
MAX_COPIED_PARQUET_BYTES = 250_000_000

MEMORY_VARIABLE = "FACTBOUND_MEMORY_LIMIT"


def check_columns(source: object, count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"{source} has over {MAX_COLUMNS:,} columns. Keep those that the analysis needs.")


def check_size(source: object, size: int) -> None:
    if size > MAX_COPIED_BYTES:
        raise InputError(
            f"{source} holds over {MAX_COPIED_BYTES / 1e9:g} GB, too much to copy into a run. "
            "Save it as Parquet, which is read where it lies."
        )


def memory_limit(chosen: str | None) -> str | None:
    """The user's limit, from the option or else the environment."""
    limit = chosen or os.environ.get(MEMORY_VARIABLE)
    if limit and not re.fullmatch(r"(?i)\d+(\.\d+)? ?[MGT]i?B", limit):
        raise InputError(f"{limit!r} is not a size. Set --memory-limit or {MEMORY_VARIABLE} like 500MB or 4GB.")
    return limit


def is_out_of_room(error: Exception) -> bool:
    """Whether memory or a disk is full, which says nothing against the file being read."""
    is_full = any(os.strerror(code) in str(error) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG))
    return is_full or isinstance(error, duckdb.OutOfMemoryException)
