"""Text that comes from the data or from the request, which a draft may repeat whatever it looks like."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from factbound.data import Profile
from factbound.ledger import Fact
from factbound.ledger.facts import SURVEY
from factbound.reports.audit.characters import normalise
from factbound.reports.audit.words import NUMBER, matches, mentions

_QUOTED = re.compile(r'["“‘「]([^"“‘「”’」]+)["”’」]')
_CONSTANT = re.compile(r"'([^']*)'\s+AS\b", re.IGNORECASE)
_STARTS = re.compile(r"(?<![A-Za-z\d])(?<!\d[.,])\S")
_GOES_ON = re.compile(r"[A-Za-z\d]|[.,]\d")
_LETTER = re.compile(r"[^\W\d_]")
_CASELESS = re.compile(r"[\d ]")
_SUSPECT = (
    *("numerals", "quantities", "alterations", "changes", "comparatives", "comparisons", "thresholds"),
    *("greatest", "least", "extremes", "up", "down"),
)
_QUOTE_WORDS = 4
_LONGEST = 200


def _wordings(fact: Fact) -> Iterator[str]:
    """The text in a fact that its author made up, except for bands such as "10-19" that the formula sets."""
    for text in (*_CONSTANT.findall(fact.formula), *fact.labels.values()):
        numbers = re.findall(r"\d+", text)
        if not numbers or not all(number.strip("0") in fact.formula for number in numbers):
            yield _tidy(text)


class Labels:
    def __init__(self, profile: Profile, facts: Iterable[Fact], request: str) -> None:
        self._profile = profile
        self._facts = list(facts)
        self._request = _tidy(request).casefold()
        self._needs_excuse: dict[str, bool] = {}

    @cached_property
    def _names(self) -> set[str]:
        tables = self._profile.tables
        names = [name for table in tables for name in (table.name, table.source)]
        names += [text for table in tables for column in table.columns for text in (column.name, *column.values)]
        names += [name.replace("_", " ") for name in names if "_" in name]
        return set(map(_tidy, names))

    @cached_property
    def _all(self) -> set[str]:
        cells = {cell for fact in self._facts for row in fact.rows for cell in row if isinstance(cell, str)}
        given = {label for fact in self._facts for label in fact.labels.values()}
        return self._names | set(map(_tidy, cells | given))

    @cached_property
    def _made_up(self) -> set[str]:
        return {text for fact in self._facts if fact.origin != SURVEY for text in _wordings(fact)} - self._names

    @cached_property
    def _maskable(self) -> set[str]:
        """A label with no letter could pass for any figure, and one of a single letter is part of other words."""
        sized = (label for label in self._all - self._made_up if 1 < len(label) <= _LONGEST)
        return {_spelling(label) for label in sized if _LETTER.search(label)}

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """By first letters, so that a line costs the same however many labels there are."""
        lengths: dict[str, set[int]] = {}
        for label in self._maskable:
            lengths.setdefault(label[:2].lower(), set()).add(len(label))
        return lengths

    def knows(self, text: str) -> bool:
        return _tidy(text) in self._all or _tidy(text).casefold() == self._request

    def is_made_up(self, text: str) -> bool:
        """Typed into a fact by its author, and so no safer than what is typed into the draft."""
        return bool(self._made_up) and _tidy(text) in self._made_up

    def typed_verdicts(self, shown: Iterable[str]) -> Iterator[str]:
        """Faults for cells that tell a result in their author's words, as in SELECT 'Sales doubled' AS note."""
        for text in filter(self.is_made_up, shown):
            if match := next(matches("verdicts", _tidy(text)), None):
                yield f'"{match[0]}" was typed into the fact\'s formula, and proves nothing. Cite a computed value.'

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where labels, and quotations from the request, stand in a normalised text."""
        for match in _QUOTED.finditer(text):
            quote = match[1].casefold().strip(" .,")
            if quote in self._request and (len(quote.split()) >= _QUOTE_WORDS or quote == self._request.strip(" .,")):
                yield match.span(1)
        for start in (match.start() for match in _STARTS.finditer(text)):
            for end in (start + length for length in self._lengths.get(text[start : start + 2].lower(), ())):
                if end <= len(text) and not _GOES_ON.match(text, end) and self._is_excused(text[start:end]):
                    yield start, end

    def _is_excused(self, text: str) -> bool:
        """A plain word such as "orders" needs no excuse, and blanking it would hide the phrases that it is part of."""
        if _spelling(text) not in self._maskable:
            return False
        if text not in self._needs_excuse:
            is_word = text.isalpha() and text == text.lower()
            self._needs_excuse[text] = not is_word or mentions(f"{NUMBER} {text}", *_SUSPECT)
        return self._needs_excuse[text]


def _tidy(text: str) -> str:
    return normalise(text).strip()


def _spelling(label: str) -> str:
    """A one-word label such as "Higher" or "Double" keeps its case, so as not to excuse that word in running text."""
    return label.lower() if _CASELESS.search(label) else label
