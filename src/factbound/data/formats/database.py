"""SQLite and DuckDB files. Views are left out: they are someone else's code, and may read other files."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import replace

from factbound.data.formats.handover import text_table
from factbound.data.formats.typed import read_typed
from factbound.data.sql import literal, quoted, rows
from factbound.data.staging import Origin, Staged, Workspace, listed, note
from factbound.data.tidy import NoTableError
from factbound.errors import InputError


def read_database(work: Workspace, origin: Origin) -> list[Staged]:
    """Both kinds are often named .db, so the file's first bytes decide."""
    with origin.file.open("rb") as stream:
        start = stream.read(16)
    if start.startswith(b"SQLite format 3"):
        return _read_sqlite(work, origin)
    if start[8:12] == b"DUCK":
        return _read_duckdb(work, origin)
    raise InputError(f"{origin} is encrypted or is not a SQLite or DuckDB database. Export its tables as CSV.")


def _read_sqlite(work: Workspace, origin: Origin) -> list[Staged]:
    def read(table: Origin) -> Staged:
        cursor = source.execute(f"SELECT * FROM {quoted(table.sheet)}")
        names = [column[0] for column in cursor.description]
        # A SQLite column can hold any type, whatever it declares, so all of it is read as text.
        return read_typed(work, table, text_table(work, cursor, len(names)), names)

    try:
        with closing(sqlite3.connect(f"{origin.file.resolve().as_uri()}?mode=ro", uri=True)) as source:
            contents = source.execute(
                "SELECT name, sql LIKE 'CREATE TABLE%' FROM sqlite_master"
                " WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' ORDER BY name"
            )
            return _read_each(origin, dict(contents), read)
    except sqlite3.Error as error:
        raise InputError(f"{origin} is damaged or in use. Close the program that has it, or export it.") from error


def _read_duckdb(work: Workspace, origin: Origin) -> list[Staged]:
    catalog = work.new_name()
    work.con.execute(f"ATTACH {literal(origin.file.absolute())} AS {catalog} (TYPE duckdb, READ_ONLY)")
    found = rows(
        work.con,
        "SELECT if(table_schema = 'main', table_name, table_schema || '.' || table_name), table_type = 'BASE TABLE',"
        f" table_schema, table_name FROM information_schema.tables WHERE table_catalog = '{catalog}' ORDER BY 1",
    )
    paths = {name: f"{catalog}.{quoted(schema)}.{quoted(table)}" for name, _, schema, table in found}
    is_table = {name: stored for name, stored, *_ in found}
    tables = _read_each(origin, is_table, lambda table: read_typed(work, table, paths[table.sheet]))
    work.con.execute(f"DETACH {catalog}")
    return tables


def _read_each(origin: Origin, is_table: dict[str, bool], read: Callable[[Origin], Staged]) -> list[Staged]:
    tables = {}
    for name in filter(is_table.get, is_table):
        with suppress(NoTableError):
            tables[name] = read(replace(origin, sheet=name))
    if not tables:
        raise NoTableError(origin)
    if skipped := [name for name in is_table if name not in tables]:
        next(iter(tables.values())).notes.append(note("tables_left_out", tables=listed(skipped)))
    return list(tables.values())
