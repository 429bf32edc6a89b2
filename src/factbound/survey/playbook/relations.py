"""Measures that move together, unless a grouping explains that, and those that a grouping reverses."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations

import numpy as np

from factbound.survey import significance
from factbound.survey.fields import Group, Metric
from factbound.survey.leads import Finding, Lead
from factbound.survey.notebook import cell
from factbound.survey.redundancy import share_a_word
from factbound.survey.screening import centred, correlation, levels, means, p_of, p_t, serial
from factbound.survey.study import Study, name_unit
from factbound.survey.timeline import Timeline, truncated

_SHARE = 0.06
_LEAST = 0.2
_LEAST_WITHIN = 0.12
_MIN_ROWS = 12
_MAX_METRICS = 16
_BANDS = 10
_EXPECTED, _RESTATED = 0.45, 0.65
_LEVERS = {"advertising", "optional", "price", "duration"}


@dataclass(frozen=True)
class _Relation:
    x: Metric
    y: Metric
    r: float
    p: float
    stratum: Group | None = None
    unit: Group | None = None
    """Set where one of the measures belongs to a unit that rows repeat, such as a store's floor area."""
    in_time: bool = False


def leads(study: Study) -> Iterator[Lead]:
    metrics = [metric for metric in study.focus.metrics if metric.kind != "flag"][:_MAX_METRICS]
    pairs = [(x, y) for y, x in combinations(metrics, 2) if frozenset((x, y)) not in study.tied]
    for x, y in pairs:
        r, df = correlation(study.scores(x)[1], study.scores(y)[1])
        penalty = study.penalty(_SHARE, sum(a.weight * b.weight for a, b in pairs) / max(x.weight * y.weight, 0.01))
        if df < _MIN_ROWS or abs(r) < _LEAST_WITHIN or p_of(r, df) > 0.05:
            continue
        relation = _examined(study, _Relation(x, y, r, p_of(r, df)), penalty)
        is_reversed = (
            relation.r * r < 0 and relation.stratum not in (None, study.blocks, study.panel) and abs(r) > _LEAST
        )
        is_kept = not _is_no_news(study, x, y, max(r, relation.r, key=abs))
        is_kept = (
            is_kept and relation.r * r > 0 and abs(r) > _LEAST and abs(relation.r) > max(_LEAST_WITHIN, abs(r) / 3)
        )
        if study.is_promising(relation.p, penalty) and (is_kept or (is_reversed and abs(relation.r) > _LEAST_WITHIN)):
            importance = y.weight * (0.5 + x.weight / 2) * (1.3 if is_reversed else 0.7 + 0.6 * abs(relation.r))
            importance *= 0.5 if _is_obvious(x, y) else 1
            fields = [y, x, *filter(None, [relation.stratum if is_reversed else None])]
            confirm = partial(_reversal if is_reversed else _relation, study, relation, penalty)
            yield Lead(
                "reversal" if is_reversed else "relation",
                fields,
                importance,
                confirm,
                x,
                None,
                relation.p * penalty,
                ("relation", y.label),
                r,
            )


def _is_no_news(study: Study, x: Metric, y: Metric, r: float) -> bool:
    """Lesser measures that move as one are the same thing measured twice, and a ratio already relates its parts."""
    is_a_ratio = any(metric.parts == (y, x) for metric in study.focus.metrics)
    is_restated = abs(r) > _RESTATED and y is not study.focus.measure
    return is_restated or (r > _EXPECTED and _is_obvious(x, y)) or (r > 0 and is_a_ratio)


def _is_obvious(x: Metric, y: Metric) -> bool:
    """Size goes with size, and a minimum temperature with a maximum temperature."""
    return (x.kind == y.kind == "amount" and "advertising" not in x.hints) or share_a_word(x, y)


