"""A chart's spec and its fact, as the chart of the document model."""

import math
from dataclasses import replace
from typing import cast

from factbound.catalogue import say
from factbound.errors import FormulaError
from factbound.reports import values
from factbound.reports.document import Chart, ChartKind, Line, Scale, Series, plain
from factbound.reports.draft.exhibits import Exhibit
from factbound.reports.exhibits.grids import GridColumn, pivot

MAX_BARS = 15
_KEPT_BARS = 12
MAX_SERIES = 6
_MAX_POINTS = {"column": 40, "stacked": 40, "histogram": 40, "waterfall": 16}
_DESCRIBED_POINTS = 6

Numbers = list[float | None]


def chart(
    exhibit: Exhibit, columns: list[GridColumn], marked: list[int], caption: Line, citation: int, lang: str
) -> Chart:
    """`marked` lists the grid's rows to highlight."""
    if len(columns) < 2 or len(columns[0].cells) < 2:
        raise FormulaError("A chart needs several rows, a label column and a value: @chart bar fact: x, y | Caption.")
    kind = cast(ChartKind, exhibit.kind)
    blank = Chart(kind, caption, "", (), (), Scale(), citation)
    names = {columns[0].texts[row] for row in marked}
    if kind == "scatter":
        drawn = _scatter(blank, columns, lang)
    else:
        # A sum of rates or averages would mean nothing.
        fold = exhibit.fold and all(column.adds_up for column in columns[1:] if column.is_numeric)
        drawn = _by_category(blank, columns, names, fold, lang)
    highlight = marked if kind == "scatter" else [at for at, name in enumerate(drawn.categories) if name in names]
    points = list(zip(drawn.categories, drawn.series[-1].labels, strict=True))[:_DESCRIBED_POINTS]
    described = "; ".join(f"{name}: {label}" for name, label in points if name)
    return replace(
        drawn,
        highlight=tuple(highlight) if len(highlight) < len(drawn.categories) else (),
        alt_text=say(lang, "report.alt_text", caption=plain(caption).rstrip("."), points=described).strip(),
    )


def _scatter(blank: Chart, columns: list[GridColumn], lang: str) -> Chart:
    if len(columns) > 3:
        raise FormulaError("A scatter takes x, y or name, x, y.")
    scales = [_scale(column.numbers, column.unit, lang) for column in columns[-2:]]
    axes = list(zip(columns[-2:], scales, strict=True))
    x_scale, y_scale = (replace(s, title=f"{c.label} ({s.title})" if s.title else c.label) for c, s in axes)
    return replace(
        blank,
        categories=tuple(columns[0].texts if len(columns) == 3 else [""] * len(columns[0].texts)),
        series=tuple(_series(column.label, column.numbers, column.unit, scale, lang) for column, scale in axes),
        scale=y_scale,
        x_scale=x_scale,
    )


def _by_category(blank: Chart, columns: list[GridColumn], marked: set[str], fold: bool, lang: str) -> Chart:
    categories, lines, unit = _lines(columns)
    if len(lines) > MAX_SERIES or (blank.kind in ("waterfall", "histogram") and len(lines) > 1):
        raise FormulaError(f"That is {len(lines)} series, too many for a {blank.kind} chart. Pick fewer.")
    if len(categories) > _MAX_POINTS.get(blank.kind, math.inf):
        raise FormulaError(f"{len(categories)} rows are too many for a {blank.kind} chart. Use a line, or [top N col].")
    note = ""
    if blank.kind == "bar" and len(categories) > MAX_BARS:
        note = "" if fold else say(lang, "report.largest_shown", shown=_KEPT_BARS, count=len(categories))
        categories, lines = _largest(categories, lines, marked, say(lang, "report.other") if fold else "")
    scale = _scale([number for line in lines.values() for number in line], unit, lang)
    series = tuple(_series(name, line, unit, scale, lang) for name, line in lines.items())
    totals = _totals(series[0].values) if blank.kind == "waterfall" else ()
    return replace(blank, categories=tuple(categories), series=series, scale=scale, totals=totals, note=note)


def _largest(
    categories: list[str], lines: dict[str, Numbers], marked: set[str], other: str
) -> tuple[list[str], dict[str, Numbers]]:
    """The marked bars and the longest, in their own order. With a name for it, the rest is summed into one."""

    def weight(at: int) -> tuple[bool, float]:
        return categories[at] in marked, max(abs(line[at] or 0) for line in lines.values())

    ranked = sorted(range(len(categories)), key=weight, reverse=True)
    kept, rest = sorted(ranked[:_KEPT_BARS]), ranked[_KEPT_BARS:]
    shown = {name: [line[at] for at in kept] for name, line in lines.items()}
    for name, line in lines.items() if other else ():
        shown[name].append(sum(line[at] or 0 for at in rest))
    return [categories[at] for at in kept] + [other] * bool(other), shown


def _lines(columns: list[GridColumn]) -> tuple[list[str], dict[str, Numbers], str]:
    keys, *measures = columns
    if len(measures) == 2 and not measures[0].is_numeric:
        names, places = pivot(keys, *measures)
        numbers = measures[1].numbers
        lines = {group: [None if at is None else numbers[at] for at in rows] for group, rows in places.items()}
        return names, lines, measures[1].unit
    if len(set(keys.cells)) < len(keys.cells):
        raise FormulaError(f"{keys.label} repeats. Pick rows with fact[column=value], or list: x, group, y.")
    if len({measure.unit for measure in measures}) > 1:
        raise FormulaError("Values on one axis need one unit. Name the columns to draw: fact: x, y.")
    return keys.texts, {measure.label: measure.numbers for measure in measures}, measures[0].unit


def _scale(numbers: Numbers, unit: str, lang: str) -> Scale:
    if unit == "%":
        return Scale(percent=True)
    name = values.unit_name(unit, lang)
    if unit == "pp":
        return Scale(title=name, divisor=0.01)
    largest = max((abs(number) for number in numbers if number is not None), default=0)
    divisor, word = values.magnitude(largest, lang)
    title = say(lang, "report.axis_title", unit=name, magnitude=word) if word and name else word or name
    return Scale(title=title, divisor=divisor)


def _series(name: str, numbers: Numbers, unit: str, scale: Scale, lang: str) -> Series:
    shown_unit = unit if unit in ("%", "pct", "x") else ""
    scaled = [None if number is None else number / scale.divisor for number in numbers]
    digits = values.decimals(scaled, shown_unit)
    if not shown_unit and (largest := max((abs(number or 0) for number in scaled), default=0)) >= 10:
        digits = min(digits, 1 if largest < 100 else 0)
    labels = ("" if number is None else values.write(number, "", shown_unit, lang, digits=digits) for number in scaled)
    return Series(name, tuple(numbers), tuple(labels))


def _totals(steps: tuple[float | None, ...]) -> tuple[int, ...]:
    """A last row that equals the sum of the rest is the closing total, and the first row then opens."""
    *rest, last = (step or 0 for step in steps)
    if not math.isclose(sum(rest), last, rel_tol=1e-3):
        return ()
    opens = abs(rest[0]) >= max(map(abs, rest)) and len(rest) > 2
    return (0, len(rest)) if opens else (len(rest),)
