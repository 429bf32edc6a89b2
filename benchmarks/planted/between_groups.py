"""Differences between groups, and relations between measures."""

import numpy as np

from benchmarks.planted.sample import Sample
from benchmarks.planted.sizing import correlate, draw_sign, raise_rate, scale
from benchmarks.planted.truth import ANY, Effect, Truth, direction


def dominant_group(sample: Sample) -> Truth:
    rows, subject, share = sample.rows, sample.pick("group"), sample.rng.uniform(0.6, 0.75)
    others = sample.rng.choice(rows.group[rows.group != subject], len(rows))
    rows["group"] = np.where(sample.rng.random(len(rows)) < share, subject, others)
    return Truth(("group",), Effect(100 * share, "% of rows"), subject, "up")


def mean_difference(sample: Sample) -> Truth:
    subject, sign = sample.pick("group"), draw_sign(sample)
    effect = scale(sample, "measure", sample.rows.group == subject, sign)
    return Truth(("group", "measure"), effect, subject, direction(sign))


def duration_difference(sample: Sample) -> Truth:
    subject = sample.pick("channel")
    effect = scale(sample, "lag", sample.rows.channel == subject, 1)
    return Truth(("channel", "date", "end"), effect, subject, "up")


def rate_difference(sample: Sample) -> Truth:
    rows, subject = sample.rows, sample.pick("segment")
    rows["outcome"], effect = raise_rate(sample, rows.outcome.mean(), rows.segment == subject)
    # Either value of a status can be the one whose rate is reported.
    return Truth(("segment", "outcome"), effect, subject, ANY if sample.has_status else "up")


def relation(sample: Sample) -> Truth:
    sign = draw_sign(sample)
    return Truth(("measure", "driver"), correlate(sample, sign), None, direction(sign))


def reversed_relation(sample: Sample) -> Truth:
    """The measures move against each other within each group, and together across the groups."""
    rows, effect = sample.rows, correlate(sample, -1)
    level = rows.group.rank(method="dense")
    level = (level - level.mean()) / level.std()
    for role in ("measure", "driver"):
        rows[role] *= np.exp(1.4 * level * np.log(rows[role]).std())
    return Truth(("measure", "driver", "group"), effect, ANY)
