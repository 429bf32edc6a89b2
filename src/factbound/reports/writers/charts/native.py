"""A layout as a native Office chart, which the reader can edit, with its data in an embedded workbook."""

import posixpath
from itertools import zip_longest

from factbound.reports.writers import palette
from factbound.reports.writers.charts import drawingml
from factbound.reports.writers.charts.axis import Axis
from factbound.reports.writers.charts.drawingml import UNPAINTED, area, settings, stroke, text_style
from factbound.reports.writers.charts.geometry import Box, Layout, Trace
from factbound.reports.writers.package import DRAWING, OFFICE_TYPE, RELATIONSHIPS, Package
from factbound.reports.writers.spreadsheet import Cell, Sheet, Value, column_name, workbook
from factbound.reports.writers.text import escape

_SHEET = "Data"
_ACROSS, _UP = 1, 2
_NO_MARKER = f"<c:marker>{settings(symbol='none')}</c:marker>"
_AXES = settings(axId=_ACROSS) + settings(axId=_UP)


def add_chart_part(package: Package, folder: str, number: int, layout: Layout, zoom: float = 1) -> str:
    """Add the chart and its workbook under a folder such as "word", and return the chart's part name."""
    name = posixpath.join(folder, "charts", f"chart{number}.xml")
    book = posixpath.join(folder, "embeddings", f"chart{number}.xlsx")
    rows = [[Cell(value) for value in row] for row in zip_longest(*_columns(layout))]
    package.add(book, f"{OFFICE_TYPE}.spreadsheetml.sheet", workbook([Sheet(_SHEET, rows)]).to_bytes())
    space = _chart_space(layout, package.link(name, "package", book))
    package.add(name, f"{OFFICE_TYPE}.drawingml.chart+xml", drawingml.enlarged(space, zoom))
    return name


def chart_graphic(link: str) -> str:
    return f'<c:chart xmlns:c="{DRAWING}/chart" r:id="{link}"/>'


def _columns(layout: Layout) -> list[list[Value]]:
    traces = [layout.x_trace, *layout.traces] if layout.x_trace else _drawn(layout)
    columns: list[list[Value]] = [[None, *layout.categories.in_full]]
    columns += [[trace.name, *trace.values] for trace in traces]
    return [*columns, [None, *_axis_names(layout)]] if _names_column(layout) else columns


def _drawn(layout: Layout) -> list[Trace]:
    """Office cannot lay a line over flat bars, so those have no connectors."""
    return layout.traces if layout.horizontal else [*layout.traces, *layout.connectors]


def _axis_names(layout: Layout) -> list[Value]:
    # LibreOffice ignores an axis's request to skip names, so those between are blank.
    categories = layout.categories
    return ["" if index % categories.every else name for index, name in enumerate(categories.names)]


def _names_column(layout: Layout) -> int:
    """The first column, unless the axis shortens or skips names: then it has a column of its own after the data."""
    return 0 if _axis_names(layout) == list(layout.categories.in_full) else len(_drawn(layout)) + 1


def _chart_space(layout: Layout, data_link: str) -> str:
    inner = _placed(layout, layout.plot, settings(layoutTarget="inner"))
    plot = f"<c:plotArea>{inner}{_plot(layout)}{_across_axis(layout)}{_up_axis(layout)}{UNPAINTED}</c:plotArea>"
    corner = (
        f"<c:layout><c:manualLayout>{settings(xMode='edge', yMode='edge', x=0, y=0.005)}</c:manualLayout></c:layout>"
    )
    title = _title(layout.header.unit, corner) + settings(autoTitleDeleted=int(not layout.header.unit))
    return (
        f'<c:chartSpace xmlns:c="{DRAWING}/chart" xmlns:a="{DRAWING}/main" xmlns:r="{RELATIONSHIPS}">'
        f"{settings(date1904=0, roundedCorners=0)}<c:chart>{title}{plot}{_legend(layout)}"
        f"{settings(plotVisOnly=1, dispBlanksAs='gap')}</c:chart>{UNPAINTED}{text_style(palette.INK)}"
        f'<c:externalData r:id="{data_link}">{settings(autoUpdate=0)}</c:externalData></c:chartSpace>'
    )


