"""Computes the pseudonyms of all tables together, in the engine, and puts them in place of the real values."""

import re
from dataclasses import astuple
from pathlib import Path

from factbound.data.privacy.detection import is_named, names_a_thing
from factbound.data.privacy.headers import named_after_people
from factbound.data.privacy.in_text import contacts, given_first, known_names, korean_names, strangers
from factbound.data.sources import distinct_names
from factbound.data.sql import contains, exists, literal, literals, matches, replaced, rows
from factbound.data.staging import Heading, Staged, Workspace, listed, note
from factbound.data.tidy.cells import NO_ANSWER

LETTERS = "bcdfghkmnpqrstwx"
_SHORT, _LONG = 8, 24
_HEADERS = -1
"""The `place` at which a table's column names and descriptions are searched, as if they were one more column."""


class Replacements:
    def __init__(self, work: Workspace, tables: dict[str, Staged], kinds: dict[str, dict[int, str]], key: bytes):
        self._work, self._tables, self._kinds = work, tables, kinds
        # A row for each personal `part` of a distinct cell `value`. In a personal column the two are the same.
        self._found = work.table("SELECT '' AS tbl, 0 AS place, '' AS value, '' AS kind, '' AS part WHERE false")
        self._find()
        self._places = rows(work.con, f"SELECT DISTINCT tbl, place FROM {self._found} ORDER BY ALL")
        if self._places:
            self._aliases = work.table(self._with_pseudonyms(key))
            self._cells = work.instead_of(self._found, self._new_cells())

    def places(self, table: str) -> list[int]:
        """The columns in whose cells anything is replaced."""
        return [place for name, place in self._places if name == table and place != _HEADERS]

    def apply(self) -> None:
        for name, staged in self._tables.items():
            places, kinds = self.places(name), self._kinds[name]
            for place in places:
                staged.rewrite(self._work, place, self._changes(name, place))
            staged.count_again(self._work, places)
            groups = {
                "personal": list(kinds) * bool(places),
                "personal_in_text": [place for place in places if place not in kinds],
                "personal_headers": self._rename(name, staged) if (name, _HEADERS) in self._places else [],
            }
            for key, group in groups.items():
                staged.notes += [note(key, columns=listed([staged.headings[p].name for p in group], 20))] * bool(group)

    def save_real_values(self, file: Path) -> None:
        if not self._places:
            file.write_bytes(b"[]")
            return
        real = f"SELECT pseudonym, arg_max(part, (part <> lower(part), part)) AS value FROM {self._aliases} GROUP BY 1"
        self._work.con.execute(f"COPY ({real} ORDER BY 1) TO {literal(file)} (FORMAT json, ARRAY true)")

    def _find(self) -> None:
        texts, not_things = {}, {}
        for name, staged in self._tables.items():
            names = [heading.name for heading in staged.headings]
            revealed = [p for p, column in enumerate(names) if is_named(self._work.options.reveal, name, column)]
            people = [names[p] for p in named_after_people(names, staged.types(self._work)) if p not in revealed]
            if people:
                self._add_whole(name, _HEADERS, "person", f"SELECT unnest([{literals(people)}]) AS value")
            for place, kind in self._kinds[name].items():
                self._add_whole(name, place, kind, f"SELECT DISTINCT c{place}::VARCHAR AS value FROM {staged.table}")
            headers = (text for p, h in enumerate(staged.headings) if p not in revealed for text in astuple(h))
            labels = f"SELECT place, value FROM {staged.labels(self._work)}"
            every = f"({labels} UNION ALL SELECT {_HEADERS}, unnest([{literals(headers)}]::VARCHAR[]))"
            texts[name] = _without(every, [*self._kinds[name], *revealed])
            not_things[name] = _without(texts[name], [p for p, column in enumerate(names) if names_a_thing(column)])
        all_texts, all_but_things = map(self._work.of_all_tables, (texts, not_things))
        self._add(contacts(all_texts))
        self._add(strangers(all_but_things))
        self._add(korean_names(_without(all_but_things, [_HEADERS])))
        found = f"(SELECT part FROM {self._found} WHERE kind = 'person')"
        if exists(self._work.con, f"FROM {found}"):
            self._add(known_names(self._work, all_texts, found))

    def _add(self, select: str) -> None:
        self._work.con.execute(
            f"INSERT INTO {self._found} SELECT DISTINCT tbl, place, value, kind, part FROM ({select})"
        )

    def _add_whole(self, name: str, place: int, kind: str, values: str) -> None:
        answers = f"({values}) WHERE NOT {matches('value', NO_ANSWER)}"
        select = f"SELECT {literal(name)}, {place}, value, '{kind}', value FROM {answers}"
        self._work.con.execute(f"INSERT INTO {self._found} {select}")

    def _changes(self, name: str, place: int) -> str:
        return f"(SELECT value, new FROM {self._cells} WHERE tbl = {literal(name)} AND place = {place})"

    def _rename(self, name: str, staged: Staged) -> list[int]:
        """Hides the people in headers, and in the notes that quote them. Gives back the columns concerned."""
        hidden: dict[str, str] = dict(rows(self._work.con, f"FROM {self._changes(name, _HEADERS)}"))
        before = staged.headings
        names = distinct_names(hidden.get(heading.name, heading.name) for heading in before)
        staged.headings = [
            Heading(new, hidden.get(old.description, old.description)) for new, old in zip(names, before, strict=True)
        ]
        real = re.compile(rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(hidden, key=len, reverse=True)))})(?!\w)")
        for found in staged.notes:
            texts = {key: text for key, text in found.values.items() if isinstance(text, str)}
            found.values |= {key: real.sub(lambda header: hidden[header[0]], text) for key, text in texts.items()}
        return [place for place, heading in enumerate(before) if heading != staged.headings[place]]

    def _with_pseudonyms(self, key: bytes) -> str:
        """Spellings of one value share a pseudonym. Different values whose short forms collide get long ones."""
        digits = replaced("lower(part)", "[^0-9a-z*]")
        respaced = replaced(given_first("lower(part)"), r"\s+", " ")
        spaced = "if(" + contains("part", r",|  |[^\S ]") + f", {respaced}, lower(part))"
        same = (
            f"CASE WHEN kind = 'private' THEN part WHEN kind IN ('person', 'email') THEN {spaced}"
            f" ELSE coalesce(nullif({digits}, ''), part) END"
        )
        keyed = f"sha256('{key.hex()}' || sha256('{key.hex()}' || kind || ':' || {same}))"
        return f"""
            WITH hashed AS (
                SELECT *, {keyed} AS hex FROM (SELECT DISTINCT kind, part FROM {self._found})
            ), collisions AS (
                SELECT left(hex, {_SHORT}) FROM hashed GROUP BY 1 HAVING min(hex) <> max(hex)
            ), cut AS (
                SELECT *, left(hex, if(left(hex, {_SHORT}) IN (FROM collisions), {_LONG}, {_SHORT})) AS start
                FROM hashed
            )
            SELECT kind, part, kind || '_' || translate(start, '0123456789abcdef', '{LETTERS}') AS pseudonym FROM cut"""

    def _new_cells(self) -> str:
        parts = f"{self._found} JOIN {self._aliases} USING (kind, part)"
        longest_first = "list_sort(list([lpad(length(part)::VARCHAR, 9, '0'), part, pseudonym]), 'DESC')"
        each = "lambda cell, swap: [replace(cell[1], swap[2], swap[3])]"
        return f"""
            WITH whole AS (SELECT tbl, place, value, min(pseudonym) AS new FROM {parts} WHERE part = value GROUP BY ALL)
            FROM whole UNION ALL
            SELECT tbl, place, value, list_reduce({longest_first}, {each}, [value])[1]
            FROM (FROM {parts} WHERE part <> value) ANTI JOIN whole USING (tbl, place, value)
            GROUP BY tbl, place, value"""


def _without(labels: str, places: list[int]) -> str:
    return f"(FROM {labels} WHERE NOT list_contains({places}, place))"
