"""A document as a PDF. The Typst template is fixed, and the document reaches it only as JSON."""

import json
import re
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
    content = json.dumps(Composer(document.lang).document(document), ensure_ascii=False)
    # With only the fonts of the install, every machine sets the same pages.
    self_sufficient = not _BEYOND_OUR_FONTS.search(content)
    try:
        return typst.compile(
            str(_TEMPLATE),
            font_paths=_FONT_FOLDERS,
            ignore_system_fonts=self_sufficient,
            sys_inputs={"report": content},
        )
    except typst.TypstError as error:
        raise FactboundError(f"The PDF could not be made ({error}). Choose other formats with --format.") from error
