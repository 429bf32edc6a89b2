"""The Reporter: it writes the draft, and mends it until the Auditor passes it and its facts are validated."""

import asyncio

from factbound.catalogue import say
from factbound.errors import FormulaError
from factbound.ledger import SURVEY, Fact, replay_pending
from factbound.reports.compile import Compiled, Rejected, compile_draft
from factbound.reports.publish import DRAFT
from factbound.team import roles
from factbound.team.agents.member import Done, Member
from factbound.team.briefs.company import definitions_outline
from factbound.team.briefs.outlines import facts_outline, tables_outline
from factbound.team.briefs.text import clip, fence, one_line, sections
from factbound.team.replies import reply
from factbound.team.skill_library import listing
from factbound.team.tools.lookup import look_tool
from factbound.team.tools.recording import Edit, NewFact, Recorder, edited
from factbound.team.workers.validation import Validation
from factbound.team.workspace import NOTES, Workspace

_TABLES = 350
_FACTS = 4_500
_FACTS_FOR_REVISION = 1_200
_NOTES = 1_500
_QUOTED_LINE = 50
_RANKS = {"high": 0, "medium": 1, "low": 2}


def citable(work: Workspace) -> list[Fact]:
    """What a draft may cite, the team's own facts first. The survey's workings are left out."""
    unsound: set[str] = set()
    for fact in work.ledger.facts.values():
        if fact.rederivation == "disputed" or fact.replay == "failed" or unsound.intersection(fact.uses):
            unsound.add(fact.id)
    facts = [
        fact
        for fact in work.ledger.facts.values()
        if fact.id not in unsound and not fact.signature and (fact.origin, fact.importance) != (SURVEY, "low")
    ]
    return sorted(facts, key=lambda fact: (fact.origin == SURVEY, _RANKS[fact.importance]))


def turned_back(work: Workspace, draft: str, rejection: Rejected) -> FormulaError:
    """The Auditor's problems, each with the start of its line, since a model cannot count lines."""
    lines = draft.split("\n")
    problems = [f"Line {p.line} ({one_line(lines[p.line - 1], _QUOTED_LINE)}): {p.fix}" for p in rejection.problems]
    return FormulaError(fence(clip(work.ledger.dataset.pseudonyms.hide("\n".join(problems)), work.share(_NOTES))))


class Reporting:
    def __init__(self, work: Workspace, validation: Validation, origin: str = "reporter") -> None:
        self.draft = ""
        self._work = work
        self._validation = validation
        self._member = Member(work, roles.REPORTER, "reporter")
        self._recorder = Recorder(work, self._member, origin)
        self._member.equip([self.submit, look_tool(work)], listing(work.skills.values(), "reporter"))

    async def write(self, task: str) -> str:
        work = self._work
        notes = (work.folder / NOTES).read_text(encoding="utf-8") if (work.folder / NOTES).exists() else ""
        insights = [part.strip() for part in notes.split("## ") if "Key Insights" in part or "Status" not in part]
        brief = sections(
            data=tables_outline(work.ledger.dataset.profile, work.share(_TABLES), work.brief.request),
            company_definitions=definitions_outline(work),
            survey_findings=fence(work.digest) if work.digest else "",
            notes=clip("\n".join(insights).strip(), work.share(_NOTES), f"… The rest is in {NOTES}."),
            facts=facts_outline(citable(work), work.share(_FACTS)),
            request=work.brief.request,
            language=say(work.brief.lang, "team.language"),
            your_task=task,
        )
        answer = await self._member.run(brief, insist="Call `submit` with the draft.")
        return work.file_reply(roles.REPORTER, "reporter", "report", answer)

    async def revise(self, draft: str, instruction: str) -> str:
        work, self.draft = self._work, draft
        brief = sections(
            data=tables_outline(work.ledger.dataset.profile, work.share(_TABLES), instruction),
            company_definitions=definitions_outline(work),
            facts=facts_outline(citable(work), work.share(_FACTS_FOR_REVISION), described=False),
            the_last_draft=draft,
            your_task=f"{roles.prompt('revision')}\n{instruction}",
        )
        await self._member.run(brief, insist="Call `submit`.")
        return self.whole_draft()

    async def submit(self, draft: str = "", edits: list[Edit] = [], facts: list[NewFact] = []) -> Done:  # noqa: B006
        """Hand in the draft, or edits to the last one. `facts` are recorded first, so the draft can cite them."""
        self.draft = draft or self.draft
        receipt = await self._recorder.store(facts)
        try:
            self.draft = edited(self.draft, edits)
            await self._check()
        except FormulaError as error:
            raise FormulaError(f"{receipt}\nThe draft is kept. Mend it with `edits`:\n{error}".strip()) from None
        return Done(reply("SUCCESS", "the Auditor passed the draft", files=DRAFT))

    def whole_draft(self) -> str:
        """The draft, and each failed step's reason, which the Reporter cannot leave out."""
        lang = self._work.brief.lang
        reasons = [one_line(step.reason, 1_000) for step in self._work.state.plan.steps if step.status == "failed"]
        failed = [f"## {say(lang, 'team.not_done')}", *(f"@warning {reason}" for reason in reasons)] if reasons else []
        return "\n\n".join([self.draft.rstrip(), *failed]) + "\n"

    async def _check(self) -> None:
        ledger = self._work.ledger
        cited = [citation.fact.id for citation in self._compile().citations]
        await self._validation.check(ledger.lineage(cited))
        await asyncio.to_thread(replay_pending, ledger)
        self._compile()

    def _compile(self) -> Compiled:
        draft = self.whole_draft()
        try:
            return compile_draft(draft, self._work.ledger, self._work.brief)
        except Rejected as rejection:
            raise turned_back(self._work, draft, rejection) from None
