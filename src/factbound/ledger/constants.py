"""Which numbers a formula's author may type. Any other must come from the data or be declared as an assumption."""

import ast
import math

from factbound.errors import FormulaError
from factbound.ledger.expressions import Expression

# Normal quantiles for intervals and power, Tukey's fences, and the scale of the median absolute deviation.
_STATISTICAL = {0.6745, 0.84, 0.8416, 1.28, 1.282, 1.2816, 1.4826, 1.5, 1.645, 1.96, 2.576, 2.8}
_CONVERSIONS = {0.5, 2, 3, 4, 7, 12, 24, 30, 52, 60, 168, 360, 365, 365.25, 30.4375, 30.44, 1440, 3600, 86400, 1024}
_OFFSETS = {0, 0.5, 1, 2, 3}

NO_DATA = "The result does not depend on the data. Compute it from the tables, or record it as `assume NUMBER`."


def is_conversion(number: float) -> bool:
    size = abs(number)
    return size in _CONVERSIONS | _STATISTICAL or (size not in (0, 0.1) and math.log10(size).is_integer())


def is_offset(number: float) -> bool:
    return abs(number) in _OFFSETS | _STATISTICAL


def typed_constant(number: float) -> FormulaError:
    return FormulaError(
        f"The constant {number:g} is neither from the data nor a unit conversion. If it counts days or rows, "
        f"count that in the query. If it is chosen, record a fact with the formula `assume {number:g}` and use that."
    )


def varies(node: ast.AST, expression: Expression) -> bool:
    """Whether any fact can change this node's value."""
    match node:
        case ast.Name(id=name):
            return name in expression.cells
        case ast.BinOp(left=left, op=ast.Sub() | ast.Div(), right=right) | ast.Compare(left=left, comparators=[right]):
            if ast.dump(left) == ast.dump(right):
                return False
    return any(varies(child, expression) for child in ast.iter_child_nodes(node))
