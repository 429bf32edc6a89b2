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
from factbound.reports.publish import CITATIONS, document_path
from factbound.reports.templates import kept_template
from factbound.reports.writers.docx.reading import read

_CITED = re.compile(r'<a class="cited" href="#evidence-(\d+)"[^>]*>(.*?)</a>')


def differences(compiled: Compiled, folder: Path) -> Iterator[str]:
    if not any(document_path(folder, format).exists() for format in writers.FORMATS):
        yield "The run has no documents. Write them with `factbound render`."
        return
    yield from _in_citations(compiled, folder / CITATIONS)
    if document_path(folder, "docx").exists():
        yield from _in_word(compiled, document_path(folder, "docx"))
    if document_path(folder, "html").exists():
        yield from _in_page(compiled, document_path(folder, "html"))


def _in_page(compiled: Compiled, path: Path) -> Iterator[str]:
    right = set(_CITED.findall(writers.write(compiled.document, "html").decode()))
    for number, text in dict.fromkeys(_CITED.findall(path.read_text(encoding="utf-8", errors="replace"))):
        if (number, text) not in right:
            yield f"{path.name}: {html.unescape(re.sub('<[^>]*>', '', text))!r} is not a figure of evidence [{number}]."


def _in_citations(compiled: Compiled, path: Path) -> Iterator[str]:
    try:
        listed = {entry["calculation_id"]: entry["value"] for entry in json.loads(path.read_bytes())["citations"]}
    except (OSError, ValueError, KeyError, TypeError):
        yield f"{path.name} cannot be read. Write it again with `factbound render`."
        return
    for fact in (citation.fact for citation in compiled.citations):
        if fact.id not in listed or listed[fact.id] != fact.value:
            yield f"{path.name}: the value of {fact.id} is not the ledger's."


def _in_word(compiled: Compiled, path: Path) -> Iterator[str]:
    right = read(writers.write(compiled.document, "docx", kept_template(path.parent)))
    try:
        found = read(path.read_bytes())
    except InputError as error:
        yield f"{path.name}: {error}"
        return
    if found.addresses is None and right.figures and not found.figures:
        yield f"{path.name} has none of the report's figures. Write it again with `factbound render`."
    yield from (f"{path.name}: {change}" for change in changes(right, found))
