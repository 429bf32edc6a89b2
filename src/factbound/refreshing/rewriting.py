"""Carries a draft over to new facts, so that no sentence stands that they do not bear out."""

from dataclasses import dataclass, field

from factbound.catalogue import say
from factbound.ledger import Ledger
from factbound.refreshing.reading import Reader, outline
from factbound.refreshing.sentences import split_sentences, true_rest
from factbound.reports.additions.changes import Changes
from factbound.reports.compile import Brief, Rejected, audited_blocks
from factbound.reports.draft import DraftLine, split_lines
from factbound.reports.draft.inline import split_outside
from factbound.reports.draft.lines import EXHIBITS, line_start

_HEADINGS = ("title", "heading", "subheading")


@dataclass
class Rewriter:
    old_ledger: Ledger
    ledger: Ledger
    brief: Brief
    changes: Changes = field(default_factory=Changes)

    def __post_init__(self) -> None:
        self._old, self._new = Reader(self.old_ledger, self.brief), Reader(self.ledger, self.brief)
        keys = (row[0] for fact in self.old_ledger.facts.values() for row in fact.rows if len(fact.rows) > 1)
        self._group_names = {key for key in keys if isinstance(key, str) and len(key) > 1}

    def rewrite(self, draft: str) -> str:
        sections: list[list[DraftLine]] = []
        for line in split_lines(draft):
            if line.kind in _HEADINGS or not sections:
                sections.append([])
            sections[-1].append(line)
        moved = [any(map(self._has_moved, section)) for section in sections]
        # Page one sums up the whole report.
        moved[0] = any(moved)
        written = [self._section(section, has_moved) for section, has_moved in zip(sections, moved, strict=True)]
        return "\n\n".join(filter(None, written)) + "\n"

    def _prose_of(self, line: DraftLine) -> str:
        return "|".join(split_outside(line.source, "|")[1:]) if line.kind in EXHIBITS else line.source

    def _has_moved(self, line: DraftLine) -> bool:
        """Whether a name, a direction or a condition in it comes out otherwise than before."""
        old, new = (reader.read(self._prose_of(line), line.kind) for reader in (self._old, self._new))
        if new.faults or old.gist != new.gist:
            return True
        return line.kind in EXHIBITS and self._outline(line, self.old_ledger) != self._outline(line, self.ledger)

    def _outline(self, line: DraftLine, ledger: Ledger) -> object:
        try:
            return outline(audited_blocks(f"{line.kind} {line.source}", ledger, self.brief)[0].blocks[0])
        except Rejected:
            return Rejected

    def _section(self, lines: list[DraftLine], moved: bool) -> str:
        written: list[str] = []
        for line in lines:
            source = self._line(line, moved)
            start = line_start(line.kind)
            if source:
                written.append(("" if line.continues or not written else "\n") + start + source)
        emptied = len(lines) > 1 and len(written) == 1 and lines[0].kind in _HEADINGS[1:]
        return "" if emptied else "\n".join(written)

    def _line(self, line: DraftLine, moved: bool) -> str:
        if line.kind in _HEADINGS:
            neutral = say(
                self.brief.lang, "refresh.neutral_title" if line.kind == "title" else "refresh.neutral_heading"
            )
            is_signpost = line.kind == "subheading" and not self._names_a_group(line.source)
            return self._statement(line.source, line.kind, moved and not is_signpost) or neutral
        if line.kind == "@kpi":
            return self._key_figure(line)
        if line.kind in EXHIBITS:
            return self._exhibit(line, moved)
        if line.kind == "@action":
            return self._action(line, moved)
        # Notes and warnings define and qualify. Other uncited words interpret the figures beside them.
        return self._sentences(line, moved and not line.kind.startswith("@"))

    def _names_a_group(self, source: str) -> bool:
        return any(name in source for name in self._group_names)

    def _sentences(self, line: DraftLine, moved: bool) -> str:
        kept = (self._statement(sentence, line.kind, moved) for sentence in split_sentences(line.source))
        return " ".join(filter(None, kept))

    def _statement(self, source: str, kind: str, moved: bool) -> str:
        """It stays if the facts prove it, or if it cites none and the facts around it have not moved."""
        reading = self._new.read(source, kind)
        overtaken = reading.standings != self._old.read(source, kind).standings
        if not reading.faults and not overtaken and (reading.cites or not moved):
            return source
        self._take_out(source, kind)
        return true_rest(source, kind, self._new, self.brief.lang) if reading.faults else ""

    def _take_out(self, source: str, kind: str) -> None:
        if text := self._old.read(source, kind).text:
            self.changes.taken_out.append(text)

    def _action(self, line: DraftLine, moved: bool) -> str:
        mark = say(self.brief.lang, "refresh.review")
        has_moved = self._has_moved(line) if self._old.read(line.source, line.kind).cites else moved
        source = self._sentences(line, moved=False)
        if source and has_moved and not source.startswith(mark):
            source = f"{mark} {source}"
        self.changes.for_review += source.startswith(mark)
        return source

    def _key_figure(self, line: DraftLine) -> str:
        label, value, *note = (part.strip() for part in split_outside(line.source, "|"))
        name = self._new.read(label, "label")
        old, new = (reader.read(value, line.kind) for reader in (self._old, self._new))
        if name.faults or new.faults:
            self._take_out(f"{label}: {value}", "label")
            return ""
        old_name = self._old.read(label, "label").text
        was = old.text if old_name == name.text else f"{old.text} ({old_name})"
        self.changes.key_figures.append((name.text, was, new.text))
        return " | ".join(filter(None, [label, value, *(self._statement(part, line.kind, False) for part in note)]))

    def _exhibit(self, line: DraftLine, moved: bool) -> str:
        spec, caption = split_outside(line.source, "|")[0], self._prose_of(line)
        # A caption that only says what is drawn stays true. One that names a group may be a claim about it.
        kept = self._statement(caption.strip(), "caption", moved and self._names_a_group(caption))
        kept = kept or say(self.brief.lang, "refresh.neutral_heading")
        try:
            audited_blocks(f"{line.kind} {spec}| {kept}", self.ledger, self.brief)
        except Rejected:
            self._take_out(caption, "caption")
            return ""
        return f"{spec}| {kept}"
