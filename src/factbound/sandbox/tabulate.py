"""Turn what a script tracks into typed columns of JSON-safe cells."""

import datetime as dt
import math
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

from factbound.sandbox.records import MAX_ROWS, Cell

_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "VARCHAR", dt.date: "DATE", dt.datetime: "TIMESTAMP"}


def tabulate(value: object) -> tuple[list[str], list[str], list[list[Cell]]]:
    """The column names, their DuckDB types, and the rows."""
    frame = _frame(value)
    if len(frame) > MAX_ROWS:
        raise ValueError(f"The table has {len(frame):,} rows and at most {MAX_ROWS:,} can be tracked. Aggregate it.")
    names = [_name(label) for label in frame.columns]
    if not names or len({name.lower() for name in names}) < len(names):
        raise ValueError(f"A tracked table needs columns with different names, not {names}.")
    types, columns = zip(*(_column(series) for _, series in frame.items()), strict=True)
    return names, list(types), [list(row) for row in zip(*columns, strict=True)]


def _frame(value: Any) -> pd.DataFrame:
    if isinstance(value, pd.Series):
        unnamed = value.name is None or value.name in value.index.names
        value = value.to_frame("value" if unnamed else value.name)
    if isinstance(value, pd.DataFrame):
        return _with_index(value)
    if isinstance(value, Mapping):
        return pd.DataFrame([dict(value)], dtype=object)
    if not pd.api.types.is_list_like(value):
        return pd.DataFrame({"value": [value]}, dtype=object)
    items = sorted(value) if isinstance(value, set) else list(value)
    records = items and all(isinstance(item, Mapping) for item in items)
    return pd.DataFrame(items if records else {"value": items}, dtype=object)


def _with_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Keep an index that holds labels, and drop one that only numbers the rows or repeats columns."""
    numbering = frame.index.names == [None] and pd.api.types.is_integer_dtype(frame.index)
    repeated = all(name in frame.columns for name in frame.index.names)
    return frame if numbering or repeated else frame.reset_index(allow_duplicates=True)


def _name(label: object) -> str:
    return "_".join(str(part) for part in (label if isinstance(label, tuple) else (label,)) if part != "")


def _column(series: pd.Series) -> tuple[str, list[Cell]]:
    cells = [_plain(cell) for cell in series.tolist()]
    kinds = {type(cell) for cell in cells if cell is not None}
    if kinds == {dt.datetime} and all(cell is None or cell.time() == dt.time() for cell in cells):
        # pandas has no type for dates: it reads them as midnight.
        kinds, cells = {dt.date}, [cell and cell.date() for cell in cells]
    kind = kinds.pop() if len(kinds) == 1 else float if kinds <= {int, float} else str
    convert: Any = kind.isoformat if kind in (dt.date, dt.datetime) else kind
    return _TYPES[kind], [None if cell is None else convert(cell) for cell in cells]


def _plain(cell: Any) -> Any:
    """The cell as None or exactly one of the types that have a column type."""
    if isinstance(cell, np.datetime64):
        cell = pd.Timestamp(cell)
    if cell is None or cell is pd.NA or cell is pd.NaT:
        return None
    if isinstance(cell, float | np.floating | Decimal):
        return float(cell) if math.isfinite(cell) else None
    if isinstance(cell, bool | np.bool_):
        return bool(cell)
    if isinstance(cell, dt.timedelta | np.timedelta64):
        raise TypeError("A duration cannot be tracked. Divide it by a unit, such as pd.Timedelta(days=1).")
    if isinstance(cell, int | np.integer):
        return int(cell) if -(2**63) <= cell < 2**63 else float(cell)
    if isinstance(cell, dt.datetime):
        return dt.datetime.combine(cell.date(), cell.time())
    if isinstance(cell, dt.date):
        return cell
    if isinstance(cell, str | dt.time | pd.Period | pd.Interval):
        return str(cell)
    raise TypeError(f"A cell must be a number, text, date or truth value, not {type(cell).__name__}.")
