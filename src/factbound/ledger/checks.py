"""Runs a formula that is not a script, with every check on it."""

from collections.abc import Callable, Mapping

from factbound.data import Dataset
from factbound.errors import FormulaError
from factbound.ledger.company import Constant, not_supplied
from factbound.ledger.compute import compute, is_sql, run_query
from factbound.ledger.constants import NO_DATA, varies
from factbound.ledger.expressions import Expression
from factbound.ledger.facts import Computed, Fact
from factbound.ledger.joins import can_repeat_rows, check_joins, passes_rows_on
from factbound.ledger.lineage import Lineage
from factbound.ledger.literals import check_literals
from factbound.ledger.ratios import mean_of_ratio_warnings
from factbound.ledger.repeatable import check_repeatable, check_row_order
from factbound.ledger.sql import compile_sql
from factbound.ledger.translation import as_sql


def compute_checked(
    formula: str,
    dataset: Dataset,
    facts: Mapping[str, Fact],
    excused: Callable[[Computed], set[Constant]],
    *,
    is_new: bool,
) -> Computed:
    """Raises if the formula is unsound. A new one is also tried on reordered rows, and may get warnings."""
    profile = dataset.profile
    if not is_sql(formula):
        result = compute(formula, dataset, facts)
        if result.kind == "supplied":
            raise not_supplied()
        if result.kind == "expression":
            expression = Expression(formula, facts)
            if not varies(expression.tree, expression):
                raise FormulaError(NO_DATA)
            check_literals(Lineage(as_sql(expression), profile), result, excused(result))
        return result
    query = compile_sql(formula, profile, facts)
    check_repeatable(query.tree)
    result, lineage = run_query(query, dataset), Lineage(query, profile)
    check_literals(lineage, result, excused(result))
    looks_back = lineage.sums() and any(passes_rows_on(facts[name]) for name in query.uses)
    whole = compile_sql(formula, profile, facts, expand=True) if looks_back else query
    if can_repeat_rows(whole.tree):
        check_joins(lineage if whole is query else Lineage(whole, profile), dataset)
    if is_new:
        check_row_order(query, result, dataset)
        result.warnings = mean_of_ratio_warnings(lineage, dataset)
    return result
