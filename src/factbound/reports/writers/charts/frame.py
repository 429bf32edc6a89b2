"""The text around a plot, fitted to the room that there is."""

import math

from factbound.reports.document import Chart
from factbound.reports.writers import palette, text
from factbound.reports.writers.charts.axis import Axis, on_scale
from factbound.reports.writers.charts.geometry import LEGEND_KEY, LINE, TYPE, Box, Categories, Header, Trace

PLOT_HEIGHT = 126.0
_BETWEEN_NAMES = 5.0


def widest(texts: list[str]) -> float:
    """With a little to spare, for bold type and for fonts that run wider than estimated."""
    return max((text.width(line, TYPE * 1.06) for words in texts for line in words.split("\n")), default=0)


def fitted(words: str, room: float, lines: int = 1) -> str:
    return "\n".join(text.wrap(text.printable(words), TYPE * 1.06, room, lines))


def series_traces(chart: Chart, width: float) -> list[Trace]:
    return [
        Trace(
            fitted(series.name, width / 2 - 2 * LEGEND_KEY),
            on_scale(series.values, chart.scale),
            palette.SERIES[index % len(palette.SERIES)],
        )
        for index, series in enumerate(chart.series)
    ]


def header(unit: str, legend: list[Trace], width: float) -> Header:
    unit = fitted(unit, width * 0.78)
    top = LINE + 3 if unit else 0
    if len(legend) < 2:
        return Header(unit, top + 7)
    entry = widest([trace.name for trace in legend]) + 2 * LEGEND_KEY
    columns = max(1, min(len(legend), int(width / entry + 1e-6)))
    height = math.ceil(len(legend) / columns) * (LINE + 2) + 2
    if columns == len(legend) and widest([unit]) + 2 * LEGEND_KEY + columns * entry < width:
        return Header(unit, height + 9, Box(width - columns * entry, 0, width, height), columns)
    return Header(unit, top + height + 7, Box(0, top, columns * entry, top + height), columns)


def tick_room(axis: Axis) -> float:
    return widest([words for _, words in axis.ticks()]) + 9 if axis.shown else 2


def spaced_out(axis: Axis, room: float) -> Axis:
    """An axis that runs across the page, with few enough ticks that their numbers stay apart."""
    while len(axis.ticks()) > 3 and tick_room(axis) * (len(axis.ticks()) - 1) > room:
        axis = axis.coarser()
    return axis


def names_under(names: tuple[str, ...], room: float) -> Categories | None:
    """Every name in full, on up to two lines with no word broken, if that is possible."""
    slot = room / max(1, len(names)) - _BETWEEN_NAMES
    wrapped = [fitted(name, slot, 2) for name in names]
    whole = all(lines.split() == text.printable(name).split() for lines, name in zip(wrapped, names, strict=True))
    if any("\n" in name for name in wrapped) and all(len(name.split()) == 2 for name in wrapped):
        wrapped = ["\n".join(name.split()) for name in wrapped]  # Months look ragged if only some of them wrap.
    return Categories(names, wrapped) if whole else None


def names_thinned(names: tuple[str, ...], room: float) -> Categories:
    """Every nth name, for a sequence whose gaps the reader can fill in."""
    short = [fitted(name, room / 4) for name in names]
    return Categories(names, short, max(1, math.ceil((widest(short) + 12) * len(names) / room)))


def upright_plot(top: float, axis: Axis, names: tuple[str, ...], right: float) -> tuple[Box, Categories]:
    """A plot with names beneath it, drawn in from the edges so that the outermost names are not clipped."""
    left = tick_room(axis)
    categories = names_under(names, right - left)
    if categories is None:
        overhang = widest(names_thinned(names, right - left).names) / 2 - (right - left) / len(names) / 2
        left, right = max(left, overhang + 2), right - max(0, overhang)
        categories = names_thinned(names, right - left)
    return Box(left, top, right, top + PLOT_HEIGHT), categories


def height_with_names(plot: Box, lines: int) -> float:
    return plot.bottom + lines * LINE + 9
