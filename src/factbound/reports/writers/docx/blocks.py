"""The blocks of a document, as pieces of a Word file's body."""

from dataclasses import replace
from itertools import count
from typing import assert_never

from factbound.catalogue import say
from factbound.reports.document import (
    Block,
    Chart,
    Evidence,
    Heading,
    Items,
    KeyFigure,
    KeyFigures,
    Line,
    Paragraph,
    Picture,
    Span,
    Table,
    plain,
)
from factbound.reports.writers import palette, text
from factbound.reports.writers.citations import Mark, Marked, marked_at_end, marked_in_place, marked_label
from factbound.reports.writers.docx import drawings, figures, markup, tables
from factbound.reports.writers.docx.markup import KEEP_NEXT, Page, paragraph, run
from factbound.reports.writers.docx.pages import Entry, Piece, text_piece
from factbound.reports.writers.docx.styles import BULLETS, STYLES, TILE_SIDE
from factbound.reports.writers.outline import Captions, Exhibit, lead_ins, printed_formula, tile_rows, tile_type
from factbound.reports.writers.package import Package

_PARAGRAPH_STYLES = {
    "body": "BodyText",
    "lead": "Lead",
    "note": "Note",
    "warning": "Warning",
    "scenario": "Scenario",
    "checks": "BodyText",
}
_LIST_STYLES = {"bullets": "ListBullet", "numbers": "ListNumber", "actions": "Action"}
_TABLE_END = Piece(paragraph("TableEnd"), STYLES["TableEnd"].line)
_RULE_ABOVE = 6
# Set on the run, because in Word a character style cannot turn off its paragraph's bold.
_NOT_BOLD = '<w:b w:val="0"/>'


