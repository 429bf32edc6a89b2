"""One table as the analyses see it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce

import numpy as np

from factbound.ledger import Fact
from factbound.survey import hints
from factbound.survey.columns import Columns, understand
from factbound.survey.comparison import Comparison
from factbound.survey.fields import Field, Group, Metric, rounded
from factbound.survey.focus import Focus, decide
from factbound.survey.frames import Frame
from factbound.survey.notebook import Notebook
from factbound.survey.redundancy import Pair, tied_pairs
from factbound.survey.screening import Bools, Floats, coded, crossed, levels
from factbound.survey.significance import ALPHA
from factbound.survey.timeline import DAYS, Timeline, floor, read_timeline, truncated

_RANKED_ROWS = 100_000
_SAMPLE_P = 0.002


@dataclass
class Study:
    frame: Frame
    columns: Columns
    focus: Focus
    timeline: Timeline | None
    notes: Notebook
    share: float
    """This table's part of the report's allowance for a false claim."""
    is_main: bool = False
    compared: dict[Metric, dict[Group, Comparison]] = field(default_factory=dict)

    @classmethod
    def of(cls, frame: Frame, notes: Notebook, request: str, share: float, *, is_main: bool) -> "Study":
        columns = understand(frame, notes)
        focus = decide(columns, frame, request, notes)
        timeline = read_timeline(focus.date, frame.own_rows, notes) if focus.date else None
        return cls(frame, columns, focus, timeline, notes, share, is_main)

    @property
    def table_name(self) -> str:
        return self.frame.name or self.notes.say("label.combined_files")

    @cached_property
    def nouns(self) -> tuple[str, str]:
        """What a row is, in the singular and the plural."""
        texts = [source.column.name for source in self.columns.row_ids if "code" in source.hints]
        if not self.is_scheduled:
            texts.append(self.frame.table.name)
            main = self.focus.measure.headers if self.focus.measure else ()
            texts += [source.column.description for source in self.frame.columns if source.column.name in main]
        found = (noun for text in texts for noun in hints.row_nouns(text, self.notes.lang))
        return next(found, (self.notes.say("label.row"), self.notes.say("label.rows")))

    @property
    def has_named_rows(self) -> bool:
        return self.nouns[0] != self.notes.say("label.row")

    @property
    def is_scheduled(self) -> bool:
        return bool(self.timeline and self.timeline.is_regular)

    @cached_property
    def count(self) -> Metric:
        label = self.notes.say("label.count", rows=self.nouns[1])
        main = self.focus.measure
        is_business = not main or main.kind != "level" or self.has_named_rows
        return Metric(
            sql="1",
            label=label,
            headers=(),
            weight=0.8 if is_business else 0.45,
            kind="count",
            values=np.ones(self.frame.sampled),
        )

    @property
    def amount(self) -> Metric:
        """What shares are shares of."""
        main = self.focus.measure
        return main if main and main.kind == "amount" else self.count

    @cached_property
    def tied(self) -> set[Pair]:
        return tied_pairs(self.focus.metrics)

    @cached_property
    def blocks(self) -> Group | None:
        """Stretches of time, within which rows are alike."""
        if not self.timeline:
            return None
        when = self.timeline.date
        grains = [
            grain
            for grain in DAYS
            if self.timeline.length / DAYS[grain] >= 6 and DAYS[grain] >= DAYS[self.timeline.grains[0]]
        ]
        if not grains:
            return None
        codes = coded(floor(when.days, grains[-1]))
        label = self.notes.say(f"grain.{grains[-1]}")
        return Group(sql=truncated(when.sql, grains[-1]), label=label, headers=when.headers, codes=codes, names=[])

    @cached_property
    def panel(self) -> Group | None:
        """The combinations of categories that recur on every date, such as campaigns that are reported daily."""
        groups = [group for group in self.focus.groups if group.yes is None and group.codes.min() >= 0]
        if not self.timeline or not self.is_scheduled or not groups:
            return None
        codes = reduce(crossed, (group.codes for group in groups))
        if levels(codes) > 1.2 * self.timeline.counts.max():
            return None
        label = groups[0].label if len(groups) == 1 else self.notes.say("label.combination")
        sql = f"concat_ws('|', {', '.join(group.sql for group in groups)})"
        joins = tuple(join for group in groups for join in group.joins)
        return Group(sql=sql, label=label, headers=(), codes=codes, names=[], joins=joins)

    def is_ranked(self, metric: Metric) -> bool:
        return metric.kind not in ("flag", "count") and self.frame.rows <= _RANKED_ROWS

    def rows_with(self, *groups: Group | None, scored: Sequence[Metric] = ()) -> str:
        """What follows FROM, for the rows that have these groups. A blank would get a rank, so it goes too."""
        needed = [*filter(self.is_ranked, scored), *filter(None, groups)]
        return f"{self.frame.source(*groups)} WHERE {' AND '.join(f'{f.sql} IS NOT NULL' for f in needed) or 'TRUE'}"

    def scores(self, metric: Metric) -> tuple[str, Floats]:
        """What tests compare: ranks, or on a table too large to sort for each test, logarithms."""
        if not self.is_ranked(metric):
            return metric.tamed
        return (
            f"rank() OVER (ORDER BY {metric.sql}) + (count(*) OVER (PARTITION BY {metric.sql}) - 1) / 2",
            metric.ranks,
        )

    def penalty(self, share: float, tests: float) -> float:
        """What a p-value is multiplied by, as one of so many tests in an analysis with this share of the allowance."""
        return float(rounded(max(tests, 1) / (share * self.share)))

    def is_promising(self, p: float, penalty: float) -> bool:
        """A sample has less power than all the rows, so its bar is lower."""
        return p * penalty < ALPHA or (self.frame.sampled < self.frame.rows / 1.5 and p < _SAMPLE_P)

    def may_matter(self, metric: Metric, inside: Bools, outside: Bools) -> bool:
        """Whether two sets of rows could be far enough apart to report. On many rows, trifles pass any test."""
        sizes = [max(int((rows & metric.known).sum()), 1) for rows in (inside, outside)]
        unseen = max(1 - self.frame.sampled / self.frame.rows, 0)
        error = np.nanstd(metric.values) * np.sqrt(unseen * sum(1 / size for size in sizes))
        return not abs(metric.level_of(inside) - metric.level_of(outside)) + 2 * error < 0.9 * metric.least_gap

    def test(self, stem: str, formula: str, question: str, **names: str) -> Fact:
        return self.notes.working(f"{stem}_test", self.notes.say(f"test.{question}", **names), formula)

    def p_value(self, test: Fact, p: str, penalty: float) -> Fact:
        about, formula = self.notes.say("about.p", test=test.description), f"min(1.0, {rounded(penalty)} * {p})"
        return self.notes.record(f"{test.id.removesuffix('_test')}_p", about, formula, {"value": "p"})

    def level_label(self, metric: Metric) -> str:
        if metric.kind == "ratio" and "price" in metric.hints:
            return self.notes.say("label.average", measure=metric.label)
        if metric.kind not in ("amount", "level") or hints.is_average(metric.label):
            return metric.label
        is_per_row = metric.kind == "amount" and self.has_named_rows
        return self.notes.say(
            "label.per_row" if is_per_row else "label.average", measure=metric.label, row=self.nouns[0]
        )

    def total_label(self, metric: Metric) -> str:
        is_plain = metric.kind == "count" or metric.hints & {"overall", "revenue", "profit"}
        return metric.label if is_plain else self.notes.say("label.total", measure=metric.label)

    def words(self, **names: str) -> dict[str, str]:
        counter = self.notes.say("label.people" if hints.value_is("person", self.nouns[0]) else "label.things")
        return self.notes.names(row=self.nouns[0], rows=self.nouns[1], **names) | {"counter": counter}

    def counted(self, metric: Metric) -> dict[str, str]:
        """What follows a figure that counts rows: $unit where the label names them, and $noun where it does not."""
        words = {"unit": self.words()["counter"], "noun": self.notes.say("label.counted", **self.words())}
        return words if metric.kind == "count" else dict.fromkeys(words, "")

    def member(self, group: Group, address: str) -> dict[str, str]:
        """How to speak of a cited value. One such as "Yes" or "3" means nothing without its column."""
        speaks = group.yes is None and all(
            isinstance(n, str) and len(n.encode()) > 2 and n[0].isalpha() and not n[0].islower() for n in group.names
        )
        words = {"column": self.notes.name(group.label), "name": f"{{{address}}}"}
        form = "named" if speaks else "coded"
        return {key: self.notes.say(f"{form}.{key}", **words) for key in ("who", "whom")}


def weighted_tests(tested: Field, fields: Sequence[Field]) -> float:
    """The number of tests that one of these counts as. An important column gets more of the allowance."""
    return sum(max(other.weight, 0.1) ** 2 for other in fields) / max(tested.weight, 0.1) ** 2


def name_unit(group: Group) -> str:
    return "id" if "numbered" in group.hints else ""
