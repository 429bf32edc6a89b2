"""The ZIP container of Word, Excel and PowerPoint files."""

import io
import posixpath
import zipfile
from collections import defaultdict

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGING = "http://schemas.openxmlformats.org/package/2006"
DRAWING = "http://schemas.openxmlformats.org/drawingml/2006"
OFFICE_TYPE = "application/vnd.openxmlformats-officedocument"
_PACKAGE_TYPE = "application/vnd.openxmlformats-package"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'


class Package:
    def __init__(self) -> None:
        self._parts: dict[str, tuple[str, str | bytes]] = {}
        self._links: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, name: str, content_type: str, content: str | bytes) -> None:
        self._parts[name] = content_type, content

    def link(self, source: str, kind: str, target: str, vocabulary: str = RELATIONSHIPS) -> str:
        """Relate a part, or the package as "", to another part, and return the relationship's id."""
        links = self._links[source]
        link_id = f"rId{len(links) + 1}"
        path = posixpath.relpath(f"/{target}", f"/{posixpath.dirname(source)}")
        links.append(f'<Relationship Id="{link_id}" Type="{vocabulary}/{kind}" Target="{path}"/>')
        return link_id

    def describe(self, properties: str) -> None:
        """Set the Dublin Core properties, given as XML elements."""
        name = "docProps/core.xml"
        namespaces = f'xmlns:cp="{PACKAGING}/metadata/core-properties" xmlns:dc="http://purl.org/dc/elements/1.1/"'
        xml = f"<cp:coreProperties {namespaces}>{properties}</cp:coreProperties>"
        self.add(name, f"{_PACKAGE_TYPE}.core-properties+xml", xml)
        self.link("", "core-properties", name, f"{PACKAGING}/relationships/metadata")

    def to_bytes(self) -> bytes:
        files: dict[str, str | bytes] = {"[Content_Types].xml": self._content_types()}
        for source, links in self._links.items():
            folder, name = posixpath.split(source)
            xml = f'<Relationships xmlns="{PACKAGING}/relationships">{"".join(links)}</Relationships>'
            files[posixpath.join(folder, "_rels", f"{name}.rels")] = xml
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
            f'<Override PartName="/{name}" ContentType="{kind}"/>' for name, (kind, _) in self._parts.items()
        )
        return (
            f'<Types xmlns="{PACKAGING}/content-types">'
            f'<Default Extension="rels" ContentType="{_PACKAGE_TYPE}.relationships+xml"/>'
            f'<Default Extension="xml" ContentType="application/xml"/>{parts}</Types>'
        )
