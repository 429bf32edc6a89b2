"""One writer for each format. Each is imported when it is first used."""

from importlib import import_module

from factbound.errors import InputError
from factbound.reports.document import Document

FORMATS: tuple[str, ...] = ("docx", "html", "pdf", "pptx", "xlsx")


def write(document: Document, format: str, template: bytes | None = None) -> bytes:
    """The document as a file of that format. A template is a company's Word file, and dresses only the Word file."""
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")
    writer = import_module(f"{__name__}.{format}.writer")
    data: bytes = writer.write(document, template) if format == "docx" else writer.write(document)
    return data
