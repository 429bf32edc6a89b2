"""Cuts a line into sentences, each as the words that its author typed."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from factbound.ledger.cells import Cells
from factbound.reports.audit.characters import normalise
from factbound.reports.audit.labels import Labels
from factbound.reports.audit.words import BLANK, CHOSEN, NAME, NUMBER, matches
from factbound.reports.brief import Brief
from factbound.reports.draft.inline import FULL_STOP
from factbound.reports.pieces import Piece

_END = re.compile(rf"{FULL_STOP}[\"”’)]*(?:\s+|$)")
_BARE_NUMBER = re.compile(r"\d[\d.,]*")


@dataclass(frozen=True)
class Setting:
    labels: Labels
    kind: str
    """The kind of draft line."""
    brief: Brief


@dataclass(frozen=True)
class Sentence:
    text: str
    """With labels blanked out."""
    unmasked: str
    owners: list[Piece]
    """The piece behind each character."""
    pieces: list[Piece]
    setting: Setting

    @cached_property
    def cited(self) -> list[Cells]:
        """What its figures show."""
        return [cells for piece in self.pieces if piece.kind == "figure" for cells in piece.cells]

    @cached_property
    def guards(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind == "guard"]

    @cached_property
    def whole_tests(self) -> list[str]:
        """The conditions that cover all of it."""
        return [test for guard in self.guards if guard.whole_sentence for test in guard.tests]

    def typed(self, name: object) -> re.Match[str] | None:
        """Where the author typed this row's name."""
        if not isinstance(name, str) or len(name) < 2 or name not in self.unmasked:
            return None
        return re.search(rf"(?<!\w){re.escape(name)}(?![A-Za-z\d])", self.unmasked)

    def find(self, words: str, *, unless: str = "") -> list[re.Match[str]]:
        """Matches of one of the catalogues' word lists, outside matches of another."""
        return self.outside(matches(words, self.text), unless)

    def outside(self, found: Iterable[re.Match[str]], *lists: str) -> list[re.Match[str]]:
        if not (found := list(found)):
            return []
        excused = {at for words in lists for match in matches(words, self.text) for at in range(*match.span())}
        return [match for match in found if not excused.issuperset(range(*match.span()))]

    def tests_over(self, match: re.Match[str]) -> list[str]:
        """The conditions that cover these words. In Korean the deciding word of a comparison comes last."""
        return [*self.whole_tests, *(self.owners[match.start()].tests or self.owners[match.end() - 1].tests)]

    def figure_in(self, match: re.Match[str]) -> Piece:
        return self.owners[match.start() + match[0].index(NUMBER)]


def sentences(pieces: list[Piece], setting: Setting) -> Iterator[Sentence]:
    texts = [_stand_in(piece, setting.labels) for piece in pieces]
    owners = [piece for piece, text in zip(pieces, texts, strict=True) for _ in text]
    unmasked = "".join(texts)
    chars = list(unmasked)
    for start, end in setting.labels.spans(unmasked):
        chars[start:end] = BLANK * (end - start)
    text = "".join(chars)
    ends = sorted({*(match.end() for match in _END.finditer(text)), len(text)})
    members: list[list[Piece]] = [[] for _ in ends]
    at = 0
    for piece, stand_in in zip(pieces, texts, strict=True):
        # A guard written after the full stop belongs to the sentence that it follows.
        position = max(0, len(text[:at].rstrip()) - 1) if piece.whole_sentence else at
        members[min(bisect_right(ends, position), len(ends) - 1)].append(piece)
        at += len(stand_in)
    for start, end, inside in zip([0, *ends], ends, members, strict=False):
        yield Sentence(text[start:end], unmasked[start:end], owners[start:end], inside, setting)


def _stand_in(piece: Piece, labels: Labels) -> str:
    seen = normalise(piece.text)
    if piece.kind == "typed" or (piece.kind == "label" and labels.is_made_up(piece.text)):
        return seen
    if piece.kind in ("emphasis", "guard") or not seen:
        return ""
    if piece.kind == "chosen":
        return CHOSEN
    # A year, or a label such as "3", can be made into another number just as a figure can.
    return NUMBER if piece.is_number or (piece.kind != "author" and _BARE_NUMBER.fullmatch(seen)) else NAME
