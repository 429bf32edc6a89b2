"""A layout drawn as SVG."""

from collections.abc import Iterator
from itertools import pairwise

from factbound.reports.writers import palette
from factbound.reports.writers.charts.geometry import LABEL_GAP, LEGEND_KEY, LINE, TYPE, Label, Layout, Trace, beside
from factbound.reports.writers.text import escape

# Smaller than the layout allows for, since a reader without Calibri gets a wider font.
_TYPE = TYPE * 0.93


def svg(layout: Layout, alt_text: str, css_class: str) -> str:
    """For a web page."""
    return _drawing(layout, f'class="{css_class}" role="img" aria-label="{escape(alt_text)}"')


def svg_file(layout: Layout, fonts: str) -> str:
    return _drawing(layout, f'xmlns="http://www.w3.org/2000/svg" font-family="{fonts}"')


def _drawing(layout: Layout, attributes: str) -> str:
    marks = (*_connectors(layout), *_bars(layout)) if layout.shape == "bars" else _points(layout)
    content = "".join((*_header(layout), *_value_axis(layout), *_category_axis(layout), *marks, *_baseline(layout)))
    box = f"0 0 {layout.width:.0f} {layout.height:.0f}"
    return f'<svg {attributes} viewBox="{box}" font-size="{_TYPE:.1f}">{content}</svg>'


def _text(x: float, y: float, words: str, anchor: str, colour: str = palette.MUTED, bold: bool = False) -> str:
    """Lines of text, centred on y."""
    lines = words.split("\n")
    first = y - (len(lines) - 1) * LINE / 2 + _TYPE * 0.34
    weight = ' font-weight="700"' if bold else ""
    return "".join(
        f'<text x="{x:.1f}" y="{first + n * LINE:.1f}" text-anchor="{anchor}" fill="#{colour}"{weight}>'
        f"{escape(line)}</text>"
        for n, line in enumerate(lines)
    )


def _rect(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.1f}" y="{y:.1f}" width="{width:.1f}" height="{height:.1f}" fill="#{fill}"/>'


def _rule(layout: Layout, value: float, colour: str) -> str:
    plot, at = layout.plot, layout.value_at(value)
    path = (
        f"M{at:.1f} {plot.top:.1f}V{plot.bottom:.1f}"
        if layout.horizontal
        else f"M{plot.left:.1f} {at:.1f}H{plot.right:.1f}"
    )
    return f'<path d="{path}" stroke="#{colour}" stroke-width="0.6"/>'


def _header(layout: Layout) -> Iterator[str]:
    header = layout.header
    yield _text(0, LINE / 2 + 2, header.unit, "start")
    if header.legend:
        for index, trace in enumerate(layout.traces):
            row, column = divmod(index, header.columns)
            x = header.legend.left + column * header.legend.width / header.columns
            y = header.legend.top + row * (LINE + 2) + LINE / 2 + 2
            yield _rect(x, y - 3.5, 7, 7, trace.colour or palette.WHITE)
            yield _text(x + LEGEND_KEY - 1, y, trace.name, "start", palette.INK)


def _value_axis(layout: Layout) -> Iterator[str]:
    for value, words in layout.axis.ticks():
        yield _rule(layout, value, palette.GRID)
        if layout.horizontal:
            yield _text(layout.value_at(value), layout.plot.bottom + LINE - 1, words, "middle")
        else:
            yield _text(layout.plot.left - 6, layout.value_at(value), words, "end")


def _baseline(layout: Layout) -> Iterator[str]:
    if layout.axis.low <= 0 <= layout.axis.high:
        yield _rule(layout, 0, palette.AXIS)


def _category_axis(layout: Layout) -> Iterator[str]:
    plot = layout.plot
    if layout.x_axis and layout.x_trace:
        for value, words in layout.x_axis.ticks():
            yield _text(plot.left + layout.x_axis.share(value) * plot.width, plot.bottom + LINE - 1, words, "middle")
        yield _text(plot.left + plot.width / 2, plot.bottom + 2 * LINE + 2, layout.x_trace.name, "middle")
        return
    for index, name in list(enumerate(layout.categories.names))[:: layout.categories.every]:
        if layout.horizontal:
            yield _text(plot.left - 6, layout.category_at(index), name, "end", palette.INK)
        else:
            y = plot.bottom + LINE - 1 + name.count("\n") * LINE / 2
            yield _text(layout.category_at(index), y, name, "middle", palette.INK)


def _connectors(layout: Layout) -> Iterator[str]:
    for trace in layout.connectors:
        for index, (level, following) in enumerate(pairwise(trace.values)):
            if level is not None and following is not None:
                at, start = layout.value_at(level), layout.category_at(index)
                path = f"M{at:.1f} {start:.1f}v" if layout.horizontal else f"M{start:.1f} {at:.1f}h"
                yield f'<path d="{path}{layout.slot:.1f}" stroke="#{trace.colour}" stroke-width="0.6"/>'


def _bars(layout: Layout) -> Iterator[str]:
    for series, trace in enumerate(layout.traces):
        for index, value in enumerate(trace.values):
            if value and trace.colour:
                bar = layout.bar(series, index)
                yield _rect(bar.left, bar.top, bar.width, bar.height, trace.fills.get(index, trace.colour))
    for series, trace in enumerate(layout.traces):
        yield from (_bar_label(layout, series, index, label) for index, label in trace.labels.items())


def _bar_label(layout: Layout, series: int, index: int, label: Label) -> str:
    bar = layout.bar(series, index)
    x, y, anchor = bar.left + bar.width / 2, bar.top + bar.height / 2, "middle"
    if label.place != "ctr":
        positive = (layout.traces[series].values[index] or 0) >= 0
        far_edge, direction = positive == (label.place == "outEnd"), 1 if positive else -1
        if layout.horizontal:
            x, anchor = (bar.right if far_edge else bar.left) + direction * LABEL_GAP, "start" if positive else "end"
        else:
            y = (bar.top if far_edge else bar.bottom) - direction * (LINE / 2 + 1)
    return _text(x, y, label.text, anchor, label.colour, label.bold)


def _points(layout: Layout) -> Iterator[str]:
    for trace in layout.traces:
        points = layout.points(trace)
        if layout.shape == "lines":
            yield _line(layout, trace)
        else:
            dots = "".join(_dot(point, layout.marker) for point in points.values())
            yield f'<g fill="#{trace.colour}" fill-opacity="0.75">{dots}</g>'
        yield from (
            f'<g fill="#{fill}">{_dot(points[index], layout.emphasis)}</g>' for index, fill in trace.fills.items()
        )
        yield from (_point_label(*points[index], label) for index, label in trace.labels.items())


def _line(layout: Layout, trace: Trace) -> str:
    points = layout.points(trace)
    path = "".join(f"{'L' if index - 1 in points else 'M'}{x:.1f} {y:.1f}" for index, (x, y) in points.items())
    pen = f'stroke="#{trace.colour}" stroke-width="{layout.stroke}" stroke-linejoin="round"'
    return f'<path d="{path}" fill="none" {pen}/>'


def _dot(point: tuple[float, float], diameter: float) -> str:
    return f'<circle cx="{point[0]:.1f}" cy="{point[1]:.1f}" r="{diameter / 2}"/>'


def _point_label(x: float, y: float, label: Label) -> str:
    box = beside(x, y, 0, label.place)
    anchor = {"l": "end", "r": "start"}.get(label.place, "middle")
    nudge = {"l": -1.5, "r": 1.5}.get(label.place, 0)
    return _text(box.left + nudge, box.top + LINE / 2, label.text, anchor, label.colour, label.bold)
