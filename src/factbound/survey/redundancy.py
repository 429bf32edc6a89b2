"""Columns that restate others, and pairs that are related by construction. Neither makes a finding."""

from itertools import combinations, pairwise

import numpy as np

from factbound.survey import hints
from factbound.survey.fields import Date, Field, Group, Metric
from factbound.survey.screening import Floats, coded, correlation, determines

_RESTATES = 0.995
_EXACT_FIT = 0.997
_ROWS_FOR_A_JUDGEMENT = 12
_TAKINGS = {"revenue", "money", "profit"}
_BY_DEFINITION = (
    (_TAKINGS, {*_TAKINGS, "quantity", "price", "budget"}),
    ({"cost"}, {"quantity", "price", "budget", "profit", "revenue"}),
    ({"tally"}, {"tally"}),
    ({"tenure"}, {"tenure"}),
)

Pair = frozenset[Metric]


def distinct_metrics(metrics: list[Metric]) -> list[Metric]:
    """Leaves out a level that only repeats a more important one, as in another unit."""
    kept: list[Metric] = []
    for metric in metrics:
        fits = (correlation(metric.ranks, other.ranks) for other in kept if other.kind == metric.kind != "amount")
        if metric.known.any() and not any(abs(r) > _RESTATES and df > _ROWS_FOR_A_JUDGEMENT for r, df in fits):
            kept.append(metric)
    return kept


def distinct_groups(groups: list[Group], metrics: list[Metric], date: Date | None) -> list[Group]:
    """Leaves out a category that renames another, or that is a part of the date."""
    kept: list[Group] = []
    for group in groups:
        if any(_renames(group, other) for other in kept):
            continue
        if date and (group.headers[0] in date.headers or _is_part_of(group, date)):
            continue
        if not any(_is_banded(metric, group) and share_a_word(metric, group) for metric in metrics):
            kept.append(group)
    return kept


def distinct_keys(keys: list[Group]) -> list[Group]:
    """Leaves out a key that renames another, as a supplier's address does its number."""
    kept: list[Group] = []
    for key in sorted(keys, key=lambda key: "entity" not in key.hints):
        if not any(len(key.names) == len(other.names) and _renames(key, other) for other in kept):
            kept.append(key)
    return kept


def _renames(one: Group, other: Group) -> bool:
    return determines(one.codes, other.codes) and determines(other.codes, one.codes)


def _is_part_of(group: Group, date: Date) -> bool:
    return "calendar" in group.hints and determines(coded(date.days), group.codes)


def is_stage(group: Group, date: Date) -> bool:
    """A status that all the latest rows have and few others, such as "Open", says only how old a row is."""
    says_how_it_went = "yes_or_no" in group.hints or any(hints.value_is("adverse", name) for name in group.names)
    if not group.hints & {"status", "outcome"} or says_how_it_went:
        return False
    dated = np.flatnonzero(~np.isnan(date.days) & (group.codes >= 0))
    codes = group.codes[dated[np.argsort(date.days[dated], kind="stable")]]
    if len(codes) < _ROWS_FOR_A_JUDGEMENT:
        return False
    latest = int(np.bincount(codes[-_ROWS_FOR_A_JUDGEMENT:]).argmax())
    rows = int(np.sum(codes == latest))
    return bool(0.2 < rows / len(codes) < 0.8 and np.mean(codes[-rows:] == latest) > 0.95)


def share_a_word(one: Field, other: Field) -> bool:
    return bool({*hints.words(one.label.casefold())} & {*hints.words(other.label.casefold())})


def _is_banded(metric: Metric, group: Group) -> bool:
    """Whether the groups are ranges of the metric, or each has one value of it."""
    keep = metric.known & (group.codes >= 0)
    values, codes = metric.values[keep], group.codes[keep]
    if metric.kind == "flag" or len(values) < _ROWS_FOR_A_JUDGEMENT:
        return False
    lows, highs = np.full(len(group.names), np.inf), np.full(len(group.names), -np.inf)
    np.minimum.at(lows, codes, values)
    np.maximum.at(highs, codes, values)
    ranges = sorted((low, high) for low, high in zip(lows, highs, strict=True) if low <= high)
    touches = all(0 <= later[0] - earlier[1] <= 0.5 * values.std() for earlier, later in pairwise(ranges))
    return touches or all(np.isclose(low, high, rtol=1e-3) for low, high in ranges)


def is_defined_by(metric: Metric, group: Group) -> bool:
    if set(metric.headers) & set(group.headers):
        return True
    if metric.kind != "flag":
        return _is_banded(metric, group)
    # A status and the reason for it, say: nearly every group is all yes or all no.
    flags = coded(metric.values)
    return determines(group.codes, flags) or ("presence" in metric.hints and not flags[group.codes >= 0].std())


def tied_pairs(metrics: list[Metric]) -> set[Pair]:
    """Pairs in which one is, by its name or by the values, computed from the other."""
    tied = {frozenset(pair) for pair in combinations(metrics, 2) if _by_name(*pair) or _by_name(*pair[::-1])}
    stated = [m for m in metrics if m.kind in ("amount", "level") and m.known.mean() > 0.5]
    for scale in (lambda values: values, lambda values: np.log(np.where(values > 0, values, np.nan))):
        usable = [metric for metric in stated if np.mean(np.isfinite(scale(metric.values))) > 0.5]
        if len(usable) > 1:
            pairs = _exact_fits(np.array([scale(metric.values) for metric in usable]))
            tied |= {frozenset((usable[one], usable[other])) for one, other in pairs}
    return tied


def _by_name(one: Metric, other: Metric) -> bool:
    if _columns(one) & _columns(other):
        return True
    if "advertising" in one.hints | other.hints and one.kind == other.kind == "amount":
        return False
    parts = one.parts or (one,)
    return any(part.hints & first and other.hints & second for part in parts for first, second in _BY_DEFINITION)


def _columns(metric: Metric) -> set[str]:
    return {header for part in (metric, *(metric.parts or ())) for header in part.headers}


def _exact_fits(table: Floats) -> list[tuple[int, int]]:
    """Pairs of rows of the table that take part in one linear identity, such as a total and its parts."""
    table = table[:, np.isfinite(table).all(0)]
    if table.shape[1] < len(table) + _ROWS_FOR_A_JUDGEMENT:
        return []
    scaled = (table - table.mean(1, keepdims=True)) / np.maximum(table.std(1, keepdims=True), 1e-12)
    precision = np.linalg.inv(scaled @ scaled.T / table.shape[1] + 1e-6 * np.eye(len(table)))
    scale = np.sqrt(np.diag(precision))
    partial, fitted = np.abs(precision) / np.outer(scale, scale), 1 - scale**-2 > _EXACT_FIT
    pairs = combinations(range(len(table)), 2)
    return [(one, other) for one, other in pairs if partial[one, other] > 0.8 and (fitted[one] or fitted[other])]
