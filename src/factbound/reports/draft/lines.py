"""Tells each line of a draft by how it starts."""

import re
from dataclasses import dataclass, replace

DIRECTIVES = ("kpi", "action", "define", "note", "warning", "chart", "table", "figure")
HEADINGS = ("title", "heading", "subheading")
EXHIBITS = ("@chart", "@table", "@figure")

_STARTS = {
    "title": "# ",
    "heading": "## ",
    "subheading": "### ",
    "bullet": "- ",
    "number": "1. ",
    "text": "",
    "grid": "|",
}
_START = re.compile(
    r"(?:(?P<title>#)|(?P<heading>##)|(?P<subheading>#{3,6}))(?!\S)|(?:[-*+]\s+|\d{1,2}[.)]\s+)?@(?P<directive>\w+)"
    r"|(?P<bullet>[-*+](?!\S))|(?P<number>\d{1,2}[.)]\s)|(?P<note>>)|(?P<grid>\|)|(?P<rule>(?:-{3,}|\*{3,})$)"
)
_ORDINAL = re.compile(r"(?:#{2,6}\s+)?(?P<place>\d{1,2})(?:(?P<part>\.\d)[.)]?|[.)])\s+")
_FINISHED = re.compile(r"""[.!?。]["”’)*_]*(\s*\{if [^{}]*\})?$""")
_WRAPPED = ("text", "bullet", "number", "@action", "@define", "@note", "@warning")
_MAX_STEP = 3


@dataclass(frozen=True)
class DraftLine:
    number: int
    kind: str
    """text, title, heading, subheading, bullet, number, grid, or a directive's name with its @."""
    source: str
    continues: bool
    """No blank line stands before it."""


def line_start(kind: str) -> str:
    """What opens a line of this kind."""
    return _STARTS.get(kind, f"{kind} ")


def written(kind: str, source: str) -> str:
    """The line that reads back as this kind and source, even if its words start as another kind would."""
    return f"\\{source}" if kind == "text" and _START.match(source) else line_start(kind) + source


def split_lines(draft: str) -> list[DraftLine]:
    """A sentence that is wrapped over several lines comes back as one, under the number of its first."""
    lines: list[DraftLine] = []
    counted, previous = 0, ""
    for number, raw in enumerate(re.split(r"\r\n?|\n", draft.removeprefix("\ufeff")), 1):
        kind, source, counted = _read(raw.strip(), counted)
        if not raw.strip() or kind == "rule":
            previous = ""
            continue
        if previous and kind == "text" and _runs_on(lines[-1].kind, previous, raw):
            lines[-1] = replace(lines[-1], source=f"{lines[-1].source} {source}".lstrip())
        else:
            lines.append(DraftLine(number, kind, source, bool(previous)))
        previous = raw.strip()
    return [line for line in lines if line.source or line.kind not in (*HEADINGS, *_WRAPPED)]


def _runs_on(kind: str, previous: str, raw: str) -> bool:
    return kind in _WRAPPED and (not _FINISHED.search(previous) or (kind != "text" and raw[0].isspace()))


def _read(line: str, counted: int) -> tuple[str, str, int]:
    """The line's kind, its words, and how far lists and headings have counted. A number out of turn is a figure."""
    ordinal = _ORDINAL.match(line)
    if ordinal and int(ordinal["place"]) > counted + (0 if ordinal["part"] else _MAX_STEP):
        ordinal = None
    match = _START.match(line)
    if not match or (match["number"] and not ordinal):
        return "text", line, counted
    kind = f"@{match['directive']}" if match["directive"] else "@note" if match["note"] else str(match.lastgroup)
    if not ordinal:
        return kind, line[match.end() :].strip(), counted
    return kind, line[max(match.end(), ordinal.end()) :].strip(), max(counted, int(ordinal["place"]))
