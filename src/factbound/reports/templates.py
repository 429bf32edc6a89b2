"""A company's Word template, of which a run keeps its own copy."""

import os
from pathlib import Path

from factbound.errors import InputError
from factbound.reports.writers.docx.template import Template
from factbound.run.files import write_whole

TEMPLATE = "template.docx"


def read_template(path: str | os.PathLike[str] | None) -> bytes | None:
    """The file's content, once it is known to be usable."""
    if path is None:
        return None
    try:
        content = Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"The template {path} cannot be read. Give the path of a .docx file.") from error
    Template(content)
    return content


def keep_template(content: bytes | None, folder: Path) -> None:
    if content is not None:
        write_whole(folder / TEMPLATE, content)


def kept_template(folder: Path) -> bytes | None:
    return (folder / TEMPLATE).read_bytes() if (folder / TEMPLATE).exists() else None
