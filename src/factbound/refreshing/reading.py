"""Reads a piece of a draft against one ledger: whether it holds, and what it then says."""

from dataclasses import dataclass

from factbound.errors import FormulaError
from factbound.ledger import Ledger
from factbound.ledger.facts import is_temporal
from factbound.reports.compile import Brief
from factbound.reports.document import plain
from factbound.reports.pieces import Piece
from factbound.reports.prose import Prose


@dataclass(frozen=True)
class Reading:
    text: str
    gist: tuple[str, ...]
    """What it says once its numbers and dates are set aside: the names, and the words that facts chose."""
    cites: bool
    faults: tuple[str, ...]


class Reader:
    def __init__(self, ledger: Ledger, brief: Brief) -> None:
        self._prose = Prose(ledger, brief)

    def read(self, source: str, kind: str) -> Reading:
        self._prose.faults.clear()
        try:
            rendered = self._prose.render(source, kind, "tile" if kind == "@kpi" else "")
        except FormulaError as error:
            return Reading("", (), True, (str(error),))
        gist = tuple(_gist(piece) for piece in rendered.pieces)
        cites = any(piece.cells for piece in rendered.pieces)
        return Reading(plain(rendered.line), gist, cites, tuple(self._prose.faults))


def _gist(piece: Piece) -> str:
    if piece.kind != "figure":
        return piece.text
    (cells,) = piece.cells
    fact, ranked = cells.fact, bool(cells.selector)
    # Which rows were picked counts as much as what is shown of them, unless they are only the latest dates.
    rows = [str(fact.rows[row][0]) for row in cells.rows] if ranked and not is_temporal(fact.types[0]) else []
    if piece.is_number:
        return f"{rows}{piece.text.startswith('−')}"
    return "" if is_temporal(fact.types[cells.column or 0]) else piece.text
