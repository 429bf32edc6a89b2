"""Finds the figures, table cells and chart values that someone changed in a Word file.

Rewording, and deleting or moving a paragraph, a row or a whole exhibit, are a reader's right and pass.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeVar

from factbound.reports.writers.docx.reading import Content, Exhibit, Passage, Row

T = TypeVar("T")
_NUMBER = re.compile(r"(?:(?<!\w)[−-])?\d+(?:[.,]\d+)*")
_CITATION = re.compile(r"\[\d+\]")
_ALIKE = 0.5
_MOST_NAMED = 5


def changes(right: Content, found: Content) -> Iterator[str]:
    """`right` is the file as the draft and the ledger give it now."""
    addresses = right.addresses or []
    if found.addresses is not None and found.addresses != addresses:
        yield _other_draft(addresses, found.addresses)
        return
    for place, text in sorted((found.figures | _retyped(right, found)).items()):
        if text and (expected := right.figures.get(place, text)) != text:
            number, address = addresses[place]
            yield f"the figure {address} [{number}] reads {text!r}, and should read {expected!r}."
    for written, present in ((right.tables, found.tables), (right.charts, found.charts)):
        for one, other in _pairs(*_unmatched(written, present), _exhibit_likeness):
            yield from (f"in “{_CITATION.sub('', one.caption)}”, {change}" for change in _in_exhibit(one, other))


def _other_draft(right: list[tuple[int, str]], found: list[tuple[int, str]]) -> str:
    wanted, present = (Counter(address for _, address in figures) for figures in (right, found))
    parts = {"lacks": wanted - present, "still cites": present - wanted}
    named = " and ".join(f"{verb} {', '.join(list(some)[:_MOST_NAMED])}" for verb, some in parts.items() if some)
    return f"it is from another draft, and {named or 'numbers its figures differently'}. Run `factbound render`."


def _unmatched(right: Sequence[T], found: Sequence[T]) -> tuple[list[T], list[T]]:
    """What is gone and what is new. Leaving the rest out keeps the pairing quick."""
    before, after = Counter(right), Counter(found)
    return list((before - after).elements()), list((after - before).elements())


def _pairs(right: Sequence[T], found: Sequence[T], likeness: Callable[[T, T], float]) -> list[tuple[T, T]]:
    """Each item with what it has become, the most alike first. One with nothing like it was deleted or added."""
    scores = [(-likeness(one, other), i, j) for i, one in enumerate(right) for j, other in enumerate(found)]
    partners: dict[int, int] = {}
    for score, i, j in sorted(scores):
        if -score >= _ALIKE and i not in partners and j not in partners.values():
            partners[i] = j
    return [(right[i], found[j]) for i, j in sorted(partners.items())]


def _retyped(right: Content, found: Content) -> dict[int, str]:
    """Figures that were deleted with their markers, and have another number in their place."""
    kept = {place for place, text in found.figures.items() if text}
    bereft = [passage for passage in right.passages if not kept.issuperset(passage.figures)]
    original = {passage.text for passage in right.passages}
    edited = [passage for passage in found.passages if passage.text not in original]
    retyped: dict[int, str] = {}
    for before, after in _pairs(bereft, edited, _passage_likeness):
        gone, new = _numbers(before.text) - _numbers(after.text), _numbers(after.text) - _numbers(before.text)
        new -= _numbers(" ".join(after.figures.values()))
        lost = [place for place, text in before.figures.items() if place not in kept and _numbers(text) & gone]
        retyped |= dict(zip(lost, new.elements(), strict=False))
    return retyped


def _numbers(text: str) -> Counter[str]:
    return Counter(_NUMBER.findall(_CITATION.sub(" ", text)))


def _passage_likeness(one: Passage, other: Passage) -> float:
    if one.figures.keys() & other.figures.keys():
        return 1
    before, after = (_NUMBER.sub("#", passage.text).split() for passage in (one, other))
    return SequenceMatcher(None, before, after, autojunk=False).ratio()


def _exhibit_likeness(one: Exhibit, other: Exhibit) -> float:
    before, after = ({cell for row in (item.headers, *item.rows) for cell in row if cell} for item in (one, other))
    same_caption = one.caption.partition(". ")[2] == other.caption.partition(". ")[2]
    return _ALIKE * same_caption + 2 * len(before & after) / max(1, len(before) + len(after))


def _row_likeness(one: Row, other: Row) -> float:
    same = sum(a == b for a, b in zip(one, other, strict=False)) / max(len(one), len(other))
    return same + _ALIKE * (one[0] == other[0])


def _in_exhibit(right: Exhibit, found: Exhibit) -> Iterator[str]:
    kept, places = _shared_columns(right.headers, found.headers)
    gone, added = _unmatched(_cells(right.rows, kept), _cells(found.rows, places))
    for one, other in _pairs(gone, added, _row_likeness):
        added.remove(other)
        for column, expected, text in zip(kept, one, other, strict=True):
            if text != expected:
                name = ", ".join(filter(None, (right.headers[column], one[0])))
                yield f"{name} reads {text!r}, and should read {expected!r}."
    yield from (f"the row {' | '.join(row)!r} is not the report's." for row in added if _numbers(" ".join(row)))
    for label in found.typed_labels:
        if label not in right.typed_labels and _numbers(label):
            yield f"the label {label!r} is not the report's."


def _shared_columns(right: Row, found: Row) -> tuple[list[int], list[int]]:
    """The places, on each side, of the columns that both have. A header may be reworded, or a column moved or cut."""
    if len(right) == len(found) and (sorted(right) != sorted(found) or right == found):
        return list(range(len(right))), list(range(len(found)))
    kept = [column for column, header in enumerate(right) if header in found]
    return kept, [found.index(right[column]) for column in kept]


def _cells(rows: Sequence[Row], columns: list[int]) -> list[Row]:
    return [tuple(row[column] if column < len(row) else "" for column in columns) for row in rows if columns]
