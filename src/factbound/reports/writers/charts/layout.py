"""From a chart to its layout at a given width."""

from factbound.reports.document import Chart
from factbound.reports.writers.charts.bars import bar_layout
from factbound.reports.writers.charts.geometry import Layout
from factbound.reports.writers.charts.points import line_layout, scatter_layout


def lay_out(chart: Chart, width: float, lang: str) -> Layout:
    if chart.kind == "line":
        return line_layout(chart, width)
    if chart.kind == "scatter":
        return scatter_layout(chart, width)
    return bar_layout(chart, width, lang)
