"""The survey from start to finish: understand the tables, run the playbook, choose, and write."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from factbound.company.applied import Applied
from factbound.errors import FormulaError
from factbound.ledger import Ledger
from factbound.reports.compile import Brief
from factbound.run.files import write_json
from factbound.survey import limits
from factbound.survey.digest import digest, entries
from factbound.survey.frames import frames
from factbound.survey.leads import Lead
from factbound.survey.notebook import Notebook
from factbound.survey.overview import overview
from factbound.survey.playbook import ANALYSES
from factbound.survey.selection import choose
from factbound.survey.stacks import one_form_of_each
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
    notes = Notebook(ledger, brief.lang)
    # A screen that divides by zero gives NaN, which passes no threshold.
    with np.errstate(all="ignore"):
        studies = _studies(notes, brief.request)
        main, totals = studies[0], overview(studies[0])
        writer = Writer(notes, brief, totals)
        chosen = choose([(study, lead) for study in studies for lead in _leads(study)], writer.follow)
        flat = list(limits.no_differences(main, chosen))
        unknown = list(limits.unanswerable(main, chosen, _left_out(ledger, studies)))
    headlines = [writer.as_text(writer.headline(item.finding)) for item in chosen]
    caveats = [limits.Line(totals.warning), *flat, *(line for line in unknown if line.facts)]
    summary = digest(writer, chosen, headlines, caveats)
    draft = writer.draft(main, chosen, flat, unknown)

    used = [totals.fact.id, *([main.timeline.span.id] if main.timeline else [])]
    used += [fact.id for item in chosen for fact in item.finding.evidence]
    notes.keep_only([*used, *(name for line in caveats for name in line.facts)])
    ledger.save()
    write_json(ledger.folder / FINDINGS, entries(chosen, headlines))
    return Survey(draft, ledger.dataset.pseudonyms.hide(summary))


def _main_table(ledger: Ledger) -> str:
    applied = Applied.read(ledger.folder)
    return applied.table if applied else ""


def _studies(notes: Notebook, request: str) -> list[Study]:
    found = list(frames(notes.ledger.dataset, request, _main_table(notes.ledger)))
    return [Study.of(frame, notes, request, 1 / len(found), is_main=frame is found[0]) for frame in found]


def _leads(study: Study) -> Iterator[Lead]:
    for analysis in ANALYSES if study.frame.sampled else ():
        # A query that runs out of time or memory costs one analysis, and not the report.
        with suppress(FormulaError):
            yield from analysis(study)


def _left_out(ledger: Ledger, studies: list[Study]) -> list[str]:
    surveyed = {table.name for study in studies for table in study.frame.tables}
    return [table.name for table in one_form_of_each(ledger.dataset, _main_table(ledger)) if table.name not in surveyed]
