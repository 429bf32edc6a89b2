"""Where the total comes from: the largest group, and how much rests on a few customers or other entities."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from factbound.survey import hints
from factbound.survey.fields import Group, Metric
from factbound.survey.leads import Finding, Lead
from factbound.survey.naming import plural
from factbound.survey.screening import Floats, coincidence, levels
from factbound.survey.significance import ALPHA
from factbound.survey.study import Study, name_unit

_SHARE = 0.02
_DOMINANT = 0.35
_LEAD = 2
"""A dominant group is at least this many times the next."""
_EVEN = 1.15
"""Below this many times the smallest group, the largest is not worth naming."""
_CONCENTRATED = 0.4
_MIN_ENTITIES = 20
_MAX_KEYS = 3
_ROWS_TO_RANK = 4


def leads(study: Study) -> Iterator[Lead]:
    amount = study.amount if np.nanmean(study.amount.values < 0) < 0.1 else study.count
    if amount.kind == "count" and study.is_scheduled:
        return
    outcomes = {metric.headers for metric in study.focus.metrics if metric.kind == "flag"}
    groups = [
        g
        for g in study.focus.groups
        if g.headers not in outcomes and not g.hints & {"status", "calendar"} and g.yes is None
    ]
    keys = [
        key
        for key in [*study.columns.keys, *groups]
        if levels(key.codes) >= _MIN_ENTITIES and (key not in groups or key.hints & {"entity", "segment"} == {"entity"})
    ]
    keys = sorted(keys, key=lambda key: "entity" not in key.hints)[:_MAX_KEYS]
    penalty = study.penalty(_SHARE, 2 * len(groups) + len(keys))
    described = max(groups, key=lambda group: (group.weight, 2 < len(group.names) <= 15), default=None)
    for group in groups:
        # Scheduled rows repeat a few units, so a test on them would count each unit many times.
        measure = next((m for m in (amount, study.count) if not study.is_scheduled and _dominates(m, group)), None)
        if measure or group is described:
            importance = (0.62 if measure else 0.45) * group.weight * (1 if amount.kind == "amount" else 0.65)
            confirm = partial(_breakdown, study, measure or amount, group, penalty if measure else None)
            yield Lead(
                "concentration" if measure else "breakdown",
                [group, measure or amount],
                importance,
                confirm,
                group=group,
            )
    for key in keys:
        if importance := _importance(study, amount, key):
            confirm = partial(_entities, study, amount, key, penalty)
            yield Lead("concentration", [key, amount], importance, confirm, group=key)


def _importance(study: Study, amount: Metric, key: Group) -> float:
    """A ranking of entities is news if a few carry the total, and otherwise a description of customers and the like."""
    frame = study.frame
    if frame.sampled < min(frame.rows, _ROWS_TO_RANK * levels(key.codes)):
        # The sample has too few rows of each to rank them, and still shows whether some recur more than others.
        unevenness = frame.distinct(key.headers) * coincidence(np.bincount(key.codes[key.codes >= 0]).tolist())
        is_concentrated, is_worth_a_sort = unevenness > 2, unevenness > 1.3 or not frame.is_large
    else:
        totals = np.sort(_totals(amount, key))[::-1]
        is_concentrated = totals[: -(-len(totals) // 10)].sum() > 0.9 * _CONCENTRATED * totals.sum()
        is_worth_a_sort = True
    return 0.7 if is_concentrated else 0.25 if "entity" in key.hints and is_worth_a_sort else 0


def _totals(metric: Metric, group: Group) -> Floats:
    keep = metric.known & (group.codes >= 0)
    return np.bincount(group.codes[keep], metric.values[keep], len(group.names)).astype(float)


def _dominates(metric: Metric, group: Group) -> bool:
    """Not by a few huge rows, which is a matter of outliers."""
    totals = _totals(metric, group)
    second, first = np.argsort(totals)[-2:]
    chance = np.sqrt(np.nansum(metric.values[np.isin(group.codes, (first, second))] ** 2))
    if not any(char.isalnum() for char in str(group.names[first])) or (len(totals) == 2 and metric.kind == "count"):
        return False
    least = _DOMINANT if len(totals) > 2 else 0.75
    is_clear = totals[first] - totals[second] > 3.5 * chance
    return bool(is_clear and totals[first] > max(least * totals.sum(), _LEAD * totals[second]))


def _breakdown(study: Study, metric: Metric, group: Group, penalty: float | None) -> Finding:
    notes, label = study.notes, study.total_label(metric)
    stem = notes.new_id("share", "by", group.key)
    rows = f"FROM {study.rows_with(group)} AND {metric.sql} IS NOT NULL GROUP BY 1"
    share = f"{metric.top} / nullif(sum({metric.top}) OVER (), 0)"
    formula = (
        f"SELECT {group.sql} AS name, count(*) AS n, {metric.top} AS total, {share} AS share {rows} ORDER BY 3 DESC"
    )
    units = {"name": name_unit(group), "total": metric.unit, "share": "%"}
    about = notes.say("about.by", measure=label, column=group.label)
    fact = notes.record(stem, about, formula, units, {"name": group.label, "total": label})
    whole = study.nouns[1] if metric.kind == "count" else label
    words = study.words(measure=label, whole=whole, column=group.label) | study.member(group, f"{stem}[first].name")
    words |= study.counted(metric) | {"even": f"{stem}[first].total < {_EVEN} * {stem}[last].total"}
    chart, ahead = f"bar {stem}: name, total; mark first", f"{stem}[first].total > {stem}[#2].total"
    finding = Finding("breakdown", words | {"f": stem}, [fact], chart, ahead, subject=fact.rows[0][0], direction=1)
    if penalty:
        squares = f"sum(CAST({metric.sql} AS DOUBLE) * {metric.sql})"
        largest = (
            f"SELECT {group.sql} AS name, {metric.top} AS total, {squares} AS squares {rows} ORDER BY 2 DESC LIMIT 2"
        )
        formula = f"SELECT (max(total) - min(total)) / sqrt(sum(squares)) AS z FROM ({largest}) AS largest"
        test = study.test(stem, formula, "lead", measure=label, column=group.label)
        finding.wording, finding.p = "dominant", study.p_value(test, f"p_z({test.id})", penalty)
        finding.holds = f"{finding.p.id} < {ALPHA} and {ahead} and {stem}[first].share > {_DOMINANT}"
    return finding


def _entities(study: Study, metric: Metric, key: Group, penalty: float) -> Finding:
    notes, label = study.notes, study.total_label(metric)
    stem = notes.new_id("top", key.key)
    about = notes.say("about.tenths", measure=label, column=key.label)
    sums = notes.working(
        f"{stem}_sums",
        notes.say("about.tenth_sums", measure=label, column=key.label),
        f"""WITH entities AS (SELECT count(*) AS n, {metric.top} AS total
  FROM {study.rows_with(key)} AND {metric.sql} IS NOT NULL GROUP BY {key.sql}),
