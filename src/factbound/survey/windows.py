"""The latest whole stretch of a timeline, and an equal one to compare it with."""

from dataclasses import dataclass

import numpy as np

from factbound.survey.screening import Floats
from factbound.survey.timeline import MONTHS, Grain, Timeline, interval, months_of

_SLACK_DAYS = 2


@dataclass(frozen=True)
class Windows:
    """Two stretches of `length` units, `lag` units apart. The later one ends where the whole data does."""

    timeline: Timeline
    unit: Grain
    length: int
    lag: int
    back: int = 0
    """Months to step back, so as to end with a fiscal year."""

    def edges(self) -> list[str]:
        """The start and stop of the earlier window, then of the later."""
        stop = "stop" if self.unit == "day" else f"date_trunc('month', stop + {interval('day', _SLACK_DAYS)})"
        return [f"CAST({stop} - {interval(self.unit, back)} AS DATE)" for back in self._offsets()]

    def _offsets(self) -> list[int]:
        return [self.back + offset for offset in (self.lag + self.length, self.lag, self.length, 0)]

    @property
    def spoken(self) -> tuple[Grain, int]:
        in_weeks = self.unit == "day" and self.length > 7
        return ("week", self.length // 7) if in_weeks else (self.unit, self.length)

    def side(self, date: str) -> str:
        a, b, c, d = (f"(SELECT {edge} FROM {self.timeline.span.id})" for edge in self.edges())
        return f"CASE WHEN {date} >= {c} AND {date} < {d} THEN 1 WHEN {date} >= {a} AND {date} < {b} THEN 0 END"

    def sides(self, days: Floats) -> Floats:
        stop = np.array([self.timeline.stop])
        ago = stop - days if self.unit == "day" else months_of(stop + _SLACK_DAYS) - months_of(days)
        a, b, c, d = self._offsets()
        return np.where((ago <= c) & (ago > d), 1.0, np.where((ago <= a) & (ago > b), 0.0, np.nan))


def latest_windows(timeline: Timeline, fiscal_year_start: int) -> Windows | None:
    first, stop = months_of(np.array([timeline.since - _SLACK_DAYS - 1, timeline.stop + _SLACK_DAYS]))
    months, days = int(stop - first - 1), int(timeline.length)
    into_year = int(stop - fiscal_year_start + 1) % 12
    if months >= 24:
        return Windows(timeline, "month", 12, 12, into_year if into_year <= 2 and months - into_year >= 24 else 0)
    if timeline.step in MONTHS:
        length = 3 if months >= 6 else MONTHS[timeline.step]
        return (
            Windows(timeline, "month", length, 12 if months >= 12 + length else length)
            if months >= 2 * length
            else None
        )
    if days >= 364 + 91:
        return Windows(timeline, "day", 91, 364)
    length = next((length for length in (91, 28) if days >= 2 * length), min(7, days - 7))
    return Windows(timeline, "day", length, max(length, 7)) if length >= 5 else None
