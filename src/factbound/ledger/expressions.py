"""Arithmetic and conditions over facts' cells. Nothing else of Python is reachable from here."""

import ast
import math
import operator
import re
import statistics
from collections.abc import Callable, Mapping
from typing import Any

from factbound.data.p_values import P_VALUES
from factbound.errors import FormulaError
from factbound.ledger.cells import ADDRESS, NAME, Cells, locate
from factbound.ledger.facts import Cell, Fact

MAX_LENGTH = 2_000

_TOKEN = re.compile(
    rf"""(?P<keep>"[^"]*"|'[^']*'|\d[\d.]*(?:[eE][-+]?\d+)?|(?:and|or|not)\b|{NAME}(?=\s*\()|[<>!=]=)"""
    rf"|(?P<equals>=)|{ADDRESS.pattern}"
)
_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
    ast.Not: operator.not_,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
}


def _p_counts(*pairs: tuple[float, float]) -> float:
    """A likelihood-ratio test of seen against expected counts, which holds for rare events where a t test does not."""
    halves = (due - seen + (seen * math.log(seen / due) if seen > 0 else 0) for seen, due in pairs if due > 0)
    return math.erfc(math.sqrt(max(sum(halves), 0)))


def _p_rates(hits: float, n: float, all_hits: float, all_n: float) -> float:
    """Whether some of the rows have another rate than the rest."""
    rate, sides = all_hits / all_n, ((hits, n), (all_hits - hits, all_n - n))
    return _p_counts(*((k, m * rate) for k, m in sides), *((m - k, m * (1 - rate)) for k, m in sides))


_AGGREGATES: dict[str, Callable[[list[Any]], Any]] = {"sum": sum, "min": min, "max": max, "mean": statistics.fmean}
FUNCTIONS: dict[str, Callable[..., Any]] = {
    "abs": abs,
    "sqrt": math.sqrt,
    "log": math.log,
    "exp": math.exp,
    **P_VALUES,
    "p_count": lambda seen, due: _p_counts((seen, due)),
    "p_rates": _p_rates,
}


class Expression:
    """A parsed expression, with each address in it bound to its cells."""

    def __init__(self, text: str, facts: Mapping[str, Fact]) -> None:
        if len(text) > MAX_LENGTH:
            raise FormulaError(f"An expression may have {MAX_LENGTH} characters. Split it into several facts.")
        self.text = text.strip()
        self._names: dict[str, str] = {}
        self.cells: dict[str, Cells] = {}
        source = _TOKEN.sub(lambda match: self._bind(match, facts), self.text)
        try:
            self.tree = ast.parse(f"({source})", mode="eval").body
        except (SyntaxError, ValueError, RecursionError):
            raise FormulaError(f"Cannot read the expression {self.text!r}.") from None

    def _bind(self, match: re.Match[str], facts: Mapping[str, Fact]) -> str:
        if not match["fact"]:
            return match["keep"] or "=="
        name = self._names.setdefault(match[0], f"cell{len(self._names)}")
        self.cells[name] = locate(facts, match[0])
        return name

    @property
    def uses(self) -> list[str]:
        return list(dict.fromkeys(cells.fact.id for cells in self.cells.values()))

    def value(self) -> Cell:
        try:
            value: Cell = self._evaluate(self.tree)
            if isinstance(value, int) and abs(value) >= 2**63:
                value = float(value)
        except (ArithmeticError, TypeError, ValueError, RecursionError) as error:
            raise FormulaError(f"Cannot compute {self.text!r}: {error}.") from None
        if isinstance(value, float) and not math.isfinite(value):
            raise FormulaError(f"{self.text!r} has no finite value.")
        return value

    def _evaluate(self, node: ast.expr) -> Any:
        match node:
            case ast.Constant(value=int() | float() | str() as value):
                return value
            case ast.Name(id=name) if name in self.cells:
                return self.cells[name].single()
            case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._evaluate(operand))
            case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
                return _OPERATORS[type(op)](self._number(left), self._number(right))
            case ast.BoolOp(op=op, values=values):
                return (all if isinstance(op, ast.And) else any)(self._evaluate(value) for value in values)
            case ast.Compare(left=left, ops=ops, comparators=rest) if all(type(op) in _OPERATORS for op in ops):
                sides = [self._evaluate(side) for side in (left, *rest)]
                return all(_OPERATORS[type(op)](*sides[at : at + 2]) for at, op in enumerate(ops))
            case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
                return self._call(name, arguments)
        raise FormulaError(f"{self.text!r} may use only + - * / **, comparisons, and, or, not and functions.")

    def _number(self, node: ast.expr) -> float:
        value = self._evaluate(node)
        if not isinstance(value, int | float):
            raise TypeError(f"{value!r} is not a number")
        return value

    def _call(self, name: str, arguments: list[ast.expr]) -> Any:
        columns = [self.cells.get(node.id) if isinstance(node, ast.Name) else None for node in arguments]
        if name == "count" and len(columns) == 1 and columns[0]:
            return len(columns[0].rows)
        if name in _AGGREGATES:
            pairs = zip(arguments, columns, strict=True)
            lists = [cells.values if cells else [self._evaluate(node)] for node, cells in pairs]
            return _AGGREGATES[name]([value for values in lists for value in values if value is not None])
        if name in FUNCTIONS:
            return FUNCTIONS[name](*map(self._number, arguments))
        raise FormulaError(f"Unknown function {name}. Choose from: count, {', '.join(_AGGREGATES | FUNCTIONS)}.")
