"""Parquet. A large file is read where it lies."""

from pathlib import Path

import duckdb

from factbound.data import limits
from factbound.data.formats.typed import read_typed
from factbound.data.sql import column_types, literal, only_file
from factbound.data.staging import Origin, Staged, Workspace
from factbound.errors import InputError

_ALLOWED = "current_setting('allowed_paths')"


def read_parquet(work: Workspace, origin: Origin) -> list[Staged]:
    in_place = not origin.archive and origin.file.stat().st_size > limits.MAX_COPIED_PARQUET_BYTES
    path = _where_allowed(work, origin) if in_place else only_file(origin.file)
    reader = f"read_parquet({path}, hive_partitioning = false)"
    try:
        column_types(work.con, reader)
    except (duckdb.InvalidInputException, duckdb.IOException) as error:
        raise InputError(f"{origin} is damaged or is not a Parquet file. Export it again.") from error
    return [read_typed(work, origin, reader, in_place=in_place)]


def _where_allowed(work: Workspace, origin: Origin) -> str:
    """The file's path for an engine that has been allowed it, and an explanation for one that has not."""
    file = origin.file.resolve()
    work.con.execute(f"SET GLOBAL allowed_paths = list_append({_ALLOWED}, {literal(file)})")
    refusal = literal(f"{origin} is too large for scripts to read. Aggregate it in a SQL fact, and read that fact.")
    is_allowed = f"contains(array_to_string({_ALLOWED}, ''), {literal(Path(file.name))})"
    return f"if({is_allowed}, {only_file(file)}, error({refusal}))"
