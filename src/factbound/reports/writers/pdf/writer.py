"""A document as a PDF. The Typst template is fixed, and the document reaches it only as JSON."""

import json
import re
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
_FONT_FOLDERS = [font_directory, str(FONT_PATH.parent)]
# Armenian, Hebrew, Arabic, the scripts of South and South-East Asia, and emoji.
_BEYOND_OUR_FONTS = re.compile("[\u0530-\u10ff\u1200-\u18ff\U0001f300-\U0001faff]")


def write(document: Document) -> bytes:
    composer = Composer(document.lang)
    content = json.dumps(composer.document(document), ensure_ascii=False)
    drawings = "".join(data.decode() for file, data in composer.files.items() if file.endswith(".svg"))
    # With only the fonts of the install, every machine sets the same pages.
    self_sufficient = not _BEYOND_OUR_FONTS.search(content + drawings)
    with tempfile.TemporaryDirectory(prefix="factbound-") as name:
        folder = Path(name)
        for file, data in {**composer.files, "report.json": content.encode()}.items():
            (folder / file).write_bytes(data)
        main = str(shutil.copy(_TEMPLATE, folder))
        try:
            return typst.compile(main, font_paths=_FONT_FOLDERS, ignore_system_fonts=self_sufficient)
        except typst.TypstError as error:
            raise FactboundError(f"The PDF could not be made ({error}). Choose other formats with --format.") from error
