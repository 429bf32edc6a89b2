"""Faults in the records: copies, blanks and gaps. None needs a test."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from factbound.data.sql import literal, quoted
from factbound.survey.fields import Field, rounded
from factbound.survey.leads import Finding, Lead
from factbound.survey.screening import coincidence
from factbound.survey.study import Study
from factbound.survey.timeline import DAYS, interval, truncated

_MANY_BLANKS = 0.05
_MAX_BLANK_COLUMNS = 8
_HASHES = 1_000_000


def leads(study: Study) -> Iterator[Lead]:
    for find in (_duplicates, _blanks, _gaps):
        yield from find(study)


def _duplicates(study: Study) -> Iterator[Lead]:
    """Rows of a few coarse columns coincide by chance, so copies count only where that is unlikely."""
    frame = study.frame
    own = [source for source in frame.columns if source.table is frame.table]
    if frame.rows < 2 or any(source.column.distinct == frame.rows <= frame.sampled for source in own):
        return
    chance = frame.rows**2 / 2 * math.prod(_coincidence(source.cells[:2000], source.column.distinct) for source in own)
    if chance < 0.05 * max(1, frame.rows / 1000):
        # Copies have equal hashes, so of a large table one in so many hashes can stand for all.
        every = -(-frame.rows // _HASHES)
        hashes = f"SELECT hash({', '.join(quoted(source.column.name) for source in own)}) AS h FROM {frame.own_rows}"
        query = f"SELECT count(*) - count(DISTINCT h) FROM ({hashes}) AS hashes WHERE h % {every} = 0"
        copies = every * study.notes.ledger.dataset.query(query).rows[0][0]
        ids = [source for source in study.columns.row_ids if "code" in source.hints]
        fields = [Field(sql=source.sql, label="", headers=(source.column.name,)) for source in ids[:1]]
        if copies > 20 * chance:
            yield Lead("duplicates", fields, 0.6 if copies > 0.005 * frame.rows else 0.3, partial(_copies, study))


def _coincidence(cells: tuple[object, ...], distinct: int) -> float:
    return max(coincidence(Counter(cells).values()), 1 / (distinct + 1))


def _copies(study: Study) -> Finding:
    notes, table = study.notes, study.frame.own_rows
    stem = notes.new_id("duplicates")
    copies = f"count(*) - (SELECT count(*) FROM (SELECT DISTINCT * FROM {table}) AS once)"
    formula = f"SELECT n, n / whole AS share FROM (SELECT {copies} AS n, count(*) AS whole FROM {table}) AS copies"
    fact = notes.record(stem, notes.say("about.duplicates"), formula, {"share": "%"})
    return Finding("duplicates", study.words() | {"f": stem}, [fact], holds=f"{stem}.n > 0")


def _blanks(study: Study) -> Iterator[Lead]:
    """A blank that means "none", as for a promotion or an end date, is no fault."""
    focus = study.focus
    fields: list[Field] = [*(m for m in focus.metrics if m.kind != "flag"), *focus.groups, *filter(None, [focus.date])]
    nulls = {source.headers: source.column.nulls / max(source.table.rows, 1) for source in study.frame.columns}
    blank = [f for f in fields if nulls.get(f.headers, 0) > _MANY_BLANKS and not f.hints & {"optional", "outcome"}]
    if blank:
        importance = 0.2 + 0.35 * max(field.weight for field in blank)
        yield Lead(
            "missing_values",
            blank[:_MAX_BLANK_COLUMNS],
            importance,
            partial(_blank_shares, study, blank[:_MAX_BLANK_COLUMNS]),
        )


def _blank_shares(study: Study, fields: list[Field]) -> Finding:
    notes = study.notes
    stem = notes.new_id("blanks")
    shares = (
        f"SELECT {literal(field.label)} AS name, 1 - count({field.sql}) / count(*) AS share "
        f"FROM {study.frame.source(field)}"
        for field in fields
    )
    formula = f"SELECT name, share FROM ({' UNION ALL '.join(shares)}) AS blanks ORDER BY 2 DESC"
    fact = notes.record(stem, notes.say("about.blanks"), formula, {"share": "%"}, {"share": notes.say("about.blanks")})
    chart = f"bar {stem}: name, share" * (len(fields) > 1)
    return Finding("blanks", study.words() | {"f": stem}, [fact], chart, f"{stem}[first].share > 0")


def _gaps(study: Study) -> Iterator[Lead]:
    timeline = study.timeline
    if timeline and 0 < timeline.gaps.sum() <= max(3, len(timeline.gaps) / 50):
        waits = np.diff(timeline.steps) * timeline.gaps
        importance = 0.55 if waits.max() > 0.01 * timeline.length else 0.3
        yield Lead("gap", [timeline.date], importance, partial(_gap, study, float(waits.max())))


def _gap(study: Study, days: float) -> Finding:
    notes, timeline = study.notes, study.timeline
    assert timeline
    stem, step = notes.new_id("gap"), interval(timeline.step)
    period = truncated(timeline.date.sql, timeline.step)
    formula = f"""WITH steps AS (SELECT DISTINCT {period} AS step FROM {study.frame.own_rows}),
waits AS (SELECT step, lead(step) OVER (ORDER BY step) AS following_step FROM steps WHERE step IS NOT NULL)
SELECT CAST(step + {step} AS DATE) AS since, CAST(following_step - {interval("day")} AS DATE) AS until,
  (epoch(following_step) - epoch(step + {step})) / 86400 AS days
FROM waits WHERE following_step IS NOT NULL ORDER BY 3 DESC LIMIT 1"""
    fact = notes.record(stem, notes.say("about.gap"), formula)
    least = max(days - DAYS[timeline.step], 1) / 2
    return Finding(
        "gap", study.words(column=timeline.date.label) | {"f": stem}, [fact], holds=f"{stem}.days > {rounded(least)}"
    )
