"""Resolves a line's nodes against the ledger, keeping track of where each piece of text came from."""

import ast
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from factbound.errors import FormulaError
from factbound.ledger import Fact
from factbound.ledger.cells import ADDRESS, Cells, locate
from factbound.ledger.constants import varies
from factbound.ledger.expressions import Expression
from factbound.ledger.facts import Cell, is_numeric
from factbound.reports import values
from factbound.reports.draft.inline import Cite, Condition, Direction, Emphasis, Marked, Node, Slot, Text

_AGGREGATE = re.compile(r"(sum|count)\((.+)\)")
_MAX_NAMES = 8
_MAX_NODES = 300
_SHARE = re.compile(r"share|of_total|contribution|weight|비중|점유|구성|기여", re.IGNORECASE)
_AVERAGE = re.compile(r"(?<![^_])(?:avg|average|mean|median)(?![^_])|평균|중앙값", re.IGNORECASE)


@dataclass(frozen=True)
class Piece:
    kind: Literal["typed", "figure", "chosen", "author", "label", "emphasis", "guard"]
    text: str = ""
    cells: tuple[Cells, ...] = ()
    """What a figure shows, or what a guard's test reads."""
    address: str = ""
    unit: str = ""
    is_number: bool = False
    tests: tuple[str, ...] = ()
    """The conditions that this piece stands under."""
    sign: int | None = None
    """Inside a direction: the sign that chose this wording."""
    whole_sentence: bool = False
    hides_minus: bool = False


def adds_up(fact: Fact, column: int) -> bool:
    """Percentages add up only where they are shares of a whole."""
    name, unit = fact.columns[column], fact.unit(column)
    if unit != "%":
        return unit not in ("x", "p") and not _AVERAGE.search(name)
    total = sum(cell for row in fact.rows if isinstance(cell := row[column], int | float))
    return bool(_SHARE.search(name)) or (total > 0.5 and abs(total - round(total)) < 1e-3)


@dataclass
class Resolver:
    facts: Mapping[str, Fact]
    lang: str
    reveal: Callable[[str], str]
    default_style: str = ""

    def resolve(self, nodes: tuple[Node, ...], slot: Piece | None = None) -> Iterator[Piece]:
        for node in nodes:
            match node:
                case Text(text):
                    yield Piece("typed", text)
                case Emphasis(bold):
                    yield Piece("emphasis", "**" if bold else "*")
                case Slot():
                    yield slot or Piece("typed", "#")
                case Marked(kind, text):
                    yield Piece("chosen" if kind == "chosen" else "author" if kind == "author" else "label", text)
                case Cite(address, style):
                    yield self._figure(address, style)
                case Direction():
                    yield from self._direction(node)
                case Condition():
                    yield from self._condition(node, slot)

    def _figure(self, address: str, style: str) -> Piece:
        if style and style not in values.STYLES:
            raise FormulaError(f"Unknown style {style!r} in {{{address}|…}}. Choose from: {', '.join(values.STYLES)}.")
        cells, shown, unit = self._lookup(address)
        sql_type = "" if cells.column is None else cells.fact.types[cells.column]
        texts = [values.write(cell, sql_type, unit, self.lang, style or self.default_style) for cell in shown]
        is_number = isinstance(shown[0], int | float)
        hides_minus = style == "abs" and isinstance(shown[0], int | float) and shown[0] < 0
        text = self.reveal(values.join(texts, self.lang))
        return Piece("figure", text, (cells,), address, unit, is_number, hides_minus=hides_minus)

    def _lookup(self, address: str) -> tuple[Cells, list[Cell], str]:
        aggregate = _AGGREGATE.fullmatch(address)
        if not ADDRESS.fullmatch(aggregate[2] if aggregate else address):
            raise FormulaError(f"{{{address}}} is not a fact's address. To compute something, record it as a fact.")
        cells = locate(self.facts, aggregate[2] if aggregate else address)
        if aggregate and aggregate[1] == "count":
            return cells, [len(cells.rows)], ""
        found = list(dict.fromkeys(cells.values))
        column = cells.column or 0
        unit = cells.fact.unit(column)
        if aggregate:
            if len(cells.rows) > 1 and not adds_up(cells.fact, column):
                raise FormulaError(f"{{{address}}} adds up ratios or averages. Record the overall value as a fact.")
            return cells, [Expression(address, self.facts).value()], unit
        if 1 < len(found) <= _MAX_NAMES and not is_numeric(cells.fact.types[column]):
            return cells, found, unit
        return cells, [cells.single()], unit

    def _direction(self, node: Direction) -> Iterator[Piece]:
        cells, shown, _ = self._lookup(node.address)
        if not isinstance(shown[0], int | float) or len(node.branches) not in (2, 3):
            raise FormulaError(
                f"Write a direction as {{number: if positive|if negative}}, not as {{{node.address}: …}}."
            )
        if node.branches[0] == node.branches[1]:
            raise FormulaError(f"{{{node.address}: …}} has the same wording for both signs, which hides the sign.")
        sign = (shown[0] > 0) - (shown[0] < 0)
        place = {1: 0, -1: 1, 0: 2}[sign]
        if place >= len(node.branches):
            raise FormulaError(f"{node.address} is zero. Add a third wording for that, after another |.")
        yield Piece("guard", cells=(cells,), tests=(node.address,), sign=sign)
        for piece in self.resolve(node.branches[place], self._figure(node.address, "abs")):
            yield replace(piece, tests=(*piece.tests, node.address), sign=sign if piece.sign is None else piece.sign)

    def _condition(self, node: Condition, slot: Piece | None) -> Iterator[Piece]:
        expression = Expression(node.test, self.facts)
        if len(list(ast.walk(expression.tree))) > _MAX_NODES:
            raise FormulaError("The condition is too long. Record its parts as facts.")
        holds = expression.value()
        if not isinstance(holds, bool) or not varies(expression.tree, expression):
            raise FormulaError(f"The condition {node.test!r} must compare facts, as in {{if a.x > b.x}}.")
        if len(node.branches) > 2:
            raise FormulaError("A condition has at most two wordings: {if test: when true|when false}.")
        if not holds and len(node.branches) < 2:
            raise FormulaError(f"The condition {node.test!r} is false. Say what the facts show.")
        cells = tuple(expression.cells.values())
        yield Piece("guard", cells=cells, tests=(node.test,), whole_sentence=not node.branches)
        for piece in self.resolve(node.branches[0 if holds else 1], slot) if node.branches else ():
            yield replace(piece, tests=(*piece.tests, node.test))
