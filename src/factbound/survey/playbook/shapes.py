"""Plain descriptions that every reader wants: the main measure's course over time, and how its values are spread."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from factbound.survey.fields import Metric, rounded
from factbound.survey.leads import Finding, Lead
from factbound.survey.series import Series
from factbound.survey.study import Study
from factbound.survey.timeline import DAYS, MONTHS, Timeline, truncated

_MIN_PERIODS = 5
_MIN_VALUES = 12
_BANDS = 10
_STEADY = 0.25
"""The lengths of months alone move a total by a tenth."""


def leads(study: Study) -> Iterator[Lead]:
    main, timeline = study.focus.measure, study.timeline
    if timeline and "joining" not in timeline.date.hints:
        metric = main if main and (main.kind == "amount" or timeline.is_regular) else study.count
        series = _course_series(study, timeline, metric)
        if series and (metric is main or not timeline.is_regular):
            yield Lead("course", [timeline.date, metric], 0.33, partial(_course, series), metric, story="course")
    if main and main.kind in ("amount", "level") and main.known.sum() >= _MIN_VALUES and np.nanstd(main.values) > 0:
        yield Lead("distribution", [main], 0.2 if main.kind == "amount" else 0.26, partial(_distribution, study, main))


def _course_series(study: Study, timeline: Timeline, metric: Metric) -> Series | None:
    grains = [grain for grain in timeline.grains if timeline.length / DAYS[grain] >= _MIN_PERIODS + 1]
    return Series(study, timeline, metric, grains[-1]) if grains else None


def _course(series: Series) -> Finding:
    study, metric, timeline, grain = series.study, series.metric, series.timeline, series.grain
    notes, adds_up = study.notes, metric.kind in ("amount", "count")
    label, period = study.total_label(metric) if adds_up else study.level_label(metric), notes.say(f"grain.{grain}")
    stem = notes.new_id("by", grain)
    sums = f"""SELECT {truncated(timeline.date.sql, grain)} AS period, count(*) AS n,
  {metric.top if adds_up else metric.level} AS value FROM {study.frame.own_rows} GROUP BY 1"""
    whole = timeline.whole("period", grain)
    formula = f"SELECT period, n, value FROM ({sums}) AS sums WHERE value IS NOT NULL AND {whole} ORDER BY 1"
    units = {"period": grain if grain in MONTHS else "", "value": metric.unit}
    about = notes.say("about.course", measure=label, column=period)
    fact = notes.record(stem, about, formula, units, {"period": period, "value": label})
    words = study.words(measure=label, period=period) | study.counted(metric) | {"f": stem}
    words["steady"] = f"max({stem}.value) - min({stem}.value) < {_STEADY} * mean({stem}.value)"
    words |= {
        f"at_{end}": notes.say(f"at.{grain}", date=f"{{{stem}[{row}].period}}")
        for end, row in (("high", "max value, last"), ("low", "min value, last"), ("first", "first"), ("last", "last"))
    }
    return Finding("course", words, [fact], f"line {stem}: period, value", f"max({stem}.value) > min({stem}.value)")


def _distribution(study: Study, metric: Metric) -> Finding:
    notes, value, source = study.notes, metric.sql, study.frame.own_rows
    stem = notes.new_id(metric.key, "spread")
    # Each quantile holds and orders every value.
    parts = {"median": 0.5} if study.frame.is_large else {"low": 0.25, "median": 0.5, "high": 0.75}
    quantiles = ", ".join(f"quantile_cont({value}, {part}) AS {name}" for name, part in parts.items())
    formula = (
        f"SELECT {quantiles}, avg({value}) AS mean, min({value}) AS minimum, max({value}) AS maximum FROM {source}"
    )
    units = dict.fromkeys(("low", "median", "high", "mean", "minimum", "maximum"), metric.unit)
    fact = notes.record(stem, notes.say("about.distribution", measure=metric.label), formula, units)
    low, high = np.nanpercentile(metric.values, [1, 97])
    width = _round_step((high - low) / _BANDS or float(np.nanstd(metric.values)))
    first, last = (np.floor(end / width) for end in (low, high))
    band = f"least(greatest(floor({value} / {rounded(width)}), {first:.0f}), {last:.0f}) * {rounded(width)}"
    formula = f"SELECT {band} AS band, count(*) AS n FROM {source} WHERE {value} IS NOT NULL GROUP BY 1 ORDER BY 1"
    about = notes.say("about.by", measure=study.count.label, column=metric.label)
    bands = notes.record(
        f"{stem}_bands", about, formula, {"band": metric.unit}, {"band": metric.label, "n": study.count.label}, "low"
    )
    label = study.level_label(metric) if metric.kind == "amount" and study.has_named_rows else metric.label
    words = study.words(measure=label) | {"f": stem}
    remarks = [notes.say("remark.quartiles", f=stem)] * ("low" in parts)
    chart, holds = f"histogram {bands.id}: band, n", f"{stem}.maximum > {stem}.minimum"
    return Finding("distribution", words, [fact, bands], chart, holds, remarks=remarks)


def _round_step(width: float) -> float:
    power = 10.0 ** np.floor(np.log10(width))
    return float(next(step * power for step in (1, 2, 5, 10) if step * power >= 0.8 * width))
