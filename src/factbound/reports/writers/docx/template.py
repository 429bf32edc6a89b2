"""A company's Word file, read for its page set-up, header, footer, styles and theme. Its text is not used."""

import posixpath
from dataclasses import dataclass
from xml.dom import minidom
from xml.parsers.expat import ExpatError

from factbound.errors import InputError
from factbound.reports.writers.docx.markup import MAIN_PART, WORD, Page
from factbound.reports.writers.package import RELATIONSHIPS, UNREADABLE, Package, linked_part, links_part, unpacked

_SMALLEST_PAGE, _LARGEST_PAGE = 250, 1584
_WIDEST_FONT = 1.35
_SET_UP = ("pgSz", "pgMar", "pgBorders", "pgNumType", "titlePg")
_SWITCHES = ("mirrorMargins", "evenAndOddHeaders")


@dataclass(frozen=True)
class _Link:
    kind: str
    target: str
    external: bool


def elements(node: minidom.Document | minidom.Element, name: str) -> list[minidom.Element]:
    return list(node.getElementsByTagNameNS(WORD, name))


def setting(node: minidom.Element, name: str, attribute: str = "val") -> str:
    return next((found.getAttributeNS(WORD, attribute) for found in elements(node, name)), "")


class Template:
    def __init__(self, data: bytes) -> None:
        try:
            self._read(data)
            self._try_out()
        except (*UNREADABLE, ExpatError) as error:
            raise InputError("The template is not a Word file that can be read. Save it from Word as .docx.") from error
        if not all(_SMALLEST_PAGE <= side <= _LARGEST_PAGE for side in (self.page.width, self.page.height)):
            raise InputError("The template's page does not suit a report. Choose a usual paper size and margins.")

    def _read(self, data: bytes) -> None:
        self._files = unpacked(data, "The template")
        (self._main,) = [link.target for link in self._links("").values() if link.kind.endswith("/officeDocument")]
        sections = elements(self._parse(self._main), "sectPr")
        self._set_up = [found for name in _SET_UP for found in elements(sections[-1], name)[:1]]
        self.page = _page(sections[-1])
        self.styles = self._parse(self._named("styles") or "")
        # A section that names no header or footer keeps that of the section before it.
        self._running = {
            (kind, found.getAttributeNS(WORD, "type")): self._links(self._main)[found.getAttribute("r:id")].target
            for section in sections
            for kind in ("header", "footer")
            for found in elements(section, f"{kind}Reference")
        }

    def _try_out(self) -> None:
        """Touches every part that a report will take, so that a missing one shows before any work is done."""
        package = Package()
        section = self.section(package)
        self.copy_theme(package)
        self.copy_links(package, "numbering", MAIN_PART)
        for name in self._running.values():
            self._parse(name)
        for kind, part in {
            "styles": self.styles,
            **{kind: self.part(kind) for kind in ("numbering", "settings")},
        }.items():
            # Our markup is joined to theirs, so both must use the same prefix.
            if part and [root.prefix for root in elements(part, kind)] != ["w"]:
                raise ValueError(f"The {kind} part holds something else.")
        minidom.parseString(f'<set-up xmlns:w="{WORD}" xmlns:r="{RELATIONSHIPS}">{section}{self.switches}</set-up>')

    def _parse(self, name: str) -> minidom.Document:
        # Unlike ElementTree, minidom keeps the namespace prefixes that Word's mc:Ignorable depends on.
        document = minidom.parseString(self._files[name])
        if document.doctype:
            raise ValueError("Office files have no document type declaration.")
        return document

    def _links(self, source: str) -> dict[str, _Link]:
        links = {}
        if links_part(source) in self._files:
            for node in self._parse(links_part(source)).getElementsByTagNameNS("*", "Relationship"):
                target, external = node.getAttribute("Target"), node.getAttribute("TargetMode") == "External"
                path = linked_part(source, target)
                links[node.getAttribute("Id")] = _Link(
                    node.getAttribute("Type"), target if external else path, external
                )
        return links

    def _named(self, kind: str) -> str | None:
        return next((link.target for link in self._links(self._main).values() if link.kind.endswith(f"/{kind}")), None)

    def part(self, kind: str) -> minidom.Document | None:
        """The numbering or the settings, if it has them."""
        name = self._named(kind)
        return self._parse(name) if name else None

    @property
    def has_footer(self) -> bool:
        return ("footer", "default") in self._running

    @property
    def switches(self) -> str:
        """The settings that belong to the page set-up."""
        settings = self.part("settings")
        return "".join(found.toxml() for name in _SWITCHES for found in (elements(settings, name) if settings else ()))

    def section(self, package: Package) -> str:
        """Copies the headers and footers, and returns the section's properties."""
        references = "".join(
            f'<w:{kind}Reference w:type="{pages}" r:id="{package.link(MAIN_PART, kind, self._copy(package, name))}"/>'
            for (kind, pages), name in self._running.items()
            if pages in ("default", "first", "even")
        )
        return references + "".join(node.toxml() for node in self._set_up)

    def copy_theme(self, package: Package) -> bool:
        if name := self._named("theme"):
            package.link(MAIN_PART, "theme", self._copy(package, name))
        return bool(name)

    def copy_links(self, package: Package, kind: str, part: str) -> None:
        """Gives our version of a part all that the template's own refers to, such as picture bullets."""
        if name := self._named(kind):
            self._copy_links(package, name, part)

    def _copy(self, package: Package, name: str) -> str:
        copy = posixpath.join(posixpath.dirname(name), f"company-{posixpath.basename(name)}")
        if copy not in package:
            package.add(copy, self._content_type(name), self._files[name])
            self._copy_links(package, name, copy)
        return copy

    def _copy_links(self, package: Package, name: str, copy: str) -> None:
        for identity, link in self._links(name).items():
            target = link.target if link.external else self._copy(package, link.target)
            package.relate(copy, identity, link.kind, target, link.external)

    def _content_type(self, name: str) -> str:
        types = {
            (node.getAttribute("PartName") or node.getAttribute("Extension")).lower(): node.getAttribute("ContentType")
            for node in self._parse("[Content_Types].xml").getElementsByTagName("*")
        }
        return types.get(f"/{name.lower()}") or types[name.lower().rpartition(".")[2]]


def _page(section: minidom.Element) -> Page:
    def points(element: str, *attributes: str) -> float:
        return sum(abs(float(setting(section, element, attribute) or 0)) for attribute in attributes) / 20

    return Page(
        points("pgSz", "w") - points("pgMar", "left", "right", "gutter"),
        points("pgSz", "h") - points("pgMar", "top", "bottom"),
        _WIDEST_FONT,
    )