class Composer:
    """Writes blocks in reading order, numbering captions, lists and cited figures as it goes."""

    def __init__(self, package: Package, lang: str, page: Page) -> None:
        self.figures: list[Span] = []
        self.numbered_lists = 0
        self._package = package
        self._lang = lang
        self._page = page
        self._identities = count(1)
        self._captions = Captions(lang)

    def title(self, title: Line, subtitle: str) -> list[Piece]:
        return [
            self._text("Title", self._runs(marked_at_end(title)), plain(title)),
            self._text("Subtitle", run(subtitle), subtitle),
        ]

    def summary(self, blocks: tuple[Block, ...]) -> list[Piece]:
        """Page one, whose headings have a style of their own that keeps them out of the contents."""
        pieces = []
        for block in blocks:
            if isinstance(block, Heading):
                pieces.append(self._text("SummaryHeading", self._runs(marked_at_end(block.text)), plain(block.text)))
            else:
                pieces += self._block(block)
        return pieces

    def blocks(self, blocks: tuple[Block, ...]) -> list[Piece]:
        pieces, kept = [], lead_ins(blocks)
        for place, block in enumerate(blocks):
            if place in kept and isinstance(block, Paragraph):
                pieces.append(self._line(_PARAGRAPH_STYLES[block.style], block.text, KEEP_NEXT))
            else:
                pieces += self._block(block)
        return pieces

    def evidence(self, item: Evidence) -> list[Piece]:
        heading = run(f"[{item.number}]\t", properties="<w:b/>") + run(item.description)
        heading = markup.bookmark(
            next(self._identities), _anchor(item.number), heading + run(f"  {item.fact_id}", "Aside")
        )
        title = self._text("EvidenceTitle", heading, f"{item.description}  {item.fact_id}")
        formula = printed_formula(item.formula, self._lang)
        code = self._text("Formula", run(formula), formula, KEEP_NEXT)
        return [
            replace(title, height=title.height + _RULE_ABOVE),
            *self._cited(item.figures),
            replace(code, height=code.height + _RULE_ABOVE),
            self._details({"checks": item.checks, "source": item.source}),
        ]

    def _cited(self, cited: tuple[tuple[str, str], ...]) -> list[Piece]:
        """Two to a line, where each fits its half."""
        style = STYLES["EvidenceText"]
        half = (self._page.width - style.left) / 2
        across = 2 if all(text.width(": ".join(pair), style.size * 1.1) < half for pair in cited) else 1
        rows = [cited[start : start + across] for start in range(0, len(cited), across)]
        content = run("\n").join(run("\t").join(map(_cited_value, row)) for row in rows)
        words = "\n".join(": ".join(first) for first, *_ in rows)
        properties = f"{KEEP_NEXT}<w:keepLines/>{markup.tab(style.left + half, 'left')}"
        return [self._text("EvidenceText", content, words, properties)] if rows else []

    def _details(self, details: dict[str, str]) -> Piece:
        labelled = [(say(self._lang, f"writers.{key}"), value) for key, value in details.items() if value]
        content = run("    ").join(run(f"{label}: ", "Aside") + run(value) for label, value in labelled)
        return self._text("EvidenceText", content, " ".join(map(": ".join, labelled)))

    def _text(self, style: str, content: str, words: str, properties: str = "") -> Piece:
        return text_piece(self._page, style, content, words, properties)

    def _note(self, note: str) -> list[Piece]:
        return [self._text("Note", run(note), note)] if note else []

    def _block(self, block: Block) -> list[Piece]:
        match block:
            case Heading():
                return [self._heading(block)]
            case Paragraph():
                return [self._line(_PARAGRAPH_STYLES[block.style], block.text)]
            case Items():
                return self._items(block)
            case KeyFigures():
                return self._tiles(block)
            case Table():
                rows = tables.table_pieces(block, self._page.width)
                return [*self._caption(block), *rows, *(self._note(block.note) or [_TABLE_END])]
            case Chart():
                drawn = drawings.add_chart(self._package, block, next(self._identities), self._lang, self._page.width)
                return self._figure(block, *drawn, block.note)
            case Picture():
                drawn = drawings.add_picture(self._package, block, next(self._identities), self._page.width)
                return self._figure(block, *drawn)
            case _:
                assert_never(block)

    def _line(self, style: str, line: Line, properties: str = "") -> Piece:
        return self._text(style, self._runs(marked_in_place(line)), plain(line), properties)

    def _heading(self, heading: Heading) -> Piece:
        identity = next(self._identities)
        entry = Entry(heading.level, plain(heading.text), f"_Toc{identity:09}")
        content = markup.bookmark(identity, entry.anchor, self._runs(marked_at_end(heading.text)))
        return replace(self._text(f"Heading{heading.level}", content, entry.text), entry=entry)

    def _items(self, items: Items) -> list[Piece]:
        self.numbered_lists += items.style != "bullets"
        identity = BULLETS if items.style == "bullets" else BULLETS + self.numbered_lists
        numbering = f'<w:numPr><w:ilvl w:val="0"/><w:numId w:val="{identity}"/></w:numPr>'
        return [self._line(_LIST_STYLES[items.style], item, numbering) for item in items.items]

    def _tiles(self, block: KeyFigures) -> list[Piece]:
        rows = tile_rows(block)
        if not rows:
            return []
        width = self._page.width / len(rows[0])
        size = tile_type(block, (width - 2 * TILE_SIDE) / self._page.font_width, STYLES["TileValue"].size)
        xml = "".join(tables.row([self._tile(figure, width, size) for figure in row]) for row in rows)
        height = sum(max(_tile_height(figure, width - 2 * TILE_SIDE) for figure in row) for row in rows)
        return [Piece(f"{tables.opening('Tiles', [width] * len(rows[0]))}{xml}</w:tbl>", height), _TABLE_END]

    def _tile(self, figure: KeyFigure, width: float, size: float) -> str:
        label = self._runs(marked_label(figure))
        value = self._runs([*figure.value], markup.font_size(size) if size < STYLES["TileValue"].size else "")
        content = paragraph("TileValue", value) + paragraph("TileLabel", label)
        if figure.note:
            content += paragraph("TileNote", self._runs([*figure.note]))
        return tables.cell(width, content, markup.shading(palette.PANEL))

    def _caption(self, exhibit: Exhibit) -> list[Piece]:
        if not (label := self._captions.label(exhibit)):
            return []
        word, number = label
        content = run(f"{word} ") + markup.field(f"SEQ {word} \\* ARABIC", number) + run(". ")
        content += self._runs(marked_at_end(exhibit.caption, exhibit.citation))
        return [self._text("Caption", content, f"{word} {number}. {plain(exhibit.caption)}", KEEP_NEXT)]

    def _figure(self, block: Chart | Picture, drawing: str, height: float, note: str = "") -> list[Piece]:
        space = STYLES["Figure"].after
        body = Piece(paragraph("Figure", drawing, KEEP_NEXT * bool(note)), height + space, bool(note), after=space)
        return [*self._caption(block), body, *self._note(note)]

    def _runs(self, parts: Marked, properties: str = "") -> str:
        return "".join(_mark(part) if isinstance(part, Mark) else self._span(part, properties) for part in parts)

    def _span(self, span: Span, properties: str) -> str:
        emphasis = "<w:b/>" * span.bold + "<w:i/>" * span.italic
        xml = run(span.text, "Unmeasured" if span.mark else "", emphasis + properties)
        if span.citation is None:
            return xml
        self.figures.append(span)
        return figures.tagged(len(self.figures) - 1, next(self._identities), xml)


def _cited_value(cited: tuple[str, str]) -> str:
    what, value = cited
    return run(what and f"{what}: ") + run(value, properties="<w:b/>")


def _anchor(number: int) -> str:
    return f"evidence_{number}"


def _mark(mark: Mark) -> str:
    # The brackets keep a raised number from being read as an exponent.
    return "".join(
        markup.link(_anchor(number), run(f"[{number}]", "EvidenceMark", _NOT_BOLD)) for number in mark.numbers
    )


def _tile_height(figure: KeyFigure, room: float) -> float:
    note = STYLES["TileNote"].height(plain(figure.note), room) if figure.note else 0
    return (
        STYLES["TileValue"].height("", room) + STYLES["TileLabel"].height(plain(figure.label), room) + note + TILE_SIDE
    )
