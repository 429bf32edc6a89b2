"""The small pieces of WordprocessingML. Lengths come in as points."""

from dataclasses import dataclass

from factbound.reports.writers.text import escape

WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
MAIN_PART = "word/document.xml"
KEEP_NEXT = "<w:keepNext/>"


@dataclass(frozen=True)
class Page:
    """The room within the margins."""

    width: float
    height: float
    font_width: float = 1
    """How much wider than ours the font may run."""


A4 = Page(470, 726)


def twips(points: float) -> int:
    return round(points * 20)


def run(text: str, style: str = "", properties: str = "") -> str:
    properties = (f'<w:rStyle w:val="{style}"/>' if style else "") + properties
    opening = '<w:t xml:space="preserve">'
    content = escape(text).replace("\n", f"</w:t><w:br/>{opening}").replace("\t", f"</w:t><w:tab/>{opening}")
    return f"<w:r>{f'<w:rPr>{properties}</w:rPr>' if properties else ''}{opening}{content}</w:t></w:r>"


def paragraph(style: str, content: str = "", properties: str = "") -> str:
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/>{properties}</w:pPr>{content}</w:p>'


def tab(position: float, align: str = "right", leader: str = "none") -> str:
    return f'<w:tabs><w:tab w:val="{align}" w:leader="{leader}" w:pos="{twips(position)}"/></w:tabs>'


def _field_character(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


FIELD_END = _field_character("end")


def field_start(code: str) -> str:
    instruction = f'<w:r><w:instrText xml:space="preserve"> {code} </w:instrText></w:r>'
    return _field_character("begin") + instruction + _field_character("separate")


def field(code: str, result: object) -> str:
    return field_start(code) + run(str(result)) + FIELD_END


def link(anchor: str, content: str) -> str:
    return f'<w:hyperlink w:anchor="{anchor}" w:history="1">{content}</w:hyperlink>'


def bookmark(identity: int, name: str, content: str) -> str:
    return f'<w:bookmarkStart w:id="{identity}" w:name="{name}"/>{content}<w:bookmarkEnd w:id="{identity}"/>'


def border(side: str, colour: str, weight: float, space: int = 0) -> str:
    return f'<w:{side} w:val="single" w:sz="{round(weight * 8)}" w:space="{space}" w:color="{colour}"/>'


def shading(fill: str) -> str:
    return f'<w:shd w:val="clear" w:color="auto" w:fill="{fill}"/>'


def colour(value: str) -> str:
    return f'<w:color w:val="{value}"/>'


def font_size(points: float) -> str:
    return f'<w:sz w:val="{round(points * 2)}"/><w:szCs w:val="{round(points * 2)}"/>'
