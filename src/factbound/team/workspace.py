"""Everything that belongs to one run's team."""

import asyncio
from collections.abc import Awaitable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from factbound.errors import FormulaError
from factbound.ledger import Ledger
from factbound.reports.compile import Brief
from factbound.run.events import Checklist, Events
from factbound.run.files import write_whole
from factbound.run.settings import Models
from factbound.team.briefs.text import clip, tokens
from factbound.team.calls.gateway import Gateway
from factbound.team.calls.journal import Journal
from factbound.team.roles import Role
from factbound.team.skill_library import Skill, find_skills
from factbound.team.state import SharedState

NOTES = "all_results.txt"
PLAN = "plan.md"
_FULL_WINDOW = 32_000

T = TypeVar("T")


@dataclass
class Workspace:
    ledger: Ledger
    events: Events
    models: Models
    brief: Brief
    """Its request has pseudonyms in place of known names."""
    digest: str = ""
    """What the survey found."""
    journal_name: str = "journal"
    state: SharedState = field(default_factory=SharedState)

    def __post_init__(self) -> None:
        self.folder: Path = self.ledger.folder
        self.gateway = Gateway(self.folder, self.models, self.events)
        self.journal = Journal(self.folder / self.journal_name)
        self.skills: dict[str, Skill] = find_skills(self.models.skills)
        self.seats = asyncio.Semaphore(self.models.parallel)

    def share(self, budget: int) -> int:
        """A budget of tokens, scaled down for a small window."""
        return budget * min(self.models.window, _FULL_WINDOW) // _FULL_WINDOW

    def claim(self, fact_id: str, origin: str) -> None:
        """Steps run at once, so which of two gets an id is chance. A resumed run must settle it the same way."""
        if fact_id.isidentifier() and self.journal.remember(f"id.{fact_id[:80].casefold()}", lambda: origin) != origin:
            raise FormulaError(f"The id {fact_id} is taken. Choose another.")

    def show_plan(self) -> None:
        plan = self.state.plan
        write_whole(self.folder / PLAN, plan.checklist() + "\n")
        self.events.emit(Checklist(items=plan.items()))

    def file_reply(self, role: Role, agent: str, author: str, reply: str) -> str:
        """Adds a worker's reply to the notes and the clues. An overlong one goes to a file, and a pointer is left."""
        if tokens(reply) > role.reply_budget:
            write_whole(self.folder / "notes" / f"{agent}.txt", reply)
            reply = clip(reply, role.reply_budget // 2, f"… The whole reply is in notes/{agent}.txt.")
        with (self.folder / NOTES).open("a", encoding="utf-8") as notes:
            notes.write(f"## {author}\n{reply}\n\n")
        self.state.note(author, reply)
        return reply


async def all_of(jobs: Iterable[Awaitable[T]]) -> list[T]:
    """Runs jobs at once. A failure is raised only when all have ended, so that no paid-for reply is lost."""
    outcomes = await asyncio.gather(*jobs, return_exceptions=True)
    for outcome in outcomes:
        if isinstance(outcome, BaseException):
            raise outcome
    return [outcome for outcome in outcomes if not isinstance(outcome, BaseException)]
