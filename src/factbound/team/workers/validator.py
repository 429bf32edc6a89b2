"""One Validator: it writes its own formula for each fact in a batch, and sees neither theirs nor any value."""

import asyncio
import re
from collections.abc import Mapping
from contextlib import suppress

from factbound import sandbox
from factbound.errors import FormulaError
from factbound.ledger import Fact, Spec
from factbound.ledger.wording import typed_labels
from factbound.team import roles
from factbound.team.agents.member import Done, Member, Unfinished
from factbound.team.briefs.company import definitions_outline
from factbound.team.briefs.outlines import OUTLINE_ONLY, fact_columns, tables_outline
from factbound.team.briefs.text import fence, one_line, sections
from factbound.team.tools.lookup import look_tool
from factbound.team.workspace import Workspace

_ORIGIN = "validator"
_TABLES = 1_500
_LABELS = 30
_JOINS_TEXT = re.compile(r"\|\||concat", re.IGNORECASE)


async def rederive(work: Workspace, name: str, batch: list[Fact]) -> dict[str, Fact]:
    """The Validator's own results, by fact id. A fact that it could not derive is left out."""
    results: dict[str, Fact] = {}
    pending = {fact.id: fact for fact in batch}

    async def derive(formulas: dict[str, str] = {}, script: str = "", unclear: list[str] = []) -> Done:  # noqa: B006
        """Give your formula for each id. Model fits go in one `script`, which tracks each under its id.
        `unclear` lists ids that their descriptions do not define.
        """
        outcomes = await asyncio.to_thread(_attempt, work, pending, formulas, script)
        results.update({fact_id: fact for fact_id, fact in outcomes.items() if isinstance(fact, Fact)})
        for fact_id in [*results, *unclear]:
            pending.pop(fact_id, None)
        if pending:
            faults = [f"{fact_id}: {one_line(outcomes.get(fact_id, 'no formula yet'), 400)}" for fact_id in pending]
            raise FormulaError("Send only these again:\n" + fence("\n".join(faults)))
        return Done()

    by_script = not sandbox.unavailable() and any(fact.kind == "script" for fact in batch)
    about = " ".join(f"{fact.description} {' '.join(fact.reads)}" for fact in batch)
    tables = tables_outline(work.ledger.dataset.profile, work.share(_TABLES), about)
    tools = [derive, look_tool(work, tables_only=True)] if OUTLINE_ONLY in tables else [derive]
    validator = Member(work, roles.VALIDATOR, name).equip(tools, roles.prompt("scripts") if by_script else "")
    named = {*re.findall(r"\w+", about), *(name for fact in batch for name in _inputs(work, fact))}
    others = [fact for fact in work.ledger.facts.values() if fact.id in named and fact.id not in pending]
    brief = sections(
        data=tables,
        company_definitions=definitions_outline(work, with_facts=False),
        other_facts=fence("\n".join(_described(work, fact) for fact in others)) if others else "",
        facts_to_derive=fence("\n".join(_task(work, fact) for fact in batch)),
    )
    async with work.seats:
        with suppress(Unfinished):
            await validator.run(brief)
    return results


def _inputs(work: Workspace, fact: Fact) -> Mapping[str, Fact]:
    """Only what the fact itself was built from, so that it can never be compared with itself."""
    return {used.id: used for used in work.ledger.lineage(fact.uses)}


def _described(work: Workspace, fact: Fact) -> str:
    lines = [f"  labels in {column}: {'|'.join(texts)}" for column, texts in _made_up_labels(work, fact).items()]
    return "\n".join([f"{fact.id}: {fact.description}", f"  columns: {fact_columns(fact)}", *lines])


def _made_up_labels(work: Workspace, fact: Fact) -> dict[str, list[str]]:
    """Labels that no one could guess, sorted so that they give away no ranking."""
    formulas = "\n".join(used.formula for used in work.ledger.lineage([fact.id]))
    tables = work.ledger.dataset.profile.tables
    in_data = {value for table in tables for column in table.columns for value in column.values}
    typed, labels = typed_labels(formulas, fact), {}
    for place, column in enumerate(fact.columns):
        cells = sorted({cell for row in fact.rows if isinstance(cell := row[place], str)})
        composed = cells if fact.types[place] == "VARCHAR" and _JOINS_TEXT.search(fact.formula) else []
        if 1 < len(cells) <= _LABELS and not in_data.issuperset(typed.get(column, composed)):
            labels[column] = cells
    return labels


def _task(work: Workspace, fact: Fact) -> str:
    return _described(work, fact) + (f"\n  may read: {', '.join(_inputs(work, fact))}" if fact.uses else "")


def _attempt(
    work: Workspace, pending: dict[str, Fact], formulas: dict[str, str], script: str
) -> dict[str, Fact | FormulaError]:
    outcomes = _by_script(work, pending, script) if script and not sandbox.unavailable() else {}
    for fact_id in pending.keys() & formulas.keys():
        spec = Spec(id=fact_id, description="", formula=formulas[fact_id], origin=_ORIGIN)
        try:
            outcomes[fact_id] = work.ledger.try_out(spec, _inputs(work, pending[fact_id]))
        except FormulaError as error:
            outcomes[fact_id] = error
    for fact_id, second in outcomes.items():
        wanted = pending[fact_id].columns
        if isinstance(second, Fact) and second.kind == "assumption":
            outcomes[fact_id] = FormulaError("Compute it from the data.")
        elif isinstance(second, Fact) and len(second.columns) != len(wanted):
            outcomes[fact_id] = FormulaError(f"Return exactly these columns: {', '.join(wanted)}.")
    return outcomes


def _by_script(work: Workspace, pending: dict[str, Fact], script: str) -> dict[str, Fact | FormulaError]:
    inputs = {name: used for fact in pending.values() for name, used in _inputs(work, fact).items()}
    # The script's output is never shown, and it cannot read a fact that it is to derive.
    readable = {name: used for name, used in inputs.items() if name not in pending}
    run, outcomes = work.ledger.try_script(script, _ORIGIN, readable)
    if run.error:
        return dict.fromkeys(pending, FormulaError(run.error))
    return {fact_id: outcome for fact_id, outcome in outcomes.items() if fact_id in pending}
