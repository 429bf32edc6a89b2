"""Writing SQL around untrusted names and values."""

import glob
import os
from collections.abc import Callable, Iterable, Mapping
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


def all_empty(cells: Iterable[str]) -> str:
    return " AND ".join(f"{cell} ISNULL" for cell in cells)


def tally(table: str, places: Iterable[int]) -> str:
    """Each distinct value of the text columns c0, c1, … with its column's place and its count."""
    each = [f"SELECT {p}, c{p}, count(*) FROM {table} WHERE c{p} NOTNULL GROUP BY c{p}" for p in places]
    return " UNION ALL ".join(["SELECT 0 AS place, '' AS value, 0::BIGINT AS n WHERE false", *each])


def of_all_tables(relations: Mapping[str, str]) -> str:
    """The rows of all the relations, each with its key as `tbl`."""
    each = (f"SELECT {literal(name)} AS tbl, * FROM {relation}" for name, relation in relations.items())
    return f"({' UNION ALL '.join(each)})"


def reserved_words(con: Connection) -> set[str]:
    keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
    return {word for (word,) in rows(con, keywords)}
