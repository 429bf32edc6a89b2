"""What a Word file says now, after Word, LibreOffice or a script has saved it: its figures, tables and charts."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from factbound.errors import InputError
from factbound.reports.writers.docx import figures
from factbound.reports.writers.docx.markup import MAIN_PART, WORD
from factbound.reports.writers.package import DRAWING, RELATIONSHIPS, UNREADABLE, linked_part, links_part, unpacked

_W, _C, _A = f"{{{WORD}}}", f"{{{DRAWING}/chart}}", f"{{{DRAWING}/main}}"
_CHARACTERS = {f"{_W}br": "\n", f"{_W}tab": "\t", f"{_W}noBreakHyphen": "-"}

Row = tuple[str, ...]


@dataclass(frozen=True)
class Passage:
    """A paragraph, and the text of each cited figure in it by its place in the list of addresses."""

    text: str
    figures: dict[int, str]


@dataclass(frozen=True)
class Exhibit:
    """A table, or the data of a chart."""

    caption: str
    headers: Row
    rows: tuple[Row, ...]
    typed_labels: Row = ()
    """A chart's data labels that do not follow their cells."""


@dataclass(frozen=True)
class Content:
    addresses: list[tuple[int, str]] | None
    """Each figure's citation and address, unless the list was removed with the file's other hidden data."""
    passages: list[Passage]
    tables: list[Exhibit]
    charts: list[Exhibit]

    @cached_property
    def figures(self) -> dict[int, str]:
        return {place: text for passage in reversed(self.passages) for place, text in passage.figures.items()}


def read(data: bytes) -> Content:
    try:
        parts = unpacked(data, "The Word file")
        document = ElementTree.fromstring(parts[MAIN_PART])
        passages = [Passage(_text(node), _figures(node)) for node in document.iter(f"{_W}p")]
        tables = [_table(caption, node) for caption, node in _captioned(document, f"{_W}tbl") if not _figures(node)]
        return Content(figures.read_addresses(parts), passages, tables, list(_charts(document, parts)))
    except (*UNREADABLE, ElementTree.ParseError) as error:
        raise InputError("The Word file is damaged. Render the report again.") from error


def _characters(node: Element) -> str:
    """Text that a tracked change has deleted is in another element, and so does not count."""
    return node.text or "" if node.tag == f"{_W}t" else _CHARACTERS.get(node.tag, "")


def _tidy(text: str) -> str:
    return " ".join(text.split())


def _text(node: Element) -> str:
    return _tidy("".join(map(_characters, node.iter())))


def _figures(node: Element) -> dict[int, str]:
    named = _in_bookmarks(node) | _in_controls(node)
    return {place: _tidy(text) for name, text in named.items() if (place := figures.place_of(name)) is not None}


def _in_controls(parent: Element) -> dict[str, str]:
    texts: dict[str, str] = {}
    for control in parent.iter(f"{_W}sdt"):
        if (tag := control.find(f"{_W}sdtPr/{_W}tag")) is not None:
            emptied = control.find(f"{_W}sdtPr/{_W}showingPlcHdr") is not None
            texts.setdefault(tag.get(f"{_W}val", ""), "" if emptied else _text(control))
    return texts


def _in_bookmarks(parent: Element) -> dict[str, str]:
    texts: dict[str, str] = {}
    open_names: dict[str | None, str] = {}
    for node in parent.iter():
        if node.tag == f"{_W}bookmarkStart":
            open_names[node.get(f"{_W}id")] = node.get(f"{_W}name", "")
        elif node.tag == f"{_W}bookmarkEnd":
            open_names.pop(node.get(f"{_W}id"), None)
        for name in open_names.values():
            texts[name] = texts.get(name, "") + _characters(node)
    return texts


def _captioned(document: Element, tag: str) -> Iterator[tuple[str, Element]]:
    """Each such element, with the last words before it."""
    caption = ""
    for node in document.iter():
        if node.tag == tag:
            yield caption, node
        elif node.tag == f"{_W}p":
            caption = _text(node) or caption


def _table(caption: str, table: Element) -> Exhibit:
    headers, *rows = [tuple(map(_text, row.iter(f"{_W}tc"))) for row in table.iter(f"{_W}tr")] or [()]
    return Exhibit(caption, headers, tuple(row for row in rows if any(row)))


def _charts(document: Element, parts: dict[str, bytes]) -> Iterator[Exhibit]:
    targets = {link.get("Id"): link.get("Target", "") for link in ElementTree.fromstring(parts[links_part(MAIN_PART)])}
    for caption, reference in _captioned(document, f"{_C}chart"):
        part = linked_part(MAIN_PART, targets[reference.get(f"{{{RELATIONSHIPS}}}id")])
        yield _chart(caption, ElementTree.fromstring(parts[part]))


def _chart(caption: str, space: Element) -> Exhibit:
    series = list(space.iter(f"{_C}ser"))
    keys = _points(series[0], "cat") or _numbers(series[0], "xVal") if series else {}
    columns = [keys, *(_numbers(one, "val") or _numbers(one, "yVal") for one in series)]
    rows = tuple(tuple(column.get(index, "") for column in columns) for index in sorted(set().union(*columns)))
    names = ("".join(_points(one, "tx").values()) for one in series)
    typed = ("".join(run.findtext(f"{_A}t", "") for run in label.iter(f"{_A}r")) for label in space.iter(f"{_C}dLbl"))
    return Exhibit(caption, ("", *names), rows, tuple(filter(None, map(_tidy, typed))))


def _points(series: Element, kind: str) -> dict[int, str]:
    points = series.iterfind(f"{_C}{kind}//{_C}pt")
    return {int(point.get("idx", 0)): _tidy(point.findtext(f"{_C}v", "")) for point in points}


def _numbers(series: Element, kind: str) -> dict[int, str]:
    """To the digits that every program keeps when it saves."""
    return {index: _rounded(text) for index, text in _points(series, kind).items() if text.casefold() != "nan"}


def _rounded(text: str) -> str:
    try:
        # Rounding first as those programs do keeps a value from falling on the other side of a half.
        return f"{float(f'{float(text):.15g}') + 0:.10g}"
    except ValueError:
        return text
