"""Rules on a true condition that plainly cannot prove its sentence. Where that is in doubt, the condition stands."""

from collections.abc import Iterator

from factbound.reports.audit.claims import RANKINGS, is_ranked
from factbound.reports.audit.meanings import AGAINST_ZERO, is_plain_column, is_total, only_number
from factbound.reports.audit.sentences import Sentence
from factbound.reports.pieces import Piece

_ANY_COMPARISON = ("changes", "comparatives", "quantities", *RANKINGS)


def empty_proofs(sentence: Sentence) -> Iterator[str]:
    beyond = {guard.tests[0]: _beyond(guard, sentence) for guard in sentence.guards}
    for words in dict.fromkeys(words for lists in beyond.values() for words in lists):
        for match in sentence.outside(sentence.find(words), "no_claim", "harmless"):
            test, *others = dict.fromkeys(sentence.tests_over(match) or [""])
            if not others and words in beyond.get(test, ()):
                yield f'{test!r} cannot prove "{match[0]}". Compare the values that the sentence compares.'


def _beyond(guard: Piece, sentence: Sentence) -> tuple[str, ...]:
    """The lists of words that a guard cannot prove, if it reads just one value."""
    cells, *others = guard.cells
    if others:
        return ()
    if cells.column is None and not cells.selector:
        return ("changes", "comparatives")  # It counts a fact's rows, and reads none of them.
    if only_number(cells) is None:
        return ()
    tests_sign = guard.sign is not None or AGAINST_ZERO.search(guard.tests[0])
    if is_total(cells) or (tests_sign and is_plain_column(cells)):
        return _ANY_COMPARISON
    # A value from elsewhere does not rank the row that is cited.
    related = {cells.fact.id, *cells.fact.uses}
    is_elsewhere = sentence.cited and not any(cited.fact.id in related or is_ranked(cited) for cited in sentence.cited)
    return tuple(RANKINGS) if is_elsewhere else ()


def stray_proofs(sentence: Sentence) -> Iterator[str]:
    """A condition on named rows, in a sentence that names only other rows of that fact."""
    tested = [cells for guard in sentence.guards for cells in guard.cells]
    if not tested or not all(cells.rows and cells.selector == cells.fact.rows[cells.rows[0]][0] for cells in tested):
        return
    names = {cells.selector for cells in tested}
    filled_in = (piece.text for piece in sentence.pieces if piece.kind != "typed")
    spoken = " ".join([sentence.unmasked, *filled_in]).casefold()
    if sentence.cited or any(name.casefold() in spoken for name in names):
        return
    if other := next((row[0] for row in tested[0].fact.rows if sentence.typed(row[0])), None):
        yield f'The sentence is about "{other}", but its condition tests {", ".join(sorted(names))}.'
