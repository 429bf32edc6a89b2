"""A table's profile, computed on the server."""

from factbound.data.measure import MAX_VALUES, suspected_codes
from factbound.data.profile import Column, Table
from factbound.data.results import MAX_CELL_BYTES
from factbound.data.sql import Rows, quoted

_COLUMNS_AT_ONCE = 50


def measure(table: Table, rows: Rows) -> None:
    """Fills in the figures of a table whose columns have only their names and types."""
    name = quoted(table.name)
    for start in range(0, len(table.columns), _COLUMNS_AT_ONCE):
        columns = table.columns[start : start + _COLUMNS_AT_ONCE]
        wanted = [(column, field, sql) for column in columns for field, sql in _figures(column).items()]
        table.rows, *found = rows(f"SELECT count(*), {', '.join(sql for *_, sql in wanted)} FROM {name}")[0]
        for (column, field, _), value in zip(wanted, found, strict=True):
            setattr(column, field, float(f"{value:.15g}") if field == "sum" and isinstance(value, float) else value)
    for column in table.columns:
        cell = quoted(column.name)
        if column.type == "text":
            groups = f"SELECT left({cell}, {MAX_CELL_BYTES}) FROM {name} WHERE {cell} IS NOT NULL GROUP BY 1"
            column.values = [value for (value,) in rows(f"{groups} ORDER BY count(*) DESC, 1 LIMIT {MAX_VALUES}")]
    places = ", ".join(f"{quoted(column.name)} AS c{place}" for place, column in enumerate(table.columns))
    table.notes += suspected_codes(rows, f"(SELECT {places} FROM {name})", table.columns)


def _figures(column: Column) -> dict[str, str]:
    cell = quoted(column.name)
    figures = {"nulls": f"count(*) - count({cell})", "distinct": f"count(DISTINCT {cell})"}
    if column.type not in ("text", "boolean"):
        figures |= {"min": f"min({cell})", "max": f"max({cell})"}
    return figures | ({"sum": f"sum({cell})"} if column.type in ("integer", "number") else {})
