"""Reads a piece of a draft against one ledger: whether it holds, and what it then says."""

from dataclasses import dataclass
from functools import cache
from itertools import combinations

from factbound.errors import FormulaError
from factbound.ledger import Ledger
from factbound.ledger.cells import Cells
from factbound.ledger.facts import is_temporal
from factbound.reports.blocks import Blocks
from factbound.reports.compile import Brief
from factbound.reports.document import Block, Chart, plain
from factbound.reports.draft import DraftLine
from factbound.reports.pieces import Piece
from factbound.reports.prose import Prose


@dataclass(frozen=True)
class Reading:
    text: str
    gist: tuple[str, ...]
    """What it says once its numbers and dates are set aside: the names, and the words that facts chose."""
    cites: bool
    faults: tuple[str, ...]
    standings: tuple[bool, ...] = ()


class Reader:
    def __init__(self, ledger: Ledger, brief: Brief) -> None:
        self._ledger, self._prose = ledger, Prose(ledger, brief)
        self.read = cache(self._read)

    def outline(self, exhibit: DraftLine) -> list[object] | None:
        """What an exhibit shows at a glance, or None if it cannot stand."""
        self._prose.faults.clear()
        blocks = Blocks(self._ledger, self._prose)
        try:
            blocks.add(exhibit)
        except FormulaError:
            return None
        return None if self._prose.faults else _at_a_glance(blocks.blocks[0])

    def _read(self, source: str, kind: str) -> Reading:
        self._prose.faults.clear()
        try:
            rendered = self._prose.render(source, kind, "tile" if kind == "@kpi" else "")
        except FormulaError as error:
            return Reading("", (), True, (str(error),))
        gist = tuple(_gist(piece) for piece in rendered.pieces)
        cites = any(piece.cells for piece in rendered.pieces)
        return Reading(plain(rendered.line), gist, cites, tuple(self._prose.faults), _standings(rendered.pieces))


def _gist(piece: Piece) -> str:
    if piece.kind != "figure":
        return piece.text
    (cells,) = piece.cells
    fact, ranked = cells.fact, bool(cells.selector)
    # Which rows were picked counts as much as what is shown of them, unless they are only the latest dates.
    rows = [str(fact.rows[row][0]) for row in cells.rows] if ranked and not is_temporal(fact.types[0]) else []
    if piece.is_number:
        return f"{rows}{_rank(cells) if rows else ''}{piece.text.startswith('−')}"
    return "" if is_temporal(fact.types[cells.column or 0]) else piece.text


def _rank(cells: Cells) -> int:
    if cells.column is None or len(cells.rows) != 1:
        return 0
    own, column = cells.values[0], [row[cells.column] for row in cells.fact.rows]
    return sum(isinstance(cell, int | float) and isinstance(own, int | float) and cell > own for cell in column)


def _standings(pieces: list[Piece]) -> tuple[bool, ...]:
    """For each two rows of one column that are set side by side, whether the first is ahead."""
    figures = [c for piece in pieces if piece.is_number for c in piece.cells if not is_temporal(c.fact.types[0])]
    if any(piece.kind == "guard" for piece in pieces):
        return ()
    pairs = combinations([((cells.fact.id, cells.column), _rank(cells)) for cells in figures], 2)
    return tuple(rank < other_rank for (column, rank), (other, other_rank) in pairs if column == other)


def _at_a_glance(block: Block) -> list[object]:
    """Where each series of a chart peaks, or for a line whether it ends above its start."""
    if not isinstance(block, Chart):
        return []
    known = [
        [(value, name) for value, name in zip(s.values, block.categories, strict=True) if value is not None]
        for s in block.series
    ]
    return [points[-1][0] > points[0][0] if block.kind == "line" else max(points)[1] for points in known if points]
