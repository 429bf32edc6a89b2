"""The survey from start to finish: understand the tables, run the playbook, choose, and write."""

from dataclasses import dataclass

from factbound.ledger import Ledger
from factbound.reports.compile import Brief
from factbound.run.files import write_json
from factbound.survey import limits
from factbound.survey.digest import digest, entries
from factbound.survey.frames import frames
from factbound.survey.notebook import Notebook
from factbound.survey.overview import overview
from factbound.survey.playbook import ANALYSES
from factbound.survey.selection import choose
from factbound.survey.study import Study
from factbound.survey.writing import Writer

FINDINGS = "findings.json"


@dataclass(frozen=True)
class Survey:
    draft: str
    digest: str
    """The findings in a few lines for the team, with pseudonyms left in place."""


def survey(ledger: Ledger, brief: Brief) -> Survey:
    """Records the survey's facts in the ledger, and writes findings.json."""
    notes, found = Notebook(ledger, brief.lang), list(frames(ledger.dataset, brief.request))
    studies = [Study.of(frame, notes, brief.request, 1 / len(found), is_main=frame is found[0]) for frame in found]
    main, totals = studies[0], overview(studies[0])
    writer = Writer(notes, brief, totals)
    leads = [
        (study, lead) for study in studies if study.frame.sampled for analysis in ANALYSES for lead in analysis(study)
    ]
    chosen = choose(leads, writer.follow)

    surveyed = {table.name for frame in found for table in frame.tables}
    left_out = [table.name for table in ledger.dataset.profile.tables if table.name not in surveyed]
    flat = list(limits.no_differences(chosen[0].study if chosen else main, chosen))
    unknown = list(limits.unanswerable(main, chosen, left_out))
    headlines = [writer.as_text(writer.headline(item.finding)) for item in chosen]
    summary = digest(
        writer, chosen, headlines, [limits.Line(totals.warning), *flat, *(line for line in unknown if line.facts)]
    )
    draft = writer.draft(main, chosen, flat, unknown)

    cited = [fact for item in chosen for fact in (*item.finding.facts, *filter(None, [item.finding.p]))]
    cited += [totals.fact, *([main.timeline.span] if main.timeline else [])]
    notes.keep_only([*(fact.id for fact in cited), *(name for line in (*flat, *unknown) for name in line.facts)])
    ledger.save()
    write_json(ledger.folder / FINDINGS, entries(chosen, headlines))
    return Survey(draft, ledger.dataset.pseudonyms.hide(summary))
