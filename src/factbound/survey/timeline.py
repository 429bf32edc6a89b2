"""The calendar of a table: how often it has rows, which periods are whole, and where it has a gap."""

from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

import numpy as np

from factbound.ledger import Fact
from factbound.survey.columns import EPOCH
from factbound.survey.fields import Date
from factbound.survey.notebook import Notebook
from factbound.survey.screening import Bools, Codes, Floats

Grain = Literal["hour", "day", "week", "month", "quarter", "year"]

DAYS: dict[Grain, float] = {"hour": 1 / 24, "day": 1, "week": 7, "month": 30.44, "quarter": 91.3, "year": 365.25}
MONTHS: dict[Grain, int] = {"month": 1, "quarter": 3, "year": 12}
_MIN_PERIODS = 20
_MAX_PERIODS = 320
_MAX_STEPS = 60_000
_PARTIAL = 0.65
_GAP_ROWS = 11
"""A stretch is a gap if it should have held this many rows: chance leaves one so empty about once in 60,000."""


def interval(grain: Grain, count: int = 1) -> str:
    size, unit = (
        (MONTHS[grain], "MONTH") if grain in MONTHS else (1, "HOUR") if grain == "hour" else (DAYS[grain], "DAY")
    )
    return f"INTERVAL '{count * size:.0f}' {unit}"


