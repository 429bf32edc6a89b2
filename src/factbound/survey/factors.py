"""How each grouping bears on a metric in the sample, once stronger groupings and repeated units are allowed for."""

import numpy as np

from factbound.survey.comparison import Comparison, compare
from factbound.survey.fields import Group, Metric
from factbound.survey.redundancy import is_defined_by
from factbound.survey.screening import contrast, determines, levels
from factbound.survey.study import Study

CLEAR = 1e-3
"""The p-value below which something is taken to be a factor."""
_ROWS_IN_A_STRATUM = 4
_MIN_ROWS = 12
_CATALOGUE = 20
"""More products or sizes than this are a price list."""


def comparisons(study: Study, metric: Metric) -> dict[Group, Comparison]:
    """Each grouping is judged within the strongest one, so that it gets no credit for that one's effect."""
    if metric in study.compared:
        return study.compared[metric]
    y, rates = study.scores(metric)[1], metric.kind == "flag"
    groups = [g for g in study.focus.groups if metric.known.sum() >= _MIN_ROWS and not _is_pointless(study, metric, g)]
    others = [*study.columns.keys, *filter(None, [study.blocks])]
    others = [group for group in others if _can_stratify(group, metric) and "entity" not in group.hints]
    alone = {group: contrast(y, group.codes, rates=rates) for group in [*groups, *others]}
    factors = [group for group, found in alone.items() if found.p < CLEAR and _can_stratify(group, metric)]
    factors.sort(key=lambda group: -_evidence(alone[group].explained, group, metric))
    found = {}
    for group in groups:
        stronger = factors[: factors.index(group)] if group in factors else factors
        stratum = next((factor for factor in stronger if not determines(factor.codes, group.codes)), None)
        is_noise = not stratum and alone[group].p > 0.05
        units = [] if is_noise else _units(study, metric, group)
        found[group] = Comparison(alone[group]) if is_noise else compare(y, group.codes, stratum, units, rates=rates)
    return study.compared.setdefault(metric, found)


def _is_pointless(study: Study, metric: Metric, group: Group) -> bool:
    """An outcome is explained by other things, and does not explain a lesser one."""
    own = (m for m in study.focus.metrics if m.kind == metric.kind == "flag" and m.headers == group.headers)
    is_price_list = is_priced(metric, group) and len(group.names) > _CATALOGUE
    return (
        is_price_list
        or is_defined_by(metric, group)
        or any(study.focus.metrics.index(m) < study.focus.metrics.index(metric) for m in own)
    )


def _can_stratify(group: Group, metric: Metric) -> bool:
    is_outcome = bool(group.hints & {"outcome", "status"})
    is_full = levels(group.codes) * _ROWS_IN_A_STRATUM <= metric.known.sum() and np.mean(group.codes < 0) < 0.05
    return bool(is_full and not is_outcome)


def _evidence(explained: float, group: Group, metric: Metric) -> float:
    """The Bayesian information criterion, so that a grouping does not win by having more groups."""
    rows = int(metric.known.sum())
    return float(-rows * np.log(1 - explained) - (levels(group.codes) - 1) * np.log(rows))


def _units(study: Study, metric: Metric, group: Group) -> list[Group]:
    """What the rows of a group may repeat: its stores, its customers, its campaigns, or stretches of its history."""
    finer = [*study.columns.keys, *study.focus.groups, *filter(None, [study.panel])]
    units = [
        unit
        for unit in finer
        if levels(unit.codes) > levels(group.codes)
        and np.mean(unit.codes < 0) < 0.05
        and determines(unit.codes, group.codes)
    ]
    return [*units, study.blocks] if study.blocks and study.is_scheduled else units


def is_priced(metric: Metric, group: Group) -> bool:
    return bool(metric.hints & {"revenue", "money", "price", "cost"}) and "product" in group.hints
