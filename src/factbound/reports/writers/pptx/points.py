"""Prose as points on a slide, and how many of them fit."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from factbound.reports.document import Block, Heading, Items, Line, Paragraph, Span, plain
from factbound.reports.writers import text
from factbound.reports.writers.charts.geometry import Box
from factbound.reports.writers.pptx.layouts import INDENT, LINE_SPACING, PARAGRAPH_GAP

SMALLEST_TYPE = 13
# Bold type, and fonts that run wider than estimated.
_SPARE = 1.06
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\bvs\.)(?<!\b[A-Z][a-z]\.) +(?![a-z])")


@dataclass(frozen=True)
class Point:
    line: Line
    bullet: bool = False
    number: int = 0
    first_number: int = 1
    """Where its list starts on this slide."""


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
    return next((size for size in range(int(largest), 6, -1) if _height(shown, size, box.width) <= box.height), 6)


def fitting(waiting: list[Point], box: Box, size: float = SMALLEST_TYPE, least: int = 0) -> list[Point]:
    """Takes from the front of `waiting` the points that fit at this size."""
    count = least
    while count < len(waiting) and _height(waiting[: count + 1], size, box.width) <= box.height:
        count += 1
    taken, waiting[:] = waiting[:count], waiting[count:]
    for index, point in enumerate(taken):
        taken[index] = replace(point, first_number=max(1, point.number - index))
    return taken
