"""A document as the data that report.typ lays out."""

from collections import Counter
from typing import assert_never

from factbound.catalogue import say
from factbound.reports.document import (
    Block,
    Chart,
    Document,
    Evidence,
    Heading,
    Items,
    KeyFigure,
    KeyFigures,
    Paragraph,
    Picture,
    Span,
    Table,
    plain,
)
from factbound.reports.writers import palette, text
from factbound.reports.writers.charts.layout import lay_out
from factbound.reports.writers.charts.svg import svg_file
from factbound.reports.writers.citations import marked_at_end, marked_in_place, marked_label
from factbound.reports.writers.columns import fit_columns
from factbound.reports.writers.outline import (
    LONGEST_UNBROKEN_TABLE,
    listed_levels,
    printed_formula,
    tile_rows,
    tile_type,
)
from factbound.reports.writers.pdf.lines import Data, breakable, line, plain_line
from factbound.reports.writers.pictures import TALLEST_ON_A_PAGE, fitted_size

_WIDTH = 470.0
_FONTS = ("Source Sans Pro", "Noto Sans CJK JP")
_TABLE_TYPE, _TILE_TYPE, _TILE_PADDING, _FOOTER_TYPE = 9.0, 19.0, 24.0, 8.0


class Composer:
    """Converts blocks in reading order, numbering captions and collecting the drawings' files."""

    def __init__(self, lang: str) -> None:
        self.files: dict[str, bytes] = {}
        self._lang = lang
        self._captions: Counter[str] = Counter()

    def document(self, document: Document) -> Data:
        title = text.printable(plain(document.title))
        return {
            "lang": self._lang,
            "fonts": _FONTS,
            "width": _WIDTH,
            "colours": palette.NAMED,
            "name": title,
            "footer": text.shorten(" ".join(title.split()), _FOOTER_TYPE, _WIDTH * 0.85),
            "title": line(marked_at_end(document.title)),
            "subtitle": plain_line(document.subtitle),
            "contents": self._word("contents"),
            "levels": listed_levels(document),
            "summary": [self._block(block) for block in document.summary],
            "body": [self._block(block) for block in document.body],
            "appendix": [self._block(block) for block in document.appendix],
            "evidence": [self._evidence(item) for item in document.evidence],
        }

    def _word(self, key: str) -> str:
        return say(self._lang, f"writers.{key}")

    def _block(self, block: Block) -> Data:
        match block:
            case Heading():
                return {"kind": "heading", "level": block.level, "line": line(marked_at_end(block.text))}
            case Paragraph():
                return {"kind": "paragraph", "style": block.style, "line": line(marked_in_place(block.text))}
            case Items():
                return {"kind": "items", "style": block.style, "items": [line(marked_in_place(i)) for i in block.items]}
            case KeyFigures():
                across = max(map(len, tile_rows(block)), default=1)
                size = tile_type(block, _WIDTH / across - _TILE_PADDING, _TILE_TYPE)
                return {"kind": "tiles", "across": across, "size": size, "tiles": list(map(_tile, block.figures))}
            case Table():
                return self._captioned("table", block, block.note) | _table(block)
            case Chart():
                drawing = svg_file(lay_out(block, _WIDTH, self._lang), ", ".join(_FONTS)).encode()
                return self._captioned("figure", block, block.note) | self._file("svg", drawing, _WIDTH, block.alt_text)
            case Picture():
                width, _ = fitted_size(block.png, _WIDTH, TALLEST_ON_A_PAGE)
                return self._captioned("figure", block) | self._file("png", block.png, width, plain(block.caption))
            case _:
                assert_never(block)

    def _captioned(self, kind: str, block: Table | Chart | Picture, note: str = "") -> Data:
        caption = []
        if block.caption or block.citation:
            self._captions[kind] += 1
            label = Span(f"{self._word(kind)} {self._captions[kind]}. ")
            caption = line([label, *marked_at_end(block.caption, block.citation)])
        return {"kind": kind, "caption": caption, "note": plain_line(note) if note else []}

    def _file(self, extension: str, content: bytes, width: float, alt_text: str) -> Data:
        name = f"figure{len(self.files)}.{extension}"
        self.files[name] = content
        return {"file": name, "width": width, "alt": text.printable(alt_text)}

    def _evidence(self, item: Evidence) -> Data:
        details = {"checks": item.checks, "source": item.source}
        return {
            "number": item.number,
            "description": plain_line(item.description),
            "id": breakable(item.fact_id),
            "figures": [[breakable(what), breakable(value)] for what, value in item.figures],
            "formula": breakable(printed_formula(item.formula, self._lang)),
            "details": [[self._word(key), breakable(value)] for key, value in details.items() if value],
        }


def _tile(figure: KeyFigure) -> Data:
    return {"value": line([*figure.value]), "label": line(marked_label(figure)), "note": line([*figure.note])}


def _table(table: Table) -> Data:
    columns = fit_columns(table, _WIDTH, _TABLE_TYPE)
    return {
        "widths": columns.widths,
        "size": columns.size,
        "margin": columns.margin,
        "numeric": table.numeric,
        "long": len(table.rows) > LONGEST_UNBROKEN_TABLE,
        "headers": list(map(plain_line, table.headers)),
        "cells": [
            _cell(words, table.shade(row, column))
            for row, cells in enumerate(table.rows)
            for column, words in enumerate(cells)
        ],
    }


def _cell(words: str, strength: float | None) -> Data:
    return {"line": plain_line(words), "heat": None if strength is None else palette.heat_colours(strength)}
