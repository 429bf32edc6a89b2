"""Who comes back: repeat rates by how an entity first came, and by cohort."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from factbound.survey import significance
from factbound.survey.columns import Columns
from factbound.survey.fields import Date, Group, Metric
from factbound.survey.focus import Focus
from factbound.survey.leads import Finding, Lead
from factbound.survey.notebook import cell
from factbound.survey.playbook import groups
from factbound.survey.sampling import one_in
from factbound.survey.screening import correlation, p_of
from factbound.survey.study import Study
from factbound.survey.timeline import Grain, Timeline, interval, moment, truncated

_GROUPS_SHARE = 0.04
_COHORT_SHARE = 0.02
_WINDOWS = (7, 30, 90, 180, 365)
_MIN_ENTITIES = 40
_SAMPLE = 20_000
_FOLLOWED_ROWS = 200_000
_LEAST_FOLLOWED = 2_000
_MAX_GROUPS = 6
_SETTLING = 16


def leads(study: Study) -> Iterator[Lead]:
    entity = next((key for key in study.columns.keys if "entity" in key.hints), None)
    if not entity or not study.timeline or study.timeline.length < 3 * _WINDOWS[0]:
        return
    if not (found := _entities(study, study.timeline, entity)):
        return
    firsts, first_day = found
    repeat = firsts.focus.metrics[0]
    for lead in groups.leads(firsts):
        yield replace(lead, kind="repeat")
    # Regulars from before the data begins all show up at its start, where they would pass for loyal newcomers.
    settled = study.timeline.since + study.timeline.length // _SETTLING
    r, df = correlation(np.where(first_day.days >= settled, first_day.days, np.nan), repeat.values)
    penalty = study.penalty(_COHORT_SHARE, 1)
    late = first_day.days > (settled + first_day.days.max()) / 2
    early = ~late & (first_day.days >= settled)
    if study.is_promising(p_of(r, df), penalty) and firsts.may_matter(repeat, late, early):
        grain: Grain = "week" if study.timeline.length < 120 else "month" if study.timeline.length < 500 else "quarter"
        confirm = partial(_cohorts, firsts, first_day, settled, grain, penalty)
        yield Lead("cohort", [repeat, first_day], 0.7, confirm, repeat, p=p_of(r, df) * penalty)


def _window(timeline: Timeline, entity: Group) -> int:
    """Days in which to come back: enough for most of those who do, and short enough that most have had them."""
    order = np.lexsort((timeline.date.days, entity.codes))
    waits = np.diff(timeline.date.days[order])[np.diff(entity.codes[order]) == 0]
    usual = np.median(waits[waits >= 1]) if np.any(waits >= 1) else 0
    fitting = [days for days in _WINDOWS if 3 * days <= timeline.length]
    return next((days for days in fitting if days >= 1.5 * usual and days > _WINDOWS[0]), fitting[-1])


def _first_visits(study: Study, entity: Group, days: int, stop: str, every: int = 1) -> str:
    """What follows FROM: for one entity in `every`, its first_visit, its groups then (g0...), and if it came_back."""
    assert study.timeline
    compared, day = study.focus.groups[:_MAX_GROUPS], f"CAST({study.timeline.date.sql} AS DATE)"
    picks = "".join(f", {group.sql} AS g{place}" for place, group in enumerate(compared))
    firsts = "".join(f", min(CASE WHEN visit = first_visit THEN g{at} END) AS g{at}" for at in range(len(compared)))
    deadline, among = f"first_visit + {interval('day', days)}", f" AND {one_in(every, entity.sql)}" * (every > 1)
    return f"""(SELECT entity, first_visit,
  max(CASE WHEN visit > first_visit AND visit <= {deadline} THEN 1 ELSE 0 END) AS came_back{firsts}
  FROM (SELECT {entity.sql} AS entity, {day} AS visit, min({day}) OVER (PARTITION BY {entity.sql}) AS first_visit{picks}
    FROM {study.frame.source(entity, *compared)} WHERE {entity.sql} IS NOT NULL{among}) AS visits
  WHERE {deadline} < {stop} GROUP BY 1, 2) AS entities"""


def _entities(study: Study, timeline: Timeline, entity: Group) -> tuple[Study, Date] | None:
    """A study with a row for each entity that has had the whole window in which to come back."""
    compared, days, every = study.focus.groups[:_MAX_GROUPS], _window(timeline, entity), _thinning(study, entity)
    explored = _first_visits(study, entity, days, moment(timeline.stop), every)
    columns = "".join(f", g{place}" for place in range(len(compared)))
    query = f"SELECT epoch(first_visit) / 86400, count(*) OVER (), came_back{columns} FROM {explored}"
    query += f" ORDER BY md5(CAST(entity AS VARCHAR)) LIMIT {_SAMPLE}"
    rows = study.notes.ledger.dataset.query(query, _SAMPLE).rows
    if len(rows) < _MIN_ENTITIES:
        return None
    first_days, counts, came_back, *cells = zip(*rows, strict=True)
    if not 0.02 < np.mean(came_back) < 0.95:
        return None
    notes = study.notes
    label = notes.say("label.repeat", days=days, entity=entity.label)
    repeat = Metric(
        sql="came_back",
        label=label,
        headers=entity.headers,
        weight=0.8,
        kind="flag",
        values=np.array(came_back, dtype=float),
        unit="%",
    )
    at_first = [_at_first(study, group, f"g{place}", cells[place]) for place, group in enumerate(compared)]
    source = _first_visits(study, entity, days, f"(SELECT stop FROM {timeline.span.id})")
    frame = replace(study.frame, own_rows=source, rows=every * counts[0], sampled=len(rows))
    share = study.share * _GROUPS_SHARE / groups.SHARE
    first_day = replace(timeline.date, sql="first_visit", days=np.array(first_days, dtype=float))
    return Study(frame, Columns(), Focus([repeat], repeat, None, at_first), None, notes, share), first_day


def _thinning(study: Study, entity: Group) -> int:
    """Of a large table, only one entity in so many is followed to look for leads."""
    if not study.frame.is_large:
        return 1
    return max(min(study.frame.distinct(entity.headers) // _LEAST_FOLLOWED, study.frame.rows // _FOLLOWED_ROWS), 1)


def _at_first(study: Study, group: Group, sql: str, cells: tuple[object, ...]) -> Group:
    places: dict[object, int] = {name: place for place, name in enumerate(group.names)}
    label = study.notes.say("label.at_first", column=group.label)
    codes = np.array([places.get(value, -1) for value in cells])
    return replace(group, sql=sql, label=label, spelling="", codes=codes, joins=())


def _cohorts(firsts: Study, first_day: Date, settled: float, grain: Grain, penalty: float) -> Finding:
    notes, repeat = firsts.notes, firsts.focus.metrics[0]
    source = f"{firsts.frame.own_rows} WHERE {first_day.sql} >= {moment(settled)}"
    stem = notes.new_id("cohorts")
    cohort = truncated(first_day.sql, grain)
    formula = f"SELECT {cohort} AS cohort, count(*) AS n, {repeat.level} AS value FROM {source} GROUP BY 1 ORDER BY 1"
    labels = {"cohort": notes.say(f"grain.{grain}"), "value": repeat.label}
    about = notes.say("about.cohorts", measure=repeat.label)
    fact = notes.record(stem, about, formula, {"cohort": "" if grain == "week" else grain, "value": "%"}, labels)
    rates = f"SELECT epoch(cohort) / 86400 AS x, n, value AS rate FROM {stem}"
    test = firsts.test(stem, significance.trend_in_rates(rates), "cohorts", measure=repeat.label)
    p = firsts.p_value(test, significance.p_slope(test.id), penalty)
    sides = f"SELECT n, value, row_number() OVER (ORDER BY cohort) > count(*) OVER () / 2 AS late FROM {stem}"
    early, late = (
        f"sum(CASE WHEN {side} THEN n * value END) / sum(CASE WHEN {side} THEN n END)" for side in ("NOT late", "late")
    )
    halves = notes.record(
        f"{stem}_ends",
        about,
        f"SELECT {early} AS early, {late} AS late FROM ({sides}) AS sides",
        {"early": "%", "late": "%"},
    )
    f = halves.id
    holds = f"{p.id} < {significance.ALPHA} and {test.id}.t * ({f}.late - {f}.early) > 0"
    holds += f" and {repeat.differs(f'{f}.late', f'{f}.early')}"
    words = firsts.words(measure=repeat.label) | {"f": f, "up": f"{f}.late > {f}.early"}
    return Finding("cohort", words, [fact, halves], f"line {stem}: cohort, value", holds, p, direction=cell(test, "t"))
