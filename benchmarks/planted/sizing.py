"""Plants an effect just large enough: a test that knows where to look expects a z of 5 to 8, or the floor is met."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from benchmarks.planted.sample import Sample
from benchmarks.planted.truth import Effect

RATIO_FLOOR = 1.25
_Z = (5, 8)
_POINTS_FLOOR = 0.08
_CORRELATION_FLOOR = 0.3


def draw_sign(sample: Sample) -> int:
    return int(sample.rng.choice([1, -1]))


def draw_z(sample: Sample) -> float:
    return sample.rng.uniform(*_Z)


def _smallest(sample: Sample, sizes: np.ndarray, z_of: Callable[[float], float]) -> tuple[float, float]:
    target = draw_z(sample)
    size = next((size for size in sizes if z_of(size) >= target), sizes[-1])
    return size, z_of(size)


def _ratios(floor: float) -> np.ndarray:
    return np.geomspace(floor, 200, 400)


def scale(
    sample: Sample, role: str, signal: ArrayLike, sign: int, floor: float = RATIO_FLOOR, among: ArrayLike | None = None
) -> Effect:
    """Multiplies a column where a row's signal, from 0 to 1, is on. The test compares logarithms `among` some rows."""
    signal = np.asarray(signal, float)
    compared = signal if among is None else signal[np.asarray(among)]
    precision = compared.std() * np.sqrt(len(compared)) / np.log(sample.rows[role]).std()
    ratio, z = _smallest(sample, _ratios(floor), lambda ratio: np.log(ratio) * precision)
    sample.rows[role] *= ratio ** (sign * signal)
    return Effect(ratio, "x", z)


def redate(
    sample: Sample, signal: ArrayLike, sign: int, floor: float = RATIO_FLOOR, among: ArrayLike | None = None
) -> Effect:
    """Draws the dates again, by each day's signal. The test is a likelihood ratio against an even rate."""
    signal = np.asarray(signal, float)
    compared = slice(None) if among is None else np.asarray(among)

    def shares(ratio: float) -> np.ndarray:
        weights = ratio ** (sign * signal)
        return weights / weights.sum()

    def z_of(ratio: float) -> float:
        expected = len(sample.rows) * shares(ratio)[compared]
        return np.sqrt(2 * np.sum(expected * np.log(expected / expected.mean())))

    ratio, z = _smallest(sample, _ratios(floor), z_of)
    sample.rows["day"] = sample.rng.choice(len(signal), len(sample.rows), p=shares(ratio))
    return Effect(ratio, "x", z)


def raise_rate(sample: Sample, base: float, inside: ArrayLike) -> tuple[np.ndarray, Effect]:
    """Draws events at the base rate, and more often `inside`. The test compares two proportions."""
    inside = np.asarray(inside)

    def z_of(points: float) -> float:
        pooled = base + points * inside.mean()
        return points * inside.std() * np.sqrt(len(inside) / (pooled * (1 - pooled)))

    points, z = _smallest(sample, np.arange(_POINTS_FLOOR, 0.98 - base, 0.005), z_of)
    return sample.rng.random(len(inside)) < base + points * inside, Effect(100 * points, "points", z)


def correlate(sample: Sample, sign: int) -> Effect:
    """Makes the measure follow the driver. The test is Fisher's, on logarithms."""
    rows = sample.rows
    r, z = _smallest(sample, np.arange(_CORRELATION_FLOOR, 0.9, 0.005), lambda r: np.arctanh(r) * np.sqrt(len(rows)))
    driver = np.log(rows.driver)
    slope = sign * r / np.sqrt(1 - r**2) * np.log(rows.measure).std() / driver.std()
    rows["measure"] *= np.exp(slope * (driver - driver.mean()))
    return Effect(r, "r", z)
