"""Numbers that the company gave: its targets and control totals, and the constants in its own metrics."""

import json
from collections.abc import Iterable

from sqlglot import exp

from factbound.errors import FormulaError
from factbound.ledger.facts import Computed, Fact
from factbound.ledger.sql import parse

SUPPLIED = "supplied "
"""Followed by JSON, such as {"FY2025": 1200}."""

Constant = tuple[str, float]
"""An operator and the number that it takes."""


def supplied(formula: str) -> Computed:
    try:
        rows = [[str(item), float(value)] for item, value in json.loads(formula.removeprefix(SUPPLIED)).items()]
    except (ValueError, TypeError, AttributeError, OverflowError):
        raise not_supplied() from None
    return Computed(kind="supplied", columns=["item", "value"], types=["VARCHAR", "DOUBLE"], rows=rows)  # type: ignore[arg-type]


def not_supplied() -> FormulaError:
    return FormulaError("Only the company's definitions file can supply a number. Compute it, or `assume NUMBER`.")


def company_constants(metrics: Iterable[Fact], read: Iterable[Computed]) -> set[Constant]:
    """Those of each metric whose columns are all read. So a VAT of `/ 1.1` does not excuse an uplift of `* 1.1`."""
    columns = _columns(read)
    trees = [parse(metric.formula) for metric in metrics if _columns([metric]) <= columns]
    return {found for tree in trees for literal in tree.find_all(exp.Literal) if (found := constant(literal))}


def _columns(results: Iterable[Computed]) -> set[str]:
    return {column for result in results for columns in result.reads.values() for column in columns}


def constant(number: exp.Expr) -> Constant | None:
    if not (isinstance(number, exp.Literal) and number.is_number):
        return None
    operator = number.parent
    while isinstance(operator, exp.Paren | exp.Cast):
        operator = operator.parent
    return operator.key if operator else "", float(number.name)
