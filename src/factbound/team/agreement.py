"""Which facts the Validator checks, and whether its result agrees with the Coder's."""

import re
from collections.abc import Iterable

from factbound.data import Profile
from factbound.ledger import SURVEY, Cell, Fact
from factbound.ledger.compare import same_number
from factbound.ledger.facts import is_numeric, is_temporal
from factbound.reports import values

TOLERANCE = 0.01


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


def disagreement(fact: Fact, second: Fact, profile: Profile) -> str | None:
    """Where the two results first differ, or None if they agree."""
    if fact.signature or second.signature:
        ours, theirs = sorted(fact.signature or [], key=_order), sorted(second.signature or [], key=_order)
        same = len(ours) == len(theirs) and all(numbers_agree(a, b, "") for a, b in zip(ours, theirs, strict=True))
        return None if same else f"row count and column sums {fact.signature} against {second.signature}"
    if (len(fact.rows), len(fact.columns)) != (len(second.rows), len(second.columns)):
        return f"{len(fact.rows)} rows of {fact.columns} against {len(second.rows)} rows of {second.columns}"
    by_name = {column.casefold() for column in fact.columns} == {column.casefold() for column in second.columns}
    places = [second.column(name) for name in fact.columns] if by_name else range(len(fact.columns))
    columns = [
        (fact.unit(at), [_plain(row[at]) for row in fact.rows], [_plain(row[place]) for row in second.rows])
        for at, place in enumerate(places)
        if not _is_wording(fact, at, [row[place] for row in second.rows], profile)
    ]
    units = [unit for unit, _, _ in columns]
    rows, others = (sorted(zip(*(c[side] for c in columns), strict=True), key=_row_order) for side in (1, 2))
    for row, other in zip(rows, others, strict=True):
        if not all(map(numbers_agree, row, other, units)):
            return f"{row} against {other}"
    return None


def _plain(cell: Cell) -> Cell:
    """One spelling for a label, and for a month written as 2025-01 or as its first day."""
    if not isinstance(cell, str):
        return cell
    return re.sub(r"^\d{4}-\d\d$", r"\g<0>-01", cell.removesuffix("T00:00:00").strip().casefold())


def _is_wording(fact: Fact, at: int, theirs: list[Cell], profile: Profile) -> bool:
    """Labels that each side made up, such as "Mon" and "Monday". The numbers beside them must still match."""
    if is_numeric(fact.types[at]) or is_temporal(fact.types[at]) or len(fact.rows) < 2:
        return False
    ours = {_plain(row[at]) for row in fact.rows}
    known = {_plain(value) for table in profile.tables for column in table.columns for value in column.values}
    return any(map(is_numeric, fact.types)) and ours.isdisjoint(known) and ours.isdisjoint(map(_plain, theirs))


def _order(cell: Cell) -> tuple[int, float, str]:
    return (0, float(f"{cell:.6g}"), "") if isinstance(cell, int | float) else (1, 0, str(cell))


def _row_order(row: tuple[Cell, ...]) -> list[tuple[int, float, str]]:
    """By labels first, so that a tiny difference in a number does not pair the wrong rows."""
    keys = [_order(cell) for cell in row]
    return [key for key in keys if key[0]] + keys
