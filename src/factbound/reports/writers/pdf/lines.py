"""Lines of text as data for the Typst template: groups of runs, of which some must not break."""

import re
from itertools import groupby
from typing import Any

from factbound.reports.document import Span
from factbound.reports.writers.citations import Mark, Marked
from factbound.reports.writers.text import printable

Data = dict[str, Any]
_HANGUL = re.compile("[가-힣]")
_LONGEST_KEPT_WORD = 14
_LONG_WORD = re.compile(r"[^\s\u2e80-\ud7ff]{24,}")


def breakable(text: str) -> str:
    """Typst lets a word that is wider than its column run over, so a very long one gets places to break."""
    return _LONG_WORD.sub(lambda word: re.sub("(.{12})(?=.)", "\\1\u200b", word[0]), printable(text))


def plain_line(text: str) -> list[Data]:
    return line([Span(text)])


def line(parts: Marked) -> list[Data]:
    runs = [run for part in parts for run in _runs(part)]
    if not any(_HANGUL.search(run["text"]) for run in runs):
        return [{"keep": False, "runs": runs}]
    # Typst breaks Korean between any two syllables. Business writing breaks only between words.
    split = [run | {"text": text} for run in runs for text in re.split("([ \n]+)", run["text"]) if text]
    words = [(gap, list(word)) for gap, word in groupby(split, key=lambda run: not run["text"].strip(" \n"))]
    return [{"keep": not gap and _length(word) <= _LONGEST_KEPT_WORD, "runs": word} for gap, word in words]


def _length(word: list[Data]) -> int:
    return sum(len(run["text"]) for run in word if not run.get("mark"))


def _runs(part: Span | Mark) -> list[Data]:
    if isinstance(part, Mark):
        return [{"text": f"[{number}]", "mark": number} for number in part.numbers]
    return [{"text": breakable(part.text), "bold": part.bold, "italic": part.italic, "unmeasured": bool(part.mark)}]
