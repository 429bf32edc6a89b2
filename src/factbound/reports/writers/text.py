"""Escaping text, and estimating the room that it takes without loading a font."""

import html
import re
from functools import cache
from unicodedata import east_asian_width

# What XML cannot hold, and the direction overrides that would reorder the figures around them.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def escape(text: str) -> str:
    """Text that is safe in an XML or HTML element or quoted attribute."""
    return html.escape(printable(text))


@cache
def _ems(character: str) -> float:
    if east_asian_width(character) in "WF":
        return 1.0
    if character in " \xa0.,:;'|!iljI":
        return 0.24
    if character in "ftr()-/[]":
        return 0.34
    if character in "mwMW%@&₩…—":
        return 0.82
    return 0.59 if character.isupper() else 0.505


def width(text: str, size: float) -> float:
    """The width in points of text set in Calibri, or in a Korean font."""
    return size * sum(map(_ems, text))


def _fitting(text: str, size: float, room: float) -> int:
    """How many characters fit: at least one, so that callers always advance."""
    for count, character in enumerate(text):
        room -= size * _ems(character)
        if room < -1e-6:
            return max(1, count)
    return len(text)


def shorten(text: str, size: float, room: float) -> str:
    if _fitting(text, size, room) == len(text):
        return text
    return text[: _fitting(text, size, room - width("…", size))].rstrip() + "…"


def wrap(text: str, size: float, room: float, most: int | None = None) -> list[str]:
    """Lines broken between words where possible. The last of `most` lines ends in an ellipsis if text is left."""
    lines: list[str] = []
    rest = " ".join(text.split())
    while (end := _fitting(rest, size, room)) < len(rest) and len(lines) + 1 != most:
        space = rest.rfind(" ", 0, end + 1)
        end = space if space > 0 else end
        lines.append(rest[:end])
        rest = rest[end:].lstrip()
    return [*lines, shorten(rest, size, room)]


def lines(text: str, size: float, room: float) -> int:
    """How many lines the text takes, counting its own line breaks."""
    return sum(len(wrap(line, size, room)) for line in text.split("\n"))
