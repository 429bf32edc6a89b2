"""Finds the table and the columns of this data that an entry speaks of."""

from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property

from sqlglot import exp

from factbound.company.definitions import ROWS, Definitions, Figure, Metric
from factbound.company.formulas import columns_of, tree_of
from factbound.company.shapes import shape_of
from factbound.company.stacking import stacked_sql, stacks_of
from factbound.data import Column, Dataset, Table
from factbound.data.sql import literal, quoted
from factbound.errors import FormulaError, InputError
from factbound.ledger.sql import DIALECT

_MAX_DAYS = 100_000
_TRUE = ("yes", "true", "y", "1")


class NotApplicable(Exception):
    """The file serves many data sets, so an entry that does not fit this one is reported and not refused."""

    def __init__(self, reason: str, detail: str = "") -> None:
        self.reason, self.detail = reason, detail


def column_in(table: Table, name: str) -> Column | None:
    return next((column for column in table.columns if column.name.casefold() == name.casefold()), None)


def date_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if column.type.startswith("date")]


@dataclass(frozen=True)
class BoundMetric:
    metric: Metric
    """With pseudonyms in its formula, and with the main date unless it has its own."""
    tables: list[Table]
    """One, or several that continue each other."""
    dataset: Dataset

    @property
    def source(self) -> str:
        """What follows FROM."""
        return quoted(self.tables[0].name) if len(self.tables) == 1 else f"{stacked_sql(self.tables)} AS stacked"

    @property
    def adds_up(self) -> bool:
        shape = shape_of(tree_of(self.metric.formula))
        return shape is not None and shape.kind == "amount"

    @cached_property
    def day(self) -> str:
        dates = date_columns(self.tables[0])
        if self.metric.date:
            dates = [column for column in dates if column.name.casefold() == self.metric.date.casefold()]
        if len(dates) != 1:
            raise NotApplicable("date", self.metric.date) if self.metric.date else NotApplicable("which_date")
        return f"CAST({quoted(dates[0].name)} AS DATE)"

    @cached_property
    def days(self) -> list[date]:
        query = f"SELECT DISTINCT {self.day} FROM {self.source} WHERE {self.day} IS NOT NULL ORDER BY 1"
        return [date.fromisoformat(str(day)) for (day,) in self.dataset.query(query, _MAX_DAYS).rows]

    def group(self, figure: Figure) -> list[str]:
        return [self._equals(name, value) for name, value in figure.where.items()]

    def period(self, figure: Figure) -> list[str]:
        period = figure.period
        return [f"{self.day} BETWEEN DATE '{period.first}' AND DATE '{period.last}'"] if period else []

    def select(self, columns: str, conditions: list[str]) -> str:
        return f"SELECT {columns} FROM {self.source}" + (f" WHERE {' AND '.join(conditions)}" if conditions else "")

    def value(self, sql: str, conditions: list[str]) -> object:
        return self.dataset.query(self.select(sql, conditions)).rows[0][0]

    def _equals(self, name: str, value: str) -> str:
        if not (column := column_in(self.tables[0], name)):
            raise NotApplicable("group_column", name)
        if column.type == "boolean":
            return f"{quoted(column.name)} = {value.lower() in _TRUE}"
        wanted = self.dataset.pseudonyms.hide(value) if column.personal else value
        return f"lower(CAST({quoted(column.name)} AS VARCHAR)) = lower({literal(wanted)})"


def bind(name: str, definitions: Definitions, dataset: Dataset) -> BoundMetric:
    """`name` is a metric, or else a column to sum, or `rows`."""
    metric = definitions.metrics.get(name.casefold()) or _implied(name, dataset)
    metric = replace(metric, formula=_with_pseudonyms(metric.formula, dataset), date=metric.date or definitions.date)
    bound = BoundMetric(metric, _tables(metric, dataset.profile.tables), dataset)
    try:
        value = bound.value(metric.formula, [])
    except FormulaError as error:
        raise InputError(f"metrics > {name}: The formula fails on {bound.tables[0].source}: {error}") from None
    if value is None:
        raise NotApplicable("no_value")
    if isinstance(value, str | bool):
        raise InputError(f"metrics > {name}: The formula gives no number. Use an aggregate such as sum or count.")
    return bound


def _implied(name: str, dataset: Dataset) -> Metric:
    columns = [column for table in dataset.profile.tables if (column := column_in(table, name))]
    if name.casefold() == ROWS and not columns:
        return Metric(ROWS, "count(*)")
    if any(column.sum is None for column in columns):
        raise NotApplicable("not_numbers", name)
    return Metric(name, f"sum({quoted(name)})")


def _with_pseudonyms(formula: str, dataset: Dataset) -> str:
    tree = tree_of(formula)
    personal = {c.name.casefold() for table in dataset.profile.tables for c in table.columns if c.personal}
    if personal.isdisjoint(map(str.casefold, columns_of(formula))):
        return formula
    for text in (node for node in tree.find_all(exp.Literal) if node.is_string):
        text.set("this", dataset.pseudonyms.hide(text.name))
    return tree.sql(DIALECT, normalize_functions="lower")


def _tables(metric: Metric, tables: list[Table]) -> list[Table]:
    """Of those that have the formula's columns: one with the main date, and then the largest."""
    named = [table for table in tables if metric.table.casefold() in ("", table.name.casefold())]
    if not named:
        raise NotApplicable("table", metric.table)
    needed = columns_of(metric.formula)
    lacking = {table.name: [name for name in needed if not column_in(table, name)] for table in named}
    if fewest := min(lacking.values(), key=len):
        raise NotApplicable("column", ", ".join(fewest))
    fitting = [table for table in named if not lacking[table.name]]

    def promise(stack: list[Table]) -> tuple[bool, int]:
        return column_in(stack[0], metric.date) is not None, sum(table.rows for table in stack)

    return max(stacks_of(fitting), key=promise)
