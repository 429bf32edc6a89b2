"""Writing SQL around untrusted names and values."""

import glob
import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import duckdb

Connection = duckdb.DuckDBPyConnection
Rows = Callable[[str], list[tuple[Any, ...]]]
"""Runs a query, on whichever engine."""


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(value: str | Path) -> str:
    return "'" + (path_text(value) if isinstance(value, Path) else value).replace("'", "''") + "'"


def literals(values: Iterable[str]) -> str:
    return ", ".join(map(literal, values))


def matches(value: str, pattern: str) -> str:
    return f"regexp_full_match({value}, {literal(pattern)})"


def rows(con: Connection, sql: str) -> list[tuple[Any, ...]]:
    return con.execute(sql).fetchall()


def one_row(con: Connection, sql: str) -> tuple[Any, ...]:
    return rows(con, sql)[0]


def exists(con: Connection, clauses: str) -> bool:
    """Whether a query, given from its FROM on, has a row."""
    return bool(rows(con, f"SELECT 1 {clauses} LIMIT 1"))


def column_types(con: Connection, relation: str) -> dict[str, str]:
    return {name: kind for name, kind, *_ in rows(con, f"DESCRIBE SELECT * FROM {relation}")}


def connect(spill: Path) -> Connection:
    """An engine of its own, which downloads nothing and reads times alike on every machine."""
    con = duckdb.connect(config={"temp_directory": path_text(spill), "autoinstall_known_extensions": False})
    con.execute("SET GLOBAL TimeZone = 'UTC'; SET enable_progress_bar = false")
    return con


def path_text(path: str | Path) -> str:
    """A path as real text. In a non-UTF-8 locale Python holds its other letters as escapes."""
    return os.fsencode(path).decode(errors="replace")


def only_file(path: Path) -> str:
    """A path for the engine's readers, which would take brackets and stars in it for a pattern."""
    return literal(glob.escape(path_text(path)))


def contains(value: str, pattern: str) -> str:
    return f"regexp_matches({value}, {literal(pattern)})"


def replaced(value: str, pattern: str, by: str = "") -> str:
    return f"regexp_replace({value}, {literal(pattern)}, {literal(by)}, 'g')"


def extracted(value: str, pattern: str, group: int = 0) -> str:
    return f"regexp_extract({value}, {literal(pattern)}, {group})"


def unpivoted(table: str, places: Iterable[int]) -> str:
    """A row for each filled cell of the text columns c0, c1, …, with its `place`, as text, and its `value`."""
    named = ", ".join(f'c{place} AS "{place}"' for place in places)
    return f"{table} UNPIVOT (value FOR place IN ({named}))"


def all_empty(cells: Iterable[str]) -> str:
    return " AND ".join(f"{cell} ISNULL" for cell in cells)


def reserved_words(con: Connection) -> set[str]:
    keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
    return {word for (word,) in rows(con, keywords)}
