"""Prose as points on a slide, and how many of them fit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from factbound.reports.document import Block, Heading, Items, Line, Paragraph, Span, plain
from factbound.reports.writers import text
from factbound.reports.writers.charts.geometry import Box
from factbound.reports.writers.pptx.layouts import INDENT, LINE_SPACING, PARAGRAPH_GAP

_SMALLEST_TYPE = 13
# Bold type, and fonts that run wider than estimated.
_SPARE = 1.06
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\bvs\.)(?<!\b[A-Z][a-z]\.) +(?![a-z])")


@dataclass(frozen=True)
class Point:
    line: Line
    bullet: bool = False
    number: int = 0


def points(blocks: Sequence[Block]) -> list[Point]:
    found: list[Point] = []
    for block in blocks:
        if isinstance(block, Heading):
            found.append(Point(tuple(replace(span, bold=True) for span in block.text)))
        elif isinstance(block, Items):
            bullets = block.style == "bullets"
            found += [Point(item, bullets, 0 if bullets else number) for number, item in enumerate(block.items, 1)]
        elif isinstance(block, Paragraph) and block.style in ("body", "lead", "checks"):
            found += [Point(sentence, bullet=block.style != "lead") for sentence in _sentences(block.text)]
        elif isinstance(block, Paragraph):
            # A scenario is never parted from its assumptions.
            found.append(Point(block.text))
    return found


def _sentences(line: Line) -> Iterator[Line]:
    sentence: list[Span] = []
    for span in line:
        *ended, rest = [span.text] if span.citation else _SENTENCE_END.split(span.text)
        for words in ended:
            yield (*sentence, replace(span, text=words))
            sentence = []
        sentence += [replace(span, text=rest)] if rest else []
    if sentence:
        yield tuple(sentence)


def _height(shown: Sequence[Point], size: float, width: float) -> float:
    rooms = [width - INDENT * bool(point.bullet or point.number) for point in shown]
    lines = sum(text.lines(plain(point.line), size * _SPARE, room) for point, room in zip(shown, rooms, strict=True))
    return lines * size * LINE_SPACING + (len(shown) - 1) * PARAGRAPH_GAP


def type_size(shown: Sequence[Point], box: Box, largest: float) -> float:
    """The largest type at which the points fit the box."""
    return next((size for size in range(int(largest), 6, -1) if fits(shown, box, size)), 6)


def fits(shown: Sequence[Point], box: Box, size: float = _SMALLEST_TYPE) -> bool:
    return _height(shown, size, box.width) <= box.height


def divided(waiting: list[Point], box: Box, size: float = _SMALLEST_TYPE) -> tuple[list[Point], list[Point]]:
    """The first points, as many as fit at this size, and the rest."""
    count = 0
    while count < len(waiting) and fits(waiting[: count + 1], box, size):
        count += 1
    return waiting[:count], waiting[count:]
