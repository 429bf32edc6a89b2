"""The formulas that set a metric's targets or control totals against the data."""

import json
from dataclasses import dataclass
from typing import Literal

from factbound.company.binding import BoundMetric, NotApplicable
from factbound.company.definitions import Figure
from factbound.data import Dataset
from factbound.data.sql import literal
from factbound.ledger.company import SUPPLIED

Kind = Literal["target", "control"]

_ROUNDING = "1e-12 * abs(value)"
"""Sums of decimal fractions are not exact."""


@dataclass(frozen=True)
class Row:
    figure: Figure
    item: str
    conditions: list[str]
    is_partial: bool

    @property
    def reach(self) -> tuple[bool, int, int, int]:
        """Whole before partial, everyone before a group, long before short, and late before early."""
        months = self.figure.period.months if self.figure.period else range(0)
        return not self.is_partial, -len(self.figure.where), len(months), months.stop


def item_of(figure: Figure, dataset: Dataset, everything: str) -> str:
    """A figure's period, group and source in a few words."""
    scope = [*([figure.period.label] if figure.period else []), *map(_member, figure.where.items())]
    return dataset.pseudonyms.hide((", ".join(scope) or everything) + (f" ({figure.source})" if figure.source else ""))


def _member(pair: tuple[str, str]) -> str:
    """A value such as "no" or "3" means nothing without its column."""
    column, value = pair
    return f"{column} = {value}" if value.isascii() and (len(value) <= 3 or value.isdigit()) else value


def row_of(kind: Kind, figure: Figure, item: str, bound: BoundMetric) -> Row:
    group = bound.group(figure)
    coverage = figure.period.coverage(bound.days) if figure.period else "whole"
    if coverage == "none":
        raise NotApplicable("period")
    # A group that the data has lost is just what a control total is there to catch.
    if kind == "target" and group and not bound.value("count(*)", group):
        raise NotApplicable("group")
    conditions = [*bound.period(figure), *group]
    if not bound.adds_up and bound.value(bound.metric.formula, conditions) is None:
        raise NotApplicable("no_value")
    return Row(figure, item, conditions, coverage == "partial")


def supplied_formula(rows: list[Row]) -> str:
    return SUPPLIED + json.dumps({row.item: float(row.figure.value) for row in rows}, ensure_ascii=False)


def comparison_formula(kind: Kind, rows: list[Row], bound: BoundMetric, supplied: str) -> str:
    actuals = "\n  UNION ALL ".join(_actual(kind, place, row, bound) for place, row in enumerate(rows, 1))
    if kind == "control":
        status = f"CASE WHEN abs(actual - value) <= tolerance + {_ROUNDING} THEN 'matches' ELSE 'differs' END"
        difference = "actual - value"
    else:
        gain = "value - actual" if bound.metric.lower_is_better else "actual - value"
        status = f"CASE WHEN is_partial THEN 'partial' WHEN {gain} >= -{_ROUNDING} THEN 'met' ELSE 'missed' END"
        difference = "CASE WHEN NOT is_partial THEN actual - value END"
    return f"""WITH actuals AS ({actuals})
SELECT actuals.item, value AS {kind}, actual, {difference} AS difference,
  ({difference}) / nullif(abs(value), 0) AS relative, {status} AS status
FROM actuals JOIN {supplied} ON actuals.item = {supplied}.item ORDER BY place"""


def _actual(kind: Kind, place: int, row: Row, bound: BoundMetric) -> str:
    formula = bound.metric.formula
    actual = f"coalesce({formula}, 0)" if bound.adds_up else formula
    setting = f"{row.figure.tolerance:f} AS tolerance" if kind == "control" else f"{row.is_partial} AS is_partial"
    return bound.select(f"{place} AS place, {literal(row.item)} AS item, {setting}, {actual} AS actual", row.conditions)
