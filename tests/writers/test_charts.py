from itertools import combinations

import pytest
from lxml import etree
from writers.sample import awkward_charts, chart, charts, series

from factbound.reports.writers import palette, text
from factbound.reports.writers.charts.axis import round_axis
from factbound.reports.writers.charts.geometry import Box
from factbound.reports.writers.charts.layout import lay_out
from factbound.reports.writers.charts.svg import svg

CHARTS = [*charts("en"), *charts("ko"), *awkward_charts()]


def text_boxes(drawing):
    size = float(drawing.get("font-size"))
    for node in drawing.iter("text"):
        if node.text:
            width, baseline = text.width(node.text, size), float(node.get("y"))
            left = float(node.get("x")) - width * {"start": 0, "middle": 0.5, "end": 1}[node.get("text-anchor")]
            yield node.text, Box(left, baseline - size * 0.8, left + width, baseline + size * 0.2)


@pytest.mark.parametrize("width", [470, 255])
@pytest.mark.parametrize("spec", CHARTS, ids=lambda spec: spec.alt_text)
def test_no_text_overlaps_or_is_clipped(spec, width):
    layout = lay_out(spec, width, "en")
    boxes = list(text_boxes(etree.fromstring(svg(layout, "", ""))))
    assert [words for words, box in boxes if not Box(0, 0, width, layout.height).holds(box)] == []
    assert [(one, other) for (one, a), (other, b) in combinations(boxes, 2) if a.overlaps(b)] == []


def test_bars_start_at_zero_and_the_highlight_stands_out():
    layout = lay_out(chart("column", "Sales", "ABC", series("Sales", [100, 98, -50]), highlight=(1,)), 470, "en")
    first, second, third = (layout.bar(0, index) for index in range(3))
    assert (second.height / first.height, third.height / first.height) == pytest.approx((0.98, 0.5))
    assert third.top == first.bottom
    assert layout.traces[0].fills == {0: palette.QUIET, 2: palette.QUIET_CONTRAST}


def test_a_waterfall_floats_its_steps_even_through_zero():
    layout = lay_out(
        chart("waterfall", "Profit", "ABCD", series("Profit", [20, -50, -10, -40]), totals=(0, 3)), 470, "en"
    )
    for index, (low, high) in enumerate([(0, 20), (-30, 20), (-40, -30), (-40, 0)]):
        bars = [layout.bar(n, index) for n, trace in enumerate(layout.traces) if trace.colour and trace.values[index]]
        extent = min(bar.top for bar in bars), max(bar.bottom for bar in bars)
        assert extent == pytest.approx((layout.value_at(high), layout.value_at(low)))


def test_columns_with_long_names_lie_flat():
    long = ["A name that is far too long to stand beneath a column"] * 6
    assert lay_out(chart("column", "Sales", long, series("Sales", range(6))), 470, "en").horizontal
    assert not lay_out(chart("column", "Sales", "ABCDEF", series("Sales", range(6))), 470, "en").horizontal


@pytest.mark.parametrize(
    ("values", "percent", "ticks"),
    [
        ([3, 2900], False, "0 500 1,000 1,500 2,000 2,500 3,000"),
        ([-0.004, 0.011], True, "−0.5% 0.0% 0.5% 1.0% 1.5%"),
        ([101, 104], False, "101.0 101.5 102.0 102.5 103.0 103.5 104.0"),
        ([0, 2.5e30], False, "0 5e+29 1e+30 1.5e+30 2e+30 2.5e+30"),
    ],
)
def test_ticks_are_round(values, percent, ticks):
    assert [words for _, words in round_axis(values, percent, from_zero=False).ticks()] == ticks.split()


def test_a_waterfall_joins_each_bar_to_the_next_at_the_running_level():
    spec = chart("waterfall", "Profit", "ABCDEF", series("Profit", [20, -5, 10, 1, 2, 28]), totals=(0, 5))
    assert [line.values for line in lay_out(spec, 470, "en").connectors] == [
        [20, 20, None, 26, 26, None],
        [None, 15, 15, None, 28, 28],
        [None, None, 25, 25, None, None],
    ]
