"""The slide master and its layouts, which hold every position, size and colour that slides inherit."""

from dataclasses import replace

from factbound.reports.writers import palette
from factbound.reports.writers.charts.drawingml import fill
from factbound.reports.writers.charts.geometry import Box
from factbound.reports.writers.package import OFFICE_TYPE, Package
from factbound.reports.writers.pptx import shapes
from factbound.reports.writers.pptx.shapes import NAMESPACES, Placeholder, Tree, emu, text_body, themed
from factbound.reports.writers.theme import add_theme

WIDTH, HEIGHT = 960, 540
MASTER = "ppt/slideMasters/slideMaster1.xml"
MASTER_ID = 2**31
LINE_SPACING, PARAGRAPH_GAP, INDENT = 1.25, 10.0, 24.0
MUTED = "muted"

COVER_TITLE = Placeholder("ctrTitle", 0, Box(72, 90, 800, 300), 40, "bg1", "b")
COVER_SUBTITLE = Placeholder("subTitle", 1, Box(72, 340, 888, 420), 18, "bg2")
TITLE = Placeholder("title", 0, Box(48, 22, 912, 88), 26, "tx2", "b")
TEXT = Placeholder("body", 1, Box(48, 118, 912, 478), 20)
ANSWER = Placeholder("body", 1, Box(48, 218, 450, 478), 18, "tx2")
ACTIONS = Placeholder("body", 2, Box(486, 218, 912, 478), 18)
TILES = Box(48, 114, 912, 202)
FINDING = Placeholder("body", 1, Box(48, 118, 330, 478), 18)
CAPTION = Placeholder("body", 3, Box(358, 104, 912, 140), 14, anchor="b")
EXHIBIT = Placeholder("obj", 2, Box(358, 146, 912, 478), 16)
SOURCE = Placeholder("body", 4, Box(48, 482, 912, 508), 10, MUTED, "b")
FOOTER = Placeholder("ftr", 10, Box(48, 512, 840, 528), 9, MUTED)
NUMBER = Placeholder("sldNum", 11, Box(852, 512, 912, 528), 9, MUTED, align="r")

LAYOUTS = {
    "Title Slide": (COVER_TITLE, COVER_SUBTITLE),
    "Summary": (TITLE, ANSWER, ACTIONS, SOURCE, FOOTER, NUMBER),
    "Finding": (TITLE, FINDING, CAPTION, EXHIBIT, SOURCE, FOOTER, NUMBER),
    "Title and Text": (TITLE, TEXT, SOURCE, FOOTER, NUMBER),
}
_COLOUR_MAP = {"bg1": "lt1", "tx1": "dk1", "bg2": "lt2", "tx2": "dk2"} | {
    name: name for name in (*(f"accent{number}" for number in range(1, 7)), "hlink", "folHlink")
}


def layout_part(name: str) -> str:
    return f"ppt/slideLayouts/slideLayout{list(LAYOUTS).index(name) + 1}.xml"


def add_master(package: Package) -> None:
    listed = ""
    for number, name in enumerate(LAYOUTS, 1):
        package.add(layout_part(name), f"{OFFICE_TYPE}.presentationml.slideLayout+xml", _layout(name))
        package.link(layout_part(name), "slideMaster", MASTER)
        link = package.link(MASTER, "slideLayout", layout_part(name))
        listed += f'<p:sldLayoutId id="{MASTER_ID + number}" r:id="{link}"/>'
    tree = _placeholders((TITLE, TEXT, FOOTER, NUMBER))
    tree.panel("rule", Box(TITLE.box.left, 96, TITLE.box.right, 97.5), "accent1")
    colours = " ".join(f'{name}="{colour}"' for name, colour in _COLOUR_MAP.items())
    styles = f"<p:titleStyle>{_style(TITLE)}</p:titleStyle><p:bodyStyle>{_style(TEXT)}</p:bodyStyle>"
    package.add(
        MASTER,
        f"{OFFICE_TYPE}.presentationml.slideMaster+xml",
        f"<p:sldMaster {NAMESPACES}>{tree.xml(background='bg1')}<p:clrMap {colours}/>"
        f"<p:sldLayoutIdLst>{listed}</p:sldLayoutIdLst><p:txStyles>{styles}</p:txStyles></p:sldMaster>",
    )
    add_theme(package, MASTER)


def _layout(name: str) -> str:
    tree = _placeholders(LAYOUTS[name])
    if COVER_TITLE not in LAYOUTS[name]:
        return f'<p:sldLayout {NAMESPACES} preserve="1">{tree.xml(name)}</p:sldLayout>'
    tree.panel("rule", replace(COVER_TITLE.box, top=318, bottom=322, right=168), "accent2")
    return f'<p:sldLayout {NAMESPACES} type="title" showMasterSp="0">{tree.xml(name, "tx2")}</p:sldLayout>'


def _placeholders(places: tuple[Placeholder, ...]) -> Tree:
    tree = Tree()
    for place in places:
        content = shapes.page_number("‹#›") if place == NUMBER else "<a:p><a:r><a:t>Text</a:t></a:r></a:p>"
        tree.placeholder(place, text_body(content, shapes.text_frame(anchor=place.anchor), _style(place)), place.box)
    return tree


def _style(place: Placeholder) -> str:
    paint = fill(palette.MUTED) if place.colour == MUTED else themed(place.colour)
    bold = place in (TITLE, COVER_TITLE, CAPTION)
    return (
        f'<a:lvl1pPr marL="0" indent="0" algn="{place.align}" latinLnBrk="0"><a:buNone/>'
        f'<a:defRPr sz="{round(place.size * 100)}" b="{int(bold)}">{paint}{shapes.FONTS}</a:defRPr></a:lvl1pPr>'
    )


def point_properties(size: float, bullet: bool, number: int, first_number: int) -> str:
    """Line spacing is exact, so that text takes the same room whichever fonts the reader has."""
    spacing = (
        f'<a:lnSpc><a:spcPts val="{round(size * LINE_SPACING * 100)}"/></a:lnSpc>'
        f'<a:spcAft><a:spcPts val="{round(PARAGRAPH_GAP * 100)}"/></a:spcAft>'
    )
    if not (bullet or number):
        return f"<a:pPr>{spacing}</a:pPr>"
    sign = f'<a:buAutoNum type="arabicPeriod" startAt="{first_number}"/>' if number else '<a:buChar char="•"/>'
    colour = '<a:buClr><a:schemeClr val="accent1"/></a:buClr>'
    return f'<a:pPr marL="{emu(INDENT)}" indent="{-emu(INDENT)}">{spacing}{colour}{sign}</a:pPr>'
