"""The company's definitions as the survey's own fields."""

from dataclasses import replace

import numpy as np
from sqlglot import exp

from factbound.company.applied import Applied, AppliedMetric
from factbound.company.definitions import ROWS
from factbound.company.formulas import columns_of, tree_of
from factbound.company.shapes import shape_of
from factbound.data.sql import quoted
from factbound.survey import hints
from factbound.survey.columns import Columns
from factbound.survey.derived import ratio
from factbound.survey.fields import Date, Field, Metric
from factbound.survey.frames import Frame, sampled_values
from factbound.survey.notebook import Notebook

_DEFINED = 1.1
"""Above all that the survey finds or works out for itself."""
_MAIN = 1.3


class Company:
    """With no definitions file, it changes nothing."""

    def __init__(self, frame: Frame, notes: Notebook) -> None:
        self._frame, self._notes = frame, notes
        self._applied = Applied.read(notes.ledger.folder) or Applied()
        self.fiscal_year_start = self._applied.fiscal_year.starts
        self.counts_rows = self._applied.measure == ROWS
        self.measure: Metric | None = None

    def date(self, dates: list[Date]) -> Date | None:
        return next((date for date in dates if _is_column(date, self._applied.date)), None)

    def rename(self, columns: Columns) -> None:
        fields: list[Field] = [*columns.dates, *columns.metrics, *columns.groups, *columns.keys]
        titles = self._frame.titles
        for field in fields:
            if name := self._applied.display_name(field.headers[0], self._notes.lang):
                title = titles[field.headers[0]]
                forms = (
                    form for form in (hints.readable(title), hints.without_code_word(title)) if form in field.label
                )
                field.label = field.label.replace(own, name, 1) if (own := next(forms, "")) else field.label

    def with_defined(self, found: list[Metric]) -> list[Metric]:
        """A metric replaces a column of its name. The main measure also replaces the column that it adjusts."""
        main, metrics, defined = self._applied.measure, list(found), []
        for given in [*self._applied.metrics, *self._overlooked_measure(found)]:
            if self._is_own(given) and self._frame.sampled and (metric := self._metric(given, found)):
                is_main = given.name == main
                metrics = [
                    m for m in metrics if not _is_column(m, given.name) and not (is_main and _adjusts(metric, m, found))
                ]
                self.measure = metric if is_main else self.measure
                defined.append(metric)
        if not self.measure and not self._defines_measure:
            self.measure = next((metric for metric in metrics if _is_column(metric, main)), None)
        if self.measure:
            self.measure.weight = _MAIN
        return [*defined, *metrics]

    @property
    def _defines_measure(self) -> bool:
        return any(given.name == self._applied.measure for given in self._applied.metrics)

    def _overlooked_measure(self, found: list[Metric]) -> list[AppliedMetric]:
        """The company's main column is summed even where the survey took it for a code."""
        name = self._applied.measure
        if not name or self._defines_measure or self.counts_rows or any(_is_column(metric, name) for metric in found):
            return []
        return [AppliedMetric(name=name, formula=f"sum({quoted(name)})", table=self._applied.table, unit="", fact="")]

    def _is_own(self, given: AppliedMetric) -> bool:
        """Whether it is of the frame's own table or one that continues it, and not of one that it looks up."""
        own = {column.name for column in self._frame.table.columns}
        return any(t.name == given.table and {c.name for c in t.columns} == own for t in self._frame.tables)

    def _metric(self, given: AppliedMetric, found: list[Metric]) -> Metric | None:
        tree = tree_of(given.formula)
        for column in tree.find_all(exp.Column):
            column.set("table", exp.to_identifier(self._frame.table.name, quoted=True))
        if not (shape := shape_of(tree)):
            return None
        named = {name.casefold() for name in columns_of(given.formula)}
        headers = tuple(column.name for column in self._frame.table.columns if column.name.casefold() in named)
        label = self._applied.display_name(given.name, self._notes.lang) or hints.readable(given.name)
        top = replace(self._amount(shape.top, label, headers), unit=given.unit, weight=_DEFINED)
        if shape.kind == "ratio":
            return ratio(top, self._amount(shape.bottom, label, headers), label, given.unit, _DEFINED)
        if shape.kind == "level":
            is_flag = given.unit == "%" and set(top.values[top.known]) == {0, 1}
            return replace(top, kind="flag" if is_flag else "level", hints=hints.of_header(given.name))
        origin = next((metric for metric in found if _adjusts(top, metric, found)), top)
        unit = given.unit or origin.unit * (self._applied.measure == given.name or _is_column(origin, given.name))
        return None if shape.top == "1" else replace(top, unit=unit, hints=hints.of_header(given.name) or origin.hints)

    def _amount(self, sql: str, label: str, headers: tuple[str, ...]) -> Metric:
        values = np.array(sampled_values(self._notes.ledger.dataset, self._frame, sql), dtype=float)
        return Metric(sql=sql, label=label, headers=headers, kind="amount", values=values)


def _is_column(field: Field, name: str) -> bool:
    return [header.casefold() for header in field.headers] == [name.casefold()]


def _adjusts(metric: Metric, column: Metric, found: list[Metric]) -> bool:
    """Whether it is an amount made from this one amount alone, as net revenue is from revenue."""
    inputs = [other for other in found if other.kind == "amount" and other.headers[0] in metric.headers]
    return metric.kind == "amount" and inputs == [column]
