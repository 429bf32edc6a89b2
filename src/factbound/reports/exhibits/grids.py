"""The rows and columns that a table or a chart takes from a fact."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

from factbound.errors import FormulaError
from factbound.ledger import Cell, Fact
from factbound.ledger.cells import Cells
from factbound.ledger.facts import is_numeric, is_temporal
from factbound.reports import values
from factbound.reports.document import plain
from factbound.reports.draft import escape
from factbound.reports.draft.exhibits import Exhibit
from factbound.reports.pieces import adds_up
from factbound.reports.prose import Prose


@dataclass(frozen=True)
class GridColumn:
    label: str
    sql_type: str
    unit: str
    cells: list[Cell]
    write: Callable[[Cell], str]
    adds_up: bool = False

    @cached_property
    def texts(self) -> list[str]:
        return list(map(self.write, self.cells))

    @property
    def is_numeric(self) -> bool:
        return is_numeric(self.sql_type)

    @property
    def numbers(self) -> list[float | None]:
        if not self.is_numeric:
            raise FormulaError(f"{self.label} holds no numbers. List the label column first, then the values.")
        return [None if cell is None else float(cell) for cell in self.cells]


def grid(exhibit: Exhibit, cells: Cells, prose: Prose) -> list[GridColumn]:
    fact = cells.fact
    if not cells.rows:
        raise FormulaError(f"{exhibit.address} matches no row.")
    listed = exhibit.columns or [(name, "") for name in fact.columns]
    return [_column(cells, fact.column(name), source, exhibit.kind, prose) for name, source in listed]


def _column(cells: Cells, place: int, label_source: str, kind: str, prose: Prose) -> GridColumn:
    fact = cells.fact
    unit, sql_type, picked = fact.unit(place), fact.types[place], replace(cells, column=place).values
    label = prose.render(label_source or _default_label(fact, place), "label")
    prose.check_label(label, unit)
    prose.check_cells(picked)
    digits = values.decimals(picked, unit) if unit != "p" else None
    style = "short" if kind != "table" and not unit and _within_a_year(picked, sql_type) else ""

    def write(cell: Cell) -> str:
        return prose.reveal(values.write(cell, sql_type, unit, prose.lang, style, digits))

    return GridColumn(plain(label.line), sql_type, unit, picked, write, adds_up(fact, place))


def _default_label(fact: Fact, place: int) -> str:
    label = escape(fact.label(place))
    return f'{{"{label}"}}' if fact.columns[place] in fact.labels else label


def _within_a_year(cells: list[Cell], sql_type: str) -> bool:
    days = [str(cell) for cell in cells if cell is not None] if is_temporal(sql_type) else []
    whole_days = all(len(day) == len("2025-01-01") or day.endswith("T00:00:00") for day in days)
    return whole_days and len({day[:4] for day in days}) == 1


def pivot(keys: GridColumn, groups: GridColumn, measure: GridColumn) -> tuple[list[str], dict[str, list[int | None]]]:
    """Long rows as a matrix: the keys, and for each group the row that holds each key's value."""
    places = {pair: row for row, pair in enumerate(zip(keys.texts, groups.texts, strict=True))}
    if len(places) < len(measure.cells):
        raise FormulaError(f"Several rows have the same {keys.label} and {groups.label}. Aggregate them first.")
    names = list(dict.fromkeys(keys.texts))
    return names, {group: [places.get((name, group)) for name in names] for group in dict.fromkeys(groups.texts)}
