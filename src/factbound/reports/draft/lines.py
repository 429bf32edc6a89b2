"""Tells each line of a draft by how it starts."""

import re
from dataclasses import dataclass

DIRECTIVES = ("kpi", "action", "define", "note", "warning", "chart", "table", "figure")

_START = re.compile(
    r"(?P<title>#\s)|(?P<heading>##\s)|(?P<subheading>#{3,6}\s)|(?:[-*+]\s+|\d{1,2}[.)]\s+)?@(?P<directive>\w+)"
    r"|(?P<bullet>[-*+]\s)|(?P<number>\d{1,2}[.)]\s)|(?P<note>>)|(?P<grid>\|)|(?P<rule>(?:-{3,}|\*{3,})$)"
)
_HEADING_NUMBER = re.compile(r"^\d{1,2}(\.\d)?[.)]\s+")


@dataclass(frozen=True)
class DraftLine:
    number: int
    kind: str
    """text, title, heading, subheading, bullet, number, grid, or a directive's name with its @."""
    source: str
    continues: bool
    """No blank line stands before it."""


def split_lines(draft: str) -> list[DraftLine]:
    lines: list[DraftLine] = []
    for number, raw in enumerate(draft.removeprefix("\ufeff").split("\n"), 1):
        source = raw.strip()
        match = _START.match(source)
        kind = (match.lastgroup if match else None) or "text"
        if not source or kind == "rule":
            continue
        if match:
            source = source[match.end() :].strip()
            kind = f"@{match['directive']}" if match["directive"] else "@note" if kind == "note" else kind
        if kind in ("heading", "subheading"):
            source = _HEADING_NUMBER.sub("", source)
        lines.append(DraftLine(number, kind, source, bool(lines) and lines[-1].number == number - 1))
    return lines
