"""A document as a PDF. The Typst template is fixed, and the document reaches it only as JSON."""

import json
import shutil
import tempfile
from pathlib import Path

import typst
from font_source_sans_pro import font_directory
from noto_cjk_sans_jp_regular import FONT_PATH

from factbound.errors import FactboundError
from factbound.reports.document import Document
from factbound.reports.writers.pdf.content import Composer

_TEMPLATE = Path(__file__).with_name("report.typ")


def write(document: Document) -> bytes:
    composer = Composer(document.lang)
    content = json.dumps(composer.document(document))
    with tempfile.TemporaryDirectory(prefix="factbound-") as name:
        folder = Path(name)
        for file, data in {**composer.files, "report.json": content.encode()}.items():
            (folder / file).write_bytes(data)
        main = str(shutil.copy(_TEMPLATE, folder))
        try:
            # With only the fonts of the install, every machine sets the same pages.
            return typst.compile(main, font_paths=[font_directory, str(FONT_PATH.parent)], ignore_system_fonts=True)
        except typst.TypstError as error:
            raise FactboundError(f"The PDF could not be made ({error}). Choose other formats with --format.") from error