def _placed(layout: Layout, box: Box, target: str = "") -> str:
    shares = settings(
        x=round(box.left / layout.width, 4),
        y=round(box.top / layout.height, 4),
        w=round(box.width / layout.width, 4),
        h=round(box.height / layout.height, 4),
    )
    return (
        f"<c:layout><c:manualLayout>{target}{settings(xMode='edge', yMode='edge')}{shares}</c:manualLayout></c:layout>"
    )


def _title(words: str, place: str = "") -> str:
    return words and f"<c:title>{drawingml.rich_text(words, palette.MUTED)}{place}{settings(overlay=0)}</c:title>"


def _legend(layout: Layout) -> str:
    if layout.header.legend is None:
        return ""
    place = _placed(layout, layout.header.legend)
    return f"<c:legend>{settings(legendPos='t')}{place}{settings(overlay=0)}{text_style(palette.INK)}</c:legend>"


def _plot(layout: Layout) -> str:
    every = [_series(layout, index, trace) for index, trace in enumerate(_drawn(layout))]
    series, connectors = "".join(every[: len(layout.traces)]), "".join(every[len(layout.traces) :])
    if layout.shape == "points":
        return f"<c:scatterChart>{settings(scatterStyle='lineMarker', varyColors=0)}{series}{_AXES}</c:scatterChart>"
    if layout.shape == "lines":
        return _line_chart(series)
    piling = "stacked" if layout.stacked else "clustered"
    grouping = settings(barDir="bar" if layout.horizontal else "col", grouping=piling, varyColors=0)
    spacing = settings(gapWidth=round(layout.gap * 100), overlap=100 if layout.stacked else 0)
    return f"<c:barChart>{grouping}{series}{spacing}{_AXES}</c:barChart>{connectors and _line_chart(connectors)}"


def _line_chart(series: str) -> str:
    grouping = settings(grouping="standard", varyColors=0)
    return f"<c:lineChart>{grouping}{series}{settings(marker=1)}{_AXES}</c:lineChart>"


def _series(layout: Layout, index: int, trace: Trace) -> str:
    column = index + (2 if layout.x_trace else 1)
    values = _reference("num", column, 2, [*trace.values])
    if layout.x_trace:
        data = f"<c:xVal>{_reference('num', 1, 2, [*layout.x_trace.values])}</c:xVal><c:yVal>{values}</c:yVal>"
    else:
        data = (
            f"<c:cat>{_reference('str', _names_column(layout), 2, _axis_names(layout))}</c:cat><c:val>{values}</c:val>"
        )
    name = f"<c:tx>{_reference('str', column, 1, [trace.name])}</c:tx>"
    if index >= len(layout.traces):
        look, ending = stroke(trace.colour) + _NO_MARKER, settings(smooth=0)
    elif layout.shape == "bars":
        look, ending = _bar_look(trace), ""
    else:
        look, ending = _point_look(layout, trace), settings(smooth=0)
    return f"<c:ser>{settings(idx=index, order=index)}{name}{look}{drawingml.data_labels(trace)}{data}{ending}</c:ser>"


def _reference(kind: str, column: int, first_row: int, cells: list[Value]) -> str:
    letter = column_name(column)
    address = f"{_SHEET}!${letter}${first_row}" + (f":${letter}${first_row + len(cells) - 1}" if len(cells) > 1 else "")
    points = "".join(
        f'<c:pt idx="{index}"><c:v>{escape(str(cell))}</c:v></c:pt>'
        for index, cell in enumerate(cells)
        if cell is not None
    )
    cache = ("<c:formatCode>General</c:formatCode>" if kind == "num" else "") + settings(ptCount=len(cells)) + points
    return f"<c:{kind}Ref><c:f>{address}</c:f><c:{kind}Cache>{cache}</c:{kind}Cache></c:{kind}Ref>"


