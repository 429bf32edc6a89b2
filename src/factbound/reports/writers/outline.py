"""What every format decides alike about a document's structure."""

from collections import Counter
from collections.abc import Sequence

from factbound.catalogue import say
from factbound.reports.document import (
    Block,
    Chart,
    Document,
    Heading,
    KeyFigure,
    KeyFigures,
    Paragraph,
    Picture,
    Table,
    plain,
)
from factbound.reports.writers import text

Exhibit = Chart | Table | Picture
LONGEST_UNBROKEN_TABLE = 14
_LONGEST_LEAD_IN = 360
"""In ems: about eight lines of a page."""
_LONGEST_FORMULA, _MOST_FORMULA_LINES = 700, 12
_OPENING, _OPENING_LINES = 280, 3
_SMALLEST_TILE_TYPE = 12
_FEWEST_HEADINGS = 4
_MOST_ENTRIES = 24
_MOST_TILES = 4


class Captions:
    """Numbers tables and figures in reading order."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._counts: Counter[str] = Counter()

    def label(self, exhibit: Exhibit) -> tuple[str, int] | None:
        """Its word and its number. One with neither a caption nor a citation has none."""
        if not (exhibit.caption or exhibit.citation):
            return None
        word = say(self._lang, "writers.table" if isinstance(exhibit, Table) else "writers.figure")
        self._counts[word] += 1
        return word, self._counts[word]


def listed_levels(document: Document) -> int:
    """How many levels of heading the table of contents lists: none in a very short report."""
    headings = [block for block in document.body if isinstance(block, Heading)]
    if len(headings) < _FEWEST_HEADINGS:
        return 0
    levels = {heading.level for heading in headings}
    return min(levels) if len(headings) > _MOST_ENTRIES else max(levels)


def lead_ins(blocks: Sequence[Block]) -> set[int]:
    """The places of the paragraphs that stay on the page of an exhibit: the few lines between it and its heading."""
    places: set[int] = set()
    for end in (place for place, block in enumerate(blocks) if isinstance(block, Exhibit)):
        start, length = end, 0.0
        while start and isinstance(block := blocks[start - 1], Paragraph):
            start, length = start - 1, length + text.width(plain(block.text), 1)
        if start and isinstance(blocks[start - 1], Heading) and length <= _LONGEST_LEAD_IN:
            places.update(range(start, end))
    return places


def running_title(document: Document, size: float, width: float) -> str:
    """The title on one line of a footer, with room left for the page number."""
    return text.shorten(" ".join(text.printable(plain(document.title)).split()), size, width * 0.85)


def tile_rows(block: KeyFigures, most: int = _MOST_TILES) -> list[tuple[KeyFigure, ...]]:
    """Key figures in rows that are as even as they can be."""
    count = len(block.figures)
    if not count:
        return []
    across = -(-count // -(-count // most))
    return [block.figures[start : start + across] for start in range(0, count, across)]


def tile_type(block: KeyFigures, room: float, largest: float) -> float:
    """The largest type in which every value fits on one line."""
    widest = max((text.width(plain(figure.value), 1.08) for figure in block.figures), default=0)
    return max(_SMALLEST_TILE_TYPE, min(largest, room // max(widest, 1)))


def printed_formula(formula: str, lang: str) -> str:
    """On paper a long formula would bury the evidence, so it gives its opening and where to find the rest."""
    formula = formula.strip().expandtabs(4)
    if len(formula) <= _LONGEST_FORMULA and formula.count("\n") < _MOST_FORMULA_LINES:
        return formula
    opening = "\n".join(formula[:_OPENING].rsplit(maxsplit=1)[0].split("\n")[:_OPENING_LINES])
    return f"{opening} …\n{say(lang, 'writers.formula_cut')}"