def moment(days: float) -> str:
    """As an SQL literal."""
    hours = round(days * 24)
    day = np.datetime64(hours // 24, "D")
    return f"TIMESTAMP '{day} {hours % 24:02}:00:00'" if hours % 24 else f"DATE '{day}'"


def months_of(days: Floats) -> Floats:
    months = np.floor(np.nan_to_num(days)).astype("datetime64[D]").astype("datetime64[M]").astype(float)
    return np.where(np.isnan(days), np.nan, months)


def floor(days: Floats, grain: Grain) -> Floats:
    if grain in MONTHS:
        months = np.nan_to_num(months_of(days)) // MONTHS[grain] * MONTHS[grain]
        return np.where(np.isnan(days), np.nan, months.astype("datetime64[M]").astype("datetime64[D]").astype(float))
    if grain == "week":
        return (days + 3) // 7 * 7 - 3  # 1970 began on a Thursday.
    return np.floor(days * 24 + 1e-6) / 24 if grain == "hour" else np.floor(days)


def truncated(sql: str, grain: Grain) -> str:
    start = f"date_trunc('{grain}', {sql})"
    return start if grain == "hour" else f"CAST({start} AS DATE)"


@dataclass(frozen=True)
class Timeline:
    date: Date
    step: Grain
    """The finest period that the dates tell apart, down to a day."""
    span: Fact
    """since, until, and stop: the first moment after the last whole step."""
    steps: Floats
    counts: Floats
    """The rows in each step that has any."""
    since: float
    stop: float
    _laid_out: dict[Grain, tuple[Floats, Codes]] = field(default_factory=dict)

    @cached_property
    def is_regular(self) -> bool:
        """Whether the rows are scheduled, as daily readings are, so that their number says nothing."""
        is_constant = np.mean(self.counts == np.median(self.counts)) > 0.8
        changes_rarely = len(self.counts) > _MIN_PERIODS and np.mean(np.diff(self.counts) == 0) > 0.9
        return bool((is_constant or changes_rarely) and self._is_dense)

    @property
    def _is_dense(self) -> bool:
        return len(self.steps) > 0.6 * self.length / DAYS[self.step]

    @property
    def length(self) -> float:
        return self.stop - self.since

    @property
    def grains(self) -> list[Grain]:
        finest = "hour" if self.date.has_time and self.length <= 10 else self.step
        wanted = [grain for grain in DAYS if DAYS[grain] >= DAYS[finest]]
        return [grain for grain in wanted if grain != "quarter" or grain == self.step]

    @property
    def grain(self) -> Grain:
        """The period in which trends are tested: the coarsest that leaves enough of them."""
        enough = [grain for grain in self.grains if self.length / DAYS[grain] >= _MIN_PERIODS]
        readable = [grain for grain in enough if self.length / DAYS[grain] <= _MAX_PERIODS]
        preferred = [grain for grain in readable if grain == "week"]
        return (preferred or enough[-1:] or self.grains)[0]

    def periods(self, grain: Grain) -> Floats:
        """The start of each whole period."""
        return self._layout(grain)[0]

    def places(self, grain: Grain) -> Codes:
        """Each sampled row's place among the whole periods, or -1."""
        return self._layout(grain)[1]

    def _layout(self, grain: Grain) -> tuple[Floats, Codes]:
        if grain not in self._laid_out:
            moments = np.arange(self.since, self.stop + DAYS[grain] + 7, min(DAYS[grain], 1))
            starts, slack = np.unique(floor(moments, grain)), self._slack(grain)
            periods = starts[:-1][(starts[:-1] >= self.since - slack) & (starts[1:] <= self.stop + slack)]
            own = floor(self.date.days, grain)
            self._laid_out[grain] = periods, np.where(np.isin(own, periods), np.searchsorted(periods, own), -1)
        return self._laid_out[grain]

    def whole(self, period: str, grain: Grain) -> str:
        """The condition that a period is whole."""
        since, stop = (f"(SELECT {end} FROM {self.span.id})" for end in ("since", "stop"))
        if slack := self._slack(grain):
            since, stop = f"{since} - {interval('day', slack)}", f"{stop} + {interval('day', slack)}"
        return f"{period} >= {since} AND {period} + {interval(grain)} <= {stop}"

    def _slack(self, grain: Grain) -> int:
        """A month is whole though its first or last days fell on a weekend, or happened to have no rows."""
        if DAYS[self.step] >= DAYS[grain] or grain == "hour":
            return 6 if grain == "week" else 0
        return 2 if grain in MONTHS and len(self.steps) < 0.95 * self.length else 0

    @cached_property
    def gaps(self) -> Bools:
        """For each step but the last, whether a stretch follows it that is too long to be empty by chance."""
        waits = np.diff(self.steps) / DAYS[self.step]
        if len(waits) < 8:
            return np.zeros(len(waits), dtype=bool)
        nearby = np.convolve(self.counts, np.ones(41), "full")[20 : 20 + len(waits)]
        reach = (
            self.steps[np.minimum(np.arange(len(waits)) + 20, len(waits))]
            - self.steps[np.maximum(np.arange(len(waits)) - 20, 0)]
        )
        rate = nearby / np.maximum(reach / DAYS[self.step] - waits + 2, 1)
        usual = np.percentile(waits, 90)
        missed = (waits - 1) * rate > (0.5 if self.is_regular else _GAP_ROWS)
        return np.asarray(missed & (waits > (1.5 * usual + 0.2 if usual > 1.2 else 1.5)))


def read_timeline(when: Date, source: str, notes: Notebook) -> Timeline | None:
    dated = f"SELECT CAST({when.sql} AS DATE) AS step, count(*) AS n FROM {source} GROUP BY 1"
    query = f"SELECT epoch(step) / 86400, n FROM ({dated}) AS dated WHERE step IS NOT NULL ORDER BY 1"
    found = notes.ledger.dataset.query(query, _MAX_STEPS)
    if found.truncated or not found.rows:
        return None
    days, counts = np.array(found.rows, dtype=float).T
    step = _step(days)
    steps, places = np.unique(days if step == "week" else floor(days, step), return_inverse=True)
    unit = step if step in MONTHS else ""
    formula = _span(when, source, step)
    units = dict.fromkeys(("since", "until"), unit)
    span = notes.record(notes.new_id("span"), notes.say("about.span", date=when.label), formula, units)
    since, stop = ((date.fromisoformat(span.value[0][end][:10]) - EPOCH).days for end in ("since", "stop"))
    return Timeline(when, step, span, steps, np.bincount(places, counts).astype(float), since, stop)


def _step(days: Floats) -> Grain:
    if len(days) < 3:
        return "day"
    waits = np.diff(days)
    shortest = np.percentile(waits, 10)
    steps: tuple[Grain, ...] = ("year", "quarter", "month")
    if step := next((grain for grain in steps if shortest > 0.88 * DAYS[grain]), None):
        return step
    return "week" if np.all(waits % 7 == 0) else "day"


def _span(when: Date, source: str, step: Grain) -> str:
    """The last step looks partial if it has far fewer rows than those like it: for a day, the same weekday."""
    period = f"CAST({when.sql} AS DATE)" if step in ("day", "week") else truncated(when.sql, step)
    like = "week" if step == "day" else step
    earlier = ", ".join(f"CAST(until - {interval(like, back)} AS DATE)" for back in range(1, 5))
    return f"""WITH steps AS (SELECT {period} AS step, count(*) AS n FROM {source}
  WHERE {when.sql} IS NOT NULL GROUP BY 1),
ends AS (SELECT min(step) AS since, max(step) AS until FROM steps),
tail AS (SELECT since, until, sum(CASE WHEN step = until THEN n END) AS last_rows,
  round(avg(CASE WHEN step IN ({earlier}) THEN n END)) AS usual_rows
  FROM steps CROSS JOIN ends GROUP BY 1, 2)
SELECT since, until, last_rows, usual_rows,
  CASE WHEN last_rows < {_PARTIAL} * usual_rows AND usual_rows - last_rows > 3 * sqrt(usual_rows) THEN until
  ELSE CAST(until + {interval(step)} AS DATE) END AS stop FROM tail"""
