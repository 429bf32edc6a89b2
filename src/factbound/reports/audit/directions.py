"""Rules on words that point one way while the figure points the other."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from factbound.ledger.cells import Cells
from factbound.reports.audit.meanings import AGAINST_ZERO, column_name, counts_down, is_change, only_number
from factbound.reports.audit.sentences import Sentence
from factbound.reports.audit.words import mentions
from factbound.reports.pieces import Piece


class _Named(NamedTuple):
    name: re.Match[str]
    value: float
    cells: Cells


def swapped_wordings(sentence: Sentence) -> Iterator[str]:
    """{change: fell #|rose #}"""
    if all(piece.sign is None for piece in sentence.pieces):
        return
    for words, wrong_sign in (("up", -1), ("down", 1)):
        for match in sentence.find(words):
            if sentence.owners[match.start()].sign == wrong_sign:
                yield f'"{match[0]}" goes against the value\'s sign. The order is {{value: if positive|if negative}}.'


def hidden_falls(sentence: Sentence) -> Iterator[str]:
    for piece in sentence.pieces:
        if piece.hides_minus and not sentence.guards and not mentions(sentence.text, "down", "shortfalls"):
            yield f"|abs hides that {piece.address} is negative. Write {{{piece.address}: rose #|fell #}}."


def opposite_figures(sentence: Sentence) -> Iterator[str]:
    """ "A decline of {change}", where the change is above zero."""
    if not any(map(is_change, sentence.cited)):
        return
    for words, said in (("told_up", "up"), ("told_down", "down")):
        for match in sentence.find(words):
            figure = sentence.figure_in(match)
            # "Growth of −3%" shows its sign, and a direction's wording is another rule's.
            is_plain = figure.sign is None and not figure.text.startswith("−") and "(" not in figure.address
            if is_plain and any(is_change(cells) and _goes_against(cells, said) for cells in figure.cells):
                yield f"The words beside the figure go against its sign. Write {{{figure.address}: rose #|fell #}}."


def opposite_proofs(sentence: Sentence) -> Iterator[str]:
    """ "Fell" under a condition on a change that is above zero, and the reverse."""
    for test, guard in {guard.tests[0]: guard for guard in sentence.guards if guard.sign is None}.items():
        cells, *others = guard.cells
        wording = "" if others or only_number(cells) is None else _left_to_sign(guard, sentence)
        said = [words for words in ("up", "down") if mentions(wording, words)]
        is_told = len(said) == 1 and mentions(wording, "changes") and not mentions(sentence.text, "denials")
        if is_told and _goes_against(cells, said[0]):
            yield f'"{wording}" goes against the sign in {test!r}. Write {{change: rose #|fell #}}.'


def _left_to_sign(guard: Piece, sentence: Sentence) -> str:
    """The words for which nothing answers but the sign of this guard's one value."""
    test, (cells,) = guard.tests[0], guard.cells
    # "Growth fell" may be true of a change that is still above zero.
    is_the_change = is_change(cells) and not mentions(sentence.text, "change_names")
    if not guard.whole_sentence:
        owned = zip(sentence.text, sentence.owners, strict=True) if is_the_change else ()
        return "".join(char for char, owner in owned if owner.tests[:1] == (test,))
    if len(sentence.guards) == 1 and (AGAINST_ZERO.search(test) or is_the_change):
        return " ".join(match[0] for match in sentence.find("changes", unless="no_claim"))
    return ""


def _goes_against(cells: Cells, said: str) -> bool:
    value = only_number(cells)
    return bool(value and not counts_down(cells) and said != ("up" if value > 0 else "down"))


def _named_values(sentence: Sentence) -> list[_Named]:
    """The positive values that the sentence's conditions read from rows that it names. Less is ahead in a rank."""
    if not sentence.whole_tests or mentions(sentence.text, "denials"):
        return []
    tested = (cells for guard in sentence.guards if guard.whole_sentence for cells in guard.cells)
    return [
        _Named(name, value, cells)
        for cells in tested
        if (value := only_number(cells) or 0) > 0
        and (name := sentence.typed(cells.selector))
        and not mentions(column_name(cells), "ranks")
    ]


def _sole_claim(sentence: Sentence, *lists: str) -> tuple[str, str]:
    """The list and the words of the sentence's claim, if it makes just one from these lists."""
    claims = [(words, match[0]) for words in lists for match in sentence.find(words, unless="no_claim")]
    return claims[0] if len(claims) == 1 else ("", "")


def swapped_sides(sentence: Sentence) -> Iterator[str]:
    """ "Tea sells more than Soup", under a condition that reads a smaller value for Tea."""

    def place(side: _Named) -> tuple[bool, int]:
        """The name that is compared with comes last, or carries a particle that says so."""
        return mentions(sentence.unmasked[side.name.end() :], "compared_with"), side.name.start()

    sides = _named_values(sentence)
    if len(sides) != 2 or len({(side.cells.fact.id, side.cells.column) for side in sides}) > 1:
        return
    first, second = sorted(sides, key=place)
    claim, words = _sole_claim(sentence, "ahead", "behind")
    if (claim == "ahead" and first.value <= second.value) or (claim == "behind" and first.value >= second.value):
        yield f'"{words}": the condition\'s values put {first.name[0]} and {second.name[0]} the other way round.'


def swapped_ends(sentence: Sentence) -> Iterator[str]:
    """ "Tea has the highest revenue", under a condition that reads the lowest."""
    sides = _named_values(sentence)
    if len(sides) != 1:
        return
    name, value, cells = sides[0]
    claim, words = _sole_claim(sentence, "greatest", "least")
    column = [cell for row in cells.fact.rows if isinstance(cell := row[cells.column or 0], int | float)]
    wrong_end = {"greatest": min(column), "least": max(column)}.get(claim)
    if value == wrong_end and min(column) < max(column) and not mentions(sentence.text, "down", "shortfalls"):
        yield f'"{words}": the value that the condition reads for {name[0]} is at the other end.'
