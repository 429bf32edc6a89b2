"""Charts and pictures: their parts in the package, and the runs that show them."""

import struct

from factbound.reports.document import Chart, Picture, plain
from factbound.reports.writers.charts.drawingml import EMU_PER_POINT
from factbound.reports.writers.charts.layout import lay_out
from factbound.reports.writers.charts.native import add_chart_part
from factbound.reports.writers.docx.markup import MAIN_PART, TEXT_WIDTH
from factbound.reports.writers.package import DRAWING, Package
from factbound.reports.writers.text import escape

_TALLEST_PICTURE = 280.0
_POINTS_PER_PIXEL = 0.75


def add_chart(package: Package, chart: Chart, identity: int, lang: str) -> tuple[str, float]:
    """The run that shows the chart, and its height."""
    layout = lay_out(chart, TEXT_WIDTH, lang)
    link = package.link(MAIN_PART, "chart", add_chart_part(package, "word", identity, layout))
    graphic = f'<c:chart xmlns:c="{DRAWING}/chart" r:id="{link}"/>'
    return _inline("chart", identity, chart.alt_text, _extent(layout.width, layout.height), graphic), layout.height


def add_picture(package: Package, picture: Picture, identity: int) -> tuple[str, float]:
    """The run that shows the picture, and its height."""
    name = f"word/media/image{identity}.png"
    package.add(name, "image/png", picture.png)
    across, down = struct.unpack(">II", picture.png[16:24])
    scale = min(TEXT_WIDTH / across, _TALLEST_PICTURE / down, _POINTS_PER_PIXEL)
    extent = _extent(across * scale, down * scale)
    graphic = (
        f'<pic:pic xmlns:pic="{DRAWING}/picture"><pic:nvPicPr><pic:cNvPr id="{identity}" name="image{identity}.png"/>'
        f'<pic:cNvPicPr/></pic:nvPicPr><pic:blipFill><a:blip r:embed="{package.link(MAIN_PART, "image", name)}"/>'
        '<a:stretch><a:fillRect/></a:stretch></pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/>'
        f'<a:ext {extent}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>'
    )
    return _inline("picture", identity, plain(picture.caption), extent, graphic), down * scale


def _extent(width: float, height: float) -> str:
    return f'cx="{round(width * EMU_PER_POINT)}" cy="{round(height * EMU_PER_POINT)}"'


def _inline(kind: str, identity: int, alt_text: str, extent: str, graphic: str) -> str:
    return (
        f'<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {extent}/>'
        f'<wp:docPr id="{identity}" name="{kind} {identity}" descr="{escape(alt_text)}"/><wp:cNvGraphicFramePr/>'
        f'<a:graphic xmlns:a="{DRAWING}/main"><a:graphicData uri="{DRAWING}/{kind}">{graphic}</a:graphicData>'
        "</a:graphic></wp:inline></w:drawing></w:r>"
    )
