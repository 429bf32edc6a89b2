"""The layout of line charts and scatters, with labels only where they cover nothing."""

from dataclasses import replace
from itertools import pairwise

from factbound.reports.document import Chart
from factbound.reports.writers import palette
from factbound.reports.writers.charts import frame
from factbound.reports.writers.charts.axis import on_scale, present, round_axis
from factbound.reports.writers.charts.geometry import LINE, Box, Categories, Label, Layout, Place, Trace, beside

_MOST_NAMED_POINTS = 12
_SCATTER_HEIGHT = 140.0
_SIDES: tuple[Place, ...] = ("t", "b", "r", "l")


def line_layout(chart: Chart, width: float) -> Layout:
    traces = frame.series_traces(chart, width)
    named = _named_at_their_ends(chart, traces, width) if len(traces) > 1 else None
    layout = named or _lines(chart, traces, width, legend=traces, margin=8)
    labeller = _Labeller(layout)
    for series, trace in zip(chart.series, traces, strict=True):
        points = layout.points(trace)
        alone = [index for index in points if index - 1 not in points and index + 1 not in points]
        ends = [*list(points)[-1:], *list(points)[:1]] if len(traces) == 1 else []
        colour = trace.colour or palette.ACCENT
        emphasis = palette.CONTRAST if len(traces) == 1 else colour
        trace.fills = dict.fromkeys(alone + ends, colour) | {i: emphasis for i in chart.highlight if i in points}
        for index in (*chart.highlight, *ends):
            if index in points and index not in trace.labels:
                label = Label(series.labels[index], "t", palette.as_text(trace.fills[index]), index in chart.highlight)
                labeller.place(trace, index, points[index], label)
        for index in set(ends) - {*trace.labels, *alone, *chart.highlight}:
            del trace.fills[index]
    return layout


def _lines(chart: Chart, traces: list[Trace], width: float, legend: list[Trace], margin: float) -> Layout:
    values = [value for trace in traces for value in present(trace.values)]
    axis = round_axis(values, chart.scale.percent, from_zero=False, margin=0.08)
    header = frame.header(chart.scale.title, legend, width)
    plot, categories = frame.upright_plot(header.height, axis, chart.categories, width - margin)
    return Layout(
        "lines", width, frame.height_with_names(plot, categories.lines), header, plot, axis, categories, traces
    )


def _named_at_their_ends(chart: Chart, traces: list[Trace], width: float) -> Layout | None:
    """Lines with their names in place of a legend, if the names are short and the lines end apart."""
    room = frame.widest([trace.name for trace in traces])
    ends = [trace.values[-1] for trace in traces if trace.values and trace.values[-1] is not None]
    if room > width / 5 or len(ends) < len(traces):
        return None
    layout = _lines(chart, traces, width, legend=[], margin=room + 10)
    if any(lower - upper < LINE - 1 for upper, lower in pairwise(sorted(map(layout.value_at, ends)))):
        return None
    for trace in traces:
        trace.labels[len(trace.values) - 1] = Label(trace.name, "r", palette.as_text(trace.colour or palette.INK), True)
    return layout


def scatter_layout(chart: Chart, width: float) -> Layout:
    across, up = chart.series
    x_trace = Trace(
        frame.fitted(chart.x_scale.title or across.name, width * 0.7), on_scale(across.values, chart.x_scale), None
    )
    trace = Trace(up.name, on_scale(up.values, chart.scale), palette.POINT if chart.highlight else palette.ACCENT)
    x_axis = round_axis(present(x_trace.values), chart.x_scale.percent, from_zero=False, margin=0.04)
    axis = round_axis(present(trace.values), chart.scale.percent, from_zero=False, margin=0.06)
    header = frame.header(chart.scale.title or up.name, [], width)
    overhang = frame.tick_room(x_axis) / 2
    plot = Box(max(frame.tick_room(axis), overhang), header.height, width - overhang, header.height + _SCATTER_HEIGHT)
    x_axis = frame.spaced_out(x_axis, plot.width)
    names = Categories(chart.categories, list(chart.categories))
    height = frame.height_with_names(plot, 2) + 4
    layout = Layout("points", width, height, header, plot, axis, names, [trace], x_axis=x_axis, x_trace=x_trace)
    _name_points(chart, layout, trace)
    return layout


def _name_points(chart: Chart, layout: Layout, trace: Trace) -> None:
    points, labeller = layout.points(trace), _Labeller(layout)
    trace.fills = {index: palette.CONTRAST for index in chart.highlight if index in points}
    others = [index for index in points if index not in trace.fills] if len(points) <= _MOST_NAMED_POINTS else []
    for index in (*trace.fills, *others):
        name = frame.fitted(chart.categories[index], layout.width / 3)
        label = Label(name, "t", trace.fills.get(index, palette.MUTED), index in trace.fills)
        labeller.place(trace, index, points[index], label)


class _Labeller:
    """Puts each label on the side of its point where it covers least, and never on another label."""

    def __init__(self, layout: Layout) -> None:
        plot = layout.plot
        self._bounds = Box(plot.left, plot.top - 6, layout.width, plot.bottom)
        self._ink = [spot for trace in layout.traces for spot in _inked(layout, trace)]
        self._taken = [
            beside(*layout.points(trace)[index], frame.widest([label.text]), "r")
            for trace in layout.traces
            for index, label in trace.labels.items()
        ]

    def place(self, trace: Trace, index: int, point: tuple[float, float], label: Label) -> None:
        boxes = {side: beside(*point, frame.widest([label.text]) + 2, side) for side in _SIDES}
        covered = {
            side: sum(box.left - 1 < x < box.right + 1 and box.top < y < box.bottom for x, y in self._ink)
            for side, box in boxes.items()
            if self._bounds.holds(box) and not any(map(box.overlaps, self._taken))
        }
        side = min(covered, key=covered.__getitem__, default=None)
        # Only a highlighted point is worth a label that touches the data.
        if side and label.text and (label.bold or not covered[side]):
            trace.labels[index] = replace(label, place=side)
            self._taken.append(boxes[side])


def _inked(layout: Layout, trace: Trace) -> list[tuple[float, float]]:
    """Spots along a line, a few points apart, or the top and bottom of each point of a scatter."""
    points = list(layout.points(trace).values())
    if layout.shape == "points":
        return [(x, y + offset) for x, y in points for offset in (-3, 3)]
    spots = []
    for (x, y), (next_x, next_y) in pairwise(points):
        steps = 1 + int(max(next_x - x, abs(next_y - y)) / 4)
        spots += [(x + (next_x - x) * n / steps, y + (next_y - y) * n / steps) for n in range(steps)]
    return spots
