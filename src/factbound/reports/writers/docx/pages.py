"""An estimate of where pages break, and the table of contents that it fills in."""

from dataclasses import dataclass, replace
from itertools import pairwise

from factbound.reports.writers.docx import markup
from factbound.reports.writers.docx.markup import KEEP_NEXT, Page
from factbound.reports.writers.docx.styles import STYLES


@dataclass(frozen=True)
class Entry:
    level: int
    text: str
    anchor: str


@dataclass(frozen=True)
class Piece:
    """Markup that is laid out as one, with its height in points."""

    xml: str
    height: float
    keep_next: bool = False
    splits: bool = False
    new_page: bool = False
    entry: Entry | None = None
    before: float = 0
    after: float = 0
    """The parts of the height that are space."""


# A break before a paragraph can never leave a blank page. The paragraph is not the first heading, because LibreOffice
# 7.4 does not keep the 21st one after a break with the next, and findings of four paragraphs would put a heading there.
NEW_PAGE = Piece(markup.paragraph("NewPage", properties="<w:pageBreakBefore/>"), STYLES["NewPage"].line, new_page=True)


def text_piece(page: Page, style: str, content: str, words: str, properties: str = "") -> Piece:
    measures = STYLES[style]
    keep_next = measures.keep_next or KEEP_NEXT in properties
    height = measures.height(words, page.width)
    xml = markup.paragraph(style, content, properties)
    return Piece(xml, height, keep_next, height > 4 * measures.line, before=measures.before, after=measures.after)


def page_numbers(pieces: list[Piece], page: Page) -> dict[Entry, int]:
    numbers: dict[Entry, int] = {}
    number, used = 1, 0.0
    for group in _kept_together(_collapsed(pieces)):
        *held, last = group
        needed = sum(piece.height for piece in held) + (2 * STYLES["BodyText"].line if last.splits else last.height)
        if group[0].new_page or (used and used + needed > page.height):
            number, used = number + 1, 0
        numbers |= {piece.entry: number for piece in group if piece.entry}
        overflow, used = divmod(used + sum(piece.height for piece in group), page.height)
        number += int(overflow)
    return numbers


def _kept_together(pieces: list[Piece]) -> list[list[Piece]]:
    groups = [pieces[:1]]
    for above, piece in pairwise(pieces):
        if piece.new_page or not above.keep_next:
            groups.append([])
        groups[-1].append(piece)
    return groups


def _collapsed(pieces: list[Piece]) -> list[Piece]:
    """Between two paragraphs, only the larger of their spaces counts."""
    return pieces[:1] + [
        replace(piece, height=piece.height - min(above.after, piece.before)) for above, piece in pairwise(pieces)
    ]


def contents(title: str, levels: int, pages: dict[Entry, int], page: Page) -> list[Piece]:
    """A real TOC field with its result in place, so that Word has nothing to ask on opening."""
    pieces = [text_piece(page, "TOCHeading", markup.run(title), title)]
    for index, (entry, number) in enumerate(pages.items(), 1):
        line = markup.link(
            entry.anchor, markup.run(f"{entry.text}\t") + markup.field(f"PAGEREF {entry.anchor} \\h", number)
        )
        opening = markup.field_start(f'TOC \\o "1-{levels}" \\h \\z \\u') if index == 1 else ""
        closing = markup.FIELD_END if index == len(pages) else ""
        leader = markup.tab(page.width, leader="dot")
        pieces.append(text_piece(page, f"TOC{entry.level}", opening + line + closing, entry.text, leader))
    return pieces