def _examined(study: Study, plain: _Relation, penalty: float) -> _Relation:
    """The relation within the grouping that does it the most harm."""
    x, y = study.scores(plain.x)[1], study.scores(plain.y)[1]
    groupings = [*study.focus.groups, *study.columns.keys, *filter(None, [study.panel, study.blocks])]
    groupings = [g for g in groupings if 3 * levels(g.codes) <= len(x) and np.mean(g.codes < 0) < 0.1]
    if unit := next((g for g in groupings if _belongs_to(plain.x, g) or _belongs_to(plain.y, g)), None):
        keep = (unit.codes >= 0) & ~np.isnan(x + y)
        x, y = (means(values[keep], unit.codes[keep])[np.unique(unit.codes[keep])] for values in (x, y))
        r, df = correlation(x, y)
        return _Relation(plain.x, plain.y, r, p_of(r, df), unit=unit)
    within = {group: correlation(x, y, group.codes) for group in groupings}
    # A grouping with many groups blurs the estimate, so it has to move it by more than that.
    harm = {
        g: (plain.r - r) * np.sign(plain.r) - 2 * np.sqrt(levels(g.codes)) / max(df, 1) for g, (r, df) in within.items()
    }
    worst = max(harm, key=harm.__getitem__, default=None)
    stratum = worst if worst and harm[worst] > 0.15 * abs(plain.r) else None
    if study.panel in within and (not stratum or within[stratum][0] * within[study.panel][0] <= 0):
        stratum = study.panel  # Its rows repeat a few units, so only movement within them is evidence.
    r, p = (within[stratum][0], p_of(*within[stratum])) if stratum else (plain.r, plain.p)
    if study.timeline and study.is_scheduled and not study.panel and study.is_promising(p, penalty):
        strata = stratum.codes if stratum else np.zeros(len(x), dtype=np.int64)
        order = np.argsort(study.timeline.date.days, kind="stable")
        order = order[~np.isnan(x + y)[order] & (strata[order] >= 0)]
        p = p_t(*serial(x[order], y[order], np.ones(len(order)), strata[order], (0, 0)))
        return _Relation(plain.x, plain.y, r, p, stratum, in_time=True)
    return _Relation(plain.x, plain.y, r, p, stratum)


def _belongs_to(metric: Metric, group: Group) -> bool:
    keep = metric.known & (group.codes >= 0)
    return bool(
        keep.any()
        and np.median(np.abs(centred(np.abs(metric.values[keep]), group.codes[keep])))
        < 1e-9 * (1 + np.abs(metric.values[keep]).max())
        and levels(group.codes) > 2
    )


def _rows(study: Study, relation: _Relation, **columns: str) -> str:
    picks = ", ".join(f"{sql} AS {name}" for name, sql in columns.items())
    rows = study.rows_with(relation.stratum, relation.unit)
    return f"SELECT {picks} FROM {rows} AND {relation.x.sql} IS NOT NULL AND {relation.y.sql} IS NOT NULL"


def _scores(study: Study, relation: _Relation) -> dict[str, str]:
    return {"x": study.scores(relation.x)[0], "y": study.scores(relation.y)[0]}


def _tested(study: Study, relation: _Relation, stem: str, penalty: float, wording: str) -> Finding:
    columns = _scores(study, relation) | {"s": relation.stratum.sql if relation.stratum else "1"}
    if relation.unit:
        rows = _rows(study, relation, **columns, unit=relation.unit.sql)
        formula = significance.correlation(
            f"SELECT avg(x) AS x, avg(y) AS y, s FROM ({rows}) AS each_row GROUP BY s, unit"
        )
    elif relation.in_time and study.timeline:
        formula = significance.serial(_in_order(study, study.timeline, relation, columns))
    else:
        formula = significance.correlation(_rows(study, relation, **columns))
    test = study.test(stem, formula, "relation", measure=relation.y.label, other=relation.x.label)
    p = study.p_value(test, significance.p_slope(test.id), penalty)
    words = study.words(measure=relation.y.label, other=relation.x.label, level=study.level_label(relation.y))
    words |= {"f": stem, "test": test.id, "up": f"{test.id}.t > 0"}
    return Finding(wording, words, [], holds=f"{p.id} < {significance.ALPHA}", p=p, direction=cell(test, "t"))


