"""The shapes of a slide. Lengths come in as points."""

from dataclasses import dataclass

from factbound.reports.document import Line, Span
from factbound.reports.writers.charts.drawingml import EMU_PER_POINT, extent, fill
from factbound.reports.writers.charts.geometry import Box
from factbound.reports.writers.package import DRAWING, RELATIONSHIPS
from factbound.reports.writers.text import escape

PRESENTATION = "http://schemas.openxmlformats.org/presentationml/2006/main"
NAMESPACES = f'xmlns:a="{DRAWING}/main" xmlns:r="{RELATIONSHIPS}" xmlns:p="{PRESENTATION}"'
FONTS = '<a:latin typeface="+mn-lt"/><a:ea typeface="+mn-ea"/>'
RECTANGLE = '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'


@dataclass(frozen=True)
class Placeholder:
    kind: str
    index: int
    box: Box
    size: float
    colour: str = "tx1"
    """A colour of the theme."""
    anchor: str = "t"
    align: str = "l"

    @property
    def xml(self) -> str:
        return f'<p:ph type="{self.kind}" idx="{self.index}"/>'


def emu(points: float) -> int:
    return round(points * EMU_PER_POINT)


def position(box: Box, prefix: str = "a") -> str:
    offset = f'<a:off x="{emu(box.left)}" y="{emu(box.top)}"/>'
    return f"<{prefix}:xfrm>{offset}<a:ext {extent(box.width, box.height)}/></{prefix}:xfrm>"


def themed(colour: str) -> str:
    return f'<a:solidFill><a:schemeClr val="{colour}"/></a:solidFill>'


def run(span: Span, locale: str, size: float = 0, paint: str = "") -> str:
    """With no size or paint, those of the placeholder."""
    sized = f' sz="{round(size * 100)}"' if size else ""
    emphasis = ' b="1"' * span.bold + ' i="1"' * span.italic + ' u="dotted"' * bool(span.mark)
    words = escape(span.text.replace("\n", " "))
    return f'<a:r><a:rPr lang="{locale}"{sized}{emphasis}>{paint}{paint and FONTS}</a:rPr><a:t>{words}</a:t></a:r>'


def paragraph(line: Line, locale: str, size: float = 0, paint: str = "", properties: str = "") -> str:
    ending = f'<a:endParaRPr sz="{round(size * 100)}"/>' if size else ""
    return f"<a:p>{properties}{''.join(run(span, locale, size, paint) for span in line)}{ending}</a:p>"


def page_number(number: object) -> str:
    field = 'id="{B6F15528-21DE-4FAA-801E-634DDDAF4B2B}" type="slidenum"'
    return f"<a:p><a:fld {field}><a:t>{number}</a:t></a:fld></a:p>"


def text_body(paragraphs: str, frame: str = "<a:bodyPr/>", styles: str = "") -> str:
    return f"<p:txBody>{frame}<a:lstStyle>{styles}</a:lstStyle>{paragraphs}</p:txBody>"


def text_frame(inset: float = 0, anchor: str = "t") -> str:
    insets = " ".join(f'{side}Ins="{emu(inset)}"' for side in "ltrb")
    return f'<a:bodyPr wrap="square" {insets} anchor="{anchor}"><a:noAutofit/></a:bodyPr>'


class Tree:
    """The shapes of one slide, layout or master, in reading order."""

    def __init__(self) -> None:
        self._shapes: list[str] = []

    def _named(self, name: str, alt_text: str = "") -> str:
        return f'<p:cNvPr id="{len(self._shapes) + 2}" name="{name}" descr="{escape(alt_text)}"/>'

    def placeholder(self, place: Placeholder, body: str, box: Box | None = None) -> None:
        """With no box, it stands where its layout says."""
        self._shapes.append(
            f'<p:sp><p:nvSpPr>{self._named(place.kind)}<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>'
            f"<p:nvPr>{place.xml}</p:nvPr></p:nvSpPr><p:spPr>{position(box) + RECTANGLE if box else ''}</p:spPr>"
            f"{body}</p:sp>"
        )

    def panel(self, name: str, box: Box, colour: str, body: str = "") -> None:
        self._shapes.append(
            f"<p:sp><p:nvSpPr>{self._named(name)}<p:cNvSpPr/><p:nvPr/></p:nvSpPr>"
            f"<p:spPr>{position(box)}{RECTANGLE}{themed(colour)}<a:ln>{fill(None)}</a:ln></p:spPr>{body}</p:sp>"
        )

    def graphic(self, place: Placeholder, kind: str, box: Box, alt_text: str, content: str) -> None:
        """A chart or a table."""
        self._shapes.append(
            f"<p:graphicFrame><p:nvGraphicFramePr>{self._named(kind, alt_text)}<p:cNvGraphicFramePr/>"
            f"<p:nvPr>{place.xml}</p:nvPr></p:nvGraphicFramePr>{position(box, 'p')}"
            f'<a:graphic><a:graphicData uri="{DRAWING}/{kind}">{content}</a:graphicData></a:graphic></p:graphicFrame>'
        )

    def picture(self, place: Placeholder, box: Box, alt_text: str, content: str) -> None:
        self._shapes.append(
            f"<p:pic><p:nvPicPr>{self._named('picture', alt_text)}<p:cNvPicPr/><p:nvPr>{place.xml}</p:nvPr>"
            f"</p:nvPicPr><p:blipFill>{content}</p:blipFill><p:spPr>{position(box)}{RECTANGLE}</p:spPr></p:pic>"
        )

    def xml(self, name: str = "", background: str = "") -> str:
        backdrop = background and f"<p:bg><p:bgPr>{themed(background)}<a:effectLst/></p:bgPr></p:bg>"
        group = '<p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>'
        return f'<p:cSld name="{name}">{backdrop}<p:spTree>{group}{"".join(self._shapes)}</p:spTree></p:cSld>'
