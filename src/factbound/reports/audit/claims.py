"""Rules on words that claim something: comparisons, directions and winners."""

import re
from collections.abc import Iterator

from factbound.reports.audit.sentences import Sentence, pattern

_FIX = "Add {if CONDITION} to the sentence, or write {change: rose #|fell #}."
_EXTREMES = {"greatest": r"\b(max|top)\s", "least": r"\b(min|bottom)\s", "extremes": r"\b(max|top|min|bottom)\s"}


def _selectors(sentence: Sentence) -> str:
    return " ".join(cells.selector for cells in sentence.cited)


def _asserted(sentence: Sentence, words: str) -> Iterator[re.Match[str]]:
    """Matches that no condition covers, and that the sentence states rather than supposes."""
    for match in sentence.find(words, unless="no_claim"):
        if not sentence.tests_over(match):
            yield match


def unguarded_claims(sentence: Sentence) -> Iterator[str]:
    kind = sentence.setting.kind
    if kind == "@define":
        for match in sentence.find("changes", unless="defining"):
            if not sentence.tests_over(match):
                yield f'"{match[0]}" reports a change, which is no definition. {_FIX}'
    if kind in ("@define", "label"):
        return
    selectors = _selectors(sentence)
    if re.search(_EXTREMES["least"], selectors) and pattern("losses").search(sentence.text):
        selectors += " max "  # The largest drop is the least change.
    unproven = [
        match for words, needed in _EXTREMES.items() if not re.search(needed, selectors)
        for match in _asserted(sentence, words)
    ]  # fmt: skip
    for match in unproven:
        yield f'"{match[0]}" needs proof in its sentence: a row picked by [max column] or [min column], or {{if …}}.'
    # Advice says what should rise or be lower, which claims nothing about the data.
    lists = ["changes"] if kind == "@action" else ["changes", "comparatives", "comparisons"]
    if kind != "@action" and not re.search("[<>]", selectors):
        lists.append("thresholds")
    if sum(piece.kind == "guard" and piece.sign is not None for piece in sentence.pieces) > 1:
        for match in _asserted(sentence, "contrasts"):
            yield f'"{match[0]}" sets two changes against each other. Add {{if a < 0 and b > 0}} with their signs.'
    claims = list(dict.fromkeys(match[0].strip() for words in lists for match in _asserted(sentence, words)))
    if claims:
        yield f'"{", ".join(claims)}" claims something that no fact is tied to. {_FIX}'
    for match in _asserted(sentence, "periods") if kind != "@action" else ():
        yield f'"{match[0]}" names a period. Cite it from a fact, or add {{if CONDITION}}.'


def wrong_directions(sentence: Sentence) -> Iterator[str]:
    for words, wrong_sign in (("up", -1), ("down", 1)):
        for match in pattern(words).finditer(sentence.text):
            if sentence.owners[match.start()].sign == wrong_sign:
                yield f'"{match[0]}" goes against the value\'s sign. The order is {{value: if positive|if negative}}.'


def hidden_falls(sentence: Sentence) -> Iterator[str]:
    if not sentence.guards and not any(pattern(words).search(sentence.text) for words in ("down", "shortfalls")):
        for piece in sentence.pieces:
            if piece.hides_minus:
                yield f"|abs hides that {piece.address} is negative. Write {{{piece.address}: rose #|fell #}}."


def wrong_winners(sentence: Sentence) -> Iterator[str]:
    """A name typed beside a figure of the row that [max …] picks would stay when another row wins."""
    figures = sentence.cited
    if any(piece.whole_sentence for piece in sentence.pieces):
        return
    for cells in figures:
        if not _ranks(cells.selector):
            continue
        keyed = {row for other in figures if other.fact.id == cells.fact.id and not _ranks(other.selector)
                 for row in other.rows}  # fmt: skip
        for place, row in enumerate(cells.fact.rows):
            name = row[0]
            if place not in keyed and sentence.types(name):
                address = f"{cells.fact.id}[{cells.selector}].{cells.fact.columns[0]}"
                yield f'"{name}" is typed beside a row that is picked by rank. Write {{{address}}}.'
                return


def _ranks(selector: str) -> bool:
    return bool(re.match(_EXTREMES["extremes"], selector))
