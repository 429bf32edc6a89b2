"""The latest whole period against an equal one before it, with the change split by cause and by contributor."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from factbound.data.sql import literal
from factbound.ledger import Fact
from factbound.survey import changes, significance
from factbound.survey.changes import Change
from factbound.survey.fields import Group, Metric
from factbound.survey.leads import Finding, Lead
from factbound.survey.notebook import capitalised, cell
from factbound.survey.series import Series
from factbound.survey.study import Study, name_unit
from factbound.survey.timeline import interval
from factbound.survey.windows import Windows, latest_windows

_SHARE = 0.06
_MIN_ROWS = 40
_OPPOSITE = 0.1
"""Fewer but larger, or more but smaller: each by at least this much."""
_MISSED_ROWS = 8
"""A group is absent, and not merely rare, from a period that should have held this many of its rows."""


def leads(study: Study) -> Iterator[Lead]:
    timeline, amount = study.timeline, study.amount
    if not timeline or (timeline.is_regular and amount.kind == "count") or "joining" in timeline.date.hints:
        return
    windows = latest_windows(timeline, study.focus.fiscal_year_start)
    if not windows:
        return
    sides = windows.sides(timeline.date.days)
    before, after = (amount.values[(sides == side) & amount.known] for side in (0, 1))
    in_a_gap = np.isfinite(windows.sides(timeline.steps[:-1][timeline.gaps] + 1)).any()
    if min(len(before), len(after)) < (1 if timeline.is_regular else _MIN_ROWS / 2) or in_a_gap or before.sum() <= 0:
        return
    metrics = list(dict.fromkeys([amount, *[study.count] * (not timeline.is_regular)]))
    penalty = study.penalty(_SHARE, len(metrics))
    tests = (_screen(Series(study, timeline, metric, timeline.step), windows) for metric in metrics)
    clear = next((test for test in tests if test and study.is_promising(test[1].p, penalty)), None)
    moves = len(after) / len(before) - 1, after.mean() / before.mean() - 1
    is_opposite = moves[0] * moves[1] < 0 and min(map(abs, moves)) > _OPPOSITE
    is_large = abs(after.sum() / before.sum() - 1) > _OPPOSITE
    importance = amount.weight * (0.28 if not clear else 1.5 if is_opposite else 0.9 if is_large else 0.4)
    confirm = partial(_confirm, study, windows, clear, penalty, is_opposite)
    parts = [metric for metric in study.focus.metrics if frozenset((metric, amount)) in study.tied]
    covers = (*metrics, *parts) if clear and is_opposite and np.isfinite(sides).mean() > 0.8 else ()
    yield Lead("period_change", [timeline.date, amount], importance, confirm, amount, covers=covers)


def _screen(series: Series, windows: Windows) -> tuple[Series, Change] | None:
    points = series.points.only(np.isfinite(windows.sides(series.points.periods)))
    if len(points.y) < changes.MIN_POINTS:
        return None
    x = (windows.side("period"), windows.sides(points.periods))
    return series, changes.fit(series, points, "shift", x, changes.seasonal_strata(series, points))


def _confirm(
    study: Study, windows: Windows, clear: tuple[Series, Change] | None, penalty: float, is_opposite: bool
) -> Finding:
    notes, amount = study.notes, study.amount
    stem = notes.new_id("period")
    groups = (g for g in study.focus.groups if len(g.names) > 2 and not g.hints & {"status", "calendar"})
    group = min(groups, key=lambda group: (-group.weight, len(group.names) > 15), default=None)
    quantity = next(
        (m for m in study.focus.metrics if "quantity" in m.hints and m is not amount and m.known.all()), None
    )
    sums = _sums(study, windows, group, quantity, f"{stem}_sums")
    totals = _totals(study, windows, sums, stem)
    words = study.words(measure=study.total_label(amount), size=study.level_label(amount), count=study.count.label)
    words |= study.counted(amount) | {
        "f": stem,
        "stretch": notes.say(f"length.{windows.spoken[0]}", n=f"{stem}.periods"),
    }
    finding = Finding(
        "period", words, [totals], holds=f"{stem}.before > 0 and {stem}.after > 0", direction=cell(totals, "change")
    )
    is_split = amount.kind == "amount" and not study.is_scheduled
    if is_split:
        bridge = _bridge(study, sums, group, quantity, f"{stem}_split")
        finding.facts.append(bridge)
        finding.chart, finding.wording = f"waterfall {bridge.id}: step, change", "period_split"
    if group:
        moves = _contributors(study, sums, group, f"{stem}_by")
        finding.facts.append(moves)
        finding.chart = finding.chart or f"bar {moves.id}: name, change"
        finding.remarks.append(notes.say("remark.contributors", f=moves.id, **study.words(column=group.label)))
        _add_turnover(finding, study, sums, group)
    if clear:
        _add_test(finding, *clear, penalty)
    if not finding.p:
        finding.remarks.append(notes.say("remark.untested"))
    elif is_opposite and is_split:
        finding.wording = "period_opposite"
        finding.holds += f" and {stem}.rows_change * {stem}.size_change < 0"
    return finding


def _add_turnover(finding: Finding, study: Study, sums: Fact, group: Group) -> None:
    """Whole groups that stop or start between the periods explain a change better than any average."""
    if sums.signature or all(row["n0"] and row["n1"] for row in sums.value if row["name"] is not None):
        return
    notes = study.notes
    absent = "CASE WHEN {0} = 0 AND {1} * sum({0}) OVER () >= {2} * sum({1}) OVER () THEN 1 ELSE 0 END"
    stopped, started = absent.format("n1", "n0", _MISSED_ROWS), absent.format("n0", "n1", _MISSED_ROWS)
    formula = f"""SELECT name, n0 AS rows_before, n1 AS rows_after, {stopped} AS stopped,
  {started} AS started FROM {sums.id} WHERE name IS NOT NULL ORDER BY 1"""
    about = notes.say("about.turnover", rows=study.nouns[1], column=group.label)
    fact = notes.record(
        notes.new_id("period_groups"), about, formula, {"name": name_unit(group)}, {"name": group.label}
    )
    if events := [event for event in ("stopped", "started") if any(row[event] for row in fact.value)]:
        finding.facts.append(fact)
        words = study.words(column=group.label)
        finding.context += [notes.say(f"remark.{event}", which=f"{fact.id}[{event}>0]", **words) for event in events]


def _add_test(finding: Finding, series: Series, change: Change, penalty: float) -> None:
    study, stem = series.study, finding.facts[0].id
    test = study.test(stem, change.test(series.record(f"{stem}_series")), "period", measure=series.label)
    p = study.p_value(test, significance.p_slope(test.id), penalty)
    if p.value < significance.ALPHA:
        finding.p, finding.direction = p, change.t
        tested = study.count.label if series.metric.kind == "count" else study.level_label(series.metric)
        finding.words |= study.words(tested=tested)


def _sums(study: Study, windows: Windows, group: Group | None, quantity: Metric | None, fact_id: str) -> Fact:
    """The one pass over the rows. For each group: rows (n), units (q) and total (t), earlier (0) and later (1)."""
    amount = study.amount.sql
    rows = f"""SELECT {group.sql if group else 1} AS name, {windows.side(windows.timeline.date.sql)} AS side,
  {amount} AS amount, {quantity.sql if quantity else 1} AS units FROM {study.frame.source(group)}"""
    sums = ", ".join(
        f"sum(CASE WHEN side = {side} THEN {part} ELSE 0 END) AS {part}{side}" for part in "nqt" for side in (0, 1)
    )
    formula = f"""WITH cells AS (SELECT name, side, count(*) AS n, sum(units) AS q, sum(amount) AS t
  FROM ({rows}) AS sided WHERE amount IS NOT NULL GROUP BY 1, 2)
