"""Cited figures in a Word file: marking them, and finding them again after someone has edited it.

Each figure sits in a content control, whose tag is its place in a list of addresses kept in a custom XML part.
(A tag is too short to hold the address itself.) A hidden bookmark of the same name surrounds the control, because
LibreOffice 7.4 drops tags when it saves.
"""

import io
import json
import zipfile
from xml.etree import ElementTree

from factbound.errors import InputError
from factbound.reports.document import Span
from factbound.reports.writers.docx.markup import MAIN_PART, WORD, bookmark
from factbound.reports.writers.package import OFFICE_TYPE, Package
from factbound.reports.writers.text import escape

_NAMESPACE = "urn:factbound:figures"
_TAG = "_figure_"
_STORE = "{7B0C5E52-3F1A-4D6B-9A47-6E2D81C4F0A9}"
_W = f"{{{WORD}}}"
_CHARACTERS = {f"{_W}br": "\n", f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}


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


def read_figures(data: bytes) -> list[tuple[int, str, str]]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            addresses = _addresses(archive)
            document = ElementTree.fromstring(archive.read(MAIN_PART))
        texts = _in_bookmarks(document) | _in_controls(document)
        return [(number, address, texts.get(f"{_TAG}{place}", "")) for place, (number, address) in enumerate(addresses)]
    except (zipfile.BadZipFile, KeyError, ValueError, ElementTree.ParseError) as error:
        raise InputError(
            "The Word file is damaged or has lost its list of figures. Render the report again."
        ) from error


def _addresses(archive: zipfile.ZipFile) -> list[tuple[int, str]]:
    # Word renumbers custom parts when it saves, so the list is found by its root element.
    names = [name for name in archive.namelist() if name.startswith("customXml/item") and name.endswith(".xml")]
    roots = {root.tag: root for root in (ElementTree.fromstring(archive.read(name)) for name in names)}
    return [(number, address) for number, address in json.loads(roots[f"{{{_NAMESPACE}}}figures"].text or "")]


def _in_controls(document: ElementTree.Element) -> dict[str, str]:
    texts: dict[str, str] = {}
    for control in document.iter(f"{_W}sdt"):
        if (tag := control.find(f"{_W}sdtPr/{_W}tag")) is not None:
            emptied = control.find(f"{_W}sdtPr/{_W}showingPlcHdr") is not None
            texts.setdefault(tag.get(f"{_W}val", ""), "" if emptied else "".join(map(_text, control.iter())))
    return texts


def _in_bookmarks(document: ElementTree.Element) -> dict[str, str]:
    texts: dict[str, str] = {}
    open_names: dict[str | None, str] = {}
    for node in document.iter():
        if node.tag == f"{_W}bookmarkStart":
            open_names[node.get(f"{_W}id")] = node.get(f"{_W}name", "")
        elif node.tag == f"{_W}bookmarkEnd":
            open_names.pop(node.get(f"{_W}id"), None)
        for name in open_names.values():
            texts[name] = texts.get(name, "") + _text(node)
    return texts


def _text(node: ElementTree.Element) -> str:
    """Text that a tracked change has deleted is in another element, and so does not count."""
    return node.text or "" if node.tag == f"{_W}t" else _CHARACTERS.get(node.tag, "")
