"""Where citation marks go in a line."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace

from factbound.reports.document import KeyFigure, Line, Span

_REST_OF_WORD = re.compile(r"[\w'’%]*(?:\)\w+)?[.,;:)]*")


@dataclass(frozen=True)
class Mark:
    numbers: tuple[int, ...]


Marked = list[Span | Mark]


def marked_in_place(line: Line) -> Marked:
    """One mark after each run of figures from the same evidence."""
    return list(_with_marks(line))


def marked_at_end(line: Line, citation: int | None = None) -> Marked:
    """One mark after the whole line, for headings and captions."""
    numbers = {span.citation for span in line} | {citation}
    cited = tuple(sorted(number for number in numbers if number is not None))
    return [*line, Mark(cited)] if cited else [*line]


def marked_label(figure: KeyFigure) -> Marked:
    """A tile's label with the mark for the whole tile, which leaves the large figure clean."""
    parts = marked_at_end(figure.label + figure.value + figure.note)
    return [*figure.label, *(part for part in parts if isinstance(part, Mark))]


def _with_marks(line: Line) -> Iterator[Span | Mark]:
    due: list[int] = []
    coming = deque(span.citation for span in line if span.citation is not None)
    for span in line:
        if due and span.citation is None and not span.mark:
            # The mark waits for the end of the word, so that it never parts a figure from its Korean particle.
            rest = _REST_OF_WORD.sub("", span.text, count=1)
            if rest != span.text:
                yield replace(span, text=span.text.removesuffix(rest))
            yield Mark(tuple(due))
            due, span = [], replace(span, text=rest)
        if span.text or span.citation is not None:
            yield span
        if span.citation is not None:
            coming.popleft()
            if not coming or coming[0] != span.citation:
                due.append(span.citation)
    if due:
        yield Mark(tuple(due))
