"""Runs an earlier ledger's formulas on new data."""

import re
from collections.abc import Iterable

from factbound.data import Profile
from factbound.errors import FormulaError, InputError
from factbound.ledger import SURVEY, Fact, Ledger, Spec
from factbound.team.agreement import disagreement

_DATE_LITERAL = re.compile(r"""['"]\d{4}-\d\d""")


def require_columns(facts: Iterable[Fact], profile: Profile) -> None:
    present = {table.name: {column.name.casefold() for column in table.columns} for table in profile.tables}
    reads = [(table, columns) for fact in facts for table, columns in fact.reads.items()]
    if absent := sorted({table for table, _ in reads if table not in present}):
        raise InputError(f"The new data lacks the table {', '.join(absent)}, which the report reads. Add its file.")
    missing = {
        f"{table}.{name}" for table, columns in reads for name in columns if name.casefold() not in present[table]
    }
    if missing:
        raise InputError(f"The new data lacks the column {', '.join(sorted(missing))}, which the report reads. Add it.")


def recompute(facts: Iterable[Fact], ledger: Ledger, same_period: bool) -> None:
    """A formula that fails on the new data is left out of the ledger, so all that cited it leaves the report."""
    scripts_run: set[str] = set()
    for old in facts:
        # The company's facts are recorded afresh, from a file that may hold new totals.
        if old.by_company or (not same_period and _names_a_fixed_period(old)):
            continue
        try:
            if old.kind != "script":
                ledger.record(Spec(**old.model_dump(include=set(Spec.model_fields))))
            elif old.formula not in scripts_run:
                scripts_run.add(old.formula)
                ledger.record_script(old.formula, old.origin)
        except FormulaError:
            continue
        if old.id in ledger.facts and old.rederivation != "none":
            _rederive(old, ledger)


def _names_a_fixed_period(fact: Fact) -> bool:
    """What the report calls it, such as "the latest week", would be false of it on other dates."""
    return fact.origin != SURVEY and bool(_DATE_LITERAL.search(fact.formula))


def _rederive(old: Fact, ledger: Ledger) -> None:
    """The Validator's formula is run again too: its agreement on the old data says nothing about the new."""
    fact = ledger.facts[old.id]
    inputs = {used.id: used for used in ledger.lineage(fact.uses)}
    second: Fact | FormulaError | None
    try:
        if "track_calculation" in old.second_formula:
            second = ledger.try_script(old.second_formula, "validator", inputs)[1].get(old.id)
        else:
            second = ledger.try_out(Spec(id=old.id, description="", formula=old.second_formula), inputs)
    except FormulaError:
        return
    if isinstance(second, Fact):
        verdict = "disputed" if disagreement(fact, second) else "agreed"
        ledger.mark({old.id: {"rederivation": verdict, "second_formula": old.second_formula}})
