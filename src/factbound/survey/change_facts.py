"""Puts a change in a series to the engine: its test, and the levels before and after."""

import numpy as np

from factbound.ledger import Cell, Fact
from factbound.survey import significance
from factbound.survey.changes import LEAST_SPIKE, Change
from factbound.survey.fields import sql_value
from factbound.survey.leads import Finding
from factbound.survey.series import Series
from factbound.survey.timeline import DAYS

_WHOLE_FROM = 40


def confirmed(series: Series, change: Change, stem: str, penalty: float, name: Cell = None) -> Finding:
    """Records the series, the test and the levels before and after. `name` is the group that it follows, if any."""
    study, metric = series.study, series.metric
    notes, values = study.notes, series.record(f"{stem}_series")
    test = study.test(stem, change.test(values), change.kind, measure=series.label)
    p = study.p_value(test, significance.p_slope(test.id), penalty * change.choices)
    units = dict.fromkeys(("before", "after", "rest_before", "rest_after"), metric.unit) | {"change": "%"}
    units |= dict.fromkeys(("start", "early_end", "since", "until"), series.date_unit)
    about = notes.say(f"about.{change.kind}", measure=series.label)
    summary = notes.record(stem, about, _summary(series, change, values, name), units | {"name": "id"})
    f, up = summary.id, f"{summary.id}.after > {summary.id}.before"
    holds = f"{p.id} < {significance.ALPHA} and {test.id}.t * ({f}.after - {f}.before) > 0"
    scale = f"abs({f}.after - {f}.before) > 0.1 * abs({f}.before)"
    holds += f" and {scale if series.is_total else metric.differs(f'{f}.after', f'{f}.before')}"
    if change.kind == "spike" and series.is_total:
        holds += f" and abs({f}.change) > {LEAST_SPIKE}"
    period = notes.say(f"grain.{series.grain}")
    words = study.words(measure=series.label, period=period) | study.counted(metric) | {"f": f, "up": up}
    # A percentage of a percentage is taken for points.
    words["change"] = notes.say("remark.change", f=f) * (metric.unit != "%")
    words["stretch"] = notes.say(f"length.{series.grain}", n=f"{f}.periods")
    words["at"] = notes.say(f"at.{series.grain}", date=f"{{{f}.since}}")
    chart = f"line {values.id}: period, value" + ", rest" * bool(series.member)
    chart += f"; mark period={np.datetime64(int(change.at), 'D')}" * (change.kind != "trend" and series.grain != "hour")
    is_roster = series.timeline.is_regular and not series.member and change.kind != "spike"
    context = [notes.say("remark.roster", f=values.id, **study.words())] * is_roster
    return Finding(change.kind, words, [summary, values], chart, holds, p, direction=change.t, context=context)


def _summary(series: Series, change: Change, values: Fact, name: Cell) -> str:
    rows = f"SELECT {values.id}.*, {change.x} AS side FROM {values.id}"
    if change.kind == "trend":
        length = _end_length(series)
        side = f"CASE WHEN row_number() OVER (ORDER BY period) <= {length} THEN 0 "
        side += f"WHEN row_number() OVER (ORDER BY period DESC) <= {length} THEN 1 END"
        rows = f"SELECT {values.id}.*, {side} AS side FROM {values.id}"

    def level(side: int, whose: str = "") -> str:
        top, bottom = (f"sum(CASE WHEN side = {side} THEN {whose}{part} END)" for part in ("top", "bottom"))
        mean = f"{top} / nullif({bottom}, 0)"
        return f"round({mean})" if series.metric.kind == "count" and series.points.top.mean() >= _WHOLE_FROM else mean

    columns = {} if name is None else {"name": sql_value(name)}
    columns |= {"since": "min(CASE WHEN side = 1 THEN period END)", "before": level(0), "after": level(1)}
    columns["change"] = f"({level(1)} - {level(0)}) / nullif(abs({level(0)}), 0)"
    if change.kind == "trend":
        columns |= {"start": "min(period)", "early_end": "max(CASE WHEN side = 0 THEN period END)"}
        columns["periods"] = "count(CASE WHEN side = 0 THEN 1 END)"
    if series.member:
        columns |= {"rest_before": level(0, "rest_"), "rest_after": level(1, "rest_")}
    return f"WITH sides AS ({rows})\nSELECT {', '.join(f'{sql} AS {name}' for name, sql in columns.items())} FROM sides"


def _end_length(series: Series) -> int:
    """How many periods stand for each end of a trend: about a quarter of them, in whole years if there are several."""
    count, in_a_year = len(series.points.y), max(round(DAYS["year"] / DAYS[series.grain]), 1)
    return in_a_year * max(count // (5 * in_a_year), 1) if count >= 3 * in_a_year else max(count // 4, 2)
