"""Writes a run's documents. They exist only for a draft that passed the Auditor on freshly replayed facts."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from hashlib import sha256
from pathlib import Path

from factbound.ledger import Ledger, replay_pending
from factbound.reports import writers
from factbound.reports.additions.appendix import calculations, check_level
from factbound.reports.compile import Brief, Compiled, Rejected, compile_draft
from factbound.reports.templates import kept_template
from factbound.run.files import write_json, write_whole

DRAFT = "report.md"
CITATIONS = "citations.json"


def document_path(folder: Path, format: str) -> Path:
    return folder / f"report.{format}"


def digest(content: bytes | str) -> str:
    """A text's does not depend on its line endings."""
    return sha256("\n".join(content.splitlines()).encode() if isinstance(content, str) else content).hexdigest()


def publish(draft: str, ledger: Ledger, brief: Brief, formats: Sequence[str]) -> list[Path]:
    replay_pending(ledger)
    ledger.save()
    try:
        compiled = compile_draft(draft, ledger, brief)
    except Rejected:
        _withdraw(ledger.folder)
        raise
    document, template = compiled.document, kept_template(ledger.folder)
    if "xlsx" in formats:
        document = replace(document, calculations=calculations(ledger, compiled.citations, brief.lang))
    contents = {document_path(ledger.folder, format): writers.write(document, format, template) for format in formats}
    digests = {DRAFT: digest(draft)} | {path.name: digest(content) for path, content in contents.items()}
    # In this order, wherever the work stops, each document that exists is one that the citations describe.
    _withdraw(ledger.folder)
    write_json(ledger.folder / CITATIONS, _citations(compiled, ledger, digests))
    for path, content in contents.items():
        write_whole(path, content)
    return list(contents)


def _withdraw(folder: Path) -> None:
    """Documents of an earlier draft must not pass for this one's."""
    for format in writers.FORMATS:
        document_path(folder, format).unlink(missing_ok=True)


def _citations(compiled: Compiled, ledger: Ledger, digests: dict[str, str]) -> dict[str, object]:
    citations = [
        {
            "citation_id": f"[{citation.number}]",
            "calculation_id": citation.fact.id,
            "value": citation.fact.value,
            "description": citation.fact.description,
            "formula": citation.fact.formula,
            "source_file": ", ".join(ledger.sources(citation.fact)[0]),
            "verification_status": check_level(citation.fact),
        }
        for citation in compiled.citations
    ]
    stamp = datetime.now(UTC).isoformat(timespec="seconds")
    metadata = {"generated_at": stamp, "total_citations": len(citations), "sha256": digests}
    return {"metadata": metadata, "citations": citations}
