"""The layout of bar, column, stacked, histogram and waterfall charts. Bars always start at zero."""

from dataclasses import replace

from factbound.catalogue import say
from factbound.reports.document import Chart
from factbound.reports.writers import palette
from factbound.reports.writers.charts import frame
from factbound.reports.writers.charts.axis import Axis, present, round_axis
from factbound.reports.writers.charts.geometry import LABEL_GAP, LINE, Box, Categories, Label, Layout, Trace

_MOST_NAMED = 16
_TALLEST_PLOT = 520.0
_THICKEST_BAR = 46.0
_MOST_FOR_LABELS = 0.65
_CLOSE_GAPS = {"histogram": 0.06, "waterfall": 0.45}


def bar_layout(chart: Chart, width: float, lang: str) -> Layout:
    traces = frame.series_traces(chart, width)
    if chart.kind == "waterfall":
        return _waterfall(chart, traces[0], width, lang)
    for trace in traces:
        trace.fills = _fills(chart, trace, alone=len(traces) == 1)
    if chart.kind == "stacked" and len(traces) > 1:
        return _stacked(chart, traces, width)
    values = [value for trace in traces for value in present(trace.values)]
    layout = _labelled_outside(chart, traces, values, width)
    for series, trace in zip(chart.series, traces, strict=True):
        trace.labels = {
            index: Label(series.labels[index], "outEnd", bold=index in chart.highlight)
            for index in _labelled(chart, layout)
            if trace.values[index] is not None
        }
    return layout


def _fills(chart: Chart, trace: Trace, alone: bool) -> dict[int, str]:
    fills: dict[int, str] = {}
    for index, value in enumerate(trace.values):
        negative = alone and (value or 0) < 0
        if not chart.highlight or index in chart.highlight:
            fills |= {index: palette.CONTRAST} if negative else {}
        elif alone:
            fills[index] = palette.QUIET_CONTRAST if negative else palette.QUIET
        else:
            fills[index] = palette.paler(trace.colour or palette.QUIET)
    return fills


def _lies_flat(chart: Chart, width: float) -> bool:
    """Upright bars turn on their side when their names would not fit beneath them."""
    if chart.kind == "histogram" or (chart.kind not in ("bar", "waterfall") and len(chart.categories) > _MOST_NAMED):
        return False
    return chart.kind == "bar" or frame.names_under(chart.categories, width - 34) is None


def _framed(chart: Chart, traces: list[Trace], axis: Axis, width: float) -> Layout:
    stacked = chart.kind in ("stacked", "waterfall") and len(traces) > 1
    abreast = 1 if stacked else len(traces)
    header = frame.header(chart.scale.title, [] if chart.kind == "waterfall" else traces, width)
    if horizontal := _lies_flat(chart, width):
        plot, categories = _flat_plot(chart, header.height - 4, abreast, axis, width)
        axis = frame.spaced_out(axis, plot.width)
        height = frame.height_with_names(plot, 1) if axis.shown else plot.bottom + 4
    else:
        plot, categories = frame.upright_plot(header.height, axis, chart.categories, width - 2)
        height = frame.height_with_names(plot, categories.lines)
    layout = Layout("bars", width, height, header, plot, axis, categories, traces, horizontal, stacked)
    gap = max(0.45 if abreast == 1 else 0.8, layout.slot / _THICKEST_BAR - abreast)
    return replace(layout, gap=_CLOSE_GAPS.get(chart.kind, min(5, gap)))


def _flat_plot(chart: Chart, top: float, abreast: int, axis: Axis, width: float) -> tuple[Box, Categories]:
    count = max(1, len(chart.categories))
    lines = 2 if count * (2 * LINE + 2) <= _TALLEST_PLOT else 1
    categories = Categories(chart.categories, [frame.fitted(name, width * 0.42, lines) for name in chart.categories])
    slot = max(categories.lines * LINE + 2, 11 * (abreast + 0.8) if abreast > 1 else 20 if count <= 6 else 15)
    height = min(_TALLEST_PLOT, slot * count)
    right = width - frame.tick_room(axis) / 2
    every = 1 + int(LINE * count / (height + 1))
    return Box(frame.widest(categories.names) + 12, top, right, top + height), replace(categories, every=every)


def _labelled_outside(chart: Chart, traces: list[Trace], ends: list[float], width: float) -> Layout:
    """Where every bar can carry its label the axis is left out, and spans just the bars and their labels."""
    axis = round_axis(ends, chart.scale.percent, from_zero=True, margin=0.14)
    bare = _framed(chart, traces, replace(axis, shown=False), width)
    least, most = min([0, *ends]), max([0, *ends])
    below, above = least < 0, max(ends, default=0) >= 0
    label = _label_width(chart) + 2 * LABEL_GAP if bare.horizontal else LINE + LABEL_GAP + 2
    share = label / (bare.plot.width if bare.horizontal else bare.plot.height)
    if not _labels_fit(chart, bare) or share * (below + above) > _MOST_FOR_LABELS:
        return _framed(chart, traces, axis, width)
    spare = ((most - least) or 1) * share / (1 - share * (below + above))
    return replace(bare, axis=replace(bare.axis, low=least - spare * below, high=most + spare * above))


