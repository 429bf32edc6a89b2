"""Whether a formula, run again, gave the same result."""

import math
from functools import partial

from factbound.ledger.facts import Cell, Computed

_NOISE = 1e-12
_NOISE_IN_EACH_ROW = 1e-8


def same_number(one: Cell, other: Cell, noise: float = _NOISE) -> bool:
    """Equal but for the order in which floating-point numbers were added."""
    if isinstance(one, int) and isinstance(other, int):
        return one == other
    if isinstance(one, int | float) and isinstance(other, int | float):
        return math.isclose(one, other, rel_tol=1e-9, abs_tol=noise)
    return one == other


def same_result(stored: Computed, fresh: Computed) -> bool:
    return (stored.kind, stored.columns) == (fresh.kind, fresh.columns) and same_values(stored, fresh)


def same_values(stored: Computed, fresh: Computed) -> bool:
    return (
        _same_signature(stored.signature or [], fresh.signature or [])
        and len(stored.rows) == len(fresh.rows)
        and all(map(_same_row, stored.rows, fresh.rows))
    )


def _same_row(row: list[Cell], other: list[Cell], noise: float = _NOISE) -> bool:
    return row == other or (len(row) == len(other) and all(map(partial(same_number, noise=noise), row, other)))


def _same_signature(stored: list[Cell], fresh: list[Cell]) -> bool:
    """A column of residuals sums to nothing but rounding, which grows with the number of rows."""
    rows = stored[0] if stored and isinstance(stored[0], int) else 0
    return _same_row(stored, fresh, noise=rows * _NOISE_IN_EACH_ROW)
