"""Patterns that follow the calendar: by hour, by weekday, by month."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from factbound.data.sql import literal
from factbound.survey import significance
from factbound.survey.comparison import Comparison, compare
from factbound.survey.cycles import CYCLES, Cycle, turns
from factbound.survey.fields import BUSINESS_WEIGHT, Group
from factbound.survey.leads import Finding, Lead
from factbound.survey.playbook.trends import time_fields
from factbound.survey.screening import Floats, coded, levels
from factbound.survey.series import Series, followed
from factbound.survey.study import Study, weighted_tests
from factbound.survey.timeline import DAYS, Grain, floor, truncated

_SHARE = 0.12
_MIN_TURNS = {"hour": 3, "weekday": 3, "month": 0.9}
_MAX_COUNTED_PERIODS = 20_000
_LEVEL = 0.2


@dataclass(frozen=True)
class _Observed:
    """Rows for a metric, and periods for a count, since a count has to include its zeros."""

    series: Series
    cycle: Cycle

    @property
    def is_count(self) -> bool:
        return self.series.metric.kind == "count"

    def sample(self) -> tuple[Floats, Floats]:
        if self.is_count:
            return self.series.points.periods, self.series.points.y
        return self.series.timeline.date.days, self.series.metric.tamed[1]

    def periods(self) -> str:
        """For each hour or day: its moment, the n, y and yy of its scores, and the top and bottom of the level."""
        series, metric = self.series, self.series.metric
        if self.is_count:
            return f"SELECT period AS moment, 1 AS n, y, 0 AS yy, top, bottom FROM ({series.sql}) AS counted"
        date, score = series.timeline.date.sql, metric.tamed[0]
        return f"""SELECT {truncated(date, "hour" if series.grain == "hour" else "day")} AS moment, count({score}) AS n,
  avg({score}) AS y, var_pop({score}) AS yy, {metric.top} AS top, {metric.bottom} AS bottom
  FROM {series.study.frame.own_rows} WHERE {date} IS NOT NULL GROUP BY 1"""

    def cells(self, comparison: Comparison) -> str:
        """For `significance.contrast`, with the trend taken out."""
        keys = f"{self.cycle.sql('moment')} AS name, {comparison.stratum.sql if comparison.stratum else 1} AS s"
        timed = f"""SELECT moment, n, y, yy, epoch(moment) - sum(n * epoch(moment)) OVER () / sum(n) OVER () AS t
  FROM ({self.periods()}) AS periods WHERE n > 0"""
        flat = "y - t * coalesce(sum(n * t * y) OVER () / nullif(sum(n * t * t) OVER (), 0), 0)"
        unit = f", {comparison.unit.sql} AS unit" if comparison.unit else ""
        cells = f"SELECT {keys}, n, {flat} AS y, yy{unit}\n  FROM ({timed}) AS timed"
        once = (
            f"SELECT name, s, 1 AS n, sum(n * y) / sum(n) AS y, 0 AS yy FROM ({cells}) AS flat GROUP BY name, s, unit"
        )
        return once if unit else cells


def leads(study: Study) -> Iterator[Lead]:
    timeline = study.timeline
    if not timeline:
        return
    cycles = [cycle for cycle in CYCLES if turns(cycle, timeline) >= _MIN_TURNS[cycle.name]]
    metrics = followed(study)
    for metric in metrics:
        penalty = study.penalty(_SHARE, len(cycles) * weighted_tests(metric, metrics))
        for cycle in cycles:
            grain: Grain = "hour" if cycle.part == "hour" else timeline.step
            recurs = turns(cycle, timeline) >= 1.9
            if metric.kind == "count" and timeline.length / DAYS[grain] > _MAX_COUNTED_PERIODS:
                continue
            observed = _Observed(Series(study, timeline, metric, grain), cycle)
            comparison = _screen(observed, recurs) if recurs or timeline.step == "day" else None
            if comparison and study.is_promising(comparison.found.p, penalty):
                confirm = partial(_confirm, observed, comparison, penalty, recurs)
                importance = metric.weight * (1 if cycle.name == "month" else 0.7)
                story = cycle.name if recurs else "course"
                yield Lead(
                    "seasonality",
                    time_fields(study, metric),
                    importance,
                    confirm,
                    metric,
                    None,
                    comparison.found.p * penalty,
                    story,
                    comparison.found.code + 1,
                )


def _screen(observed: _Observed, recurs: bool) -> Comparison | None:
    (days, y), cycle = observed.sample(), observed.cycle
    known = ~np.isnan(days + y)
    if known.sum() < 20 or np.ptp(days[known]) == 0:
        return None
    elapsed = days - days[known].min()
    y = y - np.polyfit(elapsed[known], y[known], 1)[0] * elapsed
    parts = coded(cycle.of(days))

    def stretches(grain: Grain) -> Group:
        return Group(sql=truncated("moment", grain), label="", headers=(), codes=coded(floor(days, grain)), names=[])

    # A season has to come back: each month of each year counts once if its rows are alike.
    unit = stretches(cycle.part if recurs else "week")
    stratum = (
        stretches(cycle.whole)
        if cycle.name != "month" and levels(coded(floor(days, cycle.whole))) * 5 < known.sum()
        else None
    )
    rates = observed.series.metric.kind == "flag"
    return compare(y, parts, stratum, [unit], rates=False) if not rates or _has_enough_events(observed) else None


def _has_enough_events(observed: _Observed) -> bool:
    values = observed.series.metric.values
    return bool(min(np.nansum(values), np.nansum(1 - values)) >= 10 * len(observed.cycle.names("en")))


def _confirm(observed: _Observed, comparison: Comparison, penalty: float, recurs: bool) -> Finding:
    series, cycle = observed.series, observed.cycle
    study, metric, notes = series.study, series.metric, series.study.notes
    stem, part = notes.new_id(metric.key, "by", cycle.name), notes.say(f"cycle.{cycle.name}")
    test = study.test(
        stem, significance.contrast(observed.cells(comparison)), "difference", measure=metric.label, column=part
    )
    p = study.p_value(test, significance.p_contrast(test.id, len(cycle.names("en")), rates=False), penalty)
    names = " ".join(f"WHEN {place} THEN {literal(name)}" for place, name in enumerate(cycle.names(notes.lang)))
    label = series.label if observed.is_count else study.level_label(metric)
    formula = f"""WITH parts AS (SELECT {cycle.sql("moment")} AS place, sum(top) / nullif(sum(bottom), 0) AS value
  FROM ({observed.periods()}) AS periods WHERE bottom <> 0 GROUP BY 1)