def _label_width(chart: Chart) -> float:
    return frame.widest([label for series in chart.series for label in series.labels])


def _labels_fit(chart: Chart, layout: Layout) -> bool:
    pitch = layout.slot if len(chart.series) == 1 else layout.slot / (len(chart.series) + layout.gap)
    return pitch >= (LINE - 1.5 if layout.horizontal else _label_width(chart) + 1)


def _labelled(chart: Chart, layout: Layout) -> list[int]:
    """Every bar, or else the first highlighted one if it stands clear of all that its label would cover."""
    if not layout.axis.shown:
        return list(range(len(chart.categories)))
    if len(chart.series) > 1 or layout.horizontal:
        return []
    sizes = [abs(value or 0) for value in chart.series[0].values]
    reach = round(_label_width(chart) / 2 / layout.slot)
    return [
        index
        for index in chart.highlight[:1]
        if reach <= index < len(sizes) - reach and sizes[index] == max(sizes[index - reach : index + reach + 1])
    ]


def _stacked(chart: Chart, traces: list[Trace], width: float) -> Layout:
    piles = [present(list(pile)) for pile in zip(*(trace.values for trace in traces), strict=True)]
    ends = [sum(value for value in pile if (value < 0) == negative) for pile in piles for negative in (False, True)]
    # Shares that add up to a hair over 100% should not stretch the axis by a whole step.
    axis = round_axis([end * 0.9999 for end in ends], chart.scale.percent, from_zero=True)
    layout = _framed(chart, traces, axis, width)
    for number, (series, trace) in enumerate(zip(chart.series, traces, strict=True)):
        for index, words in enumerate(series.labels):
            bar = layout.bar(number, index)
            if bar.width >= frame.widest([words]) + 3 and bar.height >= LINE - 1.5:
                ink = palette.text_on(trace.fills.get(index, trace.colour or palette.WHITE))
                trace.labels[index] = Label(words, "ctr", ink, index in chart.highlight)
    return layout


def _waterfall(chart: Chart, steps: Trace, width: float, lang: str) -> Layout:
    """Floating bars, as a pile: an invisible base, the parts above and below zero, and a carrier for the label."""
    moves = _moves(steps.values, chart.totals)
    spans = [(min(move), max(move)) for move in moves]
    fills = {index: _step_colour(chart, index, value or 0) for index, value in enumerate(steps.values)}
    base = Trace(say(lang, "writers.base"), [max(low, 0) + min(high, 0) for low, high in spans], None)
    above = Trace(steps.name, [max(high, 0) - max(low, 0) for low, high in spans], palette.ACCENT, fills)
    below = Trace(f"{steps.name} (−)", [min(low, 0) - min(high, 0) for low, high in spans], palette.ACCENT, fills)
    carrier = Trace(say(lang, "writers.labels"), [], None)
    traces = [base, above, *([below] if any(below.values) else []), carrier]
    layout = _labelled_outside(chart, traces, [end for span in spans for end in span], width)
    # Each carrier fills the rest of its slot, since Office centres a label that is larger than its bar.
    carrier.values = [layout.axis.low - low if low < 0 >= high else layout.axis.high - high for low, high in spans]
    carrier.labels = {
        index: Label(chart.series[0].labels[index], "inBase", bold=index in chart.totals + chart.highlight)
        for index, value in enumerate(steps.values)
        if value is not None and not layout.axis.shown
    }
    return replace(layout, connectors=_connectors([end for _, end in moves], say(lang, "writers.connector")))


def _connectors(levels: list[float], name: str) -> list[Trace]:
    """Three lines take turns, since each needs a gap between one connector and its next."""
    lines = [Trace(name, [None] * len(levels), palette.AXIS) for _ in levels[1:4]]
    for index, level in enumerate(levels[:-1]):
        lines[index % 3].values[index : index + 2] = level, level
    return lines


def _moves(values: list[float | None], totals: tuple[int, ...]) -> list[tuple[float, float]]:
    """Where each bar starts and ends."""
    moves, level = [], 0.0
    for index, value in enumerate(values):
        start = 0 if index in totals else level
        level = level if value is None else start + value
        moves.append((start, level))
    return moves


def _step_colour(chart: Chart, index: int, value: float) -> str:
    if index in chart.totals:
        return palette.NAVY
    colour = palette.CONTRAST if value < 0 else palette.ACCENT
    return colour if not chart.highlight or index in chart.highlight else palette.paler(colour)
