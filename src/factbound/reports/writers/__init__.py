"""One writer for each format. Each is imported when it is first used."""

from importlib import import_module

from factbound.errors import InputError
from factbound.reports.document import Document

FORMATS: tuple[str, ...] = ("docx", "html")


def write(document: Document, format: str) -> bytes:
    """The document as a file of that format."""
    if format not in FORMATS:
        raise InputError(f"There is no format {format!r}. Choose from: {', '.join(FORMATS)}.")
    data: bytes = import_module(f"{__name__}.{format}.writer").write(document)
    return data


def docx_figures(data: bytes) -> list[tuple[int, str, str]]:
    """Citation, address and present text of each cited Span that was written. A deleted figure has no text."""
    from factbound.reports.writers.docx.figures import read_figures

    return read_figures(data)
