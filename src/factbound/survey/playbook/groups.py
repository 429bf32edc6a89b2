"""Differences between groups, in averages and in rates."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from factbound.ledger import Fact
from factbound.survey import significance
from factbound.survey.comparison import Comparison
from factbound.survey.factors import CLEAR, comparisons, is_priced
from factbound.survey.fields import BUSINESS_WEIGHT, Group, Metric, sql_value
from factbound.survey.leads import Finding, Lead
from factbound.survey.notebook import cell
from factbound.survey.screening import coded, correlation, p_of
from factbound.survey.study import Study, name_unit, weighted_tests

SHARE = 0.2
_COMPARABLE = 10
_CLOSELY_RELATED = 0.8
_STRUCTURAL = 0.5


def leads(study: Study) -> Iterator[Lead]:
    metrics = study.focus.metrics
    for metric in metrics:
        for group, comparison in comparisons(study, metric).items():
            penalty = study.penalty(SHARE, weighted_tests(group, study.focus.groups) * weighted_tests(metric, metrics))
            found = comparison.found
            inside = group.codes == found.code
            if (
                study.is_promising(found.p, penalty)
                and study.may_matter(metric, inside, ~inside & (group.codes >= 0))
                and not _is_reversed(study, metric, group, comparison)
            ):
                importance = _importance(study, metric, group, comparison)
                confirm = partial(_confirm, study, metric, group, comparison, penalty)
                story = ("difference", group.label, found.code)
                yield Lead(
                    "difference", [group, metric], importance, confirm, metric, group, found.p * penalty, story, found.r
                )


def _is_reversed(study: Study, metric: Metric, group: Group, comparison: Comparison) -> bool:
    """A group can cost more only because its items are larger, and cost less at any one size."""
    others = (m for m in study.focus.metrics if m is not metric and frozenset((m, metric)) not in study.tied)
    driver = next((m for m in others if abs(correlation(m.ranks, metric.ranks)[0]) > _CLOSELY_RELATED), None)
    if not driver or driver.weight >= metric.weight:
        return False
    member = np.where(group.codes < 0, np.nan, group.codes == comparison.found.code)
    r, df = correlation(member, metric.ranks, coded(np.floor(20 * driver.ranks / driver.known.sum())))
    return r * comparison.found.r < 0 and p_of(r, df) < CLEAR


def _importance(study: Study, metric: Metric, group: Group, comparison: Comparison) -> float:
    """An outcome that is several times as common in one group is news."""
    found, main = comparison.found, study.focus.measure
    explains_main = main and main.kind == "flag" and main.headers == group.headers
    weight = main.weight * 0.8 if main and explains_main else metric.weight * group.weight
    importance = weight * (0.85 + 0.5 * found.explained**0.5)
    if metric.kind == "flag":
        own = np.nanmean(metric.values[group.codes == found.code])
        return float(importance * (1.35 if own > 2 * np.nanmean(metric.values) else 1.1))
    if not _goes_without_saying(study, metric, group, comparison):
        return float(importance)
    # Where each group has a row in each period, the breakdown of the total says the same.
    return 0 if study.is_scheduled and metric is study.amount else float(0.45 * importance)


def _goes_without_saying(study: Study, metric: Metric, group: Group, comparison: Comparison) -> bool:
    """Products differ in price, and the cities or firms that report each period differ in size."""
    if is_priced(metric, group):
        return bool(comparison.unit) or comparison.found.explained > 0.15
    is_size = metric.kind == "amount" or metric.weight < BUSINESS_WEIGHT or "price" in metric.hints
    return study.is_scheduled and is_size and comparison.found.explained > _STRUCTURAL


def _test(study: Study, metric: Metric, group: Group, comparison: Comparison, stem: str) -> Fact:
    rows = study.rows_with(group, comparison.stratum, comparison.unit, scored=[metric])
    cells = comparison.cells(group.sql, study.scores(metric)[0], rows)
    formula = significance.contrast(cells, _spoken_of_first(group))
    return study.test(stem, formula, "difference", measure=metric.label, column=group.label)


def _spoken_of_first(group: Group) -> str:
    """Each of two groups is as far from the other, so: the one that says yes, a clear minority, or the higher."""
    if len(group.names) > 2:
        return "round(abs(r), 6) DESC"
    if group.yes is not None:
        return f"CASE WHEN name = {sql_value(group.yes)} THEN 0 ELSE 1 END"
    return "n" if abs(np.mean(group.codes[group.codes >= 0]) - 0.5) > 0.2 else "r DESC"


def _confirm(study: Study, metric: Metric, group: Group, comparison: Comparison, penalty: float) -> Finding | None:
    notes, label = study.notes, study.level_label(metric)
    stem = notes.new_id(metric.key, "by", group.key)
    test = _test(study, metric, group, comparison, stem)
    rates = metric.kind == "flag" and not comparison.unit
    p = study.p_value(test, significance.p_contrast(test.id, len(group.names), rates=rates), penalty)
    rest = f"(sum({metric.top}) OVER () - {metric.top}) / nullif(sum({metric.bottom}) OVER () - {metric.bottom}, 0)"
    formula = f"""WITH levels AS (SELECT {group.sql} AS name, count(*) AS n, {metric.level} AS value, {rest} AS rest
  FROM {study.rows_with(group)} AND {metric.sql} IS NOT NULL GROUP BY 1)
