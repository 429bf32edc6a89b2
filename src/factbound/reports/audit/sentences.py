"""Cuts a line into sentences, each as the words that its author typed."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from factbound.catalogue import entries, languages
from factbound.ledger.cells import Cells
from factbound.reports.audit.labels import Labels, normalise
from factbound.reports.brief import Brief
from factbound.reports.pieces import Piece

NUMBER, NAME, BLANK, CHOSEN = "\ue000", "\ue001", "\ue002", "\ue003"
"""What stands in a sentence's text for a cited number, any other cited piece, a label, and a chosen number."""

_SUSPECT = (
    *("quantities", "alterations", "changes", "comparatives", "comparisons", "thresholds"),
    *("greatest", "least", "extremes", "up", "down"),
)
_END = re.compile(r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)[.!?。]+[\"”’)]*(?:\s+|$)")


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

    @property
    def cited(self) -> list[Cells]:
        """What its figures show."""
        return [cells for piece in self.pieces if piece.kind == "figure" for cells in piece.cells]

    @property
    def guards(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.kind == "guard"]

    def types(self, name: object) -> bool:
        """Whether the author typed this row's name."""
        if not isinstance(name, str) or len(name) < 2 or name not in self.unmasked:
            return False
        return bool(re.search(rf"(?<!\w){re.escape(name)}(?![A-Za-z\d])", self.unmasked))

    def find(self, words: str, *, unless: str = "") -> Iterator[re.Match[str]]:
        """Matches of one of the catalogues' word lists, outside matches of another."""
        excused = [match.span() for match in pattern(unless).finditer(self.text)] if unless else []
        for match in pattern(words).finditer(self.text):
            if not any(start <= match.start() and match.end() <= end for start, end in excused):
                yield match

    def tests_over(self, match: re.Match[str]) -> list[str]:
        """The conditions that cover these words."""
        whole = [test for piece in self.pieces if piece.whole_sentence for test in piece.tests]
        return [*whole, *self.owners[match.start()].tests]


@cache
def pattern(words: str) -> re.Pattern[str]:
    """A draft may mix languages, so every language's list applies."""
    listed = [entry for lang in languages() for entry in entries(lang, "audit").get(words, [])]
    joined = "|".join(f"(?:{entry})" for entry in listed)
    return re.compile(joined.replace("<NUMBER>", NUMBER).replace("<CHOSEN>", CHOSEN), re.IGNORECASE)


def sentences(pieces: list[Piece], setting: Setting) -> Iterator[Sentence]:
    texts = [_stand_in(piece, setting.labels) for piece in pieces]
    owners = [piece for piece, text in zip(pieces, texts, strict=True) for _ in text]
    unmasked = "".join(texts)
    chars = list(unmasked)
    for start, end in setting.labels.spans(unmasked):
        if not _is_plain_word(unmasked[start:end]):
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


def _is_plain_word(label: str) -> bool:
    """A label such as "orders" needs no excuse, and blanking it would hide the phrases that it is part of."""
    is_word = bool(re.fullmatch("[a-z]+", label))
    return is_word and not any(pattern(words).search(f"{NUMBER} {label}") for words in _SUSPECT)


def _stand_in(piece: Piece, labels: Labels) -> str:
    if piece.kind == "typed" or (piece.kind == "label" and labels.is_made_up(piece.text)):
        return normalise(re.sub(f"[{NUMBER}-{CHOSEN}]", "", piece.text))
    if piece.kind in ("emphasis", "guard"):
        return ""
    return NUMBER if piece.is_number else CHOSEN if piece.kind == "chosen" else NAME
