"""One slide, filled placeholder by placeholder."""

from dataclasses import replace

from factbound.catalogue import say
from factbound.reports.document import KeyFigure, KeyFigures, Line, plain
from factbound.reports.writers import palette
from factbound.reports.writers.charts.drawingml import fill
from factbound.reports.writers.charts.geometry import Box
from factbound.reports.writers.outline import tile_type
from factbound.reports.writers.package import OFFICE_TYPE, Package
from factbound.reports.writers.pptx import layouts
from factbound.reports.writers.pptx.points import Point, type_size
from factbound.reports.writers.pptx.shapes import (
    NAMESPACES,
    Placeholder,
    Tree,
    paragraph,
    text_body,
    text_frame,
    themed,
)

_TILE_GAP, _TILE_INSET, _TILE_TYPE, _TILE_WORDS = 12.0, 10.0, 26.0, 13.0


class Slide:
    def __init__(self, package: Package, number: int, layout: str, lang: str) -> None:
        self.package, self.number, self.lang = package, number, lang
        self.part = f"ppt/slides/slide{number}.xml"
        self.locale = say(lang, "writers.locale")
        self.tree = Tree()
        self.link("slideLayout", layouts.layout_part(layout))

    def link(self, kind: str, target: str) -> str:
        return self.package.link(self.part, kind, target)

    def write(self, place: Placeholder, line: Line, box: Box | None = None) -> None:
        if plain(line):
            size = type_size([Point(line)], place.box, place.size)
            self.tree.placeholder(place, text_body(paragraph(line, self.locale, size * (size < place.size))), box)

    def write_points(self, place: Placeholder, points: list[Point], box: Box | None = None, size: float = 0) -> None:
        size = size or type_size(points, place.box, place.size)
        paragraphs = ""
        for place_on_slide, point in enumerate(points):
            # A list that began on an earlier slide starts here at a later number.
            first_number = max(1, point.number - place_on_slide)
            properties = layouts.point_properties(size, point.bullet, point.number, first_number)
            paragraphs += paragraph(point.line, self.locale, size * (size < place.size), properties=properties)
        if points:
            self.tree.placeholder(place, text_body(paragraphs), box)

    def add_tiles(self, figures: tuple[KeyFigure, ...], box: Box) -> None:
        pitch = (box.width + _TILE_GAP) / len(figures)
        room = pitch - _TILE_GAP - 2 * _TILE_INSET
        large = tile_type(KeyFigures(figures), room, _TILE_TYPE)
        below = Box(0, 0, room, box.height - large * layouts.LINE_SPACING)
        small = min(type_size([Point(figure.label), Point(figure.note)], below, _TILE_WORDS) for figure in figures)
        for index, figure in enumerate(figures):
            tile = replace(box, left=box.left + index * pitch, right=box.left + (index + 1) * pitch - _TILE_GAP)
            lines = (
                paragraph(tuple(replace(span, bold=True) for span in figure.value), self.locale, large, themed("tx2"))
                + paragraph(figure.label, self.locale, small, themed("tx1"))
                + paragraph(figure.note, self.locale, small - 1, fill(palette.MUTED))
            )
            self.tree.panel("key figure", tile, "bg2", text_body(lines, text_frame(_TILE_INSET)))

    def save(self) -> None:
        xml = f"<p:sld {NAMESPACES}>{self.tree.xml()}</p:sld>"
        self.package.add(self.part, f"{OFFICE_TYPE}.presentationml.slide+xml", xml)
