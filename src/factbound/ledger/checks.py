"""Every check on a formula that is not a script, in order."""

from collections.abc import Mapping
from dataclasses import replace

from sqlglot import exp

from factbound.data import Dataset
from factbound.errors import FormulaError
from factbound.ledger import company
from factbound.ledger.compare import same_values
from factbound.ledger.compute import run_query
from factbound.ledger.constants import NO_DATA, varies
from factbound.ledger.expressions import Expression
from factbound.ledger.facts import Computed, Fact
from factbound.ledger.joins import can_repeat_rows, check_joins
from factbound.ledger.lineage import Lineage
from factbound.ledger.literals import check_literals
from factbound.ledger.ordering import heeds_row_order
from factbound.ledger.ratios import mean_of_ratio_warnings
from factbound.ledger.repeatable import check_repeatable, reverse_tables
from factbound.ledger.sql import Query, compile_sql
from factbound.ledger.translation import as_sql


def check_formula(
    formula: str,
    result: Computed,
    dataset: Dataset,
    facts: Mapping[str, Fact],
    excused: set[company.Constant],
    *,
    is_new: bool,
) -> list[str]:
    """Raises if the formula is unsound. A new one is also tried on reordered rows, and may get warnings."""
    if result.kind == "supplied":
        raise company.not_supplied()
    profile = dataset.profile
    if result.kind == "expression":
        expression = Expression(formula, facts)
        if not varies(expression.tree, expression):
            raise FormulaError(NO_DATA)
        check_literals(Lineage(as_sql(expression), profile), result, excused)
    if result.kind != "sql":
        return []
    query = compile_sql(formula, profile, facts)
    check_repeatable(query.tree)
    lineage = Lineage(query, profile)
    check_literals(lineage, result, excused)
    # An earlier fact may hold the join that repeats the rows which this one sums.
    whole = compile_sql(formula, profile, facts, expand=True) if query.uses and lineage.sums() else query
    if can_repeat_rows(whole.tree):
        check_joins(lineage if whole is query else Lineage(whole, profile), dataset)
    if not is_new:
        return []
    _check_row_order(query, result, dataset)
    return mean_of_ratio_warnings(lineage, dataset)


def _check_row_order(query: Query, result: Computed, dataset: Dataset) -> None:
    """Whether there are ties only the data can tell, so the query runs again on its rows reversed."""
    if not heeds_row_order(query.tree) or query.tree.find(exp.TableSample):
        return
    tree = query.tree.copy()
    reverse_tables(tree, dataset.profile)
    try:
        other = run_query(replace(query, tree=tree), dataset)
    except FormulaError:  # It reads `rowid`, say, which a subquery lacks. The replay is still to come.
        return
    if not same_values(result, other):
        raise FormulaError(
            "A formula must give the same result each time, and this one depends on the order of tied rows. End each "
            "ORDER BY in a window or aggregate with a unique column, as in first(name ORDER BY total DESC, name)."
        )
