"""Carries a draft over to new facts, so that no sentence stands that they do not bear out."""

from dataclasses import replace

from factbound.catalogue import say
from factbound.ledger import Ledger
from factbound.refreshing.reading import Reader
from factbound.refreshing.sentences import split_sentences, true_rest
from factbound.reports.additions.changes import Changes
from factbound.reports.compile import Brief
from factbound.reports.draft import DraftLine, split_lines
from factbound.reports.draft.inline import split_outside
from factbound.reports.draft.lines import EXHIBITS, HEADINGS, written


class Rewriter:
    def __init__(self, old: Ledger, new: Ledger, brief: Brief) -> None:
        self.changes = Changes()
        self._old, self._new, self._lang = Reader(old, brief), Reader(new, brief), brief.lang
        keys = (row[0] for fact in old.facts.values() for row in fact.rows if len(fact.rows) > 1)
        self._group_names = {key for key in keys if isinstance(key, str) and len(key) > 1}

    def rewrite(self, draft: str) -> str:
        sections: list[list[DraftLine]] = []
        for line in split_lines(draft):
            if line.kind in HEADINGS or not sections:
                sections.append([])
            sections[-1].append(line)
        moved = [any(map(self._has_moved, section)) for section in sections]
        # Page one sums up the whole report.
        moved[:1] = [any(moved)]
        return "\n\n".join(filter(None, map(self._section, sections, moved))) + "\n"

    def _prose_of(self, line: DraftLine) -> str:
        return "|".join(split_outside(line.source, "|")[1:]) if line.kind in EXHIBITS else line.source

    def _has_moved(self, line: DraftLine) -> bool:
        """Whether a name, a direction or a condition in it comes out otherwise than before."""
        old, new = (reader.read(self._prose_of(line), line.kind) for reader in (self._old, self._new))
        if (old.faults, old.gist) != (new.faults, new.gist):
            return True
        return line.kind in EXHIBITS and self._old.outline(line) != self._new.outline(line)

    def _section(self, lines: list[DraftLine], moved: bool) -> str:
        kept: list[str] = []
        for line in lines:
            if source := self._line(line, moved):
                kept.append(("" if line.continues or not kept else "\n") + written(line.kind, source))
        emptied = len(lines) > 1 and len(kept) == 1 and lines[0].kind in HEADINGS[1:]
        return "" if emptied else "\n".join(kept)

    def _line(self, line: DraftLine, moved: bool) -> str:
        if line.kind in HEADINGS:
            neutral = say(self._lang, "refresh.neutral_title" if line.kind == "title" else "refresh.neutral_heading")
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
        return true_rest(source, kind, self._new, self._lang) if reading.faults else ""

    def _take_out(self, source: str, kind: str) -> None:
        if text := self._old.read(source, kind).text:
            self.changes.taken_out.append(text)

    def _action(self, line: DraftLine, moved: bool) -> str:
        mark = say(self._lang, "refresh.review")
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
        kept = kept or say(self._lang, "refresh.neutral_heading")
        if self._new.outline(replace(line, source=f"{spec}| {kept}")) is None:
            self._take_out(caption, "caption")
            return ""
        return f"{spec}| {kept}"
