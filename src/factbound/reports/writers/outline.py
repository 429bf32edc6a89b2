"""What every format decides alike about a document's structure."""

from factbound.reports.document import Document, Heading, KeyFigure, KeyFigures

_FEWEST_HEADINGS = 4
_MOST_ENTRIES = 24
_MOST_TILES = 4


def listed_levels(document: Document) -> int:
    """How many levels of heading the table of contents lists: none in a very short report."""
    headings = [block for block in document.body if isinstance(block, Heading)]
    if len(headings) < _FEWEST_HEADINGS:
        return 0
    return 1 if len(headings) > _MOST_ENTRIES and any(heading.level == 1 for heading in headings) else 2


def tile_rows(block: KeyFigures) -> list[tuple[KeyFigure, ...]]:
    """Key figures in rows that are as even as they can be."""
    count = len(block.figures)
    if not count:
        return []
    across = -(-count // -(-count // _MOST_TILES))
    return [block.figures[start : start + across] for start in range(0, count, across)]
