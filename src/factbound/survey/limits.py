"""What was checked and showed no difference, and what the data cannot answer."""

from collections.abc import Iterator
from dataclasses import dataclass

from factbound.data import Table
from factbound.reports import values
from factbound.survey import hints, significance
from factbound.survey.comparison import Comparison
from factbound.survey.cycles import CYCLES, turns
from factbound.survey.factors import comparisons
from factbound.survey.fields import Group, Metric
from factbound.survey.joining import titles_of
from factbound.survey.screening import Contrast, added_by, determines
from factbound.survey.selection import Chosen
from factbound.survey.study import Study

_MAX_CHECKS = (5, 3)
"""For the main measure and for a rate. Each check reads every row, so a large table gets fewer."""
_MAX_CHECKS_IF_LARGE = (2, 1)
_UNREMARKABLE = 0.05
_FEW_ROWS = 30
_WIDE = 36
_MAX_NAMED = 4
_COSTS = {"cost", "profit"}


@dataclass(frozen=True)
class Line:
    """A bullet of the report, and the facts that it rests on."""

    source: str
    facts: tuple[str, ...] = ()
    qualifies_title: bool = False


def no_differences(study: Study, chosen: list[Chosen]) -> Iterator[Line]:
    main = study.focus.measure
    rates = [metric for metric in study.focus.metrics if metric.kind in ("flag", "ratio") and metric.weight > 0.6]
    allowed = _MAX_CHECKS_IF_LARGE if study.frame.is_large else _MAX_CHECKS
    for metric, most in zip(dict.fromkeys([*filter(None, [main]), *rates]), allowed, strict=False):
        told = {item.lead.group for item in chosen if item.lead.metric is metric}
        compared = comparisons(study, metric) if study.frame.rows >= _FEW_ROWS else {}
        flat = [
            g
            for g, found in compared.items()
            if g not in told
            and found.found.p > _UNREMARKABLE
            and added_by(study.scores(metric)[1], g.codes)[1] > _UNREMARKABLE
        ]
        checks = [
            check
            for group in sorted(flat, key=lambda group: "demographic" not in group.hints)[:most]
            if (check := _check(study, metric, group))
        ]
        if checks:
            words = study.words(measure=study.level_label(metric))
            holds = " and ".join(f"{p} > {_UNREMARKABLE}" for _, p in checks)
            listed = values.join([text for text, _ in checks], study.notes.lang)
            yield Line(study.notes.say("flat.groups", holds=holds, listed=listed, **words), tuple(p for _, p in checks))


def _check(study: Study, metric: Metric, group: Group) -> tuple[str, str] | None:
    notes = study.notes
    stem = notes.new_id("flat", metric.key, group.key)
    cells = Comparison(Contrast()).cells(group.sql, study.scores(metric)[0], study.rows_with(group, scored=[metric]))
    test = study.test(stem, significance.variance(cells), "difference", measure=metric.label, column=group.label)
    about = notes.say("about.flat", measure=study.level_label(metric), column=group.label)
    p = notes.record(stem, about, significance.p_variance(test.id), {"value": "p"})
    return (
        (notes.say("flat.item", p=p.id, **study.words(column=group.label)), p.id) if p.value > _UNREMARKABLE else None
    )


def unanswerable(study: Study, chosen: list[Chosen], left_out: list[str]) -> Iterator[Line]:
    notes, timeline = study.notes, study.timeline
    yield from _inseparable(study, chosen)
    hinted = {hint for source in study.frame.columns for hint in source.hints}
    sells = bool(study.focus.measure and study.focus.measure.hints & {"revenue", "money"}) and (
        "revenue" in hinted or "quantity" in hinted
    )
    has_entity = any(
        "entity" in source.hints and ("code" in source.hints or source.column.personal or source.column.distinct > 60)
        for source in study.frame.columns
    )
    lacking = {
        "few_rows": study.frame.rows < _FEW_ROWS,
        "no_measure": not study.focus.metrics,
        "no_date": not timeline,
        "short": bool(timeline and timeline.step != "year" and not turns(CYCLES[-1], timeline) >= 1.9),
        "no_entity": sells and not has_entity and not study.is_scheduled,
        "no_cost": sells and not hinted & _COSTS and not any(map(_has_costs, notes.ledger.dataset.profile.tables)),
        "wide": len(study.frame.columns) > _WIDE,
        "cause": any(item.finding.p for item in chosen),
    }
    yield from (Line(notes.say(f"limit.{key}")) for key, applies in lacking.items() if applies)
    if left_out:
        yield Line(notes.say("limit.tables", tables=notes.listed(left_out[:_MAX_NAMED])))


def _has_costs(table: Table) -> bool:
    return any(hints.of_header(title) & _COSTS for title in titles_of(table).values())


def _inseparable(study: Study, chosen: list[Chosen]) -> Iterator[Line]:
    """If each product has one gender, no test can tell a product's effect from a gender's."""
    told = [item.lead.group for item in chosen if item.lead.kind in ("difference", "payback") and item.study is study]
    for fine in dict.fromkeys(filter(None, told)):
        others = (group for group in study.focus.groups if group is not fine and group.codes.min() >= 0)
        # That a product has one category goes without saying.
        others = (group for group in others if "product" not in group.hints & fine.hints)
        if coarse := [group for group in others if determines(fine.codes, group.codes)][:_MAX_NAMED]:
            notes = study.notes
            others_sql = "".join(f", {group.sql} AS g{place}" for place, group in enumerate(coarse))
            kinds = f"SELECT DISTINCT {fine.sql} AS name{others_sql} FROM {study.frame.source(fine, *coarse)}"
            formula = f"SELECT count(DISTINCT name) AS n, count(name) AS combinations FROM ({kinds}) AS kinds"
            fact = notes.working(
                notes.new_id("nested", fine.key), notes.say("about.nested", column=fine.label), formula
            )
            words = study.words(column=fine.label) | {"others": notes.listed(group.label for group in coarse)}
            yield Line(notes.say("limit.nested", f=fact.id, **words), (fact.id,), fine is chosen[0].lead.group)
            return
