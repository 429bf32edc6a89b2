"""From the request to an approved plan: the Coordinator, the Planner and the person who reviews."""

import time
from collections.abc import Callable, Coroutine
from dataclasses import asdict
from functools import partial
from typing import Any

from factbound import sandbox
from factbound.catalogue import say
from factbound.run.review import MAX_CHANGES, PlanStep, Proposal, Reviewer, WaitingForReview, require_sound
from factbound.team import roles
from factbound.team.agents.member import Done, Member, Unfinished
from factbound.team.briefs.company import definitions_outline
from factbound.team.briefs.outlines import tables_outline
from factbound.team.briefs.text import fence, one_line, sections
from factbound.team.state import Plan, Step
from factbound.team.tools.lookup import look_tool
from factbound.team.workers.coding import survey_outline
from factbound.team.workspace import Workspace

_HANDED_OFF = "hand_off"
_TABLES = 2_000


async def small_talk(work: Workspace) -> str | None:
    """The Coordinator's own answer, or None if the request is work for the team."""

    async def hand_off() -> Done:
        """Pass the request to the analysts."""
        return Done(_HANDED_OFF)

    names = one_line(", ".join(table.name for table in work.ledger.dataset.profile.tables), 200)
    coordinator = Member(work, roles.COORDINATOR, "coordinator").equip([hand_off])
    try:
        answer = await coordinator.run(sections(tables=fence(names), message=work.brief.request))
    except Unfinished:
        return None
    # Small models write the tool's name instead of calling it. And these words pass no Auditor, so they hold no figure.
    return None if _HANDED_OFF in answer or any(char.isdigit() for char in answer) else answer


def agree_on_plan(work: Workspace, reviewer: Reviewer, wait: Callable[[Coroutine[Any, Any, str]], str]) -> None:
    """Runs in the caller's thread, where a person can be asked; `wait` runs an agent to its end."""

    async def plan(steps: list[PlanStep]) -> Done:
        """Propose the whole plan. Steps count from 1; `after` lists earlier steps whose facts a step reads."""
        work.state.plan = _plan(steps)
        return Done()

    planner = Member(work, roles.PLANNER, "planner").equip([plan, look_tool(work)])
    message = sections(
        request=work.brief.request,
        language=say(work.brief.lang, "team.language"),
        data=tables_outline(work.ledger.dataset.profile, work.share(_TABLES), work.brief.request),
        company_definitions=definitions_outline(work),
        already_found=survey_outline(work),
        limits="Python is not available here: plan for SQL alone." if sandbox.unavailable() else "",
    )
    for changes_made in range(MAX_CHANGES + 1):
        wait(planner.run(message, insist="Call `plan`."))
        work.show_plan()
        changes = work.journal.remember(f"review.{changes_made}", partial(_review, work, reviewer, changes_made))
        if isinstance(changes, list):
            work.state.plan = _plan([PlanStep(**step) for step in changes])
            work.show_plan()
        if not changes or isinstance(changes, list):
            return
        message = sections(changes_that_the_user_wants=changes)


def _review(work: Workspace, reviewer: Reviewer, changes_made: int) -> str | list[dict[str, Any]]:
    names, started = work.ledger.dataset.pseudonyms, time.monotonic()
    steps = [names.reveal(text) for text, _ in work.state.plan.items()]
    plan = [PlanStep(names.reveal(step.task), step.after) for step in work.state.plan.steps]
    changes = reviewer(Proposal(steps, MAX_CHANGES - changes_made, plan))
    work.gateway.budget.wait_out(time.monotonic() - started)
    if isinstance(changes, list):
        return [asdict(PlanStep(names.hide(step.task), step.after)) for step in require_sound(changes)]
    if changes is None or (changes and changes_made == MAX_CHANGES):
        raise WaitingForReview
    return names.hide(changes)


def _plan(steps: list[PlanStep]) -> Plan:
    numbered = enumerate(require_sound(steps), 1)
    return Plan([Step(number, step.task.strip(), sorted(set(step.after))) for number, step in numbered])
