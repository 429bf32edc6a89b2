"""Which leads to follow, and in what order: by importance, with variety, and each thing once."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from factbound.survey.leads import Finding, Lead
from factbound.survey.screening import correlation
from factbound.survey.study import Study

MAX_FINDINGS = 10
_MAX_ATTEMPTS = 22
_ENOUGH = 5
"""Beyond this many findings, a lead has to be worth a page even after the discounts for repetition."""
_WORTH_A_PAGE = 0.17
_ECHO = 0.75
_MAX_ECHOES = 4
_SAME_KIND, _SAME_METRIC, _SAME_GROUP, _OTHER_TABLE = 0.85, 0.8, 0.8, 0.9


@dataclass(frozen=True)
class Chosen:
    study: Study
    lead: Lead
    finding: Finding

    @property
    def is_a_story(self) -> bool:
        """Whether it can be a report's title."""
        is_about_row_counts = self.lead.kind == "concentration" and self.study.amount.kind == "count"
        return self.lead.kind == "payback" or (self.finding.p is not None and not is_about_row_counts)


def choose(leads: list[tuple[Study, Lead]], follow: Callable[[Study, Lead], Finding | None]) -> list[Chosen]:
    """`follow` gives the finding if the lead holds up on all the rows."""
    waiting = _without_rivals([pair for pair in leads if pair[1].importance >= _WORTH_A_PAGE])
    chosen: list[Chosen] = []
    for _ in range(_MAX_ATTEMPTS):
        if not waiting or len(chosen) == MAX_FINDINGS:
            break
        study, lead = best = max(waiting, key=lambda pair: _worth(pair[0], pair[1], chosen))
        if len(chosen) >= _ENOUGH and _worth(study, lead, chosen) < _WORTH_A_PAGE:
            break
        waiting = [pair for pair in waiting if pair is not best]
        echoes = list(_echoes(study, lead, [other for owner, other in waiting if owner is study]))
        lead.echoes = [other.metric for other in echoes if other.metric][:_MAX_ECHOES]
        if finding := follow(study, lead):
            chosen.append(Chosen(study, lead, finding))
            waiting = [
                pair for pair in waiting if not any(pair[1] is echo for echo in echoes) and not _is_told(pair[1], lead)
            ]
    story = next((item for item in chosen if item.is_a_story), None)
    return sorted(chosen, key=lambda item: item is not story)


def _without_rivals(leads: list[tuple[Study, Lead]]) -> list[tuple[Study, Lead]]:
    """Of a trend and a step in one metric, say, only the better supported stays."""
    best: dict[object, tuple[Study, Lead]] = {}
    for pair in sorted(leads, key=lambda pair: pair[1].p):
        lead = pair[1]
        best.setdefault((lead.metric, lead.story) if lead.story else id(lead), pair)
    return list(best.values())


def _worth(study: Study, lead: Lead, chosen: list[Chosen]) -> float:
    is_measured = lead.metric and lead.metric.kind != "count"
    worth = lead.importance * (1 if study.is_main else _OTHER_TABLE if is_measured else _OTHER_TABLE / 5)
    for earlier in (item.lead for item in chosen):
        worth *= _SAME_KIND if earlier.kind == lead.kind else 1
        worth *= _SAME_METRIC if lead.metric and lead.metric in earlier.fields else 1
        worth *= _SAME_GROUP if lead.group and earlier.group is lead.group else 1
    return worth


def _echoes(study: Study, lead: Lead, others: list[Lead]) -> Iterator[Lead]:
    """The same story in a metric that is computed from this one, or that follows it closely."""
    own = lead.metric
    if not lead.story or not own or own.kind == "count":
        return
    for other in others:
        if other.story == lead.story and other.sign * lead.sign > 0 and other.metric and other.metric.kind != "count":
            r, _ = correlation(own.ranks, other.metric.ranks)
            if r > _ECHO or (r > 0 and frozenset((own, other.metric)) in study.tied):
                yield other


def _is_told(lead: Lead, told: Lead) -> bool:
    """A group that left the rest behind also differs from it on average, and a loss is already a difference."""
    if lead.story == "course" and lead.metric in told.covers:
        return True
    if lead.kind == "breakdown":
        return told.group is lead.group and told.kind == "concentration"
    is_same = lead.metric is told.metric and lead.group is told.group
    is_implied = told.kind == "payback" or (told.kind == "departure" and told.p < lead.p)
    return is_same and lead.kind == "difference" and is_implied
