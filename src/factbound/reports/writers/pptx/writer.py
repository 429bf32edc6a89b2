"""A document as a short PowerPoint deck."""

from factbound.reports.document import Document
from factbound.reports.writers.charts.drawingml import extent
from factbound.reports.writers.package import OFFICE_TYPE, Package
from factbound.reports.writers.pptx import layouts
from factbound.reports.writers.pptx.deck import Deck
from factbound.reports.writers.pptx.shapes import NAMESPACES
from factbound.reports.writers.theme import add_theme

_MAIN_PART = "ppt/presentation.xml"
_FIRST_SLIDE_ID = 256
_SETTINGS = {"presProps": "presentationPr", "viewProps": "viewPr"}


def write(document: Document) -> bytes:
    package = Package()
    layouts.add_master(package)
    master = package.link(_MAIN_PART, "slideMaster", layouts.MASTER)
    deck = Deck(package, document)
    deck.compose()
    slides = "".join(
        f'<p:sldId id="{identity}" r:id="{package.link(_MAIN_PART, "slide", slide.part)}"/>'
        for identity, slide in enumerate(deck.slides, _FIRST_SLIDE_ID)
    )
    package.add(
        _MAIN_PART,
        f"{OFFICE_TYPE}.presentationml.presentation.main+xml",
        f'<p:presentation {NAMESPACES}><p:sldMasterIdLst><p:sldMasterId id="{layouts.MASTER_ID}" r:id="{master}"/>'
        f"</p:sldMasterIdLst><p:sldIdLst>{slides}</p:sldIdLst><p:sldSz {extent(layouts.WIDTH, layouts.HEIGHT)}/>"
        f"<p:notesSz {extent(layouts.HEIGHT, layouts.WIDTH)}/></p:presentation>",
    )
    package.link("", "officeDocument", _MAIN_PART)
    for kind, root in _SETTINGS.items():
        package.add(f"ppt/{kind}.xml", f"{OFFICE_TYPE}.presentationml.{kind}+xml", f"<p:{root} {NAMESPACES}/>")
        package.link(_MAIN_PART, kind, f"ppt/{kind}.xml")
    add_theme(package, _MAIN_PART)
    package.describe(document)
    return package.to_bytes()
