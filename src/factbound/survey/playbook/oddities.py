"""Faults in single cells: outliers, and numbers or dates that cannot be right. None needs a test."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from factbound.data.sql import literal
from factbound.survey.fields import Field, Metric
from factbound.survey.leads import Finding, Lead
from factbound.survey.screening import spread
from factbound.survey.study import Study

_MIN_ROWS = 20
_RARE = 0.05
_OLDEST = 120


def leads(study: Study) -> Iterator[Lead]:
    yield from _values(study)
    yield from _dates(study)


def _counted(study: Study, wording: str, field: Field, condition: str, **names: str) -> Finding:
    notes = study.notes
    stem = notes.new_id(wording, field.key)
    rows = f"sum(CASE WHEN {condition} THEN 1 ELSE 0 END)"
    formula = f"SELECT {rows} AS n, {rows} / count(*) AS share FROM {study.frame.own_rows}"
    fact = notes.record(stem, notes.say(f"about.{wording}", column=field.label, **names), formula, {"share": "%"})
    return Finding(wording, study.words(column=field.label, **names) | {"f": stem}, [fact], holds=f"{stem}.n > 0")


def _values(study: Study) -> Iterator[Lead]:
    sources = {source.headers: source.column for source in study.frame.columns}
    for metric in study.focus.metrics:
        column = sources.get(metric.headers)
        if not column or metric.kind in ("flag", "ratio") or metric.known.sum() < _MIN_ROWS:
            continue
        low, high = float(column.min or 0), float(column.max or 0)
        is_negative = low < 0 and _is_never_negative(metric)
        if is_negative:
            confirm = partial(_counted, study, "negative", metric, f"{metric.sql} < 0")
            yield Lead("impossible_values", [metric], 0.5 + 0.1 * metric.weight, confirm)
        limit = _OLDEST if "age" in metric.hints else 100 if "bounded" in metric.hints else math.inf
        if high > limit and np.nanmean(metric.values > limit) < _RARE:
            confirm = partial(_counted, study, "too_large", metric, f"{metric.sql} > {limit}")
            yield Lead("impossible_values", [metric], 0.5, confirm)
        elif fences := _fences(metric, study.frame.rows):
            outside = [f"> {fences[1]:.4g}"] * bool(high > fences[1]) + [f"< {fences[0]:.4g}"] * bool(
                low < fences[0] and not is_negative
            )
            if outside:
                confirm = partial(_outliers, study, metric, " OR ".join(f"{metric.sql} {side}" for side in outside))
                is_mild = metric is not study.focus.measure and max(high, -low) < 2 * abs(fences[1])
                importance = (0.25 + 0.35 * metric.weight) * (0.5 if is_mild else 1)
                yield Lead("outliers", [metric], importance, confirm, metric, story="outliers", sign=1)


def _is_never_negative(metric: Metric) -> bool:
    """By its name, or because the few negative values are not the tail of a spread that reaches zero."""
    values = metric.values[metric.known]
    negative, positive = -values[values < 0], values[values > 0]
    if "signed" in metric.hints or len(negative) > _RARE * len(values) or not len(positive):
        return False
    is_named = bool(metric.hints & {"quantity", "tally", "price", "age", "revenue", "cost"})
    return is_named or not len(negative) or bool(np.median(negative) > np.percentile(positive, 8))


def _fences(metric: Metric, rows: int) -> tuple[float, float] | None:
    """Limits that a long-tailed spread of this many values would not reach by chance."""
    values = metric.values[metric.known]
    values = values[values != 0] if np.mean(values == 0) > 0.2 else values
    if len(np.unique(values)) < 8:
        return None
    low, middle, upper, high = np.percentile(values, [2.5, 50, 90, 97.5])
    z = math.sqrt(2 * math.log(rows)) + 1
    tail = (
        middle * min(upper / middle, 1e6) ** (z / 1.28)
        if middle > 0 and low >= 0
        else middle + 2.5 * z * (upper - middle)
    )
    floor = min(middle - 2 * z * spread(values), low - 3 * (middle - low))
    return floor if np.mean(metric.values == 0) < 0.2 or floor < 0 else -math.inf, max(tail, high + 2 * (high - middle))


def _outliers(study: Study, metric: Metric, condition: str) -> Finding:
    notes, value = study.notes, metric.sql
    stem = notes.new_id("outliers", metric.key)
    odd, usual = f"CASE WHEN {condition} THEN {value} END", f"CASE WHEN NOT ({condition}) THEN {value} END"
    formula = f"""SELECT count({odd}) AS n,
  CASE WHEN max({odd}) > max({usual}) THEN max({odd}) ELSE min({odd}) END AS extreme,
  min({usual}) AS low, max({usual}) AS high, avg({value}) AS mean, avg({usual}) AS mean_without
FROM {study.frame.own_rows}"""
    units = dict.fromkeys(("extreme", "low", "high", "mean", "mean_without"), metric.unit)
    fact = notes.record(stem, notes.say("about.outliers", column=metric.label), formula, units)
    bars = (
        f"SELECT {literal(notes.say(f'step.{name}'))} AS name, {name} AS value FROM {stem}"
        for name in ("extreme", "high", "mean_without")
    )
    shown = notes.record(
        f"{stem}_bars",
        fact.description,
        " UNION ALL ".join(bars),
        {"value": metric.unit},
        {"value": metric.label},
        "low",
    )
    words = study.words(column=metric.label) | {"f": stem}
    return Finding("outliers", words, [fact, shown], f"bar {shown.id}: name, value; mark first", f"{stem}.n > 0")


def _dates(study: Study) -> Iterator[Lead]:
    start = study.focus.date
    for date in study.columns.dates:
        if date.strays:
            yield Lead("impossible_values", [date], 0.5, partial(_counted, study, "stray", date, date.strays))
        if not start or not any(metric.headers == start.headers + date.headers for metric in study.focus.metrics):
            continue
        if np.any(date.days < start.days) or study.frame.sampled < study.frame.rows:
            confirm = partial(_counted, study, "backwards", date, f"{date.sql} < {start.sql}", other=start.label)
            yield Lead("impossible_values", [start, date], 0.55, confirm)
