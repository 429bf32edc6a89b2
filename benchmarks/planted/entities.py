"""Patterns among customers or other entities that have several rows."""

import numpy as np

from benchmarks.planted.sample import Sample
from benchmarks.planted.sizing import raise_rate
from benchmarks.planted.truth import ANY, Effect, Truth

_RETURN_RATE = 0.25
_RETURNS_WITHIN_DAYS = 28


def concentration(sample: Sample) -> Truth:
    """One entity in twenty takes about half of the rows."""
    rows, share = sample.rows, sample.rng.uniform(0.45, 0.65)
    large = sample.rng.choice(rows.entity.unique(), max(3, rows.entity.nunique() // 20), replace=False)
    rows["entity"] = np.where(sample.rng.random(len(rows)) < share, sample.rng.choice(large, len(rows)), rows.entity)
    return Truth(("entity",), Effect(100 * share, "% of rows"), ANY)


def repeat_difference(sample: Sample) -> Truth:
    subject = sample.pick("group")
    return Truth(("entity", "group"), _bring_back(sample, (sample.rows.group == subject).to_numpy()), subject, "up")


def cohort_decline(sample: Sample) -> Truth:
    early = sample.rows.day.to_numpy() < len(sample.days) / 2
    return Truth(("entity", "date"), _bring_back(sample, early), ANY, "down")


def _bring_back(sample: Sample, loyal: np.ndarray) -> Effect:
    """Half of the rows become first visits, and the others the returns of some of them, more often the loyal."""
    rows, firsts = sample.rows, len(sample.rows) // 2
    returns, effect = raise_rate(sample, _RETURN_RATE, loyal[:firsts])
    entity = np.concatenate([np.arange(firsts), np.resize(np.flatnonzero(returns), len(rows) - firsts)])
    wait = sample.rng.integers(1, _RETURNS_WITHIN_DAYS + 1, len(rows)) * (np.arange(len(rows)) >= firsts)
    rows = rows.assign(entity=entity, group=rows.group.to_numpy()[entity], day=rows.day.to_numpy()[entity] + wait)
    sample.rows = rows[rows.day < len(sample.days)].reset_index(drop=True)
    return effect