SELECT name, {sums} FROM cells GROUP BY 1 HAVING count(side) > 0 ORDER BY 1"""
    about = study.notes.say("about.period_sums", measure=study.total_label(study.amount))
    return study.notes.working(fact_id, about, formula)


def _totals(study: Study, windows: Windows, sums: Fact, stem: str) -> Fact:
    a, b, c, d = windows.edges()
    day = interval("day")
    whole = ", ".join(f"sum(t{side}) AS t{side}, nullif(sum(n{side}), 0) AS n{side}" for side in (0, 1))
    parts = "n0 AS rows_before, n1 AS rows_after, n1 / n0 - 1 AS rows_change,\n  "
    parts += "t0 / n0 AS size_before, t1 / n1 AS size_after, t1 / n1 / nullif(t0 / n0, 0) - 1 AS size_change, "
    formula = f"""WITH sums AS (SELECT {whole} FROM {sums.id})
SELECT {a} AS before_from, CAST({b} - {day} AS DATE) AS before_to,
  {c} AS after_from, CAST({d} - {day} AS DATE) AS after_to,
  {parts * (study.amount.kind == "amount")}t0 AS before, t1 AS after, t1 / nullif(t0, 0) - 1 AS change,
  {windows.spoken[1]} AS periods
FROM sums CROSS JOIN {windows.timeline.span.id}"""
    units = dict.fromkeys(("before", "after", "size_before", "size_after"), study.amount.unit)
    units |= dict.fromkeys(("change", "rows_change", "size_change"), "%")
    about = study.notes.say("about.period", measure=study.total_label(study.amount))
    return study.notes.record(stem, about, formula, units, importance="high")


def _contributors(study: Study, sums: Fact, group: Group, fact_id: str) -> Fact:
    formula = f"SELECT name, t1 - t0 AS change FROM {sums.id} WHERE name IS NOT NULL ORDER BY 2 DESC"
    about = study.notes.say("about.contributors", measure=study.total_label(study.amount), column=group.label)
    units = {"name": name_unit(group), "change": study.amount.unit}
    return study.notes.record(
        fact_id, about, formula, units, {"name": group.label, "change": study.notes.say("label.change")}
    )


def _bridge(study: Study, sums: Fact, group: Group | None, quantity: Metric | None, fact_id: str) -> Fact:
    """Volume, then units in each row, then the mix of groups at the old prices, and what is left is price."""
    notes, amount = study.notes, study.amount
    steps = {
        notes.say("step.before"): "t0",
        study.count.label: "(n1 - n0) * t0 / n0",
        notes.say("step.units", quantity=quantity.label, row=study.nouns[0])
        if quantity
        else "": "(q1 - n1 * q0 / n0) * t0 / q0",
        notes.say("step.mix", column=group.label) if group else "": "at_old_prices - q1 * t0 / q0",
        notes.say("step.price") if quantity else notes.say("step.size", row=study.nouns[0]): "t1 - at_old_prices",
        notes.say("step.after"): "t1",
    }
    lines = (
        f"SELECT {literal(capitalised(name))} AS step, {sql} AS change FROM whole"
        for name, sql in steps.items()
        if name
    )
    formula = f"""WITH priced AS (SELECT n0, n1, q0, q1, t0, t1,
  coalesce(t0 / nullif(q0, 0), sum(t0) OVER () / nullif(sum(q0) OVER (), 0)) AS price FROM {sums.id}),
whole AS (SELECT nullif(sum(n0), 0) AS n0, sum(n1) AS n1, nullif(sum(q0), 0) AS q0, sum(q1) AS q1,
  sum(t0) AS t0, sum(t1) AS t1, sum(q1 * price) AS at_old_prices FROM priced)
""" + "\nUNION ALL ".join(lines)
    label = study.total_label(amount)
    return notes.record(
        fact_id, notes.say("about.bridge", measure=label), formula, {"change": amount.unit}, {"change": label}
    )
