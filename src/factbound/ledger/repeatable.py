"""Turns back SQL that could give another result when it is run again."""

import re
from dataclasses import replace

from sqlglot import exp

from factbound.data import Dataset
from factbound.errors import FormulaError
from factbound.ledger.compare import same_values
from factbound.ledger.compute import run_query
from factbound.ledger.facts import Computed
from factbound.ledger.ordering import heeds_row_order
from factbound.ledger.probes import reverse_tables
from factbound.ledger.sql import Query

_CHANCE_OR_CLOCK = (
    *(exp.Rand, exp.Uuid),
    *(exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp, exp.Localtime, exp.Localtimestamp),
)
_NAMED_CHANCE_OR_CLOCK = re.compile(r"now|ago|(get_)?current_\w+|transaction_timestamp|txid_\w+|uuidv\d|reservoir_\w+")


def check_repeatable(tree: exp.Query) -> None:
    if tree.find(*_CHANCE_OR_CLOCK) or any(map(_is_chance_or_clock, tree.find_all(exp.Anonymous))):
        raise FormulaError("A formula must give the same result each time: no clock and no random numbers.")
    if any(not sample.args.get("seed") for sample in tree.find_all(exp.TableSample)):
        raise FormulaError("A sample needs a seed. Or use ORDER BY hash(column) LIMIT n.")


def _is_chance_or_clock(call: exp.Anonymous) -> bool:
    name = call.name.lower()
    return bool(_NAMED_CHANCE_OR_CLOCK.fullmatch(name)) or (name == "age" and len(call.expressions) == 1)


def check_row_order(query: Query, result: Computed, dataset: Dataset) -> None:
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
            "ORDER BY in a window or aggregate with a unique column, as in first(name ORDER BY total DESC, name), "
            "and prefer exact functions to approximate ones."
        )
