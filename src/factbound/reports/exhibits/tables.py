"""Tables and heat maps over a fact."""

from factbound.catalogue import say
from factbound.errors import FormulaError
from factbound.reports import values
from factbound.reports.document import Line, Table
from factbound.reports.exhibits.grids import GridColumn, pivot

MAX_ROWS = 30
MAX_COLUMNS = 8
MAX_HEAT_COLUMNS = 14


def table(columns: list[GridColumn], caption: Line, citation: int, lang: str) -> Table:
    if len(columns) > MAX_COLUMNS:
        raise FormulaError(f"A page holds {MAX_COLUMNS} columns. Name those to show: @table fact: a, b | Caption.")
    rows = zip(*(map(column.write, column.cells[:MAX_ROWS]) for column in columns), strict=True)
    return Table(
        caption=caption,
        headers=tuple(_header(column, lang) for column in columns),
        rows=tuple(rows),
        numeric=tuple(column.is_numeric for column in columns),
        citation=citation,
        note=_rows_note(len(columns[0].cells), lang),
    )


def _rows_note(count: int, lang: str) -> str:
    return say(lang, "report.rows_shown", shown=MAX_ROWS, count=count) if count > MAX_ROWS else ""


def _header(column: GridColumn, lang: str) -> str:
    unit = "" if values.shows_unit(column.unit) else values.unit_name(column.unit, lang)
    return f"{column.label} ({unit})" if unit and unit.casefold() not in column.label.casefold() else column.label


def heat_map(columns: list[GridColumn], caption: Line, citation: int, lang: str) -> Table:
    if len(columns) != 3:
        raise FormulaError("A heat map takes three columns: row, column, value.")
    keys, groups, measure = columns
    names, places = pivot(keys, groups, measure)
    if len(places) > MAX_HEAT_COLUMNS:
        raise FormulaError(f"A heat map holds {MAX_HEAT_COLUMNS} columns. Swap row and column, or pick fewer rows.")
    numbers = measure.numbers
    known = [number for number in numbers if number is not None] or [0.0]
    low, spread = min(known), (max(known) - min(known)) or 1
    strengths = [None if number is None else (number - low) / spread for number in numbers]
    lines = list(zip(names, *places.values(), strict=True))[:MAX_ROWS]
    return Table(
        caption=caption,
        headers=(keys.label, *places),
        rows=tuple((name, *("" if at is None else measure.texts[at] for at in line)) for name, *line in lines),
        numeric=(False, *(True for _ in places)),
        citation=citation,
        shades=tuple((None, *(None if at is None else strengths[at] for at in line)) for _, *line in lines),
        note=_rows_note(len(names), lang),
    )
