"""What can stand inside a line of a draft."""

import re
from dataclasses import dataclass

from factbound.errors import FormulaError

MAX_DEPTH = 6
MAX_LINE = 8_000
FULL_STOP = r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<![.!?。])[.!?。]++"

_SPECIAL = re.compile(r"[\\{}|*#`]")
_BRACES = re.compile(r"\\.|[{}]")
_TOKEN = re.compile(
    r"\\(?P<escaped>[^\w\s])|(?P<text>[^\\{}*#`]+|\\|(?<= )\*(?= ))|(?P<mark>\*\*|\*|#)|(?P<open>\{)|(?P<close>\})|`"
)
_UNDERSCORED = re.compile(r"(?<![^\s(])(__?)(?=[^\s_])((?:[^_]|(?<=\w)_(?=[^\W_]))+?)(?<=\S)\1(?!\w)")
# What no document can hold, and the controls that would show the digits of a figure in reverse.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0e-\x1b\x7f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_ENCLOSED = r"""\\.|"[^"{}]*"|\[[^\]{}]*\]"""


@dataclass(frozen=True)
class Text:
    text: str


@dataclass(frozen=True)
class Emphasis:
    bold: bool


@dataclass(frozen=True)
class Slot:
    """`#` in a direction's wording: the value, without its sign."""


@dataclass(frozen=True)
class Cite:
    """{address} or {address|style}"""

    address: str
    style: str = ""


@dataclass(frozen=True)
class Direction:
    """{address: when positive|when negative|when zero}"""

    address: str
    branches: tuple[tuple["Node", ...], ...]


@dataclass(frozen=True)
class Condition:
    """{if test: when true|when false}. With no wording it stands for the whole sentence."""

    test: str
    branches: tuple[tuple["Node", ...], ...]


@dataclass(frozen=True)
class Marked:
    """{~a chosen number}, {author an outside figure} or {"a label from the data"}"""

    kind: str
    text: str


Node = Text | Emphasis | Slot | Cite | Direction | Condition | Marked


def escape(text: str) -> str:
    """Any text as draft source that stands for itself."""
    return _SPECIAL.sub(r"\\\g<0>", " ".join(text.split()))


def _unescape(source: str) -> str:
    return re.sub(r"\\([^\w\s])", r"\1", source)


def split_outside(source: str, separator: str, *, skip_quotes: bool = False) -> list[str]:
    """Splits at a character wherever it stands outside braces."""
    parts, depth, start = [], 0, 0
    skipped = _ENCLOSED if skip_quotes else r"\\."
    for match in re.finditer(rf"{skipped}|[{{}}{re.escape(separator)}]", source):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if match[0] == separator and depth == 0:
            parts.append(source[start : match.start()])
            start = match.end()
    return [*parts, source[start:]]


def parse_inline(source: str, depth: int = 0) -> tuple[Node, ...]:
    if depth > MAX_DEPTH:
        raise FormulaError("Braces are nested too deeply. Write shorter sentences.")
    if len(source) > MAX_LINE:
        raise FormulaError(f"A paragraph may have {MAX_LINE:,} characters. Split it.")
    source = _UNWRITABLE.sub("", source)
    source = _UNDERSCORED.sub(lambda match: "{0}{1}{0}".format("*" * len(match[1]), match[2]), source)
    nodes: list[Node] = []
    at = 0
    while match := _TOKEN.match(source, at):
        at = match.end()
        if match["close"]:
            raise FormulaError("A } has no { before it.")
        if match["open"]:
            end = _closing_brace(source, at)
            nodes.append(_braced(source[at:end].strip(), depth))
            at = end + 1
        elif match["mark"]:
            nodes.append(Slot() if match["mark"] == "#" else Emphasis(bold=match["mark"] == "**"))
        elif match[0] != "`":
            nodes.append(Text(match["escaped"] or match["text"]))
    return tuple(nodes)


def braced_spans(source: str) -> list[tuple[int, int]]:
    """Where each outermost {…} starts and ends."""
    spans: list[tuple[int, int]] = []
    for match in re.finditer(r"\\.|\{", source):
        if match[0] == "{" and (not spans or match.start() >= spans[-1][1]):
            spans.append((match.start(), _closing_brace(source, match.end()) + 1))
    return spans


def _closing_brace(source: str, start: int) -> int:
    depth = 1
    for match in _BRACES.finditer(source, start):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0:
            return match.start()
    raise FormulaError("A { is never closed.")


def _braced(body: str, depth: int) -> Node:
    if body.startswith("~"):
        return Marked("chosen", _unescape(body[1:].strip()))
    if body.startswith("author "):
        return Marked("author", _unescape(body.removeprefix("author ").strip()))
    if len(body) > 1 and body[0] == body[-1] == '"':
        return Marked("label", _unescape(body[1:-1]))
    head, *rest = split_outside(body, ":", skip_quotes=True)
    wordings = split_outside(":".join(rest), "|") if rest else []
    branches = tuple(parse_inline(wording.strip(), depth + 1) for wording in wordings)
    if head.startswith("if "):
        return Condition(head.removeprefix("if ").strip(), branches)
    if branches:
        return Direction(head.strip(), branches)
    address, *style = split_outside(body, "|", skip_quotes=True)
    return Cite(address.strip(), "|".join(style).strip())
