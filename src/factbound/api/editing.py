"""A run as an editor sees it: the draft's words apart from its figures, and the figures that could be added."""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from factbound.api.checking import replayed
from factbound.api.opening import read_draft, stored_brief
from factbound.data import Pseudonyms
from factbound.data.dataset import PRIVATE
from factbound.errors import FormulaError
from factbound.ledger import Fact, store
from factbound.ledger.cells import select
from factbound.ledger.expressions import Expression
from factbound.reports import values
from factbound.reports.additions.appendix import check_level
from factbound.reports.compile import compile_draft
from factbound.reports.draft import split_lines
from factbound.reports.draft.inline import braced_spans, parse_inline, split_outside
from factbound.reports.draft.lines import EXHIBITS, line_start
from factbound.reports.pieces import Resolver
from factbound.reports.publish import publish
from factbound.run.folder import Record
from factbound.run.versions import new_version

MAX_ROWS = 60


@dataclass(frozen=True)
class Part:
    source: str
    shown: str | None = None
    """None for words, which can be edited. Otherwise the part is locked and reads so; an empty one is hidden."""


@dataclass(frozen=True)
class EditableLine:
    kind: str
    parts: list[Part]
    """Their sources, joined, are the line of the draft."""
    continues: bool
    """No blank line stands before it."""


@dataclass(frozen=True)
class Choice:
    text: str
    number: float | None
    source: str
    """What cites it in a draft."""


@dataclass(frozen=True)
class FactTable:
    id: str
    description: str
    origin: str
    importance: str
    checks: str
    columns: list[str]
    rows: list[list[Choice]]
    total_rows: int
    over_time: bool
    """The first column holds dates or months, in order."""


def draft_lines(folder: Path) -> list[EditableLine]:
    facts, lang, lines = store.load(folder), Record.read(folder).settings.lang, []
    reveal = Pseudonyms(folder / PRIVATE).reveal

    def shown(braced: str) -> str:
        try:
            pieces = Resolver(facts, lang, reveal, "").resolve(parse_inline(braced))
            return reveal("".join(piece.text for piece in pieces if piece.kind != "emphasis"))
        except FormulaError:
            return braced

    for line in split_lines(read_draft(folder)):
        spec = split_outside(line.source, "|")[0] + "|" if line.kind in EXHIBITS else ""
        parts = _parts(line.source.removeprefix(spec), facts, shown)
        lines.append(EditableLine(line.kind, [Part(f"{line_start(line.kind)}{spec}", ""), *parts], line.continues))
    return lines


def _parts(source: str, facts: Mapping[str, Fact], shown: Callable[[str], str]) -> Iterator[Part]:
    at = 0
    for start, end in braced_spans(source):
        braced = source[start:end]
        yield from _words(source[at:start])
        if wording := _chosen_wording(braced, facts):
            before, words, after = wording
            yield from (Part(before, ""), *_parts(words, facts, shown), Part(after, ""))
        else:
            yield Part(braced, shown(braced))
        at = end
    yield from _words(source[at:])


def _words(source: str) -> Iterator[Part]:
    """A bare | separates a line's fields, such as a key figure's label and value, so it is locked."""
    for place, words in enumerate(split_outside(source, "|")):
        yield from [Part("|", "")] * (place > 0)
        yield from [Part(words)] * bool(words)


def _chosen_wording(braced: str, facts: Mapping[str, Fact]) -> tuple[str, str, str] | None:
    """A condition's source, cut before and after the wording that stands, so that those words can be edited."""
    test, *rest = split_outside(braced[1:-1], ":", skip_quotes=True)
    if not test.startswith("if ") or not rest:
        return None
    try:
        place = 0 if Expression(test.removeprefix("if "), facts).value() else 1
    except FormulaError:
        return None
    wordings = split_outside(":".join(rest), "|")
    if place >= len(wordings):
        return None
    before = "{" + test + ":" + "".join(f"{other}|" for other in wordings[:place])
    return before, wordings[place].strip(), "".join(f"|{other}" for other in wordings[place + 1 :]) + "}"


def save_draft(folder: Path, draft: str) -> None:
    """Replaces the draft and writes the documents again. If the Auditor or the disk refuses, nothing changes."""
    with replayed(folder) as (ledger, record):
        brief = stored_brief(ledger, record)
        compile_draft(draft, ledger, brief)
        with new_version(folder, draft, keep_old=False):
            publish(draft, ledger, brief, record.settings.formats)


def fact_tables(folder: Path) -> list[FactTable]:
    """The facts that can be cited. It reads only the ledger, so it also serves a run that is under way."""
    if not (folder / store.LEDGER).exists():
        return []
    lang, names = Record.read(folder).settings.lang, Pseudonyms(folder / PRIVATE)
    return [
        FactTable(
            id=fact.id,
            description=names.reveal(fact.description),
            origin=fact.origin,
            importance=fact.importance,
            checks=check_level(fact),
            columns=[fact.label(place) for place in range(len(fact.columns))],
            rows=[list(_choices(fact, row, lang, names)) for row in range(min(len(fact.rows), MAX_ROWS))],
            total_rows=len(fact.rows),
            over_time=_is_over_time(fact),
        )
        for fact in store.load(folder).values()
        if fact.rows and not fact.signature and fact.rederivation != "disputed" and fact.replay != "failed"
    ]


def _is_over_time(fact: Fact) -> bool:
    keys = [str(row[0]) for row in fact.rows]
    return keys == sorted(keys) and all(re.match(r"\d{4}-\d\d", key) for key in keys)


def _choices(fact: Fact, row: int, lang: str, names: Pseudonyms) -> Iterator[Choice]:
    key = str(fact.rows[row][0])
    by_name = re.fullmatch(r"[\w -]+", key) and not isinstance(fact.rows[row][0], float) and select(fact, key) == [row]
    selector = "" if len(fact.rows) == 1 else f"[{key}]" if by_name else f"[#{row + 1}]"
    for place, cell in enumerate(fact.rows[row]):
        text = names.reveal(values.write(cell, fact.types[place], fact.unit(place), lang))
        number = float(cell) if isinstance(cell, int | float) else None
        yield Choice(text, number, f"{{{fact.id}{selector}.{fact.columns[place]}}}")