def _bar_look(trace: Trace) -> str:
    # Left to itself, Word paints negative bars white.
    points = "".join(
        f"<c:dPt>{settings(idx=index, invertIfNegative=0, bubble3D=0)}{area(fill)}</c:dPt>"
        for index, fill in sorted(trace.fills.items())
    )
    return area(trace.colour) + settings(invertIfNegative=0) + points


def _point_look(layout: Layout, trace: Trace) -> str:
    joined = layout.shape == "lines"
    line = stroke(trace.colour if joined else None, layout.stroke)
    ordinary = _NO_MARKER if joined else _marker(trace.colour, layout.marker, 0.75)
    points = "".join(
        f"<c:dPt>{settings(idx=index)}{_marker(fill, layout.emphasis)}{settings(bubble3D=0)}</c:dPt>"
        for index, fill in sorted(trace.fills.items())
    )
    return line + ordinary + points


def _marker(colour: str | None, size: int, opacity: float = 1) -> str:
    return f"<c:marker>{settings(symbol='circle', size=size)}{area(colour, opacity)}</c:marker>"


def _across_axis(layout: Layout) -> str:
    baseline = stroke(palette.AXIS if layout.axis.low <= 0 <= layout.axis.high else None)
    if layout.x_axis and layout.x_trace:
        scale = _scale(_ACROSS, layout.x_axis, "b", _title(layout.x_trace.name))
        crossing = settings(
            crossAx=_UP, crosses="autoZero", crossBetween="midCat", majorUnit=f"{layout.x_axis.step:.12g}"
        )
        return f"<c:valAx>{scale}{_ticks('low')}{baseline}{text_style(palette.MUTED)}{crossing}</c:valAx>"
    every = layout.categories.every
    # At exactly zero, LibreOffice breaks each name to fit one slot. A sixty-thousandth of a degree stops that.
    level = f'<a:bodyPr rot="{int(every > 1)}" vert="horz"/>'
    return (
        f"<c:catAx>{settings(axId=_ACROSS)}"
        f"<c:scaling>{settings(orientation='maxMin' if layout.horizontal else 'minMax')}</c:scaling>"
        f"{settings(delete=0, axPos='l' if layout.horizontal else 'b')}{_ticks('low')}{baseline}"
        f"{text_style(palette.INK, body=level)}{settings(crossAx=_UP, crosses='autoZero', auto=0, lblAlgn='ctr')}"
        f"{settings(lblOffset=60, tickLblSkip=every, tickMarkSkip=every, noMultiLvlLbl=1)}</c:catAx>"
    )


def _up_axis(layout: Layout) -> str:
    axis = layout.axis
    grid = f"<c:majorGridlines>{stroke(palette.GRID)}</c:majorGridlines>" if axis.shown else ""
    crossing = settings(
        crossAx=_ACROSS,
        # The categories of flat bars run downwards, so their far end is the foot of the chart.
        crosses="max" if layout.horizontal else "autoZero",
        crossBetween="midCat" if layout.x_axis else "between",
        majorUnit=f"{axis.step:.12g}",
    )
    scale = _scale(_UP, axis, "b" if layout.horizontal else "l", grid)
    ticks = _ticks("nextTo" if layout.horizontal else "low")
    return f"<c:valAx>{scale}{ticks}{stroke(None)}{text_style(palette.MUTED)}{crossing}</c:valAx>"


def _scale(identity: int, axis: Axis, side: str, furniture: str) -> str:
    limits = settings(orientation="minMax", max=f"{axis.high:.12g}", min=f"{axis.low:.12g}")
    return (
        f"{settings(axId=identity)}<c:scaling>{limits}</c:scaling>{settings(delete=int(not axis.shown), axPos=side)}"
        f"{furniture}{drawingml.number_format(axis.number_format)}"
    )


def _ticks(place: str) -> str:
    return settings(majorTickMark="none", minorTickMark="none", tickLblPos=place)
