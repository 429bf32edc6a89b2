"""Faults in the data itself."""

import numpy as np
import pandas as pd

from benchmarks.planted.sample import Sample
from benchmarks.planted.sizing import draw_z
from benchmarks.planted.truth import Effect, Truth

_IMPOSSIBLE = "impossib|implausib|invalid|negative|below zero|before|earlier than"
_MIN_GAP_DAYS = 10


def _some_rows(sample: Sample, low: float, high: float) -> tuple[np.ndarray, Effect]:
    size = len(sample.rows)
    count = max(3, round(size * sample.rng.uniform(low, high)))
    return sample.rng.choice(sample.rows.index, count, replace=False), Effect(100 * count / size, "% of rows")


def outliers(sample: Sample) -> Truth:
    rows, ratio = sample.rows, sample.rng.uniform(10, 30)
    chosen, _ = _some_rows(sample, 0, 0.002)
    rows.loc[chosen, "measure"] = rows.measure.max() * ratio * sample.rng.uniform(1, 1.5, len(chosen))
    return Truth(("measure",), Effect(ratio, "x the largest"), keywords="outl[iy]|extreme|unusual|far above")


def repeated_records(sample: Sample) -> Truth:
    chosen, effect = _some_rows(sample, 0.02, 0.05)
    sample.rows = pd.concat([sample.rows, sample.rows.loc[chosen]], ignore_index=True)
    return Truth((), effect, keywords="duplic|repeated|identical|copies")


def date_gap(sample: Sample) -> Truth:
    rows, z = sample.rows, draw_z(sample)
    rate = len(rows) / len(sample.days)
    # A stretch that expects k rows is empty with a chance of exp(-k), as rare as a z of sqrt(2k).
    length = max(_MIN_GAP_DAYS, round(z**2 / 2 / rate))
    start = int(len(sample.days) * sample.rng.uniform(0.2, 0.6))
    sample.rows = rows[~rows.day.between(start, start + length - 1)].reset_index(drop=True)
    return Truth(("date",), Effect(length, "days", np.sqrt(2 * rate * length)), keywords="gap|missing|no (rows|rec)")


def blank_cells(sample: Sample) -> Truth:
    chosen, effect = _some_rows(sample, 0.15, 0.3)
    sample.rows.loc[chosen, "measure"] = np.nan
    return Truth(("measure",), effect, keywords="gap|missing|blank|empty")


def negative_values(sample: Sample) -> Truth:
    chosen, effect = _some_rows(sample, 0.005, 0.02)
    sample.rows.loc[chosen, "driver"] *= -1
    return Truth(("driver",), effect, keywords=_IMPOSSIBLE)


def ends_before_start(sample: Sample) -> Truth:
    chosen, effect = _some_rows(sample, 0.005, 0.02)
    sample.rows.loc[chosen, "lag"] = -1 - sample.rows.lag[chosen]
    return Truth(("date", "end"), effect, keywords=_IMPOSSIBLE)
