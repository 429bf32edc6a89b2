"""Rules on what is typed beside a cited figure: a sign, a scale or a unit can make it another number."""

import re
from collections.abc import Iterator

from factbound.reports.audit.sentences import Sentence
from factbound.reports.audit.words import CHOSEN, NUMBER, mentions, table
from factbound.reports.pieces import Piece
from factbound.reports.values import is_currency, shows_unit

_BRACKETED = re.compile(r"\((?:in |단위: ?)?([^()]+)\)|(%|(?<= in )[A-Z]{3})$")


def altered_figures(sentence: Sentence) -> Iterator[str]:
    for match in sentence.find("alterations"):
        typed = re.sub(f"[{NUMBER}{CHOSEN}]", "{…}", match[0]).strip()
        yield f'"{typed}" changes a figure. Code writes each sign, scale, percent and currency from the fact\'s unit.'


def wrong_units(sentence: Sentence) -> Iterator[str]:
    for match in sentence.find("other_units"):
        if shows_unit(unit := sentence.figure_in(match).unit):
            yield f'"{match[0][1:].strip()}" follows a figure whose unit is {unit}, which code writes.'
    for match in sentence.find("multiples"):
        if _is_count(sentence.figure_in(match)):
            yield f'"{match[0][1:].strip()}" turns a count into a multiple. Record the ratio as a fact with the unit x.'


def _is_count(figure: Piece) -> bool:
    return all(cells.column is None or "INT" in cells.fact.types[cells.column] for cells in figure.cells)


def wrong_measures(sentence: Sentence) -> Iterator[str]:
    """ "{delay} weeks", where the fact is in days."""
    for match in re.finditer(rf"{NUMBER}(?=[ -]?(\w+))", sentence.text):
        unit = sentence.figure_in(match).unit
        if unit and (own := _measure(unit)) and _measure(match[1]) not in ("", own):
            yield f'"{match[1]}" follows a figure whose unit is {unit}. Write that unit, or record the converted value.'


def _measure(word: str) -> str:
    if mentions(word, "unit_lookalikes"):
        return ""
    return next((name for name, words in table("measures") if re.match(rf"(?i)(?:{words})(?![a-z])", word)), "")


def typed_scales(sentence: Sentence) -> Iterator[str]:
    for match in sentence.find("label_scales") if sentence.setting.kind in ("label", "caption") else ():
        yield f'"{match[0]}" changes the values that it names. Leave it out: code writes their scale.'


def wrong_label_units(label: str, unit: str) -> Iterator[str]:
    """ "Revenue (USD)" over won, or "Share (%)" over counts."""
    for match in _BRACKETED.finditer(label):
        typed = (match[1] or match[2]).strip()
        named = {name for name, words in table("unit_words") if re.fullmatch(words, typed)}
        named |= {typed} if is_currency(typed) else set()
        # Code writes no currency for a value that has no unit, so a label may supply one.
        if named and unit not in named and (shows_unit(unit) or "%" in named) and (typed, unit) != ("%", "pp"):
            yield f'"{typed}" is not the unit of these values. Leave it out: code writes the fact\'s unit.'


def repeated_unit(unit: str, following: str) -> int:
    """How many characters after a figure only repeat the unit that code has written."""
    spellings = [*(words for name, words in table("unit_words") if name == unit), re.escape(unit)]
    match = re.match(rf"\s?(?:{'|'.join(spellings)})(?![A-Za-z])", following)
    return match.end() if match and not mentions(following.lstrip(), "unit_lookalikes") else 0
