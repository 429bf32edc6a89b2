"""Cuts a line into sentences, each as the words that its author typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from factbound.catalogue import entries, languages
from factbound.reports.audit.labels import Labels, normalise
from factbound.reports.brief import Brief
from factbound.reports.pieces import Piece

NUMBER, NAME, BLANK = "\ue000", "\ue001", "\ue002"
"""What stands in a sentence's text for a cited number, for any other piece that was not typed, and for a label."""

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
    return re.compile("|".join(f"(?:{entry})" for entry in listed).replace("<NUMBER>", NUMBER), re.IGNORECASE)


def sentences(pieces: list[Piece], setting: Setting) -> Iterator[Sentence]:
    texts = [_stand_in(piece) for piece in pieces]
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
        members[next((index for index, end in enumerate(ends) if position < end), -1)].append(piece)
        at += len(stand_in)
    for start, end, inside in zip([0, *ends], ends, members, strict=False):
        yield Sentence(text[start:end], unmasked[start:end], owners[start:end], inside, setting)


def _stand_in(piece: Piece) -> str:
    if piece.kind == "typed":
        return normalise(re.sub(f"[{NUMBER}{NAME}{BLANK}]", "", piece.text))
    if piece.kind in ("emphasis", "guard"):
        return ""
    return NUMBER if piece.is_number else NAME
