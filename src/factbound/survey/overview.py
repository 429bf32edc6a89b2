"""The headline totals of a table, with rates as ratios of sums, and the words and key figures that give them."""

from dataclasses import dataclass

from factbound.ledger import Fact
from factbound.ledger.facts import identifier
from factbound.reports import values
from factbound.survey.fields import Metric
from factbound.survey.study import Study

_MAX_METRICS = 7
_KEY_FIGURES = 4


@dataclass(frozen=True)
class Overview:
    fact: Fact
    sentences: list[str]
    key_figures: list[str]
    warning: str
    main_figure: str
    unchanged: str
    """A condition that the totals are those of the data that was surveyed."""


def overview(study: Study) -> Overview:
    notes, main = study.notes, study.focus.measure
    figures: list[tuple[float, str, str, Metric]] = [
        (0.85 if not study.is_scheduled else 0.1, "count(*)", study.count.label, study.count)
    ]
    for metric in dict.fromkeys([*filter(None, [main]), *study.focus.metrics[:_MAX_METRICS]]):
        weight = (
            metric.weight
            + (metric is main)
            + 0.3 * any(metric in (m.parts or ()) and m.break_even == 1 for m in study.focus.metrics)
        )
        if metric.kind == "amount":
            figures.append((weight, metric.top, study.total_label(metric), metric))
        if metric.kind != "amount" or (metric is main and not study.is_scheduled):
            figures.append(
                (0.7 if metric.kind == "amount" else weight, metric.level, study.level_label(metric), metric)
            )
    columns = _column_names(figures)
    listed = ", ".join(f'{sql} AS "{column}"' for column, (_, sql, _, _) in columns.items())
    fact = notes.record(
        notes.new_id("totals"),
        notes.say("about.totals", table=study.table_name),
        f"SELECT {listed} FROM {study.frame.own_rows}",
        {column: metric.unit for column, (*_, metric) in columns.items()},
        {column: label for column, (_, _, label, _) in columns.items()},
        "high",
    )
    known = [column for column, value in zip(columns, fact.rows[0], strict=True) if value is not None]
    ranked = sorted(known, key=lambda column: -columns[column][0])[:_KEY_FIGURES]
    key_figures = [f"@kpi {notes.name(fact.labels[column])} | {{{fact.id}.{column}}}" for column in ranked]
    stated = [
        notes.say("page.figure", value=f"{{{fact.id}.{column}}}", **study.words(measure=columns[column][2]))
        for column in ranked
        if column != "n"
    ]
    sentences = [_scope(study, fact)]
    if stated:
        sentences.append(notes.say("page.figures", figures=values.join(stated, notes.lang)))
    return Overview(fact, sentences, key_figures, _partial_period(study), stated[0] if stated else "", _unchanged(fact))


def _unchanged(fact: Fact) -> str:
    totals = [
        (name, value) for name, value in zip(fact.columns, fact.rows[0], strict=True) if isinstance(value, int | float)
    ]
    return " and ".join(
        f"abs({fact.id}.{name} - ({value:.6f})) < {1e-6 + 1e-9 * abs(value):.6f}"
        for name, value in totals[:_KEY_FIGURES]
    )


def _column_names(figures: list[tuple[float, str, str, Metric]]) -> dict[str, tuple[float, str, str, Metric]]:
    columns = {"n": figures[0]}
    for figure in figures[1:]:
        _, sql, _, metric = figure
        name = identifier(f"{'avg_' * (sql.startswith('avg') and metric.kind != 'flag')}{metric.key}".lower()[:28])
        columns[name if name not in columns else f"{name}_{len(columns)}"] = figure
    return columns


def _scope(study: Study, fact: Fact) -> str:
    words = study.words() | {"f": fact.id}
    if not study.timeline:
        return study.notes.say("page.scope", **words)
    return study.notes.say(
        "page.joined_scope" if "joining" in study.timeline.date.hints else "page.dated_scope",
        span=study.timeline.span.id,
        **words | study.words(date=study.timeline.date.label),
    )


def _partial_period(study: Study) -> str:
    timeline = study.timeline
    if not timeline or timeline.span.value[0]["stop"] != timeline.span.value[0]["until"]:
        return ""
    words = study.words(period=study.notes.say(f"grain.{timeline.step}"))
    return study.notes.say("page.partial", span=timeline.span.id, **words)
