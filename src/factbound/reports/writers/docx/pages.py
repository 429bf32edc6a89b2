"""An estimate of where pages break, and the table of contents that it fills in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from factbound.reports.writers.docx import markup
from factbound.reports.writers.docx.markup import KEEP_NEXT, Page
from factbound.reports.writers.docx.styles import STYLES

_LARGEST_GAP = 0.2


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
    may_part: bool = False
    """It is kept with the next piece only where that leaves no large gap."""


def text_piece(page: Page, style: str, content: str, words: str, properties: str = "") -> Piece:
    measures = STYLES[style]
    keep_next = measures.keep_next or KEEP_NEXT in properties
    height = measures.height(words, page.width)
    xml = markup.paragraph(style, content, properties)
    return Piece(xml, height, keep_next, height > 4 * measures.line, before=measures.before, after=measures.after)


def from_new_page(pieces: list[Piece]) -> list[Piece]:
    return [replace(first, xml=markup.on_new_page(first.xml), new_page=True) for first in pieces[:1]] + pieces[1:]


def page_numbers(pieces: list[Piece], page: Page) -> dict[Entry, int]:
    return {piece.entry: number for piece, (number, _) in zip(pieces, _flow(pieces, page), strict=True) if piece.entry}


def without_gaps(pieces: list[Piece], page: Page) -> list[Piece]:
    """Lets a finding's text stay behind, where going overleaf with its chart would leave much of a page empty."""
    pieces = [*pieces]
    for index, piece in enumerate(pieces):
        if piece.may_part and list(_flow(pieces, page))[index - 1][1] > _LARGEST_GAP * page.height:
            pieces[index] = replace(piece, xml=piece.xml.replace(KEEP_NEXT, "", 1), keep_next=False)
    return pieces


def _flow(pieces: list[Piece], page: Page) -> Iterator[tuple[int, float]]:
    """The page on which each piece starts, and the gap that it leaves by not fitting on the one before."""
    number, used = 1, 0.0
    pieces = _collapsed(pieces)
    for index, piece in enumerate(pieces):
        held = index > 0 and pieces[index - 1].keep_next
        gap = 0.0
        if piece.new_page or (used and not held and used + _room_needed(pieces, index) > page.height):
            number, used, gap = number + 1, 0, 0 if piece.new_page else page.height - used
        yield number, gap
        overflow, used = divmod(used + piece.height, page.height)
        number += int(overflow)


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
