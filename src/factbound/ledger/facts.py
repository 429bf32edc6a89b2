"""A fact: a formula that someone wrote, and the result that the host got by running it."""

import re
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel

from factbound.errors import FormulaError

Cell = int | float | str | bool | None
Importance = Literal["high", "medium", "low"]
Kind = Literal["sql", "expression", "script", "assumption", "supplied"]

SURVEY = "survey"
"""The origin of facts from the built-in analyst's tested code."""

MAX_ROWS = 2_000
"""A longer result is a derived table: later formulas can read it, and a report cannot cite it."""

_NUMERIC_TYPE = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?$|DOUBLE$|FLOAT$|DECIMAL[^\[]*$")


def is_numeric(sql_type: str) -> bool:
    return bool(_NUMERIC_TYPE.match(sql_type))


def is_temporal(sql_type: str) -> bool:
    return sql_type.startswith(("DATE", "TIMESTAMP"))


def identifier(name: str) -> str:
    """A result column's name in a form that a draft can address."""
    plain = re.sub(r"\W+", "_", name).strip("_") or "value"
    return f"c_{plain}" if plain[0].isdigit() else plain


class Sources(NamedTuple):
    """The data behind a fact."""

    files: list[str]
    columns: list[str]


class Spec(BaseModel):
    """What an author asks the ledger to record. It has no place for a value."""

    id: str
    description: str
    formula: str
    units: dict[str, str] = {}
    labels: dict[str, str] = {}
    """Display names of result columns."""
    importance: Importance = "medium"
    origin: str = SURVEY
    by_company: bool = False
    """It comes from the company's definitions file."""


class Computed(BaseModel):
    """What running a formula gave."""

    kind: Kind
    columns: list[str]
    types: list[str]
    rows: list[list[Cell]]
    reads: dict[str, list[str]] = {}
    """Source tables and their columns."""
    uses: list[str] = []
    """Other facts."""
    signature: list[Cell] | None = None
    """Only for a derived table: its row count, then the sum of each numeric column."""
    picture: str | None = None
    warnings: list[str] = []

    @property
    def is_scalar(self) -> bool:
        return len(self.rows) == 1 and len(self.columns) == 1


class Fact(Computed, Spec):
    assumptions: list[str] = []
    """The assumptions that it rests on, which make it a scenario."""
    replay: Literal["pending", "passed", "failed", "skipped"] = "pending"
    rederivation: Literal["none", "agreed", "disputed"] = "none"
    second_formula: str = ""
    """The Validator's own formula."""

    @property
    def computation(self) -> tuple[bool, str]:
        """What is run to get it. The facts of one script share theirs."""
        return (True, self.formula) if self.kind == "script" else (False, self.id)

    @property
    def value(self) -> Any:
        if self.signature:
            return self.signature[0]
        if self.picture:
            return self.picture
        if self.is_scalar:
            return self.rows[0][0]
        return [dict(zip(self.columns, row, strict=True)) for row in self.rows]

    def column(self, name: str) -> int:
        wanted = identifier(name).casefold()
        for index, column in enumerate(self.columns):
            if column.casefold() == wanted:
                return index
        raise FormulaError(f"{self.id} has no column {name!r}. Choose from: {', '.join(self.columns)}.")

    def unit(self, column: int) -> str:
        return self.units.get(self.columns[column], "")

    def label(self, column: int) -> str:
        name = self.columns[column]
        return self.labels.get(name) or (name[0].upper() + name[1:]).replace("_", " ")
