"""A chart, table or picture, fitted to its place on a slide."""

from dataclasses import replace

from factbound.catalogue import say
from factbound.reports.document import Chart, Span, Table, plain
from factbound.reports.writers import palette
from factbound.reports.writers.charts.drawingml import fill
from factbound.reports.writers.charts.geometry import Box, Layout
from factbound.reports.writers.charts.layout import lay_out
from factbound.reports.writers.charts.native import add_chart_part, chart_graphic
from factbound.reports.writers.columns import Columns, fit_columns
from factbound.reports.writers.outline import Exhibit
from factbound.reports.writers.pictures import fitted_size, picture_fill
from factbound.reports.writers.pptx.layouts import EXHIBIT, LINE_SPACING
from factbound.reports.writers.pptx.shapes import emu, paragraph, themed
from factbound.reports.writers.pptx.slide import Slide

_ZOOMS = (4 / 3, 11 / 9, 10 / 9, 1, 8 / 9, 7 / 9, 2 / 3, 5 / 9)
_MOST_STRETCH = 1.6
# Fewer than this would leave most of a slide empty, so they stand upright.
_FEWEST_FLAT_BARS = 5
_TABLE_TYPE, _CELL_TOP, _TALLEST_ROW = 14.0, 3.5, 36.0


def add_exhibit(slide: Slide, exhibit: Exhibit, room: Box) -> str:
    """Returns the note that must go with it."""
    if isinstance(exhibit, Table):
        return _add_table(slide, exhibit, room)
    if isinstance(exhibit, Chart):
        _add_chart(slide, exhibit, room)
        return exhibit.note
    name = f"ppt/media/image{slide.number}.png"
    slide.package.add(name, "image/png", exhibit.png)
    box = _sized(room, *fitted_size(exhibit.png, room.width, room.height, _ZOOMS[0]))
    slide.tree.picture(EXHIBIT, box, plain(exhibit.caption), picture_fill(slide.link("image", name)))
    return ""


def _sized(room: Box, width: float, height: float) -> Box:
    return replace(room, right=room.left + width, bottom=room.top + height)


def _largest_layout(chart: Chart, room: Box, lang: str) -> tuple[float, Layout]:
    """The largest zoom at which the chart fits, and gives up none of the labels that it has on a page."""
    natural = lay_out(chart, room.width, lang)
    for zoom in _ZOOMS:
        layout = lay_out(chart, room.width / zoom, lang)
        alike = (layout.axis.shown, layout.horizontal) == (natural.axis.shown, natural.horizontal)
        if layout.height * zoom <= room.height and (alike or zoom < 1):
            break
    return zoom, layout


def _add_chart(slide: Slide, chart: Chart, room: Box) -> None:
    if chart.kind == "bar" and len(chart.categories) < _FEWEST_FLAT_BARS:
        chart = replace(chart, kind="column")
    zoom, layout = _largest_layout(chart, room, slide.lang)
    layout = layout.stretched(min(room.height / zoom, layout.height * _MOST_STRETCH))
    link = slide.link("chart", add_chart_part(slide.package, "ppt", slide.number, layout, zoom))
    slide.tree.graphic(
        EXHIBIT, "chart", _sized(room, room.width, layout.height * zoom), chart.alt_text, chart_graphic(link)
    )


def _add_table(slide: Slide, table: Table, room: Box) -> str:
    columns = fit_columns(table, room.width, _TABLE_TYPE)
    rows: list[str] = []
    used = 0.0
    for index, cells in enumerate((table.headers, *table.rows)):
        height = columns.lines(cells) * columns.size * LINE_SPACING + 2 * _CELL_TOP
        height = max(height, min(_TALLEST_ROW, room.height // (len(table.rows) + 2)))
        if rows and used + height > room.height:
            break
        content = "".join(_cell(table, index, column, columns, slide.locale) for column in range(len(cells)))
        rows.append(f'<a:tr h="{emu(height)}">{content}</a:tr>')
        used += height
    grid = "".join(f'<a:gridCol w="{emu(width)}"/>' for width in columns.widths)
    xml = f'<a:tbl><a:tblPr firstRow="1"/><a:tblGrid>{grid}</a:tblGrid>{"".join(rows)}</a:tbl>'
    slide.tree.graphic(EXHIBIT, "table", _sized(room, room.width, used), plain(table.caption), xml)
    shown = len(rows) - 1
    return (
        f"{say(slide.lang, 'writers.slide_rows', shown=shown)} {table.note}" if shown < len(table.rows) else table.note
    )


def _cell(table: Table, index: int, column: int, columns: Columns, locale: str) -> str:
    words = Span(table.rows[index - 1][column]) if index else Span(table.headers[column], bold=True)
    paint, ink = fill(None) if index else themed("bg2"), themed("tx1")
    if index and (strength := table.shade(index - 1, column)) is not None:
        paint, ink = map(fill, palette.heat_colours(strength))
    align = f'<a:pPr algn="{"r" if table.numeric[column] else "l"}"/>'
    sides = "".join(f'<a:ln{side} w="0">{fill(None)}</a:ln{side}>' for side in "LR")
    above, below = _rule("T", under_header=index == 1), _rule("B", under_header=index == 0)
    margins = (
        f'marL="{emu(columns.margin)}" marR="{emu(columns.margin)}" marT="{emu(_CELL_TOP)}" marB="{emu(_CELL_TOP)}"'
    )
    return (
        f"<a:tc><a:txBody><a:bodyPr/>{paragraph((words,), locale, columns.size, ink, align)}</a:txBody>"
        f'<a:tcPr {margins} anchor="ctr">{sides}{above}{below}{paint}</a:tcPr></a:tc>'
    )


def _rule(side: str, under_header: bool) -> str:
    return f'<a:ln{side} w="{emu(0.75)}">{themed("tx2") if under_header else fill(palette.GRID)}</a:ln{side}>'
