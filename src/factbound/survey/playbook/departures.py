"""A group that takes another course over time than the rest: in a metric, or in its share of the rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from factbound.survey import changes
from factbound.survey.change_facts import confirmed
from factbound.survey.changes import Change
from factbound.survey.fields import Group, Metric
from factbound.survey.leads import Finding, Lead
from factbound.survey.outcomes import share_with
from factbound.survey.redundancy import is_defined_by
from factbound.survey.screening import added_by, determines
from factbound.survey.series import Series, followed
from factbound.survey.study import Study, weighted_tests
from factbound.survey.timeline import Timeline

_SHARE = 0.16
_MAX_METRICS = 5
_MAX_GROUPS = 8
_MAX_MEMBERS = 12
_MIN_ROWS = 20
_MIN_SHARE = 0.02
_OWN_LEVEL = 5


def leads(study: Study) -> Iterator[Lead]:
    if not study.timeline:
        return
    metrics = followed(study)[:_MAX_METRICS]
    outcomes = {metric.headers for metric in study.focus.metrics if metric.kind == "flag"}
    members = {group: _members(group) for group in study.focus.groups[:_MAX_GROUPS] if group.headers not in outcomes}
    tests = 2 * sum(map(len, members.values()))
    for metric in metrics:
        penalty = study.penalty(_SHARE, tests * weighted_tests(metric, metrics))
        for group, places in members.items():
            if metric.kind == "count" or not (is_defined_by(metric, group) or _follows_turnover(study, metric, group)):
                yield from _strongest(study, study.timeline, metric, group, places, penalty)


def _follows_turnover(study: Study, metric: Metric, group: Group) -> bool:
    """Where each customer has its own level, a group's level moves whenever a few customers come or go."""
    keys = [key for key in study.columns.keys if not study.is_scheduled and determines(key.codes, group.codes)]
    return any(added_by(metric.tamed[1], key.codes, group.codes)[0] > _OWN_LEVEL for key in keys)


def _members(group: Group) -> list[int]:
    sizes = np.bincount(group.codes[group.codes >= 0])
    least = max(_MIN_ROWS, _MIN_SHARE * sizes.sum()) if len(sizes) > _MAX_MEMBERS else _MIN_ROWS
    return [int(place) for place in np.argsort(-sizes, kind="stable")[:_MAX_MEMBERS] if sizes[place] >= least]


def _series(study: Study, timeline: Timeline, metric: Metric, group: Group, place: int) -> Series:
    if metric.kind != "count":
        return Series(study, timeline, metric, timeline.grain, (group, place))
    share = share_with(group, group.names[place], study.notes.say("label.share_of", rows=study.nouns[1]), metric.weight)
    return Series(study, timeline, share, timeline.grain)


def _strongest(
    study: Study, timeline: Timeline, metric: Metric, group: Group, places: list[int], penalty: float
) -> Iterator[Lead]:
    found = []
    for place in places:
        series = _series(study, timeline, metric, group, place)
        spike = changes.spike(series) if series.member and timeline.is_regular else None
        for change in filter(None, [*changes.lasting(series), spike]):
            if study.is_promising(change.p, penalty) and _moved_itself(series, change):
                found.append((change, series, place))
    if found:
        # Of two shares, one rises just as the other falls.
        change, series, place = min(found, key=lambda item: (round(np.log(item[0].p + 1e-300), 3), -item[0].t))
        confirm = partial(_confirm, series, change, group, place, penalty)
        importance = metric.weight * group.weight * (1.15 if series.member else 1)
        story = ("departure", group.label)
        yield Lead(
            "departure",
            [timeline.date, group, metric],
            importance,
            confirm,
            metric,
            group,
            change.p * penalty,
            story,
            change.t,
        )


def _moved_itself(series: Series, change: Change) -> bool:
    """A gap also opens when the rest moves, and that is the rest's story."""
    if not series.member:
        return True
    codes, place = series.member[0].codes, series.member[1]
    moves = []
    for rows in (codes == place, (codes != place) & (codes >= 0)):
        points = series.of_rows(rows)
        at = change.at if change.kind != "trend" else float(np.median(series.points.periods))
        late = points.periods == at if change.kind == "spike" else points.periods >= at
        if late.all() or not late.any():
            return False
        after, before = (np.average(points.y[side], weights=points.w[side]) for side in (late, ~late))
        moves.append(after - before)
    is_one_of_two = len(series.member[0].names) == 2
    return bool(moves[0] * change.t > 0 and (abs(moves[0]) > abs(moves[1]) or not is_one_of_two))


def _confirm(series: Series, change: Change, group: Group, place: int, penalty: float) -> Finding:
    study, name = series.study, group.names[place]
    stem = study.notes.new_id(series.metric.key, group.key, change.kind)
    finding = confirmed(series, change, stem, penalty, name)
    wording = f"departure_{change.kind}" if series.member else f"share_{change.kind}"
    words = finding.words | study.words(column=group.label) | study.member(group, f"{stem}.name")
    return replace(finding, wording=wording, words=words, subject=name)
