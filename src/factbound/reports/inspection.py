"""Compares the files that a run published with what its draft and ledger give now."""

import json
from collections.abc import Iterator
from pathlib import Path

from factbound.errors import InputError
from factbound.reports import writers
from factbound.reports.compile import Compiled
from factbound.reports.publish import CITATIONS, document_path


def differences(compiled: Compiled, folder: Path) -> Iterator[str]:
    if not any(document_path(folder, format).exists() for format in writers.FORMATS):
        yield "The run has no documents. Write them with `factbound render`."
        return
    yield from _in_citations(compiled, folder / CITATIONS)
    if document_path(folder, "docx").exists():
        yield from _in_word(compiled, document_path(folder, "docx"))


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
    expected = writers.docx_figures(writers.write(compiled.document, "docx"))
    try:
        found = writers.docx_figures(path.read_bytes())
    except InputError as error:
        yield f"{path.name}: {error}"
        return
    if [figure[:2] for figure in found] != [figure[:2] for figure in expected]:
        yield f"{path.name} cites other figures than the draft does. Write it again with `factbound render`."
        return
    for (number, address, text), (_, _, right) in zip(found, expected, strict=True):
        if text.split() != right.split():
            yield f"{path.name}: the figure {address} [{number}] reads {text!r}, and should read {right!r}."