def _in_order(study: Study, timeline: Timeline, relation: _Relation, columns: dict[str, str]) -> str:
    """The rows in time, or where they are too many to sort, their means in each hour or day."""
    if not study.frame.is_large:
        return _rows(study, relation, **columns, w="1", place=timeline.date.sql)
    place = truncated(timeline.date.sql, "hour" if timeline.date.has_time else "day")
    rows = _rows(study, relation, **columns, place=place)
    return f"SELECT place, s, avg(x) AS x, avg(y) AS y, count(*) AS w FROM ({rows}) AS each_row GROUP BY 1, 2"


def _band(study: Study, x: Metric) -> str:
    """Bands of about equal numbers of rows. A large table takes their edges from the sample, to spare a sort."""
    bands = min(_BANDS, max(4, study.frame.rows // 40))
    if not study.frame.is_large:
        return f"floor({bands} * (rank() OVER (ORDER BY {x.sql}) - 1) / count(*) OVER ())"
    edges = np.unique(np.nanquantile(x.values, np.arange(1, bands) / bands, method="lower"))
    return f"CASE {' '.join(f'WHEN {x.sql} <= {edge} THEN {place}' for place, edge in enumerate(edges))} END"


def _relation(study: Study, relation: _Relation, penalty: float) -> Finding:
    notes, x, y = study.notes, relation.x, relation.y
    stem = notes.new_id(y.key, "vs", x.key)
    finding = _tested(study, relation, stem, penalty, "relation")
    top, bottom = (part.sql for part in y.parts) if y.parts else (y.sql, "1")
    rows = _rows(study, relation, x=x.sql, top=top, bottom=bottom, band=_band(study, x))
    formula = (
        f"SELECT avg(x) AS x, sum(top) / nullif(sum(bottom), 0) AS y FROM ({rows}) AS banded GROUP BY band ORDER BY 1"
    )
    labels = {"x": x.label, "y": study.level_label(y)}
    about = notes.say("about.bands", measure=labels["y"], other=x.label)
    finding.facts = [notes.record(stem, about, formula, {"x": x.unit, "y": y.unit}, labels)]
    finding.chart = f"scatter {stem}: x, y"
    finding.is_actionable = bool(x.hints & _LEVERS)
    finding.holds += f" and {stem}_test.t * ({stem}[last].y - {stem}[first].y) > 0"
    if relation.stratum:
        finding.remarks.append(notes.say("remark.within", **study.words(other=relation.stratum.label)))
    if relation.unit:
        finding.remarks.append(notes.say("remark.unit", **study.words(unit=relation.unit.label)))
    return finding


def _reversal(study: Study, relation: _Relation, penalty: float) -> Finding:
    notes, group = study.notes, relation.stratum
    assert group
    stem = notes.new_id(relation.y.key, "vs", relation.x.key)
    finding = _tested(study, relation, stem, penalty, "reversal")
    formula = f"""WITH obs AS ({_rows(study, relation, name=group.sql, **_scores(study, relation))})
SELECT name, corr(x, y) AS r, (SELECT corr(x, y) FROM obs) AS overall FROM obs GROUP BY 1
HAVING var_pop(x) > 0 AND var_pop(y) > 0 ORDER BY count(*) DESC LIMIT 12"""
    about = notes.say("about.reversal", measure=relation.y.label, other=relation.x.label, column=group.label)
    labels = {"name": group.label, "r": notes.say("label.within"), "overall": notes.say("label.overall")}
    finding.facts = [notes.record(stem, about, formula, {"name": name_unit(group)}, labels)]
    finding.chart = f"bar {stem}: name, r, overall"
    finding.holds += f" and {stem}_test.t * {stem}[first].overall < 0"
    finding.words |= study.words(column=group.label)
    return finding
