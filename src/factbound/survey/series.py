"""A metric period by period: on the sample, and as the same thing in SQL."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from factbound.ledger import Fact
from factbound.survey.fields import Group, Metric, sql_value
from factbound.survey.screening import Bools, Floats, centred, means
from factbound.survey.study import Study
from factbound.survey.timeline import DAYS, MONTHS, Grain, Timeline, floor, interval, truncated


@dataclass(frozen=True)
class Points:
    """An entry for each whole period that has a value."""

    periods: Floats
    y: Floats
    """What is tested: the mean of the tamed values, or a count on a scale where chance is even."""
    w: Floats
    top: Floats
    bottom: Floats
    pool: tuple[float, float] = (0, 0)
    """The sum of squares among the rows of each period, and its degrees of freedom."""

    def only(self, keep: Bools) -> "Points":
        part = float(self.w[keep].sum() / self.w.sum()) if keep.any() else 0
        arrays = (values[keep] for values in (self.periods, self.y, self.w, self.top, self.bottom))
        periods, y, w, top, bottom = arrays
        return Points(periods, y, w, top, bottom, (self.pool[0] * part, self.pool[1] * part))


@dataclass(frozen=True)
class Series:
    """With a `member` (a group and a place in its names), it follows that member's distance from the rest."""

    study: Study
    timeline: Timeline
    metric: Metric
    grain: Grain
    member: tuple[Group, int] | None = None

    @property
    def is_total(self) -> bool:
        adds_up = self.metric.kind == "amount" and self.timeline.is_regular and not self.member
        return self.metric.kind == "count" or adds_up

    @property
    def label(self) -> str:
        notes = self.study.notes
        if not self.is_total:
            return self.study.level_label(self.metric)
        return notes.say("label.per_period", measure=self.metric.label, period=notes.say(f"grain.{self.grain}"))

    @property
    def date_unit(self) -> str:
        return self.grain if self.grain in MONTHS else ""

    @cached_property
    def points(self) -> Points:
        if self.metric.kind == "count":
            return self._counts()
        if not self.member:
            return self.of_rows(self.metric.known)
        codes, place = self.member[0].codes, self.member[1]
        own, rest = self.of_rows(codes == place), self.of_rows((codes != place) & (codes >= 0))
        own, rest = own.only(np.isin(own.periods, rest.periods)), rest.only(np.isin(rest.periods, own.periods))
        pool = (own.pool[0] + rest.pool[0], own.pool[1] + rest.pool[1])
        return replace(own, y=own.y - rest.y, w=own.w * rest.w / (own.w + rest.w), pool=pool)

    def of_rows(self, rows: Bools) -> Points:
        periods, places = self.timeline.periods(self.grain), self.timeline.places(self.grain)
        scores = self.metric.tamed[1]
        keep = rows & (places >= 0) & ~np.isnan(scores)
        at, n = places[keep], np.bincount(places[keep]).astype(float)
        if not len(at):
            return Points(n, n, n, n, n)
        parts = [part.values[keep] for part in self.metric.parts or (self.metric,)]
        top, bottom = np.bincount(at, parts[0]), np.bincount(at, parts[1]) if self.metric.parts else n
        pool = (float(np.sum(centred(scores[keep], at) ** 2)), float(len(at) - np.count_nonzero(n)))
        return Points(
            periods[: len(n)], means(scores[keep], at), n, top.astype(float), bottom.astype(float), pool
        ).only(n > 0)

    def _counts(self) -> Points:
        timeline, periods = self.timeline, self.timeline.periods(self.grain)
        days, counts = (timeline.date.days, None) if self.grain == "hour" else (timeline.steps, timeline.counts)
        starts = floor(days, self.grain)
        inside = np.isin(starts, periods)
        weights = None if counts is None else counts[inside]
        n = np.bincount(np.searchsorted(periods, starts[inside]), weights, len(periods)).astype(float)
        points = Points(periods, np.sqrt(n) + np.sqrt(n + 1), np.ones(len(n)), n, np.ones(len(n)))
        return points if self._fills_zeros else points.only(n > 0)

    @property
    def _fills_zeros(self) -> bool:
        """An empty period counts as zero, unless the data has a hole in it."""
        return not self.timeline.gaps.any()

    def record(self, fact_id: str) -> Fact:
        """Gives period, value, top and bottom, and for tests y, w, noise and spare."""
        notes, unit = self.study.notes, self.metric.unit
        period = notes.say(f"grain.{self.grain}")
        labels = {"period": period, "value": self.label}
        if self.member:
            labels |= {"value": str(self.member[0].names[self.member[1]]), "rest": notes.say("label.rest")}
        about = notes.say("about.by", measure=self.label, column=period)
        units = {"period": self.date_unit, "value": unit, "rest": unit}
        return notes.record(fact_id, about, self.sql, units, labels, "low")

    @property
    def sql(self) -> str:
        period, whole = truncated(self.timeline.date.sql, self.grain), self.timeline.whole("period", self.grain)
        source = self.study.frame.source(self.metric, self.member[0] if self.member else None)
        sums = f"SELECT {period} AS period, {self._aggregates()} FROM {source} GROUP BY 1"
        if self.metric.kind != "count":
            columns = "period, top / nullif(bottom, 0) AS value, top, bottom, y, w, noise, spare"
            rest = ", rest_top / nullif(rest_bottom, 0) AS rest, rest_top, rest_bottom" if self.member else ""
            return f"WITH sums AS ({sums})\nSELECT {columns}{rest} FROM sums WHERE y IS NOT NULL AND {whole} ORDER BY 1"
        ticks = ""
        if self._fills_zeros:
            ends = f"{truncated('since', self.grain)}, stop, {interval(self.grain)}"
            ticks = f"ticks AS (SELECT unnest(generate_series({ends})) AS tick FROM {self.timeline.span.id}),\n"
            sums += f"\n  UNION ALL SELECT {truncated('tick', self.grain)}, 0 FROM ticks"
        columns = "sum(n) AS value, sum(n) AS top, 1 AS bottom, sqrt(sum(n)) + sqrt(sum(n) + 1) AS y, 1 AS w"
        return f"WITH {ticks}sums AS ({sums})\nSELECT period, {columns} FROM sums WHERE {whole} GROUP BY 1 ORDER BY 1"

    def _aggregates(self) -> str:
        metric, score = self.metric, self.metric.tamed[0]
        if metric.kind == "count":
            return "count(*) AS n"
        if not self.member:
            level = f"{metric.top} AS top, {1 if self.is_total else metric.bottom} AS bottom"
            tested = f"avg({score}) AS y, count({score}) AS w, {_noise(score)} AS noise, count({score}) - 1 AS spare"
            return f"{level}, {tested}"
        group, place = self.member
        inside, outside = (f"{group.sql} {sign} {sql_value(group.names[place])}" for sign in ("=", "<>"))
        own, rest = metric.where(inside), metric.where(outside)
        a, b = (f"CASE WHEN {side} THEN {score} END" for side in (inside, outside))
        return f"""{own.top} AS top, {own.bottom} AS bottom, {rest.top} AS rest_top, {rest.bottom} AS rest_bottom,
  avg({a}) - avg({b}) AS y, count({a}) * count({b}) / nullif(count({a}) + count({b}), 0) AS w,
  {_noise(a)} + {_noise(b)} AS noise, count({a}) + count({b}) - 2 AS spare"""


def _noise(score: str) -> str:
    return f"var_pop({score}) * count({score})"


def _is_time_since(metric: Metric, timeline: Timeline) -> bool:
    """A duration that is still running cannot exceed the time left in the data, so it falls by construction."""
    keep = metric.known & ~np.isnan(timeline.date.days)
    if metric.kind != "level" or not keep.any():
        return False
    spare = ((timeline.stop - timeline.date.days[keep]) / days - metric.values[keep] for days in DAYS.values())
    is_long = metric.values[keep] > 3
    return any(np.mean(left > -1) > 0.99 and np.mean(is_long & (left < 1)) > 0.02 for left in spare)


def followed(study: Study) -> list[Metric]:
    """The metrics whose course over time means something."""
    assert study.timeline
    by_joining = "joining" in study.timeline.date.hints
    metrics = [
        metric
        for metric in study.focus.metrics
        # Recent rows have had less time to end, and whoever joined earlier has served longer.
        if not ("censored" in metric.hints and metric.kind == "flag")
        and not (by_joining and "tenure" in metric.hints)
        and not _is_time_since(metric, study.timeline)
    ]
    return [study.count] * (not study.timeline.is_regular) + metrics
