"""Patterns in time, each in the number of rows (`counts`) or in the measure."""

import numpy as np

from benchmarks.planted.sample import Sample
from benchmarks.planted.sizing import RATIO_FLOOR, draw_sign, raise_rate, redate, scale
from benchmarks.planted.truth import ANY, Truth, direction

_STEEP_FLOOR = 1.5
_SPIKE_FLOOR = 2
_MIN_ROWS_A_WEEK = 10


def _plant(
    sample: Sample,
    counts: bool,
    signal: np.ndarray,
    sign: int,
    floor: float = RATIO_FLOOR,
    among: np.ndarray | None = None,
    **expected: str,
) -> Truth:
    """`signal` and `among` have an entry for each day."""
    expected = {"direction": direction(sign), **expected}
    if counts:
        return Truth(("date",), redate(sample, signal, sign, floor, among), **expected)
    day = sample.rows.day.to_numpy()
    effect = scale(sample, "measure", signal[day], sign, floor, None if among is None else among[day])
    return Truth(("date", "measure"), effect, **expected)


def _after_a_break(sample: Sample) -> np.ndarray:
    return np.linspace(0, 1, len(sample.days)) > sample.rng.uniform(0.35, 0.7)


def period_change(sample: Sample, counts: bool) -> Truth:
    months, last = sample.days.to_period("M"), sample.last_whole_month
    # A month with few rows cannot lose enough of them to show.
    sign = 1 if counts and len(sample.rows) / months.nunique() < 100 else draw_sign(sample)
    return _plant(sample, counts, months >= last, sign, among=months.isin([last - 1, last]), subject=ANY)


def trend(sample: Sample, counts: bool) -> Truth:
    return _plant(sample, counts, np.linspace(0, 1, len(sample.days)), draw_sign(sample), _STEEP_FLOOR)


def level_shift(sample: Sample, counts: bool) -> Truth:
    return _plant(sample, counts, _after_a_break(sample), draw_sign(sample))


def spike(sample: Sample, counts: bool) -> Truth:
    weekly = counts or 7 * len(sample.rows) / len(sample.days) >= _MIN_ROWS_A_WEEK
    periods = sample.days.to_period("W" if weekly else "M")
    peak = periods[int(len(periods) * sample.rng.uniform(0.25, 0.65))]
    return _plant(sample, counts, periods == peak, 1, _SPIKE_FLOOR)


def weekly_season(sample: Sample, counts: bool) -> Truth:
    peak = ([5, 6], [0], [4])[sample.rng.integers(3)]
    return _plant(sample, counts, sample.days.day_of_week.isin(peak), 1, subject=ANY, direction=ANY)


def yearly_season(sample: Sample, counts: bool) -> Truth:
    peak = (sample.days.month - sample.rng.integers(12)) % 12 < sample.rng.integers(2, 4)
    return _plant(sample, counts, np.asarray(peak), 1, subject=ANY, direction=ANY)


def group_departs(sample: Sample, counts: bool) -> Truth:
    """From some day on, one group changes and the others do not."""
    rows, subject = sample.rows, sample.pick("group")
    late, inside = _after_a_break(sample)[rows.day], (rows.group == subject).to_numpy()
    if counts:
        joins, effect = raise_rate(sample, inside.mean(), late)
        rows["group"] = np.where(joins, subject, sample.rng.choice(rows.group[~inside], len(rows)))
        return Truth(("date", "group"), effect, subject, "up")
    sign = draw_sign(sample)
    effect = scale(sample, "measure", late & inside, sign, _STEEP_FLOOR, among=inside)
    return Truth(("date", "group", "measure"), effect, subject, direction(sign))
