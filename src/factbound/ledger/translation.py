"""An expression as SQL over a table of its cells, so that one check on typed numbers serves both."""

import ast

from sqlglot import exp

from factbound.ledger.expressions import FUNCTIONS, Expression
from factbound.ledger.sql import Query

_OPERATORS: dict[type, type[exp.Expr]] = {
    ast.Add: exp.Add,
    ast.Sub: exp.Sub,
    ast.Mult: exp.Mul,
    ast.Div: exp.Div,
    ast.Pow: exp.Pow,
}


def as_sql(expression: Expression) -> Query:
    """It is for tracing, not for running: it keeps only what decides where a number can end up."""
    cells = exp.select(*(f"NULL AS {name}" for name in expression.cells))
    return Query(exp.select(_part(expression.tree)).from_("cells").with_("cells", as_=cells), {}, ["cells"])


def _part(node: ast.AST) -> exp.Expr:
    match node:
        case ast.Constant(value=int() | float() | str() as value):
            return exp.convert(value)
        case ast.Name(id=name):
            return exp.column(name)
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)](this=_part(left), expression=_part(right))
        case ast.UnaryOp(operand=operand):
            return exp.Neg(this=_part(operand))
        case ast.Call(func=ast.Name(id=name), args=arguments) if name in FUNCTIONS:
            return exp.Anonymous(this=name, expressions=list(map(_part, arguments)))
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return exp.Anonymous(this=f"{name}_of", expressions=[exp.array(*map(_part, arguments))])
    parts = exp.Array(expressions=[_part(part) for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr)])
    return exp.Not(this=parts) if isinstance(node, ast.Compare) else parts  # A condition's numbers are thresholds.
