"""Columns as an analyst sees them. Each has its SQL, and its values in the sample of rows that is screened."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from factbound.data.sql import literal
from factbound.ledger import Cell
from factbound.survey.screening import Bools, Codes, Floats, ranks, spread

Kind = Literal["count", "amount", "level", "flag", "ratio"]

BUSINESS_WEIGHT = 0.6
"""A metric of this weight is known to be one that a business manages."""
_LEAST_CHANGE = 0.1
_LEAST_SPREADS = 0.3


def sql_value(value: Cell) -> str:
    return literal(value) if isinstance(value, str) else str(value).upper()


def rounded(number: float) -> str:
    return np.format_float_positional(float(f"{number:.2g}"), trim="-")


@dataclass(eq=False, kw_only=True)
class Field:
    sql: str
    label: str
    headers: tuple[str, ...]
    """The source columns behind it."""
    hints: frozenset[str] = frozenset()
    weight: float = 0.5
    """How much it matters to the business, from 0 to about 1."""
    spelling: str = ""
    """The label before it was reworded for the reader."""
    joins: tuple[str, ...] = ()
    """The JOIN clauses that its SQL needs."""

    @property
    def key(self) -> str:
        """What the ids of its facts are made from."""
        return self.spelling or self.label


@dataclass(eq=False, kw_only=True)
class Group(Field):
    """A category, or a key such as a customer's id."""

    codes: Codes
    """Places in `names`, and -1 where the cell is blank."""
    names: list[Cell]
    yes: Cell = None
    """The value that is spoken of, where the column says yes or no."""


@dataclass(eq=False, kw_only=True)
class Date(Field):
    days: Floats
    """Since 1970."""
    has_time: bool = False
    strays: str = ""
    """A condition that picks dates far from all the others, which `sql` leaves out."""


@dataclass(eq=False, kw_only=True)
class Metric(Field):
    """An amount adds up, a level is averaged, a flag is 0 or 1, and a ratio divides the sums of its parts."""

    kind: Kind
    values: Floats
    unit: str = ""
    parts: "tuple[Metric, Metric] | None" = None
    break_even: float | None = None

    @property
    def top(self) -> str:
        """With `bottom`, the two aggregates whose quotient is the metric's level."""
        return f"sum({self._part(0)})" if self.parts else "count(*)" if self.kind == "count" else f"sum({self.sql})"

    @property
    def bottom(self) -> str:
        return f"sum({self._part(1)})" if self.parts else f"count({self.sql})"

    @property
    def level(self) -> str:
        return f"{self.top} / nullif({self.bottom}, 0)" if self.parts else f"avg({self.sql})"

    def where(self, condition: str) -> "Metric":
        """For its SQL only: the metric over the rows that meet a condition."""
        parts = (self.parts[0].where(condition), self.parts[1].where(condition)) if self.parts else None
        return replace(self, sql=f"CASE WHEN {condition} THEN {self.sql} END", parts=parts)

    def _part(self, place: int) -> str:
        """A row counts in a ratio only if it has both parts."""
        assert self.parts
        own, other = self.parts[place], self.parts[1 - place]
        return own.sql if other.known.all() else f"CASE WHEN {other.sql} IS NOT NULL THEN {own.sql} END"

    @cached_property
    def known(self) -> Bools:
        return ~np.isnan(self.values)

    @cached_property
    def ranks(self) -> Floats:
        return self.values if self.kind == "flag" else ranks(self.values)

    @cached_property
    def tamed(self) -> tuple[str, Floats]:
        """The values on a scale where a long tail does not decide a test: SQL, and the sample."""
        known = self.values[self.known]
        if self.kind in ("flag", "count") or not known.any() or self.break_even == 0:
            return self.sql, self.values
        if np.mean(known > 0) > 0.97:
            return f"ln(CASE WHEN {self.sql} > 0 THEN {self.sql} END)", np.log(
                np.where(self.values > 0, self.values, np.nan)
            )
        scale = rounded(float(np.median(np.abs(known[known != 0]))))
        logs = np.sign(self.values) * np.log1p(np.abs(self.values) / float(scale))
        return f"sign({self.sql}) * ln(1 + abs({self.sql}) / {scale})", logs

    @cached_property
    def least_gap(self) -> float:
        """The smallest difference in level that is worth a reader's time."""
        known = self.values[self.known]
        usual, width = abs(float(known.mean())), spread(known)
        if self.kind == "flag":
            return max(1.5 * _LEAST_CHANGE * min(usual, 1 - usual), 0.002)
        floor = 0.1 * width if np.mean(known < 0) > 0.1 else 0
        return max(min(_LEAST_CHANGE * usual, _LEAST_SPREADS * width), floor)

    def level_of(self, rows: Bools) -> float:
        """In these rows of the sample."""
        keep = rows & self.known
        top, bottom = (part.values[keep] for part in self.parts) if self.parts else (self.values[keep], keep)
        return float(top.sum() / bottom.sum())

    def differs(self, one: str, other: str) -> str:
        """A draft's condition that two cited levels are far enough apart to matter."""
        least = f"{_LEAST_CHANGE} * {other}" if self.kind == "count" else rounded(self.least_gap)
        return f"abs({one} - {other}) > {least}"
