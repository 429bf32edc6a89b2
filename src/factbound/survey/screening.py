"""Quick statistics on a sample, which decide what is worth testing in the engine. No figure here reaches a report."""

import math
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from factbound.ledger.expressions import FUNCTIONS

Floats = NDArray[np.float64]
Codes = NDArray[np.int64]
Bools = NDArray[np.bool_]

p_t, p_f, p_count, p_rates = (FUNCTIONS[name] for name in ("p_t", "p_f", "p_count", "p_rates"))

NEARLY_ALL = 0.999999
"""A cap on explained variance, which keeps the statistic of a perfect fit finite."""
LEAST_DF = 3


def ranks(values: Floats) -> Floats:
    known = ~np.isnan(values)
    _, places, counts = np.unique(values[known], return_inverse=True, return_counts=True)
    ranked = np.full(len(values), np.nan)
    ranked[known] = (np.cumsum(counts) - (counts - 1) / 2)[places]
    return ranked


def spread(values: Floats) -> float:
    """The standard deviation, or its equivalent from the quartiles where extremes inflate it."""
    low, high = np.percentile(values, [25, 75])
    return float(min(values.std(), (high - low) / 1.35 or math.inf))


def coded(values: Floats | Codes) -> Codes:
    known = ~np.isnan(values)
    codes = np.full(len(values), -1)
    codes[known] = np.unique(values[known], return_inverse=True)[1]
    return codes


def crossed(one: Codes, other: Codes) -> Codes:
    return coded(np.where((one < 0) | (other < 0), np.nan, one * (other.max() + 1) + other))


def determines(fine: Codes, coarse: Codes) -> bool:
    """Whether each value of one column goes with a single value of the other."""
    both = (fine >= 0) & (coarse >= 0)
    seen = np.zeros(fine.max() + 2, dtype=np.int64)
    seen[fine[both]] = coarse[both]
    return bool(both.any() and np.all(seen[fine[both]] == coarse[both]))


def means(values: Floats, codes: Codes, weights: Floats | None = None) -> Floats:
    totals = np.bincount(codes, values if weights is None else values * weights)
    return np.asarray(totals / np.maximum(np.bincount(codes, weights), 1e-12), dtype=float)


def centred(values: Floats, strata: Codes, weights: Floats | None = None) -> Floats:
    return values - means(values, strata, weights)[strata]


def levels(codes: Codes) -> int:
    return int(np.count_nonzero(np.bincount(codes[codes >= 0])))


def coincidence(counts: Collection[int]) -> float:
    """The chance that two rows have the same value, from how often each value was seen."""
    rows = sum(counts)
    return sum(count * (count - 1) for count in counts) / max(rows * (rows - 1), 1)


def t_of(r: float, df: float) -> float:
    return r * math.sqrt(max(df, 0) / (1 - min(r * r, NEARLY_ALL)))


def p_of(r: float, df: float) -> float:
    return float(p_t(t_of(r, df), df)) if df >= 1 else 1.0


def correlation(x: Floats, y: Floats, strata: Codes | None = None) -> tuple[float, int]:
    """The correlation within strata, and its degrees of freedom."""
    strata = np.zeros(len(x), dtype=np.int64) if strata is None else strata
    keep = ~np.isnan(x + y) & (strata >= 0)
    if keep.sum() < LEAST_DF:
        return 0, 0
    u, v = centred(x[keep], strata[keep]), centred(y[keep], strata[keep])
    scale = math.sqrt((u @ u) * (v @ v))
    return float(u @ v / scale) if scale > 1e-9 else 0, int(keep.sum()) - levels(strata[keep]) - 1


def added_by(y: Floats, fine: Codes, coarse: Codes | None = None) -> tuple[float, float]:
    """The F and p of what a grouping explains beyond a coarser one that it is nested in."""
    coarse = np.zeros(len(y), dtype=np.int64) if coarse is None else coarse
    keep = ~np.isnan(y) & (fine >= 0) & (coarse >= 0)
    y, fine, coarse = y[keep], fine[keep], coarse[keep]
    df1, df2 = levels(fine) - levels(coarse), len(y) - levels(fine)
    if df1 < 1 or df2 < 1:
        return 0, 1
    left, whole = (float(np.sum(centred(y, codes) ** 2)) for codes in (fine, coarse))
    f = (whole - left) / df1 / (max(left, whole * (1 - NEARLY_ALL)) / df2) if whole > 1e-12 else 0
    return f, float(p_f(max(f, 0), df1, df2))


@dataclass(frozen=True)
class Contrast:
    """The group that stands furthest from the rest."""

    code: int = 0
    r: float = 0
    p: float = 1
    """Allows for the choice among the groups."""
    explained: float = 0


def contrast(y: Floats, groups: Codes, strata: Codes | None = None, *, rates: bool = False) -> Contrast:
    strata = np.zeros(len(y), dtype=np.int64) if strata is None else strata
    keep = ~np.isnan(y) & (groups >= 0) & (strata >= 0)
    y, groups, strata = y[keep], groups[keep], strata[keep]
    k, df = levels(groups), len(y) - levels(strata) - 1
    if k < 2 or df - k + 2 < 2:
        return Contrast()
    gaps, width = centred(y, strata), int(strata.max()) + 1
    cells = np.bincount(groups * width + strata, minlength=(groups.max() + 1) * width).reshape(-1, width)
    room = (cells * (1 - cells / np.maximum(cells.sum(0), 1))).sum(1)
    excess, n, total = np.bincount(groups, gaps), cells.sum(1), float(gaps @ gaps)
    if total < 1e-12:
        return Contrast()
    r = np.where((room > 1e-9) & (n > 1), excess / np.sqrt(np.maximum(room, 1e-9) * total), 0)
    best, explained = int(np.abs(r).argmax()), min(float(np.sum(excess**2 / np.maximum(n, 1))) / total, NEARLY_ALL)
    p = p_of(r[best], df)
    if rates:
        p = max(p, p_rates(y[groups == best].sum(), n[best], y.sum(), len(y))) * (k if k > 2 else 1)
    elif k > 2:
        p = 2 * min(k * p, p_f(explained / (k - 1) / (1 - explained) * (df - k + 2), k - 1, df - k + 2))
    return Contrast(best, float(r[best]), min(p, 1), explained)


def serial(x: Floats, y: Floats, weights: Floats, strata: Codes, pool: tuple[float, float]) -> tuple[float, float]:
    """The t and degrees of freedom of a slope over ordered values, discounted where neighbours move together.

    `pool` is a sum of squares and its degrees of freedom, to add to the error.
    """
    u, v = (np.sqrt(weights) * centred(values, strata, weights) for values in (x, y))
    uu, df = float(u @ u), len(x) - levels(strata) - 1
    if uu < 1e-12 or df < 1 or v @ v < 1e-12:
        return 0, 1
    left = v - u * (u @ v) / uu
    error = max(float(left @ left), float(v @ v) * (1 - NEARLY_ALL))
    lagged = float(left[1:] @ left[:-1]) / error
    echo = max(0, lagged * float(u[1:] @ u[:-1]) / uu) if lagged > 1.3 / math.sqrt(len(x)) else 0
    usable = max(min(df, LEAST_DF), (df + pool[1]) * (1 - echo) / (1 + echo))
    return float(u @ v) / math.sqrt(uu * (error + pool[0]) / usable), usable
