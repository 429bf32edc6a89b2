"""The calendar's cycles: hours of the day, days of the week, months of the year."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from factbound.catalogue import entries
from factbound.survey.screening import Floats
from factbound.survey.timeline import DAYS, Grain, Timeline, months_of


@dataclass(frozen=True)
class Cycle:
    name: str
    part: Grain
    whole: Grain
    template: str
    of: Callable[[Floats], Floats]
    """The place in the cycle, from 0, of each moment."""
    names: Callable[[str], list[str]]
    """In a language."""

    def sql(self, date: str) -> str:
        return self.template.replace("?", date)


CYCLES = (
    Cycle(
        "hour",
        "hour",
        "day",
        "extract(hour FROM ?)",
        lambda days: np.floor(days * 24 + 1e-6) % 24,
        lambda _: [f"{hour:02}:00" for hour in range(24)],
    ),
    Cycle(
        "weekday",
        "day",
        "week",
        "(CAST(floor(epoch(?) / 86400) AS INTEGER) % 7 + 10) % 7",
        lambda days: (np.floor(days) + 3) % 7,
        lambda lang: entries(lang, "report")["weekdays"],
    ),
    Cycle(
        "month",
        "month",
        "year",
        "extract(month FROM ?) - 1",
        lambda days: months_of(days) % 12,
        lambda lang: entries(lang, "report")["months"],
    ),
)


def turns(cycle: Cycle, timeline: Timeline) -> float:
    """How many times the data goes round the cycle, if its dates are fine enough to show it."""
    finest = DAYS["hour"] if timeline.date.has_time else DAYS[timeline.step]
    is_seen = finest <= DAYS[cycle.part] or (cycle.part, timeline.step) == ("month", "quarter")
    return timeline.length / DAYS[cycle.whole] * is_seen


def repeating(cycle: Cycle, grain: Grain, timeline: Timeline) -> bool:
    """Whether periods of this grain fall again and again on the same part of the cycle."""
    fits = grain == cycle.part or (cycle.part == "month" and grain in ("week", "quarter"))
    return fits and turns(cycle, timeline) >= 1.9
