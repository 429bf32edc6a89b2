"""The ways in which a series can change: a trend, a step to a new level, or a spike."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from factbound.ledger import Fact
from factbound.survey import significance
from factbound.survey.cycles import CYCLES, repeating
from factbound.survey.screening import (
    Codes,
    Floats,
    added_by,
    centred,
    coded,
    levels,
    p_count,
    p_f,
    p_rates,
    p_t,
    serial,
)
from factbound.survey.series import Points, Series
from factbound.survey.timeline import Grain, floor, moment, truncated

MIN_POINTS = 5
LEAST_SPIKE = 0.25
_START_UP = 0.92
_SPLITS_THAT_COUNT = 20
"""Neighbouring splits give nearly the same test, so a scan of all of them is worth about this many."""
_WANDERING = 0.6
"""A series wanders if, with a step taken out, neighbouring periods are still correlated by this much."""
_NEIGHBOURHOOD: dict[Grain, Grain] = {"hour": "day", "day": "month", "week": "quarter", "month": "year"}

Strata = tuple[str, Codes]


@dataclass(frozen=True)
class Change:
    kind: str
    x: str
    """What the series is regressed on, as SQL over its periods."""
    strata: str
    pooled: bool
    t: float
    p: float
    """Allows for the choice of the moment."""
    choices: int = 1
    at: float = 0

    def test(self, series: Fact) -> str:
        rows = f"SELECT {series.id}.*, period AS place, {self.x} AS x, {self.strata} AS s FROM {series.id}"
        return significance.serial(rows, self.pooled)


def fit(
    series: Series, points: Points, kind: str, x: tuple[str, Floats], strata: Strata, choices: int = 1, at: float = 0
) -> Change:
    pooled = _is_poolable(points, x[1], strata[1])
    t, df = serial(x[1], points.y, points.w, strata[1], points.pool if pooled else (0, 0))
    p, inside = p_t(t, df), x[1] == 1
    if series.metric.kind == "flag" and kind != "trend" and not series.member:
        p = max(p, p_rates(points.top[inside].sum(), points.w[inside].sum(), points.top.sum(), points.w.sum()))
    elif series.metric.kind == "count" and kind == "spike":
        p = max(p, p_count(points.top[inside].sum(), points.top[~inside].mean()))
    return Change(kind, x[0], strata[0], pooled, t, p * choices, choices, at)


def _is_poolable(points: Points, x: Floats, strata: Codes) -> bool:
    """Rows count as independent if, once the change is taken out, periods vary no more than their rows imply."""
    (noise, spare), df = points.pool, len(x) - levels(strata) - 1
    if spare < 5 or noise <= 0 or df < 1:
        return False
    left = float(np.sum(_residuals(points, x, strata) ** 2))
    return bool((0.1 if df > 15 else 0.02) < p_f(left / df / (noise / spare), df, spare) < 0.999)


def seasonal_strata(series: Series, points: Points) -> Strata:
    """Like is compared with like: Mondays with Mondays, if weekdays differ."""
    for cycle in CYCLES:
        if repeating(cycle, series.grain, series.timeline):
            codes = coded(cycle.of(points.periods))
            flat = points.y - np.polyval(
                np.polyfit(points.periods - points.periods[0], points.y, 1), points.periods - points.periods[0]
            )
            if added_by(flat, codes)[1] < 0.001:
                return cycle.sql("period"), codes
    return "1", np.zeros(len(points.y), dtype=np.int64)


def lasting(series: Series) -> Iterator[Change]:
    points = series.points
    if len(points.y) < MIN_POINTS or np.ptp(points.y) < 1e-9:
        return
    strata = seasonal_strata(series, points)
    yield fit(series, points, "trend", ("epoch(period) / 86400", points.periods), strata)
    gaps, below = centred(points.y, strata[1], points.w) * points.w, np.cumsum(points.w)[:-1]
    strength = np.cumsum(gaps)[:-1] ** 2 / (below * (points.w.sum() - below))
    margin = 2 if len(points.y) > 12 else 1
    at = float(points.periods[margin + 1 + int(strength[margin:-margin].argmax())])
    x = (f"CASE WHEN period >= {moment(at)} THEN 1 ELSE 0 END", (points.periods >= at).astype(float))
    # Records often take a few periods to get going, as deliveries do after the first orders.
    is_start_up = series.metric.kind == "count" and x[1].mean() > _START_UP and gaps[x[1] == 0].sum() < 0
    if not is_start_up and _is_a_step(points, x[1], strata[1]):
        yield fit(series, points, "shift", x, strata, min(len(strength) - 2 * margin, _SPLITS_THAT_COUNT), at)


def _is_a_step(points: Points, side: Floats, strata: Codes) -> bool:
    """Any series that climbs or wanders, as a share price does, is higher on one side of some date."""
    stepped, sloped = (_residuals(points, x, strata) for x in (side, points.periods))
    error = stepped @ stepped
    return bool(error <= 1.2 * (sloped @ sloped) and stepped[1:] @ stepped[:-1] <= _WANDERING * error + 1e-12)


def _residuals(points: Points, x: Floats, strata: Codes) -> Floats:
    u, v = (np.sqrt(points.w) * centred(values, strata, points.w) for values in (x, points.y))
    return v - u * float(u @ v) / max(float(u @ u), 1e-12)


def spike(series: Series) -> Change | None:
    points = series.points
    if len(points.y) < MIN_POINTS or np.ptp(points.y) < 1e-9:
        return None
    options = [seasonal_strata(series, points)]
    if wider := _NEIGHBOURHOOD.get(series.grain):
        blocks = coded(floor(points.periods, wider))
        options += [(truncated("period", wider), blocks)] * bool(added_by(points.y, blocks)[1] < 0.001)
    strata = min(options, key=lambda option: float(np.sum(points.w * centred(points.y, option[1], points.w) ** 2)))
    sizes = np.sqrt(points.w) * centred(points.y, strata[1], points.w)
    peak = int(np.abs(sizes).argmax())
    if not _stands_alone(series, sizes, peak):
        return None
    at = float(points.periods[peak])
    x = (f"CASE WHEN period = {moment(at)} THEN 1 ELSE 0 END", (points.periods == at).astype(float))
    return fit(series, points, "spike", x, strata, len(sizes), at)


def _stands_alone(series: Series, sizes: Floats, peak: int) -> bool:
    """Long tails, an incomplete end and a single odd row all look like spikes to a t test."""
    points = series.points
    others = np.sort(np.abs(np.delete(sizes, peak)))[::-1]
    if abs(sizes[peak]) < 1.5 * others[min(3, len(others) // 10)] or (sizes[peak] < 0 and peak in (0, len(sizes) - 1)):
        return False
    if series.metric.kind == "count":
        is_large = abs(points.top[peak] / np.delete(points.top, peak).mean() - 1) > 0.9 * LEAST_SPIKE
        return bool(is_large and (sizes[peak] > 0 or not series.timeline.gaps.any()))
    if points.w[peak] < 3 and not series.timeline.is_regular and not series.member:
        return False
    raw = points.top / np.where(points.bottom == 0, np.nan, points.bottom)
    return bool(sizes[peak] > 0 or np.nanmedian(raw) - raw[peak] > 2.5 * np.nanstd(np.delete(raw, peak)))
