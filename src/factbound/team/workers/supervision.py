"""The Supervisor, whose tools are the workers. It cannot leave a section of the plan that has open items."""

from factbound.errors import FormulaError
from factbound.reports.compile import Rejected, audited_blocks
from factbound.run.events import Notice
from factbound.team import roles
from factbound.team.agents.member import Done, Member
from factbound.team.briefs.text import BYTES_PER_TOKEN, clip, one_line, sections
from factbound.team.state import Step
from factbound.team.workers.coding import run_steps
from factbound.team.workers.reporting import Reporting, turned_back
from factbound.team.workers.validation import Validation
from factbound.team.workspace import Workspace

MAX_ATTEMPTS = 3
_CLUES = 2_000
_CLUE = 250
_PLAN = 2_000


class Supervision:
    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._plan = work.state.plan
        self._validation = Validation(work)
        self._reporting = Reporting(work, self._validation)

    async def run(self) -> str:
        """Carries out the plan, and returns a draft that the Auditor has passed."""
        supervisor = Member(self._work, roles.SUPERVISOR, "supervisor", self._standing)
        supervisor.equip([self.coder, self.tracker, self.validator, self.reporter])
        brief = sections(request=clip(self._work.brief.request, 500), plan=self._checklist())
        turns = roles.SUPERVISOR.turns + 2 * len(self._plan.steps)
        await supervisor.run(brief, insist="The report is not written yet. Call the next tool.", turns=turns)
        return self._reporting.whole_draft()

    def _checklist(self) -> str:
        return self._plan.checklist(self._work.share(_PLAN) * BYTES_PER_TOKEN // len(self._plan.items()))

    def _standing(self) -> str:
        state = self._work.state
        clues = state.clues_of(list(state.clues), self._work.share(_CLUES))
        recent = "; ".join(state.history)
        return "\n".join([self._checklist(), clues, recent, clip(state.last_message, _CLUE)])

    async def coder(self, steps: list[int], task: str = "") -> str:
        """Run these steps, each with a fresh Coder and in the order that they need. `task` adds to their briefs."""
        chosen = [step for step in map(self._step, dict.fromkeys(steps)) if step.status == "open"]
        if spent := [step.number for step in chosen if step.attempts >= MAX_ATTEMPTS]:
            raise FormulaError(f"Step {spent[0]} has had {MAX_ATTEMPTS} attempts. Give it up with `tracker`.")
        await run_steps(self._work, chosen, task)
        budget = min(_CLUE * len(chosen), self._work.share(_CLUES))
        still_open = ", ".join(str(step.number) for step in self._plan.open_steps) or "none"
        return f"{self._work.state.clues_of([step.origin for step in chosen], budget)}\nOpen steps: {still_open}."

    async def tracker(self, step: int, reason: str) -> str:
        """Give up an open step. The report prints `reason`: one sentence, no numbers, on what is missing and why."""
        failed, reason = self._step(step), one_line(reason, 500)
        if failed.status != "open" or not reason:
            raise FormulaError("Only an open step can be given up, and it needs a reason.")
        try:
            audited_blocks(f"@warning {reason}", self._work.ledger, self._work.brief)
        except Rejected as rejection:
            raise turned_back(self._work, reason, rejection) from None
        failed.status, failed.reason = "failed", reason
        self._work.show_plan()
        if all(other.status == "failed" for other in self._plan.steps):
            self._work.events.emit(Notice(text="Every step failed, so the report rests on the survey alone."))
        return f"Step {step} is marked as failed."

    async def validator(self) -> str:
        """Have the facts re-derived."""
        if waiting := self._plan.open_steps:
            numbers = ", ".join(str(step.number) for step in waiting)
            raise FormulaError(f"Steps still open: {numbers}. Run them with `coder`, or give them up with `tracker`.")
        self._plan.validation = "working"
        self._work.show_plan()
        answer = await self._validation.before_drafting()
        self._plan.validation = "done"
        self._work.ledger.save()
        self._work.show_plan()
        return answer

    async def reporter(self, task: str = "") -> Done:
        """Have the report written. This ends the run."""
        if self._plan.validation != "done":
            raise FormulaError("The facts are not validated yet.")
        if self._plan.report != "done":
            self._plan.report = "working"
            self._work.show_plan()
            await self._reporting.write(task)
            self._plan.report = "done"
            self._work.show_plan()
        return Done()

    def _step(self, number: int) -> Step:
        if not 1 <= number <= len(self._plan.steps):
            raise FormulaError(f"There is no step {number}.")
        return self._plan.steps[number - 1]
