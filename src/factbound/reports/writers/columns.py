"""How wide a table's columns are, and how large its type, in a given room."""

from dataclasses import dataclass

from factbound.reports.document import Table
from factbound.reports.writers import text

MARGIN = 5.0
_TIGHT_MARGIN = 2.0
_SMALLEST_TYPE = 6.0


@dataclass(frozen=True)
class Columns:
    widths: list[float]
    size: float
    margin: float
    """On each side of a cell's text."""

    def lines(self, cells: tuple[str, ...]) -> int:
        """How many lines a row takes."""
        rooms = (width - 2 * self.margin for width in self.widths)
        return max((text.lines(words, self.size, room) for words, room in zip(cells, rooms, strict=True)), default=1)


def fit_columns(table: Table, room: float, largest: float) -> Columns:
    """Widths that fill the room, and the largest type at which no number or word has to break."""
    size, margin = largest, MARGIN
    while sum(least := _needs(table, size, margin, room / 4, wrapped=True)) > room and size > _SMALLEST_TYPE:
        size, margin = size - 0.5, _TIGHT_MARGIN
    most = _needs(table, size, margin, room, wrapped=False)
    if sum(least) > room:
        return Columns([width * room / sum(least) for width in least], size, margin)
    if sum(most) <= room:
        return Columns([width + (room - sum(most)) / len(most) for width in most], size, margin)
    share = (room - sum(least)) / (sum(most) - sum(least))
    return Columns([low + (high - low) * share for low, high in zip(least, most, strict=True)], size, margin)


def _needs(table: Table, size: float, margin: float, limit: float, wrapped: bool) -> list[float]:
    needs = []
    for numeric, (header, *values) in zip(table.numeric, zip(table.headers, *table.rows, strict=True), strict=True):
        texts = [header, *values]
        if wrapped:
            texts = header.split() + (values if numeric else " ".join(values).split())
        widest = max((text.width(words, size * 1.07) for words in texts), default=0)
        needs.append(min(widest, limit) + 2 * margin + 1)
    if table.shades:
        # In a heat map, a wider cell would look like a stronger one.
        return needs[:1] + [max(needs[1:], default=0)] * (len(needs) - 1)
    return needs
