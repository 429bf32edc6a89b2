"""Text that comes from the data or from the request, which a draft may repeat whatever it looks like."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

from factbound.data import Profile
from factbound.ledger import Fact
from factbound.ledger.facts import SURVEY

_QUOTED = re.compile(r'["“‘「]([^"“‘「”’」]+)["”’」]')
_CONSTANT = re.compile(r"'([^']*)'\s+AS\b", re.IGNORECASE)
_STARTS = re.compile(r"(?<![A-Za-z\d])(?<!\d[.,])\S")
_GOES_ON = re.compile(r"[A-Za-z\d]|[.,]\d")
_FILLERS = "\u115f\u1160\u2800"
_QUOTE_WORDS = 4
_LONGEST = 200


def normalise(text: str) -> str:
    """One spelling for lookalike characters, and no invisible ones."""
    if not text.isascii():
        text = "".join(filter(_is_visible, unicodedata.normalize("NFKC", text)))
    return re.sub(r"\s+", " ", text)


def _is_visible(char: str) -> bool:
    return char not in _FILLERS and unicodedata.category(char) not in ("Cf", "Mn")


def _wordings(fact: Fact) -> Iterator[str]:
    """The text in a fact that its author made up, except for bands such as "10-19" that the formula sets."""
    for text in (*_CONSTANT.findall(fact.formula), *fact.labels.values()):
        numbers = re.findall(r"\d+", text)
        if not numbers or not all(number.strip("0") in fact.formula for number in numbers):
            yield normalise(text).strip()


class Labels:
    def __init__(self, profile: Profile, facts: Iterable[Fact], request: str) -> None:
        self._profile = profile
        self._facts = list(facts)
        self._request = normalise(request).casefold().strip()

    @cached_property
    def _names(self) -> set[str]:
        tables = self._profile.tables
        names = [name for table in tables for name in (table.name, table.source)]
        names += [text for table in tables for column in table.columns for text in (column.name, *column.values)]
        names += [name.replace("_", " ") for name in names if "_" in name]
        return {normalise(name).strip() for name in names}

    @cached_property
    def _all(self) -> set[str]:
        cells = {cell for fact in self._facts for row in fact.rows for cell in row if isinstance(cell, str)}
        given = {label for fact in self._facts for label in fact.labels.values()}
        return self._names | {normalise(text).strip() for text in cells | given}

    @cached_property
    def _made_up(self) -> set[str]:
        return {text for fact in self._facts if fact.origin != SURVEY for text in _wordings(fact)} - self._names

    @cached_property
    def _maskable(self) -> set[str]:
        """A label with no letter could pass for any figure, and one of a single letter is part of other words."""
        sized = (label for label in self._all - self._made_up if 1 < len(label) <= _LONGEST)
        # A one-word label such as "Higher" or "Double" keeps its case, so as not to excuse that word in running text.
        return {_spelling(label) for label in sized if re.search(r"[^\W\d_]", label)}

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """By first letters, so that a line costs the same however many labels there are."""
        lengths: dict[str, set[int]] = {}
        for label in self._maskable:
            lengths.setdefault(label[:2].lower(), set()).add(len(label))
        return lengths

    def knows(self, text: str) -> bool:
        return normalise(text).strip() in self._all or normalise(text).casefold().strip() == self._request

    def is_made_up(self, text: str) -> bool:
        """Typed into a fact by its author, and so no safer than what is typed into the draft."""
        return normalise(text).strip() in self._made_up

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where labels, and quotations from the request, stand in a normalised text."""
        for match in _QUOTED.finditer(text):
            quote = match[1].casefold().strip(" .,")
            if quote in self._request and (len(quote.split()) >= _QUOTE_WORDS or quote == self._request.strip(" .,")):
                yield match.span(1)
        for start in (match.start() for match in _STARTS.finditer(text)):
            for end in (start + length for length in self._lengths.get(text[start : start + 2].lower(), ())):
                if end <= len(text) and not _GOES_ON.match(text, end) and _spelling(text[start:end]) in self._maskable:
                    yield start, end


def _spelling(label: str) -> str:
    return label.lower() if re.search(r"[\d ]", label) else label
