"""`ask`: one agent that answers questions through the same ledger and Auditor as a report."""

import asyncio

from factbound.errors import FormulaError
from factbound.ledger import replay_pending
from factbound.reports.compile import Rejected, audited_blocks
from factbound.team import roles
from factbound.team.agents.member import Done, Member
from factbound.team.briefs.company import definitions_outline
from factbound.team.briefs.outlines import tables_outline
from factbound.team.briefs.text import sections
from factbound.team.tools.lookup import look_tool
from factbound.team.tools.recording import NewFact, Recorder
from factbound.team.workers.reporting import turned_back
from factbound.team.workspace import Workspace

_TABLES = 2_500


class Answering:
    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._member = Member(work, roles.ANALYST, "analyst")
        self._recorder = Recorder(work, self._member, "analyst")
        self._member.equip([self.answer, look_tool(work)])
        self._has_seen_data = False
        self._warnings: set[str] = set()

    async def ask(self, question: str) -> str:
        """A draft of the answer that the Auditor has passed. Earlier questions stay in the agent's context."""
        self._work.gateway.failure = None  # That of an earlier question.
        profile = self._work.ledger.dataset.profile
        tables = "" if self._has_seen_data else tables_outline(profile, self._work.share(_TABLES), question)
        definitions = "" if self._has_seen_data else definitions_outline(self._work)
        self._has_seen_data = True
        brief = sections(data=tables, company_definitions=definitions, question=question)
        return await self._member.run(brief, insist="Call `answer`.")

    async def answer(self, facts: list[NewFact] = [], text: str = "") -> str | Done:  # noqa: B006
        """Record `facts`, then answer with `text`, which cites them. Leave out `text` to see their values first."""
        ledger = self._work.ledger
        receipt = await self._recorder.store(facts)
        if receipt.refused:
            raise FormulaError(str(receipt))
        # A warning holds the answer back once. To send the same fact again is to stand by it.
        if not text.strip() or not self._warnings.issuperset(receipt.warnings):
            self._warnings.update(receipt.warnings)
            return str(receipt) or "Nothing was recorded."
        await asyncio.to_thread(replay_pending, ledger)
        try:
            audited_blocks(text, ledger, self._work.brief)
        except Rejected as rejection:
            raise FormulaError(f"{receipt}\n{turned_back(self._work, text, rejection)}".strip()) from None
        return Done(text)
