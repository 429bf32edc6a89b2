"""The profile's figures and the content hash, computed in the engine."""

import hashlib
import json
from typing import Any

from factbound.data.profile import Column, ColumnType, Note
from factbound.data.results import plain
from factbound.data.sql import Connection, Rows, column_types, one_row, quoted, rows
from factbound.data.staging import Staged, Workspace, note

MAX_VALUES = 50
_EXACT_ROWS = 100_000
_MISSING_CODES = {sign * (10**digits - 1) for sign in (1, -1) for digits in range(3, 10)} | {-99}
_TYPES: dict[str, ColumnType] = {
    "BIGINT": "integer",
    "DOUBLE": "number",
    "DATE": "date",
    "TIMESTAMP": "datetime",
    "BOOLEAN": "boolean",
    "VARCHAR": "text",
}


def digest(con: Connection, table: str) -> str:
    types = column_types(con, table)
    # The outer hash mixes a row's cells, so that values swapped between rows change the sum.
    contents = one_row(con, f"SELECT count(*), sum(hash(hash({', '.join(map(quoted, types))}))) FROM {table}")
    return hashlib.sha256(json.dumps([types, contents]).encode()).hexdigest()[:32]


def measure(work: Workspace, staged: Staged) -> tuple[int, list[Column]]:
    """The number of rows, and the columns."""
    (count,) = one_row(work.con, f"SELECT count(*) FROM {staged.table}")
    types = [_TYPES[kind] for kind in staged.types(work)]
    figures = _label_figures(work, staged) | _value_figures(work.con, staged.table, types, count)
    columns = []
    for place, heading in enumerate(staged.headings):
        found = figures.get(place, {"filled": 0, "distinct": 0})
        nulls = count - found.pop("filled")
        columns.append(
            Column(name=heading.name, description=heading.description, type=types[place], nulls=nulls, **found)
        )
    return count, columns


def _label_figures(work: Workspace, staged: Staged) -> dict[int, dict[str, Any]]:
    common = f"arg_min(value, (-n, value), {MAX_VALUES})"
    found = rows(work.con, f"SELECT place, sum(n), count(*), {common} FROM {staged.labels(work)} GROUP BY place")
    return {place: {"filled": n, "distinct": distinct, "values": values} for place, n, distinct, values in found}


def _value_figures(con: Connection, table: str, types: list[ColumnType], count: int) -> dict[int, dict[str, Any]]:
    wanted = {}
    for place, kind in enumerate(types):
        c = f"c{place}"
        if kind == "text":
            continue
        wanted[place, "filled"] = f"count({c})"
        wanted[place, "distinct"] = f"list_unique(list({c}))" if count <= _EXACT_ROWS else f"approx_count_distinct({c})"
        if kind != "boolean":
            wanted |= {(place, "min"): f"min({c})", (place, "max"): f"max({c})"}
        if kind in ("integer", "number"):
            wanted[place, "sum"] = f"sum({c})" if kind == "integer" else f"printf('%.15g', fsum({c}))::DOUBLE"
    figures: dict[int, dict[str, Any]] = {}
    found = one_row(con, f"SELECT {', '.join(wanted.values())} FROM {table}") if wanted else ()
    for (place, figure), value in zip(wanted, found, strict=True):
        figures.setdefault(place, {})[figure] = plain(value)
    for place, column in figures.items():
        if count > _EXACT_ROWS and column["distinct"] <= 2 * MAX_VALUES:
            (column["distinct"],) = one_row(con, f"SELECT count(DISTINCT c{place}) FROM {table}")
        column["distinct"] = min(column["distinct"], column["filled"])
    return figures


def suspected_codes(run: Rows, table: str, columns: list[Column]) -> list[Note]:
    """An extreme such as -999 that lies far from every other value probably stands for "unknown"."""
    notes = []
    for place, column in enumerate(columns):
        for code in (end for end in (column.min, column.max) if isinstance(end, int | float) and end in _MISSING_CODES):
            c = f"c{place}"
            query = f"SELECT count_if({c} = {code}), max({c} / {code}) FILTER ({c} <> {code}) FROM {table}"
            ((count, nearest),) = run(query)
            if nearest is not None and nearest < 1 / 3:
                notes.append(note("missing_code", warning=True, column=column.name, code=int(code), count=count))
    return notes
