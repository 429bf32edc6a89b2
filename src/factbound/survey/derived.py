"""Metrics that an analyst would work out: durations, revenue, margin, return on spend, and rates from their parts."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

import numpy as np

from factbound.survey.fields import Date, Metric
from factbound.survey.notebook import Notebook

_MAX_PARTS = 12
_MAX_DURATIONS = 2
_CHECKED_ROWS = 200


def with_derived(metrics: list[Metric], dates: list[Date], start: Date | None, notes: Notebook) -> list[Metric]:
    metrics = [_as_ratio(metric, metrics) or metric for metric in metrics]
    metrics += _revenue(metrics, notes)
    metrics += _business_ratios(metrics, notes)
    durations = [_duration(start, end, notes) for end in dates if start and end is not start]
    return metrics + [duration for duration in durations if duration][:_MAX_DURATIONS]


def ratio(top: Metric, bottom: Metric, label: str, unit: str, weight: float, break_even: float | None = None) -> Metric:
    return Metric(
        sql=f"{top.sql} / nullif({bottom.sql}, 0)",
        label=label,
        headers=tuple(dict.fromkeys(top.headers + bottom.headers)),
        weight=weight,
        kind="ratio",
        values=top.values / np.where(bottom.values == 0, np.nan, bottom.values),
        unit=unit,
        parts=(top, bottom),
        break_even=break_even,
    )


def _first(metrics: list[Metric], *wanted: str, unless: frozenset[str] = frozenset()) -> Metric | None:
    fitting = [m for m in metrics if m.kind == "amount" and m.hints.intersection(wanted) and not m.hints & unless]
    return max(fitting, key=lambda metric: metric.weight, default=None)


def _as_ratio(metric: Metric, metrics: list[Metric]) -> Metric | None:
    """A column that is one amount over another is read from its parts, since the mean of a ratio misleads."""
    if metric.kind != "level" or not metric.hints & {"rate", "level"}:
        return None
    rows = np.flatnonzero(metric.known & (metric.values != 0))[:_CHECKED_ROWS]
    values = metric.values[rows]
    if len(set(values)) < 4:
        return None
    slack = 0.51 * 10.0 ** -next((d for d in range(6) if np.allclose(values, values.round(d), rtol=0, atol=1e-9)), 6)
    others = [m for m in metrics if m.kind == "amount" or (m.kind == "level" and not m.hints & {"rate", "level"})]
    for top, bottom in permutations(others[:_MAX_PARTS], 2):
        quotients = top.values[rows] / np.where(bottom.values[rows] == 0, np.nan, bottom.values[rows])
        for scale in (1, 100):
            if np.mean(np.abs(scale * quotients - values) <= slack) > 0.95 and np.ptp(bottom.values[rows]) != 0:
                return _known_ratio(metric, top, bottom, scale)
    return None


def _known_ratio(metric: Metric, top: Metric, bottom: Metric, scale: int) -> Metric:
    pays_back = "revenue" in top.hints and "cost" in bottom.hints
    is_share = scale == 100 or (top.unit == bottom.unit and metric.unit == "%")
    unit = "x" if pays_back else "%" if is_share else top.unit if top.unit != bottom.unit else ""
    weight = 1.05 if pays_back else 0.4 if "price" in metric.hints else 0.7 if "outcome" in metric.hints else 0.65
    found = ratio(top, bottom, metric.label, unit, weight, 1 if pays_back else None)
    return replace(found, headers=metric.headers, hints=metric.hints)


def _revenue(metrics: list[Metric], notes: Notebook) -> Iterator[Metric]:
    price = next((metric for metric in metrics if "price" in metric.hints and metric.kind == "level"), None)
    quantity = _first(metrics, "quantity")
    if price and quantity and not _first(metrics, "revenue", "money"):
        yield Metric(
            sql=f"(CAST({price.sql} AS DOUBLE) * {quantity.sql})",
            label=notes.say("label.value", price=price.label, quantity=quantity.label),
            headers=price.headers + quantity.headers,
            hints=frozenset({"revenue"}),
            weight=1,
            kind="amount",
            values=price.values * quantity.values,
            unit=price.unit,
        )


def _business_ratios(metrics: list[Metric], notes: Notebook) -> Iterator[Metric]:
    revenue = _first(metrics, "revenue", "money", unless=frozenset({"cost", "budget", "profit", "quantity"}))
    cost = _first(metrics, "cost", unless=frozenset({"budget", "revenue"}))
    profit, quantity, budget = (_first(metrics, hint) for hint in ("profit", "quantity", "budget"))
    stated = {metric.parts for metric in metrics}
    if budget and (actual := revenue or cost) and (actual, budget) not in stated:
        yield ratio(actual, budget, notes.say("label.against", actual=actual.label, budget=budget.label), "%", 0.95)
    if not revenue:
        return
    if cost and "advertising" in cost.hints and (revenue, cost) not in stated:
        yield ratio(revenue, cost, notes.say("label.return", cost=cost.label), "x", 0.8, 1)
    elif (
        cost
        and not profit
        and (revenue, cost) not in stated
        and np.nansum(cost.values) > 0.2 * np.nansum(revenue.values)
    ):
        profit = replace(
            revenue,
            sql=f"({revenue.sql} - {cost.sql})",
            headers=revenue.headers + cost.headers,
            values=revenue.values - cost.values,
        )
    if profit and (profit, revenue) not in stated:
        yield ratio(profit, revenue, notes.say("label.margin"), "%", 0.8, 0)
    if quantity and not any("price" in metric.hints for metric in metrics):
        label = notes.say("label.per_unit", measure=revenue.label)
        yield replace(ratio(revenue, quantity, label, revenue.unit, 0.4), hints=frozenset({"price"}))


def _duration(start: Date, end: Date, notes: Notebook) -> Metric | None:
    days = end.days - start.days
    known = days[~np.isnan(days)]
    if len(known) < 5 or np.mean(known >= 0) < 0.9 or np.ptp(known) == 0 or "planned" in end.hints:
        return None
    unit, per_day = ("hours", 24) if end.has_time and np.median(known) < 3 else ("days", 1)
    elapsed = f"(epoch({end.sql}) - epoch({start.sql})) / {86400 // per_day}"
    is_open = len(known) < 0.98 * len(days)
    first, last = (date.label.removesuffix(" at").removesuffix(" on") for date in (start, end))
    return Metric(
        sql=f"CASE WHEN {end.sql} >= {start.sql} THEN {elapsed} END",
        label=notes.say(f"label.{unit}", start=first, end=last),
        headers=start.headers + end.headers,
        hints=frozenset({"duration", *["censored"] * is_open}),
        weight=0.75 * len(known) / len(days),
        kind="level",
        values=np.where(days >= 0, days * per_day, np.nan),
    )
