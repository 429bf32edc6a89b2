"""The profile's figures and the content hash, computed in the engine."""

import hashlib
import json
from typing import Any

from factbound.data.profile import Column, ColumnType
from factbound.data.results import plain
from factbound.data.sql import Connection, column_types, one_row, quoted

MAX_VALUES = 50
_TYPES: dict[str, ColumnType] = {
    "BIGINT": "integer",
    "DOUBLE": "number",
    "DECIMAL": "number",
    "DATE": "date",
    "TIMESTAMP": "datetime",
    "BOOLEAN": "boolean",
    "VARCHAR": "text",
}


def digest(con: Connection, table: str) -> str:
    types = column_types(con, table)
    contents = one_row(con, f"SELECT count(*), sum(hash({', '.join(map(quoted, types))})) FROM {table}")
    return hashlib.sha256(json.dumps([types, contents]).encode()).hexdigest()[:32]


def measure(con: Connection, table: str) -> list[Column]:
    columns = []
    for name, sql_type in column_types(con, table).items():
        kind, c = _TYPES.get(sql_type.split("(")[0], "text"), quoted(name)
        total = f"sum({c})" if kind in ("integer", "number") else "NULL"
        span = f"min({c}), max({c})" if kind not in ("text", "boolean") else "NULL, NULL"
        found: Any = one_row(con, f"SELECT count(*) - count({c}), count(DISTINCT {c}), {span}, {total} FROM {table}")
        nulls, distinct, low, high, total = map(plain, found)
        top = f"SELECT {c}::VARCHAR FROM {table} WHERE {c} NOTNULL GROUP BY 1 ORDER BY count(*) DESC, 1 LIMIT 50"
        values = [v for (v,) in con.execute(top).fetchall()] if kind == "text" else []
        columns.append(
            Column(name=name, type=kind, nulls=nulls, distinct=distinct, min=low, max=high, sum=total, values=values)
        )
    return columns
