"""The team's part of `report` and `revise`: from the request to a draft that the Auditor has passed."""

import hashlib
from dataclasses import dataclass, replace

from factbound.catalogue import say
from factbound.ledger import Ledger
from factbound.reports.compile import Brief, audited_blocks
from factbound.run.events import Events, Stage
from factbound.run.review import Reviewer
from factbound.run.settings import Models
from factbound.team.loop import Loop
from factbound.team.workers.planning import agree_on_plan, small_talk
from factbound.team.workers.reporting import Reporting
from factbound.team.workers.supervision import Supervision
from factbound.team.workers.validation import Validation
from factbound.team.workspace import NOTES, Workspace


@dataclass(frozen=True)
class SmallTalk:
    answer: str


def draft_report(
    ledger: Ledger, events: Events, models: Models, brief: Brief, digest: str, reviewer: Reviewer
) -> str | SmallTalk:
    request = brief.request or say(brief.lang, "team.default_request")
    work = Workspace(ledger, events, models, replace(brief, request=request), digest)
    (ledger.folder / NOTES).write_bytes(b"")
    with Loop() as loop:
        if brief.request and (answer := loop.wait(small_talk(work))):
            return SmallTalk(ledger.dataset.pseudonyms.reveal(answer))
        events.emit(Stage(name="Planning"))
        agree_on_plan(work, reviewer, loop.wait)
        events.emit(Stage(name="Working through the plan"))
        return loop.wait(Supervision(work).run())


def revise_draft(
    ledger: Ledger, events: Events, models: Models, brief: Brief, draft: str, instruction: str, number: int
) -> str:
    """The draft with the changes made. New facts are only in memory until the caller publishes it."""
    authored = tuple(audited_blocks(draft, ledger, brief)[1].marked["author"])
    # The same instruction, given again after a failure, finds the calls that it had finished.
    journal = f"journal/revision-{number}-{hashlib.sha256((instruction + draft).encode()).hexdigest()[:8]}"
    work = Workspace(ledger, events, models, replace(brief, by_person=False, authored=authored), journal_name=journal)
    events.emit(Stage(name="Revising"))
    hide = ledger.dataset.pseudonyms.hide
    with Loop() as loop:
        return loop.wait(Reporting(work, Validation(work), f"revision {number}").revise(hide(draft), hide(instruction)))
