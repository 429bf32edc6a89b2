"""Whether a formula, run again, gave the same result."""

import math

from factbound.ledger.facts import Cell, Computed


def same_number(one: Cell, other: Cell) -> bool:
    """Equal but for the order in which floating-point numbers were added."""
    if isinstance(one, int) and isinstance(other, int):
        return one == other
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=1e-12)
    return one == other


def same_result(stored: Computed, fresh: Computed) -> bool:
    return (stored.kind, stored.columns) == (fresh.kind, fresh.columns) and same_values(stored, fresh)


def same_values(stored: Computed, fresh: Computed) -> bool:
    rows, others = [stored.signature or [], *stored.rows], [fresh.signature or [], *fresh.rows]
    return (
        len(rows) == len(others)
        and all(len(row) == len(other) for row, other in zip(rows, others, strict=True))
        and all(all(map(same_number, row, other)) for row, other in zip(rows, others, strict=True))
    )
