"""A chart with every decision made, in points from its top left corner. SVG and Office charts only draw it."""

from dataclasses import dataclass, field, replace
from typing import Literal

from factbound.reports.writers.charts.axis import Axis
from factbound.reports.writers.palette import INK

TYPE = 9.0
LINE = 11.5
LABEL_GAP = 4.0
LEGEND_KEY = 12.0


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def overlaps(self, other: "Box") -> bool:
        return (
            self.left < other.right and other.left < self.right and self.top < other.bottom and other.top < self.bottom
        )

    def holds(self, other: "Box") -> bool:
        return (
            self.left <= other.left
            and other.right <= self.right
            and self.top <= other.top
            and other.bottom <= self.bottom
        )


Place = Literal["t", "b", "l", "r", "ctr", "outEnd", "inBase"]
"""Office's names: above, below, left or right of a point; in a bar's centre, past its end, inside its base."""


@dataclass(frozen=True)
class Label:
    text: str
    place: Place
    colour: str = INK
    bold: bool = False


@dataclass
class Trace:
    """A series as it is drawn. One with no colour is invisible: it only lifts a bar or carries labels."""

    name: str
    values: list[float | None]
    colour: str | None
    fills: dict[int, str] = field(default_factory=dict)
    """Bars that differ from the series' colour, or the points that have a marker of their own."""
    labels: dict[int, Label] = field(default_factory=dict)


@dataclass(frozen=True)
class Categories:
    in_full: tuple[str, ...]
    names: list[str]
    """As the axis shows them, with their line breaks."""
    every: int = 1
    """Only every nth name is shown."""

    @property
    def lines(self) -> int:
        return max((name.count("\n") + 1 for name in self.names), default=1)


@dataclass(frozen=True)
class Header:
    """The unit and the legend, above the plot."""

    unit: str
    height: float
    legend: Box | None = None
    columns: int = 1


@dataclass(frozen=True)
class Layout:
    shape: Literal["bars", "lines", "points"]
    width: float
    height: float
    header: Header
    plot: Box
    axis: Axis
    categories: Categories
    traces: list[Trace]
    horizontal: bool = False
    stacked: bool = False
    gap: float = 0
    """The space between categories, in bar widths."""
    x_axis: Axis | None = None
    x_trace: Trace | None = None
    connectors: list[Trace] = field(default_factory=list)
    """Thin lines that carry a waterfall's level from each bar to the next."""

    def stretched(self, height: float) -> "Layout":
        """The same chart with a taller plot."""
        return replace(self, height=height, plot=replace(self.plot, bottom=self.plot.bottom + height - self.height))

    @property
    def slot(self) -> float:
        """The room that one category has along its axis."""
        return (self.plot.height if self.horizontal else self.plot.width) / max(1, len(self.categories.names))

    @property
    def marker(self) -> int:
        """The diameter of an ordinary point of a scatter."""
        return 6 if len(self.categories.names) <= 60 else 4

    @property
    def emphasis(self) -> int:
        """The diameter of a point that stands out."""
        return 5 if self.shape == "lines" else 8

    @property
    def stroke(self) -> float:
        return 1.75 if len(self.categories.names) <= 60 else 1.0

    def value_at(self, value: float) -> float:
        if self.horizontal:
            return self.plot.left + self.axis.share(value) * self.plot.width
        return self.plot.bottom - self.axis.share(value) * self.plot.height

    def category_at(self, index: int) -> float:
        return (self.plot.top if self.horizontal else self.plot.left) + (index + 0.5) * self.slot

    def points(self, trace: Trace) -> dict[int, tuple[float, float]]:
        heights = {index: self.value_at(value) for index, value in enumerate(trace.values) if value is not None}
        if self.x_axis is None or self.x_trace is None:
            return {index: (self.category_at(index), y) for index, y in heights.items()}
        return {
            index: (self.plot.left + self.x_axis.share(x) * self.plot.width, y)
            for index, y in heights.items()
            if (x := self.x_trace.values[index]) is not None
        }

    def bar(self, series: int, index: int) -> Box:
        value = self.traces[series].values[index] or 0
        below = [trace.values[index] or 0 for trace in self.traces[:series]] if self.stacked else []
        base = sum(other for other in below if (other < 0) == (value < 0))
        start, end = sorted((self.value_at(base), self.value_at(base + value)))
        abreast, place = (1, 0) if self.stacked else (len(self.traces), series)
        thickness = self.slot / (abreast + self.gap)
        near = self.category_at(index) + (place - abreast / 2) * thickness
        return Box(start, near, end, near + thickness) if self.horizontal else Box(near, start, near + thickness, end)


def beside(x: float, y: float, width: float, side: Place) -> Box:
    """The room that a label takes next to a point."""
    left = {"l": x - LABEL_GAP - width, "r": x + LABEL_GAP}.get(side, x - width / 2)
    top = {"t": y - LABEL_GAP - LINE, "b": y + LABEL_GAP}.get(side, y - LINE / 2)
    return Box(left, top, left + width, top + LINE)
