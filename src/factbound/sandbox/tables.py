"""The tables and earlier facts as one script sees them, and a record of what it read."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from factbound.sandbox import shake
from factbound.sandbox.names import mentioned, quoted
from factbound.sandbox.records import Limits

# One thread keeps the order of rows, and so sums of floats, the same on every run.
_ONE_THREAD: dict[str, Any] = {"threads": 1, "async_threads": 0}
_PARSE = "SELECT json_serialize_sql(?)"
_TABLE_NAMES = "SELECT table_name FROM duckdb_tables() UNION SELECT view_name FROM duckdb_views() WHERE NOT internal"


def rehearse() -> None:
    """A process's first connection builds the parser and takes twice as long as a later one."""
    with duckdb.connect(config=_ONE_THREAD) as connection:
        connection.execute("SELECT 1, 'text'").df()


class Tables:
    def __init__(self, database: Path, limits: Limits) -> None:
        config = {**_ONE_THREAD, "memory_limit": f"{limits.memory_mb // 2}MiB", "temp_directory": ""}
        self._connection = duckdb.connect(database, read_only=True, config=config)
        for setup in ("SET enable_progress_bar = false", "SET enable_external_access = false", "SELECT setseed(0)"):
            self._connection.execute(setup).fetchall()
        self._catalog = quoted(self._connection.execute("SELECT current_database()").fetchall()[0][0])
        self._stored = sorted(name for (name,) in self._connection.execute(_TABLE_NAMES).fetchall())
        self._views: Mapping[str, str] = {}
        self._shaken = False
        self._undefined: set[str] = set()
        self._read: dict[str, list[str]] = {}
        self._queries: list[str] = []

    def begin(self, views: Mapping[str, str], *, shaken: bool) -> None:
        self._views, self._shaken = views, shaken
        self._undefined = {*views, *(self._stored if shaken else ())}

    def whole(self, name: str) -> pd.DataFrame:
        known = {known.lower(): known for known in self._names()}
        if name.lower() not in known:
            raise LookupError(f"There is no table {name!r}. Choose from: {', '.join(known.values())}.")
        frame = self._fetch(f"FROM {quoted(name)}")
        self._read[known[name.lower()]] = list(frame.columns)
        return frame

    def query(self, query: str) -> pd.DataFrame:
        frame = self._fetch(query)
        self._queries.append(query)
        for name in self._sources(query):
            if name not in self._read:
                self._read[name] = self._connection.sql(f"FROM {quoted(name)}").columns
        return frame

    def read(self, wording: str) -> dict[str, list[str]]:
        """Each table that was read, with its only column or those that a query or the script's wording names."""
        text = "\n".join([wording, *self._queries])
        return {name: mentioned(columns, text) if len(columns) > 1 else columns for name, columns in self._read.items()}

    def _names(self) -> list[str]:
        return [*self._stored, *self._views]

    def _fetch(self, query: str) -> pd.DataFrame:
        self._define_for(query)
        return self._connection.execute(query).df()

    def _define_for(self, query: str) -> None:
        """Create the views that the query may need. A run has many facts, and a script reads few of them."""
        for name in mentioned(sorted(self._undefined), query):
            if name in self._undefined:
                self._undefined.remove(name)
                self._connection.execute(f"CREATE TEMP VIEW {quoted(name)} AS {self._definition(name)}").fetchall()

    def _definition(self, name: str) -> str:
        """A temporary view hides the stored table of the same name, so that every query sees the shaken rows."""
        if name not in self._views:
            return shake.table(self._connection, f"{self._catalog}.main.{quoted(name)}")
        select = self._views[name]
        self._define_for(select)
        return shake.fact(self._connection, name, select) if self._shaken else select

    def _sources(self, query: str) -> list[str]:
        """The tables in the engine's parse tree or, for a statement that has none, those that the text mentions."""
        nodes: list[dict[str, Any]] = []
        json.loads(self._connection.execute(_PARSE, [query]).fetchall()[0][0], object_hook=nodes.append)
        named = {node["path"][-1].lower() for node in nodes if node.get("path")}
        return [name for name in mentioned(self._names(), query) if nodes[-1]["error"] or name.lower() in named]
