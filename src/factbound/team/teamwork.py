"""The team's part of a run, from the request to a draft that the Auditor has passed."""

from dataclasses import dataclass, replace

from factbound.catalogue import say
from factbound.ledger import Ledger
from factbound.reports.compile import Brief
from factbound.run.events import Events, Stage
from factbound.run.review import Reviewer
from factbound.run.settings import Models
from factbound.team.loop import Loop
from factbound.team.workers.planning import agree_on_plan, small_talk
from factbound.team.workers.supervision import Supervision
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
