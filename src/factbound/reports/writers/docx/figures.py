"""Cited figures in a Word file: marking them, so that they can be found again after someone has edited it.

Each figure sits in a content control, whose tag is its place in a list of addresses kept in a custom XML part.
(A tag is too short to hold the address itself.) A hidden bookmark of the same name surrounds the control, because
LibreOffice 7.4 drops tags when it saves.
"""

import json
from xml.etree import ElementTree

from factbound.reports.document import Span
from factbound.reports.writers.docx.markup import MAIN_PART, bookmark
from factbound.reports.writers.package import OFFICE_TYPE, Package
from factbound.reports.writers.text import escape

_NAMESPACE = "urn:factbound:figures"
_TAG = "_figure_"
_STORE = "{7B0C5E52-3F1A-4D6B-9A47-6E2D81C4F0A9}"


def tagged(place: int, identity: int, content: str) -> str:
    properties = f'<w:tag w:val="{_TAG}{place}"/><w:id w:val="{identity}"/>'
    control = f"<w:sdt><w:sdtPr>{properties}</w:sdtPr><w:sdtContent>{content}</w:sdtContent></w:sdt>"
    return bookmark(identity, f"{_TAG}{place}", control)


def add_addresses(package: Package, figures: list[Span]) -> None:
    item, properties = "customXml/item1.xml", "customXml/itemProps1.xml"
    addresses = json.dumps([[span.citation, span.address] for span in figures])
    package.add(item, "application/xml", f'<figures xmlns="{_NAMESPACE}">{escape(addresses)}</figures>')
    package.add(
        properties,
        f"{OFFICE_TYPE}.customXmlProperties+xml",
        f'<ds:datastoreItem ds:itemID="{_STORE}" '
        'xmlns:ds="http://schemas.openxmlformats.org/officeDocument/2006/customXml"/>',
    )
    package.link(MAIN_PART, "customXml", item)
    package.link(item, "customXmlProps", properties)


def read_addresses(parts: dict[str, bytes]) -> list[tuple[int, str]] | None:
    # Word renumbers custom parts when it saves, so the list is found by its root element.
    names = [name for name in parts if name.startswith("customXml/item") and name.endswith(".xml")]
    for root in (ElementTree.fromstring(parts[name]) for name in names):
        if root.tag == f"{{{_NAMESPACE}}}figures":
            return [(int(number), str(address)) for number, address in json.loads(root.text or "")]
    return None


def place_of(name: str) -> int | None:
    """Which figure a bookmark or a tag marks, if any."""
    place = name.removeprefix(_TAG)
    return int(place) if place != name and place.isdecimal() else None
