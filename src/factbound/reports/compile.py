"""From a draft to a document, by way of the Auditor."""

from dataclasses import dataclass, replace
from datetime import date

from factbound.catalogue import say
from factbound.data import Profile
from factbound.errors import FactboundError, FormulaError
from factbound.ledger import Ledger
from factbound.reports import values
from factbound.reports.additions import appendix
from factbound.reports.additions.changes import Changes
from factbound.reports.additions.company import CompanyPages
from factbound.reports.blocks import Blocks
from factbound.reports.brief import Brief as Brief
from factbound.reports.citations import Citation
from factbound.reports.document import Block, Chart, Document, Heading, Items, Paragraph, Picture, Span, Table
from factbound.reports.draft import split_lines
from factbound.reports.prose import Prose

MAX_DRAFT = 500_000
_MAX_SOURCES_NAMED = 3
_MAX_PROBLEMS_LISTED = 25


@dataclass(frozen=True)
class Problem:
    line: int
    fix: str

    def __str__(self) -> str:
        return f"Line {self.line}: {self.fix}"


class Rejected(FactboundError):
    """The Auditor turned the draft back."""

    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems
        self.listing = "\n".join(map(str, problems[:_MAX_PROBLEMS_LISTED]))
        super().__init__(f"The Auditor turned the draft back. Correct these lines and render again:\n{self.listing}")


@dataclass(frozen=True)
class Compiled:
    document: Document
    citations: list[Citation]


def audited_blocks(draft: str, ledger: Ledger, brief: Brief) -> tuple[Blocks, Prose]:
    if len(draft) > MAX_DRAFT:
        raise Rejected([Problem(1, f"A draft may have {MAX_DRAFT:,} characters. Shorten it.")])
    prose = Prose(ledger, brief)
    blocks = Blocks(ledger, prose)
    problems: list[Problem] = []
    for line in split_lines(draft):
        try:
            blocks.add(line)
        except FormulaError as error:
            prose.faults.append(str(error))
        problems += [Problem(line.number, fault) for fault in dict.fromkeys(prose.faults)]
        prose.faults.clear()
    if problems:
        raise Rejected(problems)
    return blocks, prose


def compile_draft(draft: str, ledger: Ledger, brief: Brief) -> Compiled:
    """Raises Rejected, naming each line and its fix, unless every figure in the draft is a sound fact."""
    blocks, prose = audited_blocks(draft, ledger, brief)
    if not blocks.title:
        raise Rejected([Problem(1, "Start with a title: # Title.")])
    profile = ledger.dataset.profile
    summary, body = _page_one(blocks.blocks, brief.lang)
    summary, body = _with_company_pages(summary, body, CompanyPages(ledger, prose))
    sampled = appendix.sample_notes(ledger, prose.citations.by_fact, brief.lang)
    samples = [Paragraph((Span(note),), "note") for note in sampled]
    changes = Changes.read(ledger.folder)
    exhibits = sum(isinstance(block, Table | Chart | Picture) for block in (*summary, *body))
    document = Document(
        lang=brief.lang,
        title=blocks.title,
        subtitle=_subtitle(profile, brief.lang),
        summary=(*summary, *appendix.data_warnings(profile, prose), *samples),
        body=(*(changes.blocks(brief.lang) if changes else ()), *body),
        appendix=appendix.appendix(profile, prose, exhibits),
        evidence=appendix.evidence(ledger, prose),
    )
    return Compiled(document, list(prose.citations.by_fact.values()))


def _page_one(blocks: list[Block], lang: str) -> tuple[list[Block], list[Block]]:
    """Page one is all that stands before the first section, or the first section where nothing does."""
    starts = [at for at, block in enumerate(blocks) if at and isinstance(block, Heading) and block.level == 1]
    end = starts[0] if starts else len(blocks)
    summary: list[Block] = []
    for block in blocks[:end]:
        if isinstance(block, Paragraph) and block.style == "body" and all(isinstance(b, Heading) for b in summary):
            block = replace(block, style="lead")
        if isinstance(block, Items) and block.style == "actions" and summary and not isinstance(summary[-1], Heading):
            summary.append(Heading(2, (Span(say(lang, "report.actions")),)))
        summary.append(block)
    return summary, blocks[end:]


def _with_company_pages(
    summary: list[Block], body: list[Block], pages: CompanyPages
) -> tuple[list[Block], list[Block]]:
    """A total that does not reconcile comes first, where no length of summary can push it off the page."""
    try:
        return [*pages.warnings(), *summary, *pages.summary()], [*body, *pages.sections()]
    except FormulaError as error:
        fix = f"The company's definitions cannot be reported, so run the report again. {error}"
        raise Rejected([Problem(1, fix)]) from None


def _subtitle(profile: Profile, lang: str) -> str:
    files = list(dict.fromkeys(table.source for table in profile.tables))
    sources = ", ".join(files)
    if len(files) > _MAX_SOURCES_NAMED:
        sources = say(lang, "report.more_sources", first=files[0], count=len(files) - 1)
    return say(lang, "report.subtitle", sources=sources, date=values.write(date.today().isoformat(), "DATE", "", lang))
