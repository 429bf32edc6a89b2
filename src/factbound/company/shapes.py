"""A formula in terms of single rows, which is what splitting a metric by group or by period needs."""

from dataclasses import dataclass
from typing import Literal

from sqlglot import exp

from factbound.company.formulas import is_aggregate
from factbound.ledger.sql import DIALECT


@dataclass(frozen=True)
class Shape:
    """An amount is the sum of `top`, a level is its mean, and a ratio is its sum over the sum of `bottom`."""

    kind: Literal["amount", "level", "ratio"]
    top: str
    bottom: str = ""


def shape_of(node: exp.Expr) -> Shape | None:
    """None for such as a median or a count of distinct values."""
    node = node.unnest()
    if isinstance(node, exp.Nullif) or (isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.REAL_TYPES)):
        return shape_of(node.this)
    if isinstance(node, exp.Filter):
        inner, condition = shape_of(node.this), _sql(node.expression.this)
        otherwise = " ELSE 0" if inner and inner.kind == "amount" else ""
        return inner and Shape(inner.kind, f"CASE WHEN {condition} THEN {inner.top}{otherwise} END")
    if isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div):
        return _arithmetic(node)
    return None if node.find(exp.Distinct, exp.Order) else _aggregate(node)


def _sql(node: exp.Expr) -> str:
    return node.sql(DIALECT) if isinstance(node, exp.Column | exp.Literal) else f"({node.sql(DIALECT)})"


def _aggregate(node: exp.Expr) -> Shape | None:
    if isinstance(node, exp.Sum | exp.Avg):
        return Shape("amount" if isinstance(node, exp.Sum) else "level", _sql(node.this))
    if isinstance(node, exp.CountIf):
        return Shape("amount", f"CASE WHEN {_sql(node.this)} THEN 1 ELSE 0 END")
    if isinstance(node, exp.Count):
        counts_all = not node.this or isinstance(node.this, exp.Star)
        return Shape("amount", "1" if counts_all else f"CASE WHEN {_sql(node.this)} IS NULL THEN 0 ELSE 1 END")
    return None


def _arithmetic(node: exp.Binary) -> Shape | None:
    sign = {exp.Add: "+", exp.Sub: "-", exp.Mul: "*", exp.Div: "/"}[type(node)]
    left, right = shape_of(node.left), shape_of(node.right)
    if left and right and left.kind == right.kind == "amount" and sign != "*":
        # A sum passes over blanks, so a blank on one side must not take the other side out.
        one, other = (shape.top if shape.top == "1" else f"coalesce({shape.top}, 0)" for shape in (left, right))
        if sign != "/":
            # A long run of terms stays flat, since the parser gives up on deep brackets.
            one = left.top[1:-1] if isinstance(node.left, exp.Add | exp.Sub) else one
            return Shape("amount", f"({one} {sign} {other})")
        return Shape("level", one) if other == "1" else Shape("ratio", one, other)
    if left and _is_constant(node.right):
        return _with_constant(left, sign, _sql(node.right), is_first=False)
    if right and _is_constant(node.left) and sign != "/":
        return _with_constant(right, sign, _sql(node.left), is_first=True)
    return None


def _with_constant(shape: Shape, sign: str, constant: str, *, is_first: bool) -> Shape | None:
    if sign in "+-" and shape.kind == "amount":
        return None
    if sign in "+-" and shape.kind == "ratio":
        constant = f"{constant} * {shape.bottom}"
    top = f"({constant} {sign} {shape.top})" if is_first else f"({shape.top} {sign} {constant})"
    return Shape(shape.kind, top, shape.bottom)


def _is_constant(node: exp.Expr) -> bool:
    return not any(map(is_aggregate, node.walk()))
