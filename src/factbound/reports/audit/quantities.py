"""Rules on numbers: each one cites a fact, or is marked as what it is."""

import re
from collections import Counter
from collections.abc import Iterator

from factbound.reports.audit.sentences import Sentence
from factbound.reports.audit.words import CHOSEN, mentions, table

_ADVICE = ("@action", "@define")
_LINK = re.compile(r"(?:https?|ftp|file|mailto|javascript|data):\S|\bwww\.|\]\(|</?[a-z][^<>]*>", re.IGNORECASE)
_LONGEST_MARK = 40


def typed_quantities(sentence: Sentence) -> Iterator[str]:
    fix = " If it is chosen rather than measured, write {~…}." if sentence.setting.kind in _ADVICE else ""
    for match in sentence.find("numerals", unless="harmless") + _other_numerals(sentence):
        yield f'"{match[0]}" is a typed number. Cite a fact; dates and periods are facts too.{fix}'
    spelled = [
        *(match for match in sentence.find("quantities", unless="harmless") if not _is_tested(match, sentence)),
        *(match for match in sentence.find("taken_apart") if mentions(re.sub(r"[\W_]", "", match[0]), "quantities")),
    ]
    for match in spelled:
        yield f'"{match[0].strip()}" is a quantity in words. Cite a fact, or leave it out.{fix}'


def _other_numerals(sentence: Sentence) -> list[re.Match[str]]:
    """Whatever else Unicode gives a value: ½, Ⅶ, ⑧, ², 萬."""
    numerals = "".join(sorted(char for char in set(sentence.text) if char.isnumeric() and not char.isdecimal()))
    return sentence.outside(re.finditer(f"[{numerals}]+", sentence.text), "harmless") if numerals else []


def _is_tested(match: re.Match[str], sentence: Sentence) -> bool:
    """ "Doubled" may stand under a condition that compares with 2, and "half" under one with 0.5."""
    tests = " ".join(sentence.tests_over(match))
    thresholds = {float(number) for number in re.findall(r"(?<![\w.])\d*\.?\d+", tests)}
    return any(
        thresholds.intersection(numbers) and re.search(word, match[0], re.IGNORECASE)
        for word, numbers in table("tested_quantities")
    )


def typed_counts(sentence: Sentence) -> Iterator[str]:
    """{count(p[top 45 x])} shows whatever number was typed into it, so it may only say how many were picked."""
    picks = Counter((cells.fact.id, cells.selector) for cells in sentence.cited)
    for piece in sentence.pieces:
        if piece.kind == "figure" and piece.address.startswith("count("):
            (cells,) = piece.cells
            is_typed = re.search(rf"\b(top|bottom)\s+{len(cells.rows)}\s", cells.selector)
            if is_typed and picks[cells.fact.id, cells.selector] == 1 and not mentions(sentence.text, "picked"):
                yield f"{{{piece.address}}} only repeats the number typed into it. Cite a count from the data."


def misplaced_marks(sentence: Sentence) -> Iterator[str]:
    setting = sentence.setting
    if CHOSEN in sentence.text and _tells_a_result(sentence):
        yield "{~…} is for a number that is chosen. Cite a fact for what happened."
    for piece in sentence.pieces:
        if piece.kind == "chosen" and setting.kind not in _ADVICE:
            yield f"{{~{piece.text}}}: a chosen number may stand only in an @action or @define line."
        elif piece.kind == "chosen" and (len(piece.text) > _LONGEST_MARK or mentions(piece.text, "changes")):
            yield f"{{~{piece.text[:20]}…}}: mark only the number and its unit."
        elif piece.kind == "author" and not (setting.brief.by_person or piece.text in setting.brief.authored):
            yield "{author …} is for a person who edits the finished draft. Cite a fact."
        elif piece.kind == "label" and not setting.labels.knows(piece.text):
            yield f'{{"{piece.text}"}} is not a name or a value in the data.'


def _tells_a_result(sentence: Sentence) -> bool:
    """ "Revenue is {~3 billion}" tells one in advice, where "Tenure is {~12 months}" in a definition does not."""
    is_advice = sentence.setting.kind == "@action"
    return any(sentence.find(words, unless="defining") for words in ("reported", *["stated"] * is_advice))


def links(sentence: Sentence) -> Iterator[str]:
    marked = [piece.text for piece in sentence.pieces if piece.kind == "chosen"]
    if match := _LINK.search(" ".join([sentence.text, *marked])):
        yield f'"{match[0]}": a report holds no links, images or HTML.'
