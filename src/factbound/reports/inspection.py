"""Compares the files that a run published with what its draft and ledger give now."""

import html
import json
import re
from collections.abc import Iterator
from pathlib import Path

from factbound.errors import InputError
from factbound.reports import writers
from factbound.reports.compile import Compiled
from factbound.reports.edits import changes
from factbound.reports.publish import CITATIONS, DRAFT, digest, document_path
from factbound.reports.templates import kept_template
from factbound.reports.writers.docx.reading import read

_CITED = re.compile(r'<a class="cited" href="#evidence-(\d+)"[^>]*>(.*?)</a>')
_RENDER = "Write it again with `factbound render`."


def differences(draft: str, compiled: Compiled, folder: Path) -> Iterator[str]:
    documents = [path for format in writers.FORMATS if (path := document_path(folder, format)).is_file()]
    if not documents:
        yield "The run has no documents. Write them with `factbound render`."
        return
    try:
        written = json.loads((folder / CITATIONS).read_bytes())
        values = {entry["calculation_id"]: entry["value"] for entry in written["citations"]}
        digests = dict(written["metadata"].get("sha256", {}))  # The first folders of format 1 have none.
    except (OSError, ValueError, KeyError, TypeError, AttributeError, RecursionError):
        yield f"{CITATIONS} cannot be read. {_RENDER}"
        return
    if digests and digests.get(DRAFT) != digest(draft):
        yield f"{DRAFT} has changed since the documents were written. Write them again with `factbound render`."
    for fact in (citation.fact for citation in compiled.citations):
        if fact.id not in values or values[fact.id] != fact.value:
            yield f"{CITATIONS}: the value of {fact.id} is not the ledger's."
    for path in documents:
        if path.suffix == ".docx":  # The one document that is there to be edited.
            yield from _in_word(compiled, path)
        elif path.suffix == ".html" and (wrong := list(_in_page(compiled, path))):
            yield from wrong
        elif digests and digests.get(path.name) != digest(path.read_bytes()):
            yield f"{path.name} is not the file that was written, so its figures are unchecked. {_RENDER}"


def _in_page(compiled: Compiled, path: Path) -> Iterator[str]:
    right = set(_CITED.findall(writers.write(compiled.document, "html").decode()))
    for number, text in dict.fromkeys(_CITED.findall(path.read_text(encoding="utf-8", errors="replace"))):
        if (number, text) not in right:
            yield f"{path.name}: {html.unescape(re.sub('<[^>]*>', '', text))!r} is not a figure of evidence [{number}]."


def _in_word(compiled: Compiled, path: Path) -> Iterator[str]:
    right = read(writers.write(compiled.document, "docx", kept_template(path.parent)))
    try:
        found = read(path.read_bytes())
    except InputError as error:
        yield f"{path.name}: {error}"
        return
    if found.addresses is None and right.figures and not found.figures:
        yield f"{path.name} has none of the report's figures. {_RENDER}"
    yield from (f"{path.name}: {change}" for change in changes(right, found))
