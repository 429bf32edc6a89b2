"""Charts and pictures: their parts in the package, and the runs that show them."""

from factbound.reports.document import Chart, Picture, plain
from factbound.reports.writers.charts.drawingml import extent
from factbound.reports.writers.charts.layout import lay_out
from factbound.reports.writers.charts.native import add_chart_part, chart_graphic
from factbound.reports.writers.docx.markup import MAIN_PART
from factbound.reports.writers.package import DRAWING, Package
from factbound.reports.writers.pictures import TALLEST_ON_A_PAGE, fitted_size, picture_fill
from factbound.reports.writers.text import escape


def add_chart(package: Package, chart: Chart, identity: int, lang: str, room: float) -> tuple[str, float]:
    """The run that shows the chart, and its height."""
    layout = lay_out(chart, room, lang)
    link = package.link(MAIN_PART, "chart", add_chart_part(package, "word", identity, layout))
    size = extent(layout.width, layout.height)
    return _inline("chart", identity, chart.alt_text, size, chart_graphic(link)), layout.height


def add_picture(package: Package, picture: Picture, identity: int, room: float) -> tuple[str, float]:
    """The run that shows the picture, and its height."""
    name = f"word/media/image{identity}.png"
    package.add(name, "image/png", picture.png)
    width, height = fitted_size(picture.png, room, TALLEST_ON_A_PAGE)
    size = extent(width, height)
    graphic = (
        f'<pic:pic xmlns:pic="{DRAWING}/picture"><pic:nvPicPr><pic:cNvPr id="{identity}" name="image{identity}.png"/>'
        f"<pic:cNvPicPr/></pic:nvPicPr><pic:blipFill>{picture_fill(package.link(MAIN_PART, 'image', name))}"
        '</pic:blipFill><pic:spPr><a:xfrm><a:off x="0" y="0"/>'
        f'<a:ext {size}/></a:xfrm><a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr></pic:pic>'
    )
    return _inline("picture", identity, plain(picture.caption), size, graphic), height


def _inline(kind: str, identity: int, alt_text: str, size: str, graphic: str) -> str:
    return (
        f'<w:r><w:drawing><wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {size}/>'
        f'<wp:docPr id="{identity}" name="{kind} {identity}" descr="{escape(alt_text)}"/><wp:cNvGraphicFramePr/>'
        f'<a:graphic xmlns:a="{DRAWING}/main"><a:graphicData uri="{DRAWING}/{kind}">{graphic}</a:graphicData>'
        "</a:graphic></wp:inline></w:drawing></w:r>"
    )
