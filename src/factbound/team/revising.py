"""`revise`: the Reporter alone changes a finished draft, on the ledger as it stands."""

from factbound.team.reporting import Reporting
from factbound.team.validation import Validation
from factbound.team.workspace import Workspace


async def revise_draft(work: Workspace, draft: str, instruction: str, origin: str) -> str:
    # Facts of this same revision are from an attempt that stopped, and may not have been validated.
    earlier = [fact for fact in work.ledger.facts.values() if fact.origin != origin]
    return await Reporting(work, Validation(work, settled=earlier), origin).revise(draft, instruction)
