"""A fresh Coder for each step, with independent steps side by side, and the Tracker that ticks them."""

import asyncio

from factbound import sandbox
from factbound.catalogue import say
from factbound.ledger import SURVEY, Fact
from factbound.team import roles
from factbound.team.agents.member import Done, Member, Unfinished
from factbound.team.briefs.company import definitions_outline
from factbound.team.briefs.outlines import facts_outline, tables_outline
from factbound.team.briefs.text import clip, fence, sections
from factbound.team.replies import reply, status_of
from factbound.team.skill_library import listing
from factbound.team.state import Step
from factbound.team.tools.lookup import look_tool
from factbound.team.tools.recording import Recorder
from factbound.team.workspace import Workspace, all_of

_TABLES = 1_500
_FACTS = 1_200
_CLUES = 1_000
_SURVEY = 900


def facts_of(work: Workspace, origins: list[str]) -> list[Fact]:
    return [fact for fact in work.ledger.facts.values() if fact.origin in origins]


def survey_outline(work: Workspace) -> str:
    """What the survey found, and the columns of the facts that say so."""
    facts = [fact for fact in facts_of(work, [SURVEY]) if fact.importance != "low" and not fact.is_scalar]
    return fence(clip("\n".join([work.digest, *map(_signature, facts)]).strip(), work.share(_SURVEY)))


def _signature(fact: Fact) -> str:
    """Coders filter by a fact's dates, and only its description says which ends are included."""
    bounds_a_period = len(fact.rows) == 1 and "DATE" in fact.types
    return f"{fact.id}({', '.join(fact.columns)})" + f": {fact.description}" * bounds_a_period


async def code(work: Workspace, name: str, origin: str, task: str, last_script: str = "", **context: str) -> str:
    """One Coder's whole life. It records facts as `origin`, and its reply joins the notes."""
    coder = Member(work, roles.CODER, name)
    recorder = Recorder(work, coder, origin, last_script)
    abilities = [] if sandbox.unavailable() else ["scripts", "figures"] if sandbox.can_draw() else ["scripts"]
    scripts = " ".join(map(roles.prompt, abilities))
    coder.equip([*recorder.tools(), look_tool(work)], f"{scripts}\n\n{listing(work.skills.values(), 'coder')}".strip())
    brief = sections(
        data=tables_outline(work.ledger.dataset.profile, work.share(_TABLES), task),
        company_definitions=definitions_outline(work),
        the_report_answers=clip(work.brief.request, 300),
        language=say(work.brief.lang, "team.language"),
        **context,
        your_task=task,
    )
    async with work.seats:
        try:
            answer = await coder.run(brief)
        except Unfinished:
            recorded = ", ".join(recorder.recorded) or "nothing"
            answer = reply("ERROR", f"recorded {recorded}", "The Coder ran out of turns.")
    return work.file_reply(roles.CODER, name, origin, answer)


async def run_steps(work: Workspace, steps: list[Step], guidance: str) -> None:
    jobs: dict[int, asyncio.Task[None]] = {}

    async def when_ready(step: Step) -> None:
        await all_of(jobs[number] for number in step.after if number in jobs)
        waiting = [other.number for other in work.state.plan.open_steps if other.number in step.after]
        if waiting:
            work.state.note(step.origin, reply("ERROR", insights=f"Not started: step {waiting[0]} is still open."))
        else:
            await _run_step(work, step, guidance)

    jobs.update({step.number: asyncio.create_task(when_ready(step)) for step in steps})
    await all_of(jobs.values())


async def _run_step(work: Workspace, step: Step, guidance: str) -> None:
    step.status, step.attempts = "working", step.attempts + 1
    work.show_plan()
    earlier = [f"step {number}" for number in step.after] + [step.origin] * (step.attempts > 1)
    name = f"{step.number}" if step.attempts == 1 else f"{step.number}-try-{step.attempts}"
    answer = await code(
        work,
        f"coder-{name}",
        step.origin,
        f"{step.task}\n{guidance}".strip(),
        already_found=survey_outline(work),
        earlier_steps=work.state.clues_of(earlier, work.share(_CLUES)),
        their_facts=facts_outline(facts_of(work, earlier), work.share(_FACTS)),
    )
    step.status = "done" if await _is_done(work, step, f"tracker-{name}", answer) else "open"
    work.ledger.save()
    work.show_plan()


async def _is_done(work: Workspace, step: Step, name: str, answer: str) -> bool:
    """The Tracker: evidence settles a clear success or failure, and only a partial result takes a model call."""
    facts, status = facts_of(work, [step.origin]), status_of(answer)
    if not facts or status == "ERROR":
        if status != "ERROR":
            work.state.note(step.origin, reply("ERROR", insights=f"No fact was recorded. The Coder said: {answer}"))
        return False
    if status == "SUCCESS":
        return True

    async def verdict(done: bool) -> Done:
        """Tick the step, or leave it open."""
        return Done(str(done))

    recorded = fence(clip("\n".join(f"{fact.id}: {fact.description}" for fact in facts), work.share(_FACTS)))
    tracker = Member(work, roles.TRACKER, name).equip([verdict])
    brief = sections(step=step.task, reply=answer, facts_in_the_ledger=recorded)
    return await tracker.run(brief, insist="Call `verdict`.") == str(True)
