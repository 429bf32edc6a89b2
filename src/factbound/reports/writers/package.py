"""The ZIP container of Word, Excel and PowerPoint files."""

import io
import posixpath
import zipfile
import zlib
from collections import defaultdict

from factbound.catalogue import say
from factbound.errors import InputError
from factbound.reports.document import Document, plain
from factbound.reports.writers.text import escape

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGING = "http://schemas.openxmlformats.org/package/2006"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
OFFICE_TYPE = "application/vnd.openxmlformats-officedocument"
_PACKAGE_TYPE = "application/vnd.openxmlformats-package"
_LONGEST_PROPERTY = 255
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
_LARGEST = 100 * 2**20
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, ValueError, TypeError, OverflowError)
"""What unpacking a damaged file can raise, or looking for something in its parts."""


def unpacked(data: bytes, name: str) -> dict[str, bytes]:
    """The parts of a file from outside. `name` is how an error speaks of it."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        items = archive.infolist()
        if sum(item.file_size for item in items) > _LARGEST:
            raise InputError(f"{name} unpacks to over {_LARGEST >> 20} MB. Take out its large pictures, and save it.")
        if any(item.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for item in items):
            raise ValueError("Office files are packed in no other way.")
        return {item.filename: archive.read(item) for item in items}


def links_part(source: str) -> str:
    folder, name = posixpath.split(source)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def linked_part(source: str, target: str) -> str:
    """The name of the part that a relationship's target stands for."""
    return posixpath.normpath(posixpath.join("/", posixpath.dirname(source), target)).lstrip("/")


class Package:
    def __init__(self) -> None:
        self._parts: dict[str, tuple[str, str | bytes]] = {}
        self._links: defaultdict[str, list[str]] = defaultdict(list)

    def __contains__(self, name: str) -> bool:
        return name in self._parts

    def add(self, name: str, content_type: str, content: str | bytes) -> None:
        self._parts[name] = content_type, content

    def link(self, source: str, kind: str, target: str, vocabulary: str = RELATIONSHIPS) -> str:
        """Relate a part, or the package as "", to another part, and return the relationship's id."""
        link_id = f"rId{len(self._links[source]) + 1}"
        self.relate(source, link_id, f"{vocabulary}/{kind}", target)
        return link_id

    def relate(self, source: str, link_id: str, kind: str, target: str, external: bool = False) -> None:
        """Add a relationship whose id is already in use."""
        path = target if external else posixpath.relpath(f"/{target}", f"/{posixpath.dirname(source)}")
        mode = ' TargetMode="External"' * external
        attributes = f'Id="{escape(link_id)}" Type="{escape(kind)}" Target="{escape(path)}"{mode}'
        self._links[source].append(f"<Relationship {attributes}/>")

    def describe(self, document: Document) -> None:
        """Set the file's properties."""
        values = {
            "title": plain(document.title),
            "subject": document.subtitle,
            "creator": "Factbound",
            "language": say(document.lang, "writers.locale"),
        }
        properties = "".join(f"<dc:{key}>{escape(text[:_LONGEST_PROPERTY])}</dc:{key}>" for key, text in values.items())
        name = "docProps/core.xml"
        namespaces = f'xmlns:cp="{PACKAGING}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"'
        xml = f"<cp:coreProperties {namespaces}>{properties}</cp:coreProperties>"
        self.add(name, f"{_PACKAGE_TYPE}.core-properties+xml", xml)
        self.link("", "core-properties", name, f"{PACKAGING}/relationships/metadata")

    def to_bytes(self) -> bytes:
        files: dict[str, str | bytes] = {"[Content_Types].xml": self._content_types()}
        for source, links in self._links.items():
            xml = f'<Relationships xmlns="{PACKAGING}/relationships">{"".join(links)}</Relationships>'
            files[links_part(source)] = xml
        files |= {name: content for name, (_, content) in self._parts.items()}
        buffer = io.BytesIO()
        with zipfile.ZipFile(buffer, "w") as archive:
            for name, content in files.items():
                data = _DECLARATION + content if isinstance(content, str) else content
                # A bare ZipInfo has a fixed date, so the same document always gives the same bytes.
                archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
        return buffer.getvalue()

    def _content_types(self) -> str:
        parts = "".join(
            f'<Override PartName="/{escape(name)}" ContentType="{escape(kind)}"/>'
            for name, (kind, _) in self._parts.items()
        )
        return (
            f'<Types xmlns="{PACKAGING}/content-types">'
            f'<Default Extension="rels" ContentType="{_PACKAGE_TYPE}.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{parts}</Types>'
        )
