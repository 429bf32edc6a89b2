"""Runs stored formulas again and compares the results with the stored ones."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from factbound import sandbox
from factbound.errors import FormulaError
from factbound.ledger.compare import same_result
from factbound.ledger.compute import compute
from factbound.ledger.facts import SURVEY, Fact
from factbound.ledger.ledger import Ledger
from factbound.ledger.scripts import ScriptRun

_AT_ONCE = 4


def replay(ledger: Ledger, facts: Iterable[Fact], *, recheck: bool = False) -> dict[str, str]:
    """Marks each fact as passed, failed or skipped, and returns why each failure failed.

    With `recheck` the checks on formulas run again too, for a ledger that may have been edited on disk.
    """

    @cache
    def script_run(source: str) -> ScriptRun:
        return ledger.run_script(source, ledger.facts)

    def failure(fact: Fact) -> str | None:
        try:
            if fact.kind == "script":
                return _script_failure(ledger, fact, script_run(fact.formula))
            fresh = compute(fact.formula, ledger.dataset, ledger.facts)
            if recheck and (fact.origin != SURVEY or not (fresh.reads or fresh.uses or fact.by_company)):
                ledger.check(fact.formula, fresh, ledger.facts)
        except FormulaError as error:
            return f"its formula fails: {error}"
        return None if same_result(fact, fresh) else _difference(fact, fact.model_copy(update=dict(fresh)))

    facts = list(facts)
    skipped = {fact.id for fact in facts if fact.kind == "script" and sandbox.unavailable()}
    runnable = [fact for fact in facts if fact.id not in skipped]
    with ThreadPoolExecutor(1 if any(fact.kind == "script" for fact in runnable) else _AT_ONCE) as pool:
        failures = {fact.id: why for fact, why in zip(runnable, pool.map(failure, runnable), strict=True) if why}
    states = {fact.id: "failed" if fact.id in failures else "passed" for fact in runnable}
    ledger.mark({name: {"replay": state} for name, state in (states | dict.fromkeys(skipped, "skipped")).items()})
    return failures


def replay_pending(ledger: Ledger) -> None:
    """Replays the facts that are new or have changed since their last replay."""
    replay(ledger, [fact for fact in ledger.facts.values() if fact.replay == "pending"])


def _script_failure(ledger: Ledger, fact: Fact, run: ScriptRun) -> str | None:
    product = run.products.get(fact.id)
    if product is None:
        return f"its script no longer gives it ({run.error or 'it is not tracked'})"
    if not (product.result.reads or product.result.uses):
        return "its script reads no table"
    if fact.picture and not (ledger.folder / fact.picture).is_file():
        return f"{fact.picture} is missing"
    fresh = fact.model_copy(update=dict(product.result))
    return None if same_result(fact, fresh) else _difference(fact, fresh)


def _difference(stored: Fact, fresh: Fact) -> str:
    for row, other in zip(stored.rows, fresh.rows, strict=False):
        if row != other:
            was, now = (", ".join(map(str, cells))[:120] for cells in (row, other))
            return f"the ledger holds {was}, and the formula gives {now}"
    return "the ledger's table differs in size or columns from the one that the formula gives"