SELECT CASE place {names} END AS name, value, (SELECT median(value) FROM parts) AS usual FROM parts ORDER BY place"""
    about = notes.say("about.by", measure=label, column=part)
    fact = notes.record(
        stem, about, formula, dict.fromkeys(("value", "usual"), metric.unit), {"name": part, "value": label}
    )
    high, low = f"{stem}[max value, first]", f"{stem}[min value, first]"
    holds = f"{p.id} < {significance.ALPHA} and {metric.differs(f'{high}.value', f'{low}.value')}"
    words = study.words(measure=label, column=part) | study.counted(metric) | {"high": high, "low": low}
    words |= {
        f"at_{end}": notes.say(f"cycle.at_{cycle.name}", name=f"{{{words[end]}.name}}") for end in ("high", "low")
    }
    # Where most of the cycle is level, which part of that comes first or last is chance.
    near = f"{_LEVEL} * ({high}.value - {low}.value)"
    words |= {"peak": f"{low}.usual - {low}.value < {near}", "trough": f"{high}.value - {high}.usual < {near}"}
    remarks = [] if recurs else [notes.say("remark.one_year")]
    chart, is_actionable = f"column {stem}: name, value; mark max value", metric.weight >= BUSINESS_WEIGHT
    return Finding("season", words, [fact], chart, holds, p, direction=1, remarks=remarks, is_actionable=is_actionable)
