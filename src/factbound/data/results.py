"""A query's result as plain values of bounded size."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Any

from factbound.data.sql import Connection, literal
from factbound.errors import FormulaError

MAX_CELL_BYTES = 100_000
MAX_RESULT_BYTES = 100_000_000
TOO_LONG = "A value in the result is too long. Return rows, not one long list or string."
_CELLS_PER_FETCH = 1_000
_SMALL_TYPES = {"boolean", "float", "double", "decimal", "date"} | {
    sign + size for sign in ("", "u") for size in ("tinyint", "smallint", "integer", "bigint", "hugeint")
}


@dataclass(frozen=True)
class Result:
    columns: list[str]
    types: list[str]
    rows: list[tuple[Any, ...]]
    truncated: bool

    def records(self) -> list[dict[str, Any]]:
        """Row objects. A repeated column name gets its place added, so that no value is lost."""
        names = [f"{name}_{at}" if name in self.columns[: at - 1] else name for at, name in enumerate(self.columns, 1)]
        return [dict(zip(names, row, strict=True)) for row in self.rows]


def fetch(con: Connection, sql: str, max_rows: int) -> Result:
    relation = con.sql(sql)
    cells = ", ".join(_bounded(f"#{place}", kind.id) for place, kind in enumerate(relation.types, 1))
    stream = con.execute(f"SELECT {cells} FROM query({literal(sql)}) LIMIT {max_rows + 1}")
    batches = iter(lambda: stream.fetchmany(1 + _CELLS_PER_FETCH // len(relation.columns)), [])
    return collect(relation.columns, [str(kind) for kind in relation.types], batches, max_rows)


def collect(columns: list[str], types: list[str], batches: Iterable[Sequence[Sequence[Any]]], max_rows: int) -> Result:
    rows: list[tuple[Any, ...]] = []
    size = 0
    for batch in batches:
        size += sum(len(cell) if isinstance(cell, str) else 8 for row in batch for cell in row)
        if size > MAX_RESULT_BYTES:
            raise FormulaError("The result is too large. Aggregate, or select fewer rows and columns.")
        rows.extend(tuple(map(plain, row)) for row in batch)
    return Result(columns, types, rows[:max_rows], len(rows) > max_rows)


def _bounded(cell: str, kind: str) -> str:
    """Anything that can be large is measured in the engine, before Python holds it."""
    if kind in _SMALL_TYPES:
        return cell
    if kind.startswith("timestamp"):
        return f"{cell}::TIMESTAMP"
    return (
        f"CASE WHEN strlen({cell}::VARCHAR) > {MAX_CELL_BYTES} THEN error({literal(TOO_LONG)}) ELSE {cell}::VARCHAR END"
    )


def plain(cell: object) -> Any:
    """The value as JSON can hold it."""
    if isinstance(cell, Decimal):
        return int(cell) if cell.as_tuple().exponent == 0 else float(cell)
    if isinstance(cell, float) and not math.isfinite(cell):
        return None
    return cell.isoformat() if isinstance(cell, date) else cell
