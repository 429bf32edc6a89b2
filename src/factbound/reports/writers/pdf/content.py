"""A document as the data that report.typ lays out."""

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
    Captions,
    Exhibit,
    lead_ins,
    listed_levels,
    printed_formula,
    running_title,
    tile_rows,
    tile_type,
)
from factbound.reports.writers.pdf.lines import Data, breakable, line, plain_line
from factbound.reports.writers.pictures import TALLEST_ON_A_PAGE, data_address, fitted_size

_WIDTH = 470.0
_FONTS = ("Source Sans Pro", "Noto Sans CJK JP")
_TABLE_TYPE, _TILE_TYPE, _TILE_PADDING, _FOOTER_TYPE = 9.0, 19.0, 24.0, 8.0


class Composer:
    """Converts blocks in reading order, numbering captions as it goes."""

    def __init__(self, lang: str) -> None:
        self._lang = lang
        self._captions = Captions(lang)

    def document(self, document: Document) -> Data:
        return {
            "lang": self._lang,
            "fonts": _FONTS,
            "width": _WIDTH,
            "colours": palette.NAMED,
            "name": text.printable(plain(document.title)),
            "footer": running_title(document, _FOOTER_TYPE, _WIDTH),
            "title": line(marked_at_end(document.title)),
            "subtitle": plain_line(document.subtitle),
            "contents": self._word("contents"),
            "levels": listed_levels(document),
            "summary": self._blocks(document.summary),
            "body": self._blocks(document.body + document.appendix),
            "evidence": [self._evidence(item) for item in document.evidence],
        }

    def _word(self, key: str) -> str:
        return say(self._lang, f"writers.{key}")

    def _blocks(self, blocks: tuple[Block, ...]) -> list[Data]:
        kept = lead_ins(blocks)
        return [self._block(block) | {"sticky": place in kept} for place, block in enumerate(blocks)]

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
                return self._captioned(block, block.note) | _table(block)
            case Chart():
                drawing = svg_file(lay_out(block, _WIDTH, self._lang), ", ".join(_FONTS))
                return self._captioned(block, block.note) | _figure(drawing, _WIDTH, block.alt_text)
            case Picture():
                return self._captioned(block) | _picture(block)
            case _:
                assert_never(block)

    def _captioned(self, exhibit: Exhibit, note: str = "") -> Data:
        caption = []
        if label := self._captions.label(exhibit):
            word, number = label
            caption = line([Span(f"{word} {number}. "), *marked_at_end(exhibit.caption, exhibit.citation)])
        return {"caption": caption, "note": plain_line(note) if note else []}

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


def _figure(svg: str, width: float, alt_text: str) -> Data:
    return {"kind": "figure", "svg": svg, "width": width, "alt": text.printable(alt_text)}


def _picture(picture: Picture) -> Data:
    """In an SVG, since the template is given only text."""
    width, height = fitted_size(picture.png, _WIDTH, TALLEST_ON_A_PAGE)
    size = f'width="{width}" height="{height}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {size}><image {size} href="{data_address(picture.png)}"/></svg>'
    return _figure(svg, width, plain(picture.caption))


def _table(table: Table) -> Data:
    columns = fit_columns(table, _WIDTH, _TABLE_TYPE)
    return {
        "kind": "table",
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
