"""Rules on numbers: each one cites a fact, or is marked as what it is."""

import re
from collections.abc import Iterator

from factbound.catalogue import entries, languages
from factbound.reports.audit.sentences import NUMBER, Sentence, pattern
from factbound.reports.values import shows_unit

_ADVICE = ("@action", "@define")
_LINK = re.compile(r"(?:https?|ftp|file|mailto|javascript|data):\S|\bwww\.|\]\(|</?[a-z][^<>]*>", re.IGNORECASE)
_LONGEST_MARK = 40


def typed_quantities(sentence: Sentence) -> Iterator[str]:
    fix = "If it is chosen rather than measured, write {~…}." if sentence.setting.kind in _ADVICE else ""
    for match in sentence.find("numerals", unless="harmless"):
        yield f'"{match[0]}" is a typed number. Cite a fact; dates and periods are facts too. {fix}'.strip()
    for match in sentence.find("quantities", unless="harmless"):
        if not _is_tested(match[0], sentence.tests_over(match)):
            yield f'"{match[0].strip()}" is a quantity in words. Cite a fact, or leave it out. {fix}'.strip()


def _is_tested(words: str, tests: list[str]) -> bool:
    """ "Doubled" may stand under a condition that compares with 2, and "half" under one with 0.5."""
    thresholds = {float(number) for test in tests for number in re.findall(r"(?<![\w.])\d*\.?\d+", test)}
    return any(
        re.search(word, words, re.IGNORECASE) and thresholds.intersection(numbers)
        for lang in languages()
        for word, numbers in entries(lang, "audit")["tested_quantities"].items()
    )


def altered_figures(sentence: Sentence) -> Iterator[str]:
    """A sign, a unit or a second figure stuck to a figure would make it another number."""
    for match in sentence.find("alterations"):
        typed = match[0].replace(NUMBER, "{…}").strip()
        yield f'"{typed}" changes a figure. Code writes each sign, scale, percent and currency from the fact\'s unit.'


def wrong_units(sentence: Sentence) -> Iterator[str]:
    for match in sentence.find("other_units"):
        if shows_unit(unit := sentence.owners[match.start()].unit):
            yield f'"{match[0][1:].strip()}" follows a figure whose unit is {unit}, which code writes.'
    for match in sentence.find("multiples"):
        cells = sentence.owners[match.start()].cells[0]
        if cells.column is None or "INT" in cells.fact.types[cells.column]:
            yield f'"{match[0][1:].strip()}" turns a count into a multiple. Record the ratio as a fact with the unit x.'


def misplaced_marks(sentence: Sentence) -> Iterator[str]:
    setting = sentence.setting
    if any(sentence.find("reported", unless="defining")):
        yield "{~…} is for a number that is chosen. Cite a fact for what happened."
    for piece in sentence.pieces:
        if piece.kind == "chosen" and setting.kind not in _ADVICE:
            yield f"{{~{piece.text}}}: a chosen number may stand only in an @action or @define line."
        elif piece.kind == "chosen" and (len(piece.text) > _LONGEST_MARK or pattern("changes").search(piece.text)):
            yield f"{{~{piece.text[:20]}…}}: mark only the number and its unit."
        elif piece.kind == "author" and not (setting.brief.by_person or piece.text in setting.brief.authored):
            yield "{author …} is for a person who edits the finished draft. Cite a fact."
        elif piece.kind == "label" and not setting.labels.knows(piece.text):
            yield f'{{"{piece.text}"}} is not a name or a value in the data.'


def links(sentence: Sentence) -> Iterator[str]:
    marked = [piece.text for piece in sentence.pieces if piece.kind == "chosen"]
    if match := _LINK.search(" ".join([sentence.text, *marked])):
        yield f'"{match[0]}": a report holds no links, images or HTML.'


def repeated_unit(unit: str, following: str) -> int:
    """How many characters after a figure only repeat the unit that code has written."""
    words = [entries(lang, "audit")["unit_words"].get(unit) for lang in languages()]
    match = re.match(rf"\s?(?:{'|'.join(filter(None, [*words, re.escape(unit)]))})(?![A-Za-z])", following)
    return match.end() if match and not pattern("unit_lookalikes").match(following.lstrip()) else 0
