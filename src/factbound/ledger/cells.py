"""Addresses of a fact's cells, such as `products[max spend].share`."""

import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from factbound.errors import FormulaError
from factbound.ledger.facts import Cell, Fact, is_numeric

NAME = r"[^\W\d]\w*"
ADDRESS = re.compile(rf'(?P<fact>{NAME})(?:\[(?P<selector>(?:"[^"]*"|[^\]"])*)\])?(?:\.(?P<column>{NAME}))?')

_EXTREME = re.compile(rf"(max|min)\s+({NAME})(?:\s+([1-9]\d{{0,8}}))?")
_SEVERAL = re.compile(rf"(top|bottom)\s+([1-9]\d{{0,8}})\s+({NAME})")
_FILTER = re.compile(rf"({NAME})\s*(<=|>=|!=|==|=|<|>)\s*(.+)")
_PARTS = re.compile(r'(?:"[^"]*"|[^,"])+')
_COMPARE: dict[str, Callable[[Any, Any], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "==": operator.eq,
    "!=": operator.ne,
}


@dataclass(frozen=True)
class Cells:
    fact: Fact
    rows: tuple[int, ...]
    column: int | None
    selector: str = ""

    @property
    def values(self) -> list[Cell]:
        if self.column is None:
            raise FormulaError(f"Name a column of {self.fact.id}: {', '.join(self.fact.columns)}.")
        return [self.fact.rows[row][self.column] for row in self.rows]

    def single(self) -> Cell:
        """The one value addressed. Rows that tie count as one where they agree."""
        values = self.values
        where = f"{self.fact.id}[{self.selector}]" if self.selector else self.fact.id
        if not values:
            raise FormulaError(f"{where} matches no row.")
        if len(set(values)) > 1:
            raise FormulaError(f"{where} has {len(values)} rows. Pick one with [key], [max column] or [last].")
        if values[0] is None:
            raise FormulaError(f"{where} has no value there.")
        return values[0]


def find_fact(facts: Mapping[str, Fact], fact_id: str) -> Fact:
    if fact_id in facts:
        return facts[fact_id]
    near = get_close_matches(fact_id, list(facts), n=3)
    raise FormulaError(f"There is no fact {fact_id!r}." + (f" Nearest: {', '.join(near)}." if near else ""))


def locate(facts: Mapping[str, Fact], address: str) -> Cells:
    match = ADDRESS.fullmatch(address.strip())
    if not match:
        raise FormulaError(f"{address!r} is not a fact's address. Write id, id.column or id[row].column.")
    fact = find_fact(facts, match["fact"])
    if fact.signature or fact.picture:
        raise FormulaError(f"{fact.id} is a {'picture' if fact.picture else 'derived table'} and has no cells to cite.")
    column = fact.column(match["column"]) if match["column"] else 0 if len(fact.columns) == 1 else None
    selector = (match["selector"] or "").strip()
    return Cells(fact, tuple(select(fact, selector)), column, selector)


def select(fact: Fact, selector: str) -> list[int]:
    """The rows that a selector picks. Parts separated by commas narrow it from left to right."""
    rows = list(range(len(fact.rows)))
    if "," in selector and (keyed := _keyed(fact, rows, selector)):
        return keyed
    for part in _PARTS.findall(selector):
        rows = _narrow(fact, rows, part.strip())
    return rows


def _narrow(fact: Fact, rows: list[int], part: str) -> list[int]:
    if part in ("first", "last"):
        return rows[:1] if part == "first" else rows[-1:]
    if match := re.fullmatch(r"#(-?[1-9]\d{0,8})", part):
        place = int(match[1])
        return (rows[place - 1 :] if place > 0 else rows[::-1][-place - 1 :])[:1]
    if keyed := _keyed(fact, rows, part):
        return keyed
    if match := _EXTREME.fullmatch(part):
        column = fact.column(match[2])
        ranked = _ranked(fact, rows, column, descending=match[1] == "max")
        wanted = [fact.rows[row][column] for row in ranked[int(match[3] or 1) - 1 :][:1]]
        return [row for row in ranked if fact.rows[row][column] in wanted]
    if match := _SEVERAL.fullmatch(part):
        return _ranked(fact, rows, fact.column(match[3]), descending=match[1] == "top")[: int(match[2])]
    if match := _FILTER.fullmatch(part):
        return _filtered(fact, rows, fact.column(match[1]), match[2], match[3])
    keys = ", ".join(str(fact.rows[row][0]) for row in rows[:8])
    raise FormulaError(f"{fact.id} has no row {part!r}. Its rows start with: {keys}.")


def _key(value: Cell) -> str:
    return str(value).strip().strip("\"'").casefold()


def _keyed(fact: Fact, rows: list[int], key: str) -> list[int]:
    wanted = _key(key)
    for column, sql_type in enumerate(fact.types):
        if column == 0 or not is_numeric(sql_type):
            found = [row for row in rows if _key(fact.rows[row][column]) == wanted]
            if found:
                return found
    return []


def _ranked(fact: Fact, rows: list[int], column: int, descending: bool) -> list[int]:
    values: dict[int, Any] = {row: fact.rows[row][column] for row in rows if fact.rows[row][column] is not None}
    return sorted(values, key=values.__getitem__, reverse=descending)


def _filtered(fact: Fact, rows: list[int], column: int, sign: str, wanted: str) -> list[int]:
    """Rows whose cell compares so with a value, or with another column."""
    convert: Callable[[Any], Any] = float if is_numeric(fact.types[column]) else _key
    other = fact.columns.index(wanted) if wanted in fact.columns else None
    pairs = {row: (fact.rows[row][column], wanted if other is None else fact.rows[row][other]) for row in rows}
    try:
        return [row for row, pair in pairs.items() if None not in pair and _COMPARE[sign](*map(convert, pair))]
    except ValueError:
        raise FormulaError(f"{fact.id}.{fact.columns[column]} holds numbers, and {wanted!r} is not one.") from None
