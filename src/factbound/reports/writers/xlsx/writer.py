"""The evidence workbook: every fact of the ledger, its values, and each chart's data."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from factbound.catalogue import say
from factbound.reports.document import Calculation, Chart, Document, plain
from factbound.reports.writers import palette, text
from factbound.reports.writers.charts.axis import digits_format
from factbound.reports.writers.outline import Captions, Exhibit
from factbound.reports.writers.spreadsheet import Cell, Look, Sheet, Value, workbook

_TITLE = Look(colour=palette.NAVY, bold=True, size=16)
_HEADING = Look(colour=palette.NAVY, bold=True, size=12)
_ASIDE = Look(colour=palette.MUTED)
_HEADER = Look(colour=palette.WHITE, bold=True, fill=palette.NAVY, wrap=True)
_WRAPPED = Look(wrap=True)
_LINK = Look(colour=palette.ACCENT)
_INDEX_WIDTHS = {"citation": 9, "fact": 26, "description": 52, "value": 18, "formula": 80, "source": 32, "checks": 24}
_POINTS_PER_CHARACTER, _LINE, _MOST_LINES = 5.2, 15, 12
_NARROWEST, _WIDEST = 16, 44


def write(document: Document) -> bytes:
    lang = document.lang
    values = Sheet(say(lang, "writers.values_sheet"), [])
    places = [_add_values(values, calculation) for calculation in document.calculations]
    charts = Sheet(say(lang, "writers.charts_sheet"), [])
    captions = Captions(lang)
    for block in document.summary + document.body:
        if isinstance(block, Exhibit) and (label := captions.label(block)) and isinstance(block, Chart):
            _add_chart(charts, block, *label)
    package = workbook([_index(document, places), *(_widened(sheet) for sheet in (values, charts) if sheet.rows)])
    package.describe(document)
    return package.to_bytes()


def _index(document: Document, places: list[str]) -> Sheet:
    lang = document.lang
    rows = [[Cell(plain(document.title), _TITLE)], [Cell(document.subtitle, _ASIDE)]]
    rows.append([Cell(say(lang, f"writers.{key}"), _HEADER) for key in _INDEX_WIDTHS])
    sheet = Sheet(say(lang, "writers.facts_sheet"), rows, list(_INDEX_WIDTHS.values()), frozen_rows=len(rows))
    for item, place in zip(document.calculations, places, strict=True):
        before = (f"[{item.citation}]" if item.citation else "", item.fact_id, item.description)
        after = (item.formula, item.source, item.checks)
        rows.append([*map(_wrapped, before), _value_or_link(item, place, lang), *map(_wrapped, after)])
        sheet.heights[len(rows)] = _height(rows[-1], sheet.widths)
    return sheet


def _wrapped(words: str) -> Cell:
    return Cell(words or None, _WRAPPED)


def _value_or_link(item: Calculation, place: str, lang: str) -> Cell:
    if len(item.rows) == len(item.headers) == 1:
        (cell,) = _column(item.rows[0], item.percent[0])
        return replace(cell, look=replace(cell.look, align="left"))
    return Cell(say(lang, "writers.see_values"), _LINK, place) if item.rows else Cell(None)


def _height(row: list[Cell], widths: Sequence[float]) -> float:
    rooms = (width * _POINTS_PER_CHARACTER for width in widths)
    lines = max(text.lines(str(cell.value), _WRAPPED.size, room) for cell, room in zip(row, rooms, strict=True))
    return min(lines, _MOST_LINES) * _LINE + 5


def _add_values(sheet: Sheet, item: Calculation) -> str:
    """Returns the place where they start."""
    place = f"'{sheet.name}'!A{len(sheet.rows) + 1}"
    if item.rows:
        columns = [_column(*pair) for pair in zip(zip(*item.rows, strict=True), item.percent, strict=True)]
        heading = f"[{item.citation}] {item.fact_id}" if item.citation else item.fact_id
        _add_table(sheet, heading, item.description, item.headers, columns)
    return place


def _add_chart(sheet: Sheet, chart: Chart, word: str, number: int) -> None:
    scales = (chart.x_scale, chart.scale) if chart.kind == "scatter" else (chart.scale,) * len(chart.series)
    columns = [_column(series.values, scale.percent) for series, scale in zip(chart.series, scales, strict=True)]
    headers = ("", *(series.name for series in chart.series))
    heading = f"{word} {number}. {plain(chart.caption)} [{chart.citation}]"
    _add_table(sheet, heading, chart.note, headers, [_column(chart.categories, False), *columns])


def _add_table(sheet: Sheet, heading: str, note: str, headers: tuple[str, ...], columns: list[list[Cell]]) -> None:
    sheet.rows += [[Cell(heading, _HEADING)], *([[Cell(note, _ASIDE)]] if note else [])]
    looks = (replace(_HEADER, align=column[0].look.align) if column else _HEADER for column in columns)
    sheet.rows.append([Cell(*pair) for pair in zip(headers, looks, strict=True)])
    sheet.rows += [*map(list, zip(*columns, strict=True)), []]


def _column(values: Sequence[Value], percent: bool) -> list[Cell]:
    """Cells that keep every digit, and show as many as suit the column."""
    sizes = [abs(value) for value in values if isinstance(value, int | float) and not isinstance(value, bool)]
    moments = [value for value in values if isinstance(value, datetime)]
    look = Look(align="left")
    if moments:
        timed = any(moment.time() != datetime.min.time() for moment in moments)
        look = replace(look, number_format="yyyy-mm-dd" + " hh:mm:ss" * timed)
    elif sizes:
        look = Look(_number_format(sizes, percent), align="right")
    return [Cell(value, look) for value in values]


def _number_format(sizes: list[float], percent: bool) -> str:
    whole = all(size % 1 == 0 for size in sizes)
    # Separators would spoil a year, and fixed decimals would show a small p-value as zero.
    if not percent and (max(sizes) < 10_000 if whole else max(sizes) < 1):
        return "General"
    return digits_format(0 if whole and not percent else 2, percent)


def _widened(sheet: Sheet) -> Sheet:
    widths: dict[int, float] = {}
    for row in (row for row in sheet.rows if len(row) > 1):
        for column, cell in enumerate(row):
            needed = text.width(str(cell.value), cell.look.size) / _POINTS_PER_CHARACTER + 2
            widths[column] = max(widths.get(column, _NARROWEST), min(_WIDEST, round(needed)))
    return replace(sheet, widths=list(widths.values()))
