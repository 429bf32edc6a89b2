"""Builds the blocks of a document from the lines of a draft."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from factbound.catalogue import say
from factbound.errors import FormulaError
from factbound.ledger import Fact, Ledger
from factbound.ledger.cells import Cells, find_fact, locate, select
from factbound.reports import values
from factbound.reports.document import (
    Block,
    Chart,
    Heading,
    Items,
    ItemsStyle,
    KeyFigure,
    KeyFigures,
    Line,
    Paragraph,
    ParagraphStyle,
    Picture,
    Span,
    Table,
    spaced,
)
from factbound.reports.draft import DraftLine
from factbound.reports.draft.exhibits import Exhibit, parse_exhibit
from factbound.reports.draft.inline import split_outside
from factbound.reports.draft.lines import DIRECTIVES, EXHIBITS, HEADINGS
from factbound.reports.exhibits import charts, tables
from factbound.reports.exhibits.grids import grid
from factbound.reports.prose import Prose, Rendered

_LISTS: dict[str, ItemsStyle] = {"bullet": "bullets", "number": "numbers", "@action": "actions"}
_FEW_ASSUMPTIONS = 1
_PARAGRAPHS: dict[str, ParagraphStyle] = {"text": "body", "@define": "note", "@note": "note", "@warning": "warning"}


class Blocks:
    def __init__(self, ledger: Ledger, prose: Prose) -> None:
        self.title: Line = ()
        self._runs: list[list[Block]] = []
        """Each run of lines that makes one block, such as the items of a list."""
        self._ledger = ledger
        self._prose = prose
        self._heading: Rendered | None = None
        self._previous = ""
        self._listed: set[str] = set()

    @property
    def blocks(self) -> list[Block]:
        return list(map(_joined, self._runs))

    def add(self, line: DraftLine) -> None:
        if line.kind == "title" and not self.title:
            self.title = _finding(self._prose.render(line.source, line.kind)).line
        elif line.kind in HEADINGS:
            self._heading = _finding(self._prose.render(line.source, line.kind))
            self._append(Heading(2 if line.kind == "subheading" else 1, self._heading.line))
        elif line.kind in _PARAGRAPHS:
            text, is_scenario = self._text(line)
            wrapped = line.continues and line.kind == self._previous == "text"
            self._append(Paragraph(text, "scenario" if is_scenario else _PARAGRAPHS[line.kind]), joins=wrapped)
        elif line.kind in _LISTS:
            self._append(Items((self._text(line)[0],), _LISTS[line.kind]), joins=True)
        elif line.kind == "@kpi":
            self._append(KeyFigures((self._key_figure(line.source),)), joins=True)
        elif line.kind in EXHIBITS:
            self._exhibit(parse_exhibit(line.kind[1:], line.source))
        elif line.kind == "grid":
            raise FormulaError("Tables are not typed. Write @table fact: column, column | Caption.")
        else:
            raise FormulaError(f"Unknown directive {line.kind}. Choose from: @{', @'.join(DIRECTIVES)}.")
        self._previous = line.kind

    def _append(self, block: Block, *, joins: bool = False) -> None:
        if joins and self._runs and _look(self._runs[-1][0]) == _look(block):
            self._runs[-1].append(block)
        else:
            self._runs.append([block])

    def _scenario_note(self, facts: Iterable[Fact]) -> str:
        lang, known = self._prose.lang, self._ledger.facts
        assumed = [known[name] for name in dict.fromkeys(name for fact in facts for name in fact.assumptions)]
        for fact in assumed:
            self._prose.citations.cite(fact)
        # A long list is given once, and not on page one.
        on_page_one = self._heading is None
        if len(assumed) > _FEW_ASSUMPTIONS and (on_page_one or self._listed.issuperset(f.id for f in assumed)):
            return say(lang, "report.scenario_in_brief")
        self._listed.update(fact.id for fact in assumed)
        listed = [
            say(lang, "report.assumed", description=fact.description.rstrip("."), value=_shown(fact, lang))
            for fact in assumed
        ]
        return say(lang, "report.scenario", assumptions="; ".join(listed)) if listed else ""

    def _text(self, line: DraftLine) -> tuple[Line, bool]:
        """The line's words, and whether they are a scenario, which then ends with its assumptions."""
        rendered = self._prose.render(line.source, line.kind)
        note = self._scenario_note(cells.fact for cells in rendered.cells)
        return (*rendered.line, Span(f" {note}", italic=True)) if note else rendered.line, bool(note)

    def _key_figure(self, source: str) -> KeyFigure:
        parts = split_outside(source, "|")
        if len(parts) not in (2, 3):
            raise FormulaError("Write a key figure as @kpi Label | {fact} | optional note.")
        label = _finding(self._prose.render(parts[0], "label"))
        value = _finding(self._prose.render(parts[1], "@kpi", "tile"))
        if not value.cells:
            raise FormulaError("A key figure's value must cite a fact.")
        self._prose.check_label(label, next(piece.unit for piece in value.pieces if piece.kind == "figure"))
        note = _finding(self._prose.render("".join(parts[2:]), "@kpi"))
        return KeyFigure(label.line, value.line, note.line)

    def _exhibit(self, exhibit: Exhibit) -> None:
        prose = self._prose
        caption = prose.render(exhibit.caption, "caption")
        if exhibit.kind == "figure":
            self._picture(find_fact(self._ledger.facts, exhibit.address), caption)
            return
        cells = locate(self._ledger.facts, exhibit.address)
        number = prose.citations.cite(cells.fact).number
        columns = grid(exhibit, cells, prose)
        block: Table | Chart
        if exhibit.kind in ("table", "heat"):
            build = tables.table if exhibit.kind == "table" else tables.heat_map
            block = build(columns, caption.line, number, prose.lang)
        else:
            marked = self._marked(exhibit, cells, caption)
            block = charts.chart(exhibit, columns, marked, caption.line, number, prose.lang)
        scenario = self._scenario_note(used.fact for used in (cells, *caption.cells))
        self._append(replace(block, note=f"{block.note} {scenario}".strip()))

    def _marked(self, exhibit: Exhibit, cells: Cells, caption: Rendered) -> list[int]:
        """The rows that the spec marks, or else those that the caption or the heading speaks of."""
        spoken = [
            {row for cited in group if cited.fact.id == cells.fact.id and cited.selector for row in cited.rows}
            for group in (caption.cells, self._heading.cells if self._heading else ())
        ]
        wanted = set(select(cells.fact, exhibit.mark)) if exhibit.mark else spoken[0] or spoken[1]
        return [place for place, row in enumerate(cells.rows) if row in wanted]

    def _picture(self, fact: Fact, caption: Rendered) -> None:
        if not fact.picture:
            raise FormulaError(f"{fact.id} is not a script's figure. Use @chart or @table.")
        number = self._prose.citations.cite(fact).number
        self._append(Picture(caption.line, (self._ledger.folder / fact.picture).read_bytes(), number))
        if note := self._scenario_note([fact, *(cells.fact for cells in caption.cells)]):
            self._append(Paragraph((Span(note),), "scenario"))


def _look(block: Block) -> tuple[type, str]:
    return type(block), block.style if isinstance(block, Paragraph | Items) else ""


def _joined(run: list[Any]) -> Block:
    """Blocks that look alike, as one."""
    first: Block = run[0]
    match first:
        case Paragraph():
            return replace(first, text=spaced(block.text for block in run))
        case Items():
            return replace(first, items=tuple(block.items[0] for block in run))
        case KeyFigures():
            return KeyFigures(tuple(block.figures[0] for block in run))
    return first


def _finding(rendered: Rendered) -> Rendered:
    if scenario := next((cells.fact.id for cells in rendered.cells if cells.fact.assumptions), None):
        raise FormulaError(f"{scenario} rests on an assumption, so it cannot stand in a heading or a key figure.")
    return rendered


def _shown(fact: Fact, lang: str) -> str:
    return values.write(fact.rows[0][0], fact.types[0], fact.unit(0), lang)
