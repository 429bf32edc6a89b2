"""An estimate of where pages break, and the table of contents that it fills in."""

from dataclasses import dataclass, replace
from itertools import pairwise

from factbound.reports.writers.docx import markup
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


def text_piece(style: str, content: str, words: str, properties: str = "") -> Piece:
    measures = STYLES[style]
    keep_next = measures.keep_next or markup.KEEP_NEXT in properties
    height = measures.height(words)
    xml = markup.paragraph(style, content, properties)
    return Piece(xml, height, keep_next, height > 4 * measures.line, before=measures.before, after=measures.after)


def from_new_page(pieces: list[Piece]) -> list[Piece]:
    return [replace(first, xml=markup.on_new_page(first.xml), new_page=True) for first in pieces[:1]] + pieces[1:]


def page_numbers(pieces: list[Piece]) -> dict[Entry, int]:
    pages: dict[Entry, int] = {}
    page, used = 1, 0.0
    pieces = _collapsed(pieces)
    for index, piece in enumerate(pieces):
        held = index > 0 and pieces[index - 1].keep_next
        if piece.new_page or (used and not held and used + _room_needed(pieces, index) > markup.TEXT_HEIGHT):
            page, used = page + 1, 0
        if piece.entry:
            pages[piece.entry] = page
        overflow, used = divmod(used + piece.height, markup.TEXT_HEIGHT)
        page += int(overflow)
    return pages


def _collapsed(pieces: list[Piece]) -> list[Piece]:
    """Between two paragraphs, only the larger of their spaces counts."""
    return pieces[:1] + [
        replace(piece, height=piece.height - min(above.after, piece.before)) for above, piece in pairwise(pieces)
    ]


def _room_needed(pieces: list[Piece], start: int) -> float:
    """The height of a piece and of all that must stay with it."""
    needed = 0.0
    for piece in pieces[start:]:
        if not piece.keep_next:
            return needed + (2 * STYLES["BodyText"].line if piece.splits else piece.height)
        needed += piece.height
    return needed


def contents(title: str, levels: int, pages: dict[Entry, int]) -> list[Piece]:
    """A real TOC field with its result in place, so that Word has nothing to ask on opening."""
    pieces = [text_piece("TOCHeading", markup.run(title), title)]
    for index, (entry, page) in enumerate(pages.items(), 1):
        line = markup.link(
            entry.anchor, markup.run(f"{entry.text}\t") + markup.field(f"PAGEREF {entry.anchor} \\h", page)
        )
        opening = markup.field_start(f'TOC \\o "1-{levels}" \\h \\z \\u') if index == 1 else ""
        closing = markup.FIELD_END if index == len(pages) else ""
        pieces.append(text_piece(f"TOC{entry.level}", opening + line + closing, entry.text))
    return pieces
