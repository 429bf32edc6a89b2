"""Rules on words that claim something: comparisons, rankings and winners."""

import re
from collections.abc import Iterator

from factbound.ledger.cells import Cells, select
from factbound.ledger.facts import is_numeric
from factbound.reports.audit.sentences import Sentence
from factbound.reports.audit.words import matches, mentions

_FIX = "Add {if CONDITION} to the sentence, or write {change: rose #|fell #}."
RANKINGS = {"greatest": r"\b(max|top)\s", "least": r"\b(min|bottom)\s", "extremes": r"\b(max|top|min|bottom)\s"}
"""Each list of ranking words, with the selector that proves them."""


def is_ranked(cells: Cells) -> bool:
    return bool(re.match(RANKINGS["extremes"], cells.selector))


def _selectors(sentence: Sentence) -> str:
    return " ".join(cells.selector for cells in sentence.cited)


def _asserted(sentence: Sentence, *lists: str, unless: str = "no_claim") -> list[str]:
    """Words that no condition covers, and that the sentence states rather than supposes."""
    if sentence.whole_tests:
        return []
    bare = (match for words in lists for match in matches(words, sentence.text) if not sentence.tests_over(match))
    excuses = (unless, "targets") if sentence.setting.kind == "@action" else (unless,)
    return list(dict.fromkeys(match[0].strip() for match in sentence.outside(bare, *excuses)))


def claims_in_names(sentence: Sentence) -> Iterator[str]:
    """A definition or a label may compare, as in "a lower tier". It may not tell what happened."""
    if sentence.setting.kind == "@define":
        for words in _asserted(sentence, "changes", unless="defining"):
            yield f'"{words}" reports a change, which is no definition. {_FIX}'
    elif sentence.setting.kind == "label":
        for words in _asserted(sentence, "verdicts", unless="defining"):
            yield f'"{words}" gives a result, and a label only names a figure. {_FIX}'


def unguarded_claims(sentence: Sentence) -> Iterator[str]:
    kind = sentence.setting.kind
    if kind in ("@define", "label"):
        return
    lists = ["changes"]
    # Advice says what should rise or be lower, and when, which claims nothing about the data.
    if kind != "@action":
        lists += ["comparatives", "comparisons"]
        lists += [] if re.search("[<>]", _selectors(sentence)) else ["thresholds"]
        for words in _asserted(sentence, "periods"):
            yield f'"{words}" names a period. Cite it from a fact, or add {{if CONDITION}}.'
    if sum(guard.sign is not None for guard in sentence.guards) > 1:
        for words in _asserted(sentence, "contrasts"):
            yield f'"{words}" sets two changes against each other. Add {{if a < 0 and b > 0}} with their signs.'
    if claims := _asserted(sentence, *lists):
        yield f'"{", ".join(claims)}" claims something that no fact is tied to. {_FIX}'


def unranked_winners(sentence: Sentence) -> Iterator[str]:
    if sentence.setting.kind in ("@define", "label"):
        return
    selectors = _selectors(sentence)
    if re.search(RANKINGS["least"], selectors) and mentions(sentence.text, "losses"):
        selectors += " max "  # The largest drop is the least change.
    for words in _asserted(sentence, *(words for words, proof in RANKINGS.items() if not re.search(proof, selectors))):
        yield f'"{words}" needs proof in its sentence: a row picked by [max column] or [min column], or {{if …}}.'


def typed_winners(sentence: Sentence) -> Iterator[str]:
    """A name typed beside a figure of the row that [max …] picks would stay when another row wins."""
    if sentence.whole_tests:
        return
    for cells in {cells.fact.id: cells for cells in sentence.cited if is_ranked(cells)}.values():
        fact = cells.fact
        keyed = {row for other in sentence.cited if other.fact is fact and not is_ranked(other) for row in other.rows}
        for place, (name, *_) in enumerate(fact.rows):
            if place not in keyed and sentence.typed(name):
                address = f"{fact.id}[{cells.selector}].{fact.columns[0]}"
                yield f'"{name}" is typed beside a row that is picked by rank. Write {{{address}}}.'
                return


def winners_of_another_column(sentence: Sentence) -> Iterator[str]:
    """ "{p[max roas].name} has the highest revenue"."""
    picks = {(cells.fact.id, cells.selector): cells for cells in sentence.cited if is_ranked(cells)}
    if len(picks) != 1 or sentence.whole_tests:
        return
    (cells,) = picks.values()
    fact, (end, ranked, *place) = cells.fact, cells.selector.split()
    names = {name.casefold(): at for at in range(len(fact.columns)) for name in (fact.columns[at], fact.label(at))}
    spoken = {at for name, at in names.items() if name in sentence.unmasked.casefold()}
    if place or ranked.casefold() not in names or names[ranked.casefold()] in spoken:
        return
    for match in matches("ranked_by", sentence.unmasked):
        column = names.get(match["measure"].casefold())
        if column is not None and is_numeric(fact.types[column]):
            selector = f"{end} {fact.columns[column]}"
            if set(cells.rows).isdisjoint(select(fact, selector)):
                yield f'"{match[0]}" is said of the row picked by {ranked}. Pick it with [{selector}].'
