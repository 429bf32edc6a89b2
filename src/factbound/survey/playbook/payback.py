"""Whether a return on spend or a margin reaches break-even, overall and for each group."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from factbound.survey.factors import comparisons
from factbound.survey.fields import Group, Metric
from factbound.survey.leads import Finding, Lead
from factbound.survey.study import Study, name_unit

_MATERIAL = 0.05


def leads(study: Study) -> Iterator[Lead]:
    for metric in study.focus.metrics:
        if metric.break_even is None:
            continue
        compared = comparisons(study, metric)
        mixed = [group for group in compared if _MATERIAL < _part_that_loses(metric, group) < 1]
        losing = mixed or [group for group in compared if _part_that_loses(metric, group) == 1]
        if group := min(losing, key=lambda group: (compared[group].found.p, -group.weight), default=None):
            confirm = partial(_confirm, study, metric, group)
            yield Lead("payback", [group, metric, *(metric.parts or ())], 1.8, confirm, metric, group)


def _part_that_loses(metric: Metric, group: Group) -> float:
    assert metric.parts
    keep = metric.known & (group.codes >= 0)
    top, bottom = (np.bincount(group.codes[keep], part.values[keep]) for part in metric.parts)
    return float(bottom[top < (metric.break_even or 0) * bottom].sum() / bottom.sum()) if bottom.sum() else 0


def _confirm(study: Study, metric: Metric, group: Group) -> Finding:
    assert metric.parts
    notes, base, even = study.notes, metric.parts[1], metric.break_even
    stem = notes.new_id("payback", group.key)
    formula = f"""SELECT {group.sql} AS name, {metric.level} AS value,
  {metric.bottom} / sum({metric.bottom}) OVER () AS share,
  sum({metric.top}) OVER () / sum({metric.bottom}) OVER () AS overall
FROM {study.rows_with(group)} GROUP BY 1 ORDER BY 2 DESC"""
    units = {"name": name_unit(group), "value": metric.unit, "overall": metric.unit, "share": "%"}
    about = notes.say("about.payback", measure=metric.label, base=base.label, column=group.label)
    fact = notes.record(stem, about, formula, units, {"name": group.label, "value": metric.label})
    below, above = f"{stem}[value<{even}]", f"{stem}[value>={even}]"
    words = study.words(measure=metric.label, base=base.label, column=group.label)
    words |= {"f": stem, "below": below, "above": above, "loses": f"{stem}[first].overall < {even}"}
    return Finding("payback", words, [fact], f"bar {stem}: name, value; mark value>={even}", f"count({below}) > 0")
