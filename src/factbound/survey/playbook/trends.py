"""Trends, steps and spikes, in the number of rows and in each metric."""

from collections.abc import Iterator
from functools import partial

from factbound.survey import changes
from factbound.survey.change_facts import confirmed
from factbound.survey.changes import Change
from factbound.survey.fields import Field, Metric
from factbound.survey.leads import Finding, Lead
from factbound.survey.series import Series, followed
from factbound.survey.study import Study, weighted_tests
from factbound.survey.timeline import DAYS

_LASTING_SHARE = 0.16
_SPIKE_SHARE = 0.16
_MAX_SPIKE_PERIODS = 1_500


def leads(study: Study) -> Iterator[Lead]:
    timeline = study.timeline
    if not timeline:
        return
    metrics = followed(study)
    grains = [g for g in timeline.grains if changes.MIN_POINTS <= timeline.length / DAYS[g] <= _MAX_SPIKE_PERIODS][:3]
    for metric in metrics:
        tests = weighted_tests(metric, metrics)
        series = Series(study, timeline, metric, timeline.grain)
        for change in changes.lasting(series):
            # Recent rows that will take long have not ended yet, which makes durations seem to fall.
            if change.t > 0 or "censored" not in metric.hints:
                yield from _lead(series, change, study.penalty(_LASTING_SHARE, 2 * tests))
        for grain in grains:
            series = Series(study, timeline, metric, grain)
            if spike := changes.spike(series):
                yield from _lead(series, spike, study.penalty(_SPIKE_SHARE, len(grains) * tests))


def time_fields(study: Study, metric: Metric) -> list[Field]:
    assert study.timeline
    return [study.timeline.date, metric]


def _lead(series: Series, change: Change, penalty: float) -> Iterator[Lead]:
    study, metric = series.study, series.metric
    if study.is_promising(change.p, penalty):
        is_spike = change.kind == "spike"
        yield Lead(
            change.kind,
            time_fields(study, metric),
            metric.weight * (0.85 if is_spike else 1.15),
            partial(_confirm, series, change, penalty),
            metric,
            p=change.p * penalty,
            story=("spike", change.t > 0) if is_spike else "course",
            sign=change.t,
        )


def _confirm(series: Series, change: Change, penalty: float) -> Finding:
    stem = series.study.notes.new_id(series.metric.key, change.kind)
    return confirmed(series, change, stem, penalty)
