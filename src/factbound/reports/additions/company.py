"""What a report says of the company's targets, control totals and definitions."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from string import Formatter

from factbound.catalogue import entries, say
from factbound.company.applied import Applied, AppliedMetric, Comparison
from factbound.company.formulas import tree_of
from factbound.company.shapes import shape_of
from factbound.ledger import Cell, Fact, Ledger
from factbound.ledger.cells import find_fact
from factbound.reports import values
from factbound.reports.document import Block, Heading, Items, Line, Paragraph, Span, Table, spaced
from factbound.reports.draft.exhibits import Exhibit
from factbound.reports.exhibits import charts, tables
from factbound.reports.exhibits.grids import GridColumn
from factbound.reports.prose import Prose

_ON_PAGE_ONE = 3
_LEAST_BARS = 3
_BLANK = "–"


@dataclass(frozen=True)
class _Row:
    comparison: Comparison
    fact: Fact
    place: int

    def cell(self, column: str) -> object:
        return self.fact.rows[self.place][self.fact.column(column)]

    @property
    def distance(self) -> float:
        relative = self.cell("relative")
        return abs(relative) if isinstance(relative, int | float) else 0


class CompanyPages:
    """With no definitions file, each part is empty."""

    def __init__(self, ledger: Ledger, prose: Prose) -> None:
        self._applied = Applied.read(ledger.folder) or Applied()
        self._facts, self._prose, self._lang = ledger.facts, prose, prose.lang

    def warnings(self) -> list[Paragraph]:
        """Control totals that the data does not match."""
        differing = [row for row in self._rows(self._applied.control_totals) if row.cell("status") == "differs"]
        if not differing:
            return []
        lines = [self._words("mismatch_opening")]
        for row in sorted(differing, key=lambda row: -row.distance)[:_ON_PAGE_ONE]:
            figures = {name: self._figure(row, name, "full") for name in ("actual", "control")}
            lines.append(self._about(row, "mismatch", gap=self._figure(row, "difference", "+"), **figures))
            lines += [self._words("mismatch_partial")] * (row.place in row.comparison.partial)
        lines += [self._words("mismatch_more")] * (len(differing) > _ON_PAGE_ONE)
        return [Paragraph(spaced(lines), "warning")]

    def summary(self) -> list[Block]:
        """For page one: how the first metrics did against their targets, and that the data reconciles."""
        applied = self._applied
        verdicts = tuple(map(self._verdict, applied.targets[:_ON_PAGE_ONE]))
        blocks: list[Block] = [Heading(2, self._words("targets_summary")), Items(verdicts)] if verdicts else []
        statuses = {row.cell("status") for row in self._rows(applied.control_totals)}
        some_unchecked = any(unused.kind == "control" for unused in applied.unused)
        if statuses == {"matches"}:
            blocks.append(Paragraph(self._words("reconciled" if some_unchecked else "all_reconciled"), "note"))
        elif some_unchecked and not statuses:
            blocks.append(Paragraph(self._words("unchecked"), "warning"))
        return blocks

    def sections(self) -> list[Block]:
        parts: dict[str, list[Block]] = {
            "targets": [block for comparison in self._applied.targets for block in self._variances(comparison)],
            "controls": [
                table for totals in self._applied.control_totals for table in self._tables(totals, "controls")
            ],
            "definitions": list(self._definitions()),
        }
        sections: list[Block] = []
        for name, blocks in parts.items():
            sections += [Heading(1, self._words(f"{name}_heading")), *blocks] if blocks else []
        return sections

    def _rows(self, comparisons: Iterable[Comparison]) -> list[_Row]:
        facts = ((comparison, find_fact(self._facts, comparison.fact)) for comparison in comparisons)
        return [_Row(comparison, fact, place) for comparison, fact in facts for place in range(len(fact.rows))]

    def _words(self, key: str, **parts: str | Line) -> Line:
        """The catalogue's sentence. Names go in as text and are never read as a draft, whatever they hold."""
        spans: list[Span] = []
        for text, name, _, _ in Formatter().parse(entries(self._lang, "company")[key]):
            part = parts[name] if name else ()
            spans += [Span(text), *([Span(self._prose.reveal(part))] if isinstance(part, str) else part)]
        return tuple(span for span in spans if span.text)

    def _label(self, metric: str) -> str:
        return self._applied.label(metric, self._lang)

    def _about(self, row: _Row, key: str, **figures: Line) -> Line:
        return self._words(key, item=str(row.cell("item")), metric=self._label(row.comparison.metric), **figures)

    def _figure(self, row: _Row, column: str, style: str = "") -> Line:
        address = f"{row.fact.id}[#{row.place + 1}].{column}"
        return self._prose.render(f"{{{address}|{style}}}" if style else f"{{{address}}}", "text").line

    def _against_target(self, row: _Row, key: str) -> Line:
        figures = {name: self._figure(row, name) for name in ("actual", "target")}
        if row.cell("status") != "partial":
            in_points = row.fact.units.get("difference") == "pp" or row.cell("relative") is None
            figures["gap"] = self._figure(row, "difference" if in_points else "relative", "+")
        return self._about(row, key, **figures)

    def _verdict(self, comparison: Comparison) -> Line:
        rows = self._rows([comparison])
        widest = rows[comparison.widest]
        missed = [row for row in rows if row.cell("status") == "missed"]
        worst = max(missed, key=lambda row: row.distance, default=widest)
        lines = [self._against_target(widest, f"target_{widest.cell('status')}")]
        return spaced(lines if worst is widest else [*lines, self._against_target(worst, "worst")])

    def _variances(self, comparison: Comparison) -> Iterator[Block]:
        yield Paragraph(self._verdict(comparison))
        yield from self._tables(comparison, "targets")
        judged = [row for row in self._rows([comparison]) if row.cell("relative") is not None]
        if len(judged) >= _LEAST_BARS:
            fact = judged[0].fact
            gap = "difference" if fact.units.get("difference") == "pp" else "relative"
            columns = [self._column(judged, name) for name in ("item", gap)]
            missed = [place for place, row in enumerate(judged) if row.cell("status") == "missed"]
            caption = self._words("targets_chart", metric=self._label(comparison.metric))
            number = self._prose.citations.cite(fact).number
            yield charts.chart(Exhibit("bar", fact.id, (), "", False, ""), columns, missed, caption, number, self._lang)

    def _tables(self, comparison: Comparison, kind: str) -> Iterator[Table]:
        rows = self._rows([comparison])
        fact = rows[0].fact
        caption = self._words(f"{kind}_caption", metric=self._label(comparison.metric))
        notes = [f"{kind}_note", *["partial_note"] * bool(kind == "targets" and comparison.partial)]
        shown = [name for name in fact.columns if name != "relative" or fact.units.get("difference") != "pp"]
        for start in range(0, len(rows), tables.MAX_ROWS):
            columns = [self._column(rows[start : start + tables.MAX_ROWS], name) for name in shown]
            table = tables.table(columns, caption, self._prose.citations.cite(fact).number, self._lang)
            yield replace(table, note=" ".join(say(self._lang, f"company.{note}") for note in notes))

    def _column(self, rows: list[_Row], name: str) -> GridColumn:
        fact, lang = rows[0].fact, self._lang
        place = fact.column(name)
        cells, unit, sql_type = [fact.rows[row.place][place] for row in rows], fact.unit(place), fact.types[place]
        style, digits = "+" if name in ("difference", "relative") else "", values.decimals(cells, unit)

        def write(cell: Cell) -> str:
            if name == "status":
                return say(lang, f"company.status_{cell}")
            return (
                _BLANK if cell is None else self._prose.reveal(values.write(cell, sql_type, unit, lang, style, digits))
            )

        return GridColumn(say(lang, f"company.column_{name}"), sql_type, unit, cells, write)

    def _definitions(self) -> Iterator[Block]:
        applied = self._applied
        lines = list(map(self._metric, applied.metrics))
        if applied.fiscal_year.starts != 1:
            month = entries(self._lang, "report")["months"][applied.fiscal_year.starts - 1]
            lines.append(self._words("fiscal_year", month=month))
        if lines:
            yield Items(tuple(lines))
        if applied.unused:
            yield Paragraph(self._words("unused_opening"))
            yield Items(tuple((Span(self._prose.reveal(text)),) for text in applied.unused_texts(self._lang)))

    def _metric(self, metric: AppliedMetric) -> Line:
        value = self._prose.render(f"{{{metric.fact}}}", "text").line
        line = self._words(
            "metric", metric=self._label(metric.name), formula=metric.formula, table=metric.table, value=value
        )
        return line if shape_of(tree_of(metric.formula)) else spaced([line, self._words("not_split")])
