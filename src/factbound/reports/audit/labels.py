"""Text that comes from the data or from the request, which a draft may repeat whatever it looks like."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property

from factbound.data import Profile
from factbound.ledger import Cell, Fact
from factbound.ledger.facts import SURVEY, is_numeric, is_temporal
from factbound.reports.audit.characters import normalise
from factbound.reports.audit.words import NUMBER, matches, mentions

_QUOTED = re.compile(r'["“‘「]([^"“‘「”’」]+)["”’」]')
_CONSTANT = re.compile(r"'([^']*)'\s+AS\b", re.IGNORECASE)
_STARTS = re.compile(r"(?<![A-Za-z\d])(?<!\d[.,])\S")
_GOES_ON = re.compile(r"[A-Za-z\d]|[.,]\d")
_DIGITS = re.compile(r"\d+")
_LETTER = re.compile(r"[^\W\d_]")
_CASELESS = re.compile(r"[\d ]")
_SUSPECT = (
    *("numerals", "quantities", "alterations", "changes", "comparatives", "comparisons", "thresholds"),
    *("greatest", "least", "extremes", "up", "down"),
)
_QUOTE_WORDS = 4
_LONGEST = 200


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
    def _given(self) -> set[str]:
        return {_tidy(label) for fact in self._facts for label in fact.labels.values()}

    @cached_property
    def _cells(self) -> set[str]:
        """Dates are no labels: they are cited."""
        cells = {
            row[column]
            for fact in self._facts
            for column, sql_type in enumerate(fact.types)
            if not is_numeric(sql_type) and not is_temporal(sql_type)
            for row in fact.rows
        }
        return {_tidy(cell) for cell in cells if isinstance(cell, str)}

    @cached_property
    def _constants(self) -> set[str]:
        return {text for fact in self._facts if fact.origin != SURVEY for text in _CONSTANT.findall(fact.formula)}

    @cached_property
    def _made_up(self) -> set[str]:
        """The text that a model gave its facts, except for bands such as "10-19", whose numbers the formula holds."""
        labels = (
            label
            for fact in self._facts
            if fact.origin != SURVEY
            for label in fact.labels.values()
            if not _is_band(label, fact.formula)
        )
        constants = (text for text in self._constants if not _DIGITS.search(text))
        return set(map(_tidy, (*labels, *constants))) - self._names

    @cached_property
    def _maskable(self) -> set[str]:
        """A label with no letter could pass for any figure, and one of a single letter is part of other words."""
        sized = (
            label for label in (self._names | self._given | self._cells) - self._made_up if 1 < len(label) <= _LONGEST
        )
        return {_spelling(label) for label in sized if _LETTER.search(label)}

    @cached_property
    def _lengths(self) -> dict[str, set[int]]:
        """By first letters, so that a line costs the same however many labels there are."""
        lengths: dict[str, set[int]] = {}
        for label in self._maskable:
            lengths.setdefault(label[:2].lower(), set()).add(len(label))
        return lengths

    def knows(self, text: str) -> bool:
        text = _tidy(text)
        return text in self._given or text in self._names or text in self._cells or text.casefold() == self._request

    def is_made_up(self, text: str) -> bool:
        """Typed into a fact by its author, and so no safer than what is typed into the draft."""
        return _tidy(text) in self._made_up

    def typed_verdicts(self, shown: Iterable[Cell]) -> Iterator[str]:
        """Faults for cells that tell a result in their author's words, as in SELECT 'Sales doubled' AS note."""
        for text in sorted(self._constants.intersection(shown)):
            if _tidy(text) not in self._names and (match := next(matches("verdicts", _tidy(text)), None)):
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


def _is_band(label: str, formula: str) -> bool:
    numbers = _DIGITS.findall(label)
    return bool(numbers) and all(number.strip("0") in formula for number in numbers)


def _tidy(text: str) -> str:
    return normalise(text).strip()


def _spelling(label: str) -> str:
    """A one-word label such as "Higher" or "Double" keeps its case, so as not to excuse that word in running text."""
    return label.lower() if _CASELESS.search(label) else label
