"""Which facts the Validator checks, and whether its result agrees with the Coder's."""

import re
from collections.abc import Iterable

from factbound.ledger import SURVEY, Cell, Fact
from factbound.ledger.compare import same_number
from factbound.ledger.facts import is_numeric
from factbound.reports import values

TOLERANCE = 0.01
_MAX_LABELS = 100


def needs_validation(fact: Fact) -> bool:
    return fact.origin != SURVEY and fact.kind != "assumption" and not fact.picture


def scope(facts: Iterable[Fact]) -> list[Fact]:
    candidates = [fact for fact in facts if needs_validation(fact)]
    high, medium, low = ([f for f in candidates if f.importance == level] for level in ("high", "medium", "low"))
    if len(candidates) > 50:
        return high + medium[:10]
    if len(candidates) > 20:
        return high + medium[:15]
    return high + medium + low[:5]


def numbers_agree(one: Cell, other: Cell, unit: str) -> bool:
    """Close, and also the same as a reader would see them."""
    if not isinstance(one, int | float) or not isinstance(other, int | float):
        return one == other
    if same_number(one, other):
        return True
    shown = {values.write(float(number), "", unit, "en", "full") for number in (one, other)}
    return abs(one - other) <= TOLERANCE and len(shown) == 1


def disagreement(fact: Fact, second: Fact) -> str | None:
    """Where the two results first differ, or None if they agree."""
    if len(fact.columns) != len(second.columns) or bool(fact.signature) != bool(second.signature):
        return f"the columns or the size: {fact.columns} against {second.columns}"
    by_name = {column.casefold() for column in fact.columns} == {column.casefold() for column in second.columns}
    places = [second.column(name) for name in fact.columns] if by_name else list(range(len(fact.columns)))
    if fact.signature:
        ours, theirs = _totals(fact, range(len(places))), _totals(second, places)
        same = all(numbers_agree(one, other, "") for one, other in zip(ours, theirs, strict=True))
        return None if same else f"row count and column sums {ours} against {theirs}"
    if len(fact.rows) != len(second.rows):
        return f"{len(fact.rows)} rows against {len(second.rows)}"
    columns = [[_plain(row[at]) for row in fact.rows] for at in range(len(places))]
    twins = [
        _in_our_words([_plain(row[at]) for row in second.rows], ours) for at, ours in zip(places, columns, strict=True)
    ]
    units = [fact.unit(at) for at in range(len(places))]
    rows, others = (sorted(zip(*side, strict=True), key=_row_order) for side in (columns, twins))
    for row, other in zip(rows, others, strict=True):
        if not all(map(numbers_agree, row, other, units)):
            return f"{row} against {other}"
    return None


def _totals(derived: Fact, places: Iterable[int]) -> list[Cell]:
    count, *sums = derived.signature or [None]
    numeric = [at for at, sql_type in enumerate(derived.types) if is_numeric(sql_type)]
    return [count, *map(dict(zip(numeric, sums, strict=True)).get, places)]


def _plain(cell: Cell) -> Cell:
    """One spelling for a label, and for a month written as 2025-01 or as its first day."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r"^\d{4}-\d\d$", r"\g<0>-01", cell.removesuffix("T00:00:00").strip().casefold())


def _in_our_words(theirs: list[Cell], ours: list[Cell]) -> list[Cell]:
    """Pairs labels that each side spelled its own way, such as "Mon" and "Monday", where only one pairing fits."""
    own, other = ({cell: re.sub(r"\W", "", cell) for cell in side if isinstance(cell, str)} for side in (ours, theirs))
    if not 1 < len(own) <= _MAX_LABELS or not own.keys().isdisjoint(other):
        return theirs
    fits = {label: [mine for mine, b in own.items() if a in b or b in a] for label, a in other.items()}
    paired: dict[Cell, Cell] = {label: found[0] for label, found in fits.items() if len(found) == 1}
    return [paired.get(cell, cell) for cell in theirs]


def _order(cell: Cell) -> tuple[int, float, str]:
    return (0, float(f"{cell:.6g}"), "") if isinstance(cell, int | float) else (1, 0, str(cell))


def _row_order(row: tuple[Cell, ...]) -> list[tuple[int, float, str]]:
    """By labels first, so that a tiny difference in a number does not pair the wrong rows."""
    keys = [_order(cell) for cell in row]
    return [key for key in keys if key[0]] + keys