SELECT name, n, value, rest, CASE WHEN name = (SELECT name FROM {test.id}) THEN 1 ELSE 0 END AS pick
FROM levels ORDER BY {"name" if "numbered" in group.hints else "value DESC"}"""
    units = {"name": name_unit(group), "value": metric.unit, "rest": metric.unit}
    about = notes.say("about.difference", measure=label, column=group.label)
    fact = notes.record(stem, about, formula, units, {"name": group.label, "value": label})
    if not _is_near_an_end(fact):
        return None
    pick = f"{stem}[pick=1]"
    holds = f"{p.id} < {significance.ALPHA} and {test.id}.t * ({pick}.value - {pick}.rest) > 0"
    holds += f" and {metric.differs(f'{pick}.value', f'{pick}.rest')}"
    words = study.words(measure=label, column=group.label) | study.member(group, f"{pick}.name")
    words |= {"f": stem, "pick": pick, "up": f"{pick}.value > {pick}.rest"}
    remarks = list(_remarks(study, group, comparison, words))
    chart = f"bar {stem}: name, value; mark pick=1"
    finding = Finding("difference", words, [fact], chart, holds, p, test.rows[0][0], cell(test, "t"), remarks)
    matters = metric.weight >= BUSINESS_WEIGHT or (
        metric is study.focus.measure and comparison.found.explained < _STRUCTURAL
    )
    finding.is_actionable = matters and not _goes_without_saying(study, metric, group, comparison)
    return finding


def _is_near_an_end(fact: Fact) -> bool:
    """A group that stands out only after adjustment, while others lie far beyond it, would puzzle the reader."""
    rows = [row for row in fact.value if row["value"] is not None]
    rows = [row for row in rows if any(row["n"] * _COMPARABLE >= other["n"] for other in rows if other["pick"])]
    for own in (row for row in rows if row["pick"] and row["rest"] is not None):
        gap = own["value"] - own["rest"]
        beyond = [lead for row in rows if (lead := (row["value"] - own["value"]) * gap) > 0]
        return len(beyond) <= max(1, len(rows) // 6) and max(beyond, default=0) <= gap**2 / 2
    return False


def _remarks(study: Study, group: Group, comparison: Comparison, words: dict[str, str]) -> Iterator[str]:
    notes = study.notes
    if len(group.names) > 2:
        yield notes.say("remark.range", **words)
    if comparison.stratum:
        yield notes.say("remark.within", **study.words(other=comparison.stratum.label))
    if comparison.unit:
        yield notes.say("remark.unit", **study.words(unit=comparison.unit.label))
