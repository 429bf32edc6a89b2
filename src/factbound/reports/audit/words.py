"""Looks up the word lists of catalogue/LANG/audit.toml in a text."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

from factbound.catalogue import entries, languages

NUMBER, NAME, BLANK, CHOSEN = "\ue000", "\ue001", "\ue002", "\ue003"
"""What stands in a sentence's text for a cited number, any other cited piece, a label, and a chosen number."""


def matches(words: str, text: str) -> Iterator[re.Match[str]]:
    for lang in _languages_of(text):
        if pattern := _pattern(lang, words):
            yield from pattern.finditer(text)


def mentions(text: str, *lists: str) -> bool:
    return any(any(matches(words, text)) for words in lists)


def table(name: str) -> Iterator[tuple[str, Any]]:
    """The entries of one of the catalogues' tables, in every language."""
    for lang in languages():
        yield from entries(lang, "audit")[name].items()


def _languages_of(text: str) -> list[str]:
    """A draft may mix languages. One whose letters are not in the text is skipped, and its lists are never compiled."""
    return [lang for lang, letters in _letters() if letters.search(text)]


@cache
def _letters() -> list[tuple[str, re.Pattern[str]]]:
    return [(lang, re.compile(entries(lang, "report")["letters"])) for lang in languages()]


@cache
def _pattern(lang: str, words: str) -> re.Pattern[str] | None:
    catalogue = entries(lang, "audit")

    def expanded(source: str) -> str:
        return re.sub(r"(?<!\?P)<([A-Z_]+)>", lambda match: f"(?:{expanded(catalogue['terms'][match[1]])})", source)

    source = "|".join(catalogue.get(words, [])).replace("<NUMBER>", NUMBER).replace("<CHOSEN>", CHOSEN)
    return re.compile(expanded(source).replace(r"\b", catalogue["word_edge"]), re.IGNORECASE) if source else None
