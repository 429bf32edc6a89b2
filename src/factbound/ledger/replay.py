"""Runs stored formulas again and compares the results with the stored ones."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from factbound import sandbox
from factbound.errors import FormulaError
from factbound.ledger.compare import same_result
from factbound.ledger.compute import compute
from factbound.ledger.facts import SURVEY, Computed, Fact
from factbound.ledger.ledger import Ledger
from factbound.ledger.scripts import ScriptRun

_AT_ONCE = 4


def replay(ledger: Ledger, facts: Iterable[Fact], *, recheck: bool = False) -> dict[str, str]:
    """Marks each fact as passed, failed or skipped, and returns why each failure failed.

    With `recheck` the checks on formulas run again too, for a ledger that may have been edited on disk.
    """
    facts = list(facts)
    skipped = {fact.id for fact in facts if fact.kind == "script" and sandbox.unavailable()}
    runnable = [fact for fact in facts if fact.id not in skipped]
    jobs = {fact.computation: fact for fact in runnable}
    run = partial(_run, ledger, recheck=recheck)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        runs = dict(zip(jobs, pool.map(run, jobs.values()), strict=True))
    # Side by side they share time and memory, so one that may have broken a limit gets a turn alone.
    runs |= {job: run(jobs[job]) for job, outcome in runs.items() if isinstance(outcome, FormulaError)}
    failures = {fact.id: why for fact in runnable if (why := _failure(ledger, fact, runs[fact.computation]))}
    states = {fact.id: "failed" if fact.id in failures else "passed" for fact in runnable}
    ledger.mark({name: {"replay": state} for name, state in (states | dict.fromkeys(skipped, "skipped")).items()})
    return failures


def replay_pending(ledger: Ledger) -> None:
    """Replays the facts that are new or have changed since their last replay."""
    replay(ledger, [fact for fact in ledger.facts.values() if fact.replay == "pending"])


def _run(ledger: Ledger, fact: Fact, recheck: bool) -> Computed | ScriptRun | FormulaError:
    try:
        if fact.kind == "script":
            run = ledger.run_script(fact.formula, ledger.facts)
            return FormulaError(run.error) if run.error else run
        if not recheck or fact.origin == SURVEY:
            fresh = compute(fact.formula, ledger.dataset, ledger.facts)
            # A formula that reads nothing is not the survey's, whatever the file says.
            if not recheck or fresh.reads or fresh.uses or fact.by_company:
                return fresh
        return ledger.compute_checked(fact.formula, ledger.facts, is_new=False)
    except FormulaError as error:
        return error


def _failure(ledger: Ledger, fact: Fact, run: Computed | ScriptRun | FormulaError) -> str | None:
    if isinstance(run, FormulaError):
        return f"its formula fails: {run}"
    return _script_failure(ledger, fact, run) if isinstance(run, ScriptRun) else _difference(fact, run)


def _script_failure(ledger: Ledger, fact: Fact, run: ScriptRun) -> str | None:
    product = run.products.get(fact.id)
    if product is None:
        return "its script no longer tracks it"
    if not (product.result.reads or product.result.uses):
        return "its script reads no table"
    if fact.picture and not (ledger.folder / fact.picture).is_file():
        return f"{fact.picture} is missing"
    return _difference(fact, product.result)


def _difference(stored: Fact, fresh: Computed) -> str | None:
    if same_result(stored, fresh):
        return None
    for row, other in zip(stored.rows, fresh.rows, strict=False):
        if row != other:
            was, now = (", ".join(map(str, cells))[:120] for cells in (row, other))
            return f"the ledger holds {was}, and the formula gives {now}"
    return "the ledger's table differs in size or columns from the one that the formula gives"
