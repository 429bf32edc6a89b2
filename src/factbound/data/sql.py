"""Writing SQL around untrusted names and values."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: str | Path) -> str:
    return "'" + str(value).replace("'", "''") + "'"


def literals(values: Iterable[str]) -> str:
    return ", ".join(map(literal, values))


def matches(value: str, pattern: str) -> str:
    return f"regexp_full_match({value}, {literal(pattern)})"


def rows(con: Connection, sql: str) -> list[tuple[Any, ...]]:
    return con.execute(sql).fetchall()


def one_row(con: Connection, sql: str) -> tuple[Any, ...]:
    return rows(con, sql)[0]


def column_types(con: Connection, relation: str) -> dict[str, str]:
    return {name: kind for name, kind, *_ in rows(con, f"DESCRIBE SELECT * FROM {relation}")}


def connect(spill: Path) -> Connection:
    """An engine of its own, which downloads nothing and reads times alike on every machine."""
    con = duckdb.connect(config={"temp_directory": str(spill), "autoinstall_known_extensions": False})
    con.execute("SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false")
    return con
