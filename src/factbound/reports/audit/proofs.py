"""Rules on a true condition that plainly cannot prove its sentence. Where that is in doubt, the condition stands."""

import re
from collections.abc import Iterator

from factbound.ledger.cells import Cells
from factbound.reports.audit.sentences import Sentence, pattern
from factbound.reports.pieces import Piece

_RANKINGS = ("greatest", "least", "extremes")
_ARITHMETIC = re.compile(r"[-/]|\b(?!(?:sum|count|min|max)\()\w+\(|\bover\b|\bcase\b", re.IGNORECASE)
_AGAINST_ZERO = re.compile(r"[<>]=?\s*0(?![.\d])")


def empty_proofs(sentence: Sentence) -> Iterator[str]:
    """One total shows no change and no ranking, and one value from elsewhere does not rank the row that is cited."""
    for guard in sentence.guards:
        if not (cells := _only_value(guard)):
            continue
        related = {cells.fact.id, *cells.fact.uses}
        elsewhere = sentence.cited and not any(cited.fact.id in related for cited in sentence.cited)
        lists: tuple[str, ...] = ("changes", "comparatives", "quantities", *_RANKINGS) if _is_total(cells) else ()
        if not lists and elsewhere and not any(re.match("max|min|top|bottom", c.selector) for c in sentence.cited):
            lists = _RANKINGS
        for match in (match for words in lists for match in sentence.find(words, unless="no_claim")):
            if set(sentence.tests_over(match)) == {guard.tests[0]}:
                yield f'{guard.tests[0]!r} cannot prove "{match[0]}". Compare the values that the sentence compares.'


def opposite_proofs(sentence: Sentence) -> Iterator[str]:
    """ "Fell" under a condition that the change is above zero, and the reverse."""
    changes = " ".join(match[0] for match in sentence.find("changes", unless="no_claim"))
    said = {words for words in ("up", "down") if pattern(words).search(changes)}
    if len(sentence.guards) != 1 or len(said) != 1:
        return
    (guard,) = sentence.guards
    cells = _only_value(guard)
    if not (cells and guard.whole_sentence and _AGAINST_ZERO.search(guard.tests[0])):
        return
    value = cells.values[0]
    counts_down = any(pattern(words).search(_naming(cells)) for words in ("down", "shortfalls"))
    if isinstance(value, int | float) and value and not counts_down and said != {"up" if value > 0 else "down"}:
        yield f'"{changes}" goes against the sign in {guard.tests[0]!r}. Write {{change: rose #|fell #}}.'


def stray_proofs(sentence: Sentence) -> Iterator[str]:
    """A condition on named rows, in a sentence that names only other rows of that fact."""
    tested = [cells for guard in sentence.guards for cells in guard.cells]
    if not tested or not all(cells.rows and cells.selector == cells.fact.rows[cells.rows[0]][0] for cells in tested):
        return
    names = {cells.selector for cells in tested}
    spoken = " ".join(piece.text for piece in sentence.pieces).casefold()
    if sentence.cited or any(name.casefold() in spoken for name in names):
        return
    if other := next((row[0] for row in tested[0].fact.rows if sentence.types(row[0])), None):
        yield f'The sentence is about "{other}", but its condition tests {", ".join(sorted(names))}.'


def _only_value(guard: Piece) -> Cells | None:
    """The cell of a guard that reads just one, picked by name."""
    cells = guard.cells[0]
    is_one = len(guard.cells) == len(cells.rows) == 1 and cells.column is not None
    is_picked = re.search(r"[<>]|\b(max|min|top|bottom) ", cells.selector)
    return cells if is_one and not is_picked and isinstance(cells.values[0], int | float) else None


def _naming(cells: Cells) -> str:
    return f"{cells.fact.id} {cells.fact.columns[cells.column or 0]} {cells.fact.description}".replace("_", " ")


def _is_total(cells: Cells) -> bool:
    """A plain sum or count over the data, with no comparison inside its formula."""
    fact = cells.fact
    is_plain = fact.kind == "sql" and not fact.uses and not _ARITHMETIC.search(fact.formula)
    compares = re.search("[<>]", fact.formula) or pattern("signed").search(f"{_naming(cells)} {fact.formula}")
    return is_plain and not compares
