"""A value axis with round ticks."""

import math
from dataclasses import dataclass

from factbound.reports.document import Scale

_MOST_STEPS = 6
_SMALLEST, _LARGEST = 1e-300, 1e300
"""Beyond these, a float has no room left for the arithmetic of an axis."""


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    step: float
    percent: bool
    shown: bool = True

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        return (value - self.low) / (self.high - self.low)

    def ticks(self) -> list[tuple[float, str]]:
        if not self.shown:
            return []
        first, last = round(self.low / self.step), round(self.high / self.step)
        return [(n * self.step, self._written(n * self.step).replace("-", "−")) for n in range(first, last + 1)]

    def coarser(self) -> "Axis":
        """The same values with about half as many ticks."""
        step = self.step * 2
        return Axis(math.floor(self.low / step) * step, math.ceil(self.high / step) * step, step, self.percent)

    @property
    def number_format(self) -> str:
        """The spreadsheet format that writes the ticks as `ticks` does."""
        digits = "0.#####E+00" + "%" * self.percent if self._is_extreme else digits_format(self._decimals, self.percent)
        return f'{digits};"−"{digits}'

    def _written(self, value: float) -> str:
        form = ".12g" if self._is_extreme else f",.{self._decimals}f"
        return f"{value * 100:{form}}%" if self.percent else format(value, form)

    @property
    def _is_extreme(self) -> bool:
        """Whether ticks written in full would take the room of the plot."""
        return self.step < 1e-9 or max(-self.low, self.high) >= 1e15

    @property
    def _decimals(self) -> int:
        return max(0, -math.floor(math.log10(self.step * (100 if self.percent else 1)) + 1e-9))


def digits_format(decimals: int, percent: bool) -> str:
    return f"#,##0{'.' * bool(decimals)}{'0' * decimals}{'%' * percent}"


def round_axis(values: list[float], percent: bool, *, from_zero: bool, margin: float = 0) -> Axis:
    """An axis around the values, with a share of their range to spare. It takes in zero if that is near."""
    least, most = min(values, default=0), max(values, default=0)
    if from_zero or math.isclose(least, most) or 0 < least < most / 2 or least / 2 < most < 0:
        least, most = min(least, 0), max(most, 0)
    if least == most:
        most = 1
    spare = (most - least) * margin
    low = max(0, least - spare) if least >= 0 else least - spare
    high = min(0, most + spare) if most <= 0 else most + spare
    rough = (high - low) / _MOST_STEPS
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    return Axis(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step, step, percent)


def on_scale(values: tuple[float | None, ...], scale: Scale) -> list[float | None]:
    """What is too large to draw, or is no number, leaves a gap."""
    scaled = (math.nan if value is None else value / scale.divisor for value in values)
    return [(value if abs(value) >= _SMALLEST else 0.0) if abs(value) <= _LARGEST else None for value in scaled]


def present(values: list[float | None]) -> list[float]:
    return [value for value in values if value is not None]
