"""The one place that decides what a table is about: its main measure and date, its metrics, names and fiscal year."""

from dataclasses import dataclass

import numpy as np

from factbound.survey import hints
from factbound.survey.columns import Columns
from factbound.survey.company import Company
from factbound.survey.derived import with_derived
from factbound.survey.fields import Date, Field, Group, Metric
from factbound.survey.frames import Frame
from factbound.survey.naming import reword
from factbound.survey.notebook import Notebook
from factbound.survey.redundancy import distinct_groups, distinct_metrics, is_stage

_MAX_METRICS = 20
_MAX_GROUPS = 16
_REQUESTED = 0.4


@dataclass(frozen=True)
class Focus:
    """Analyses read all of this from here. A field's `label` is its display name."""

    metrics: list[Metric]
    """The most important first."""
    measure: Metric | None
    """The main measure."""
    date: Date | None
    groups: list[Group]
    fiscal_year_start: int = 1
    """A month."""


def decide(columns: Columns, frame: Frame, request: str, notes: Notebook) -> Focus:
    company = Company(frame, notes)
    company.rename(columns)
    # Of two dates that are as complete, the earlier is the event and the later is its end.
    likeliest = max(columns.dates, key=lambda d: (round(d.weight, 1), -np.nanmean(d.days)), default=None)
    date = company.date(columns.dates) or likeliest
    metrics = with_derived(company.with_defined(columns.metrics), columns.dates, date, notes)
    stages = {group.headers for group in columns.groups if date and is_stage(group, date)}
    metrics = [metric for metric in metrics if metric.headers not in stages or metric is company.measure]
    groups = [group for group in columns.groups if group.headers not in stages]
    fields: list[Field] = [*metrics, *groups]
    titles = frame.titles
    for field in fields:
        if len(field.headers) == 1 and hints.is_named_in(titles.get(field.headers[0], field.headers[0]), request):
            field.weight += _REQUESTED
    metrics = distinct_metrics(sorted(metrics, key=lambda metric: -metric.weight)[: 2 * _MAX_METRICS])[:_MAX_METRICS]
    groups = sorted(groups, key=lambda group: -group.weight)[: 3 * _MAX_GROUPS]
    groups = distinct_groups(groups, metrics, date)[:_MAX_GROUPS]
    measure = company.measure or (None if company.counts_rows else _main(metrics))
    parts = [part for metric in metrics for part in metric.parts or ()]
    reword(list(dict.fromkeys([*metrics, *parts, *groups, *columns.keys, *columns.dates])), titles, notes.lang)
    return Focus(metrics, measure, date, groups, company.fiscal_year_start)


def _main(metrics: list[Metric]) -> Metric | None:
    """An amount is preferred to a ratio of it, since shares and totals need something that adds up."""
    leading = metrics[0] if metrics else None
    part = leading.parts[0] if leading and leading.parts else None
    return part if part in metrics else leading
