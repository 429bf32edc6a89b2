"""Turns the words of a draft into audited spans. No text of a draft reaches a document by another way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from factbound.ledger import Cell, Ledger
from factbound.ledger.cells import Cells
from factbound.reports.audit import Labels, Setting, audit
from factbound.reports.audit.units import repeated_unit, wrong_label_units
from factbound.reports.brief import Brief
from factbound.reports.citations import Citations, Figure
from factbound.reports.document import Line, Span
from factbound.reports.draft.inline import parse_inline
from factbound.reports.particles import fit_particle
from factbound.reports.pieces import Piece, Resolver
from factbound.reports.values import shows_unit


@dataclass(frozen=True)
class Rendered:
    line: Line
    pieces: list[Piece]

    @property
    def cells(self) -> tuple[Cells, ...]:
        """What its figures show."""
        return tuple(cells for piece in self.pieces if piece.kind == "figure" for cells in piece.cells)


class Prose:
    def __init__(self, ledger: Ledger, brief: Brief) -> None:
        self.citations = Citations(ledger)
        self.faults: list[str] = []
        self.marked: dict[str, list[str]] = {"chosen": [], "author": []}
        self.lang = brief.lang
        self.reveal = ledger.dataset.pseudonyms.reveal
        self._facts = ledger.facts
        self._labels = Labels(ledger.dataset.profile, ledger.facts.values(), brief.request)
        self._brief = brief

    def render(self, source: str, kind: str, style: str = "") -> Rendered:
        resolver = Resolver(self._facts, self.lang, self.reveal, style)
        pieces = _tidied(list(resolver.resolve(parse_inline(source.strip()))))
        self.faults += audit(pieces, Setting(self._labels, kind, self._brief))
        for piece in pieces:
            if piece.kind == "figure" and not piece.is_number:
                self.check_cells(piece.cells[0].values)
        spans: list[Span] = []
        emphasis = {"**": False, "*": False}
        for piece in pieces:
            for cells in piece.cells:
                self.citations.rely_on(cells.fact)
            span = Span(self.reveal(piece.text), bold=emphasis["**"], italic=emphasis["*"])
            if piece.kind == "emphasis":
                emphasis[piece.text] = not emphasis[piece.text]
            elif piece.kind == "figure":
                cited = self.citations.cite(piece.cells[0].fact)
                cited.figures.append(Figure(piece.address, piece.text, piece.cells[0]))
                spans.append(replace(span, text=piece.text, citation=cited.number, address=piece.address))
            elif piece.kind in ("chosen", "author"):
                self.marked[piece.kind].append(piece.text)
                spans.append(replace(span, mark="chosen" if piece.kind == "chosen" else "author"))
            elif piece.text:
                spans.append(span)
        return Rendered(tuple(spans), pieces)

    def check_label(self, label: Rendered, unit: str) -> None:
        """The name of a key figure or a column, against the unit of its values."""
        self.faults += wrong_label_units("".join(piece.text for piece in label.pieces if piece.kind == "typed"), unit)

    def check_cells(self, shown: Iterable[Cell]) -> None:
        self.faults += self._labels.typed_verdicts(shown)


def _tidied(pieces: list[Piece]) -> list[Piece]:
    """Fits typed text to what code puts beside it: no gap where a guard stood, no second unit, the right particle."""
    tidy: list[Piece] = []
    last: int | None = None
    for piece in pieces:
        before = None if last is None else tidy[last]
        if piece.whole_sentence and before and last is not None and before.kind == "typed":
            tidy[last] = replace(before, text=before.text.rstrip(" "))
        elif piece.kind == "typed":
            piece = replace(piece, text=_fitted(before, piece.text))
        if piece.kind not in ("guard", "emphasis"):
            last = len(tidy)
        tidy.append(piece)
    return tidy


def _fitted(before: Piece | None, text: str) -> str:
    if before is None or (before.kind == "typed" and re.search(r"(^| )$", before.text)):
        return text.lstrip(" ")
    if before.kind == "typed":
        return text
    if before.is_number and shows_unit(before.unit):
        text = text[repeated_unit(before.unit, text) :]
    return fit_particle(before.text, text)