ranked AS (SELECT n, total, floor(10 * (row_number() OVER (ORDER BY total DESC, n) - 1) / count(*) OVER ()) + 1 AS tenth
  FROM entities)
SELECT CAST(tenth AS INTEGER) AS tenth, count(*) AS members, sum(total) AS total, sum(n) AS n, sum(n * n) AS squares,
  sum(CASE WHEN n > 1 THEN 1 ELSE 0 END) AS recurring FROM ranked GROUP BY 1 ORDER BY 1""",
    )
    formula = f"SELECT tenth, members, total / sum(total) OVER () AS share FROM {sums.id} ORDER BY 1"
    fact = notes.record(
        stem,
        about,
        formula,
        {"share": "%"},
        {"tenth": notes.say("label.tenth"), "share": notes.say("label.share_of", rows=label)},
    )
    # Some entities have large totals by chance alone. The test asks whether their rows are spread more unevenly.
    spread = """sum(squares) / sum(n) * sum(members) - sum(n) AS chi2, sum(members) AS k,
  sum(recurring) / sum(members) AS repeaters"""
    test = notes.record(
        f"{stem}_test",
        notes.say("test.entities", column=key.label),
        f"SELECT {spread} FROM {sums.id}",
        {"repeaters": "%"},
        importance="low",
    )
    p = study.p_value(test, f"p_chi2({test.id}.chi2, {test.id}.k - 1)", penalty)
    whole = study.nouns[1] if metric.kind == "count" else label
    words = study.words(measure=label, whole=whole, column=key.label, members=plural(key.label, notes.lang))
    words["counter"] = notes.say("label.people" if hints.value_is("person", key.label) else "label.items")
    words |= {"f": stem, "test": test.id, "even": f"{stem}[first].share < 2 * {stem}[last].share"}
    finding = Finding(
        "spread", words, [fact, test], f"column {stem}: tenth, share; mark first", f"{stem}[first].share > 0"
    )
    if p.value < ALPHA and fact.value[0]["share"] > _CONCENTRATED:
        finding.wording, finding.p, finding.direction = "concentrated", p, 1
        finding.holds = f"{p.id} < {ALPHA} and {stem}[first].share > {_CONCENTRATED}"
    return finding
