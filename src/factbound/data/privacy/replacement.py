"""Computes the pseudonyms of all tables together, in the engine, and the text that replaces each cell."""

from pathlib import Path

from factbound.data.privacy import patterns
from factbound.data.privacy.detection import is_named, names_a_thing, passes_card_check
from factbound.data.sql import contains, literal, matches, replaced, rows
from factbound.data.staging import Staged, Workspace
from factbound.data.tidy.cells import NO_ANSWER

LETTERS = "bcdfghkmnpqrstwx"
_SHORT, _LONG = 8, 24
_CONTACT = "|".join(patterns.BY_KIND.values())
_MAX_NAME_WORDS = 4


def _without(labels: str, places: list[int]) -> str:
    return f"(FROM {labels} WHERE place NOT IN (SELECT unnest({places})))"


def _given_first(name: str) -> str:
    return replaced(name, "^([^,]+), ?([^,]+)$", r"\2 \1")


class Replacements:
    def __init__(self, work: Workspace, tables: dict[str, Staged], kinds: dict[str, dict[int, str]], key: bytes):
        self._work = work
        # A row for each personal `part` of a distinct cell `value`. In a personal column the two are the same.
        self._found = work.table("SELECT '' AS tbl, 0 AS place, '' AS value, '' AS kind, '' AS part WHERE false")
        answered = f"NOT {matches('value', NO_ANSWER)}"
        for name, staged in tables.items():
            for place, kind in kinds[name].items():
                values = f"SELECT DISTINCT c{place}::VARCHAR AS value FROM {staged.table} WHERE c{place} NOTNULL"
                self._add(name, f"SELECT {place}, value, '{kind}', value FROM ({values}) WHERE {answered}")
        texts = {}
        for name, staged in tables.items():
            revealed = [p for p, h in enumerate(staged.headings) if is_named(work.options.reveal, name, h.name)]
            things = [p for p, h in enumerate(staged.headings) if names_a_thing(h.name)]
            texts[name] = _without(staged.labels(work), [*kinds[name], *revealed])
            self._find_contacts(name, texts[name])
            self._find_strangers(name, _without(texts[name], things))
        if rows(work.con, f"FROM {self._found} WHERE kind = 'person' LIMIT 1"):
            for name in tables:
                self._find_names(name, texts[name])
        self._places = rows(work.con, f"SELECT DISTINCT tbl, place FROM {self._found} ORDER BY ALL")
        if self._places:
            self._aliases = work.table(self._with_pseudonyms(key))
            self._cells = work.table(self._new_cells())

    def places(self, table: str) -> list[int]:
        """The columns in which anything is replaced."""
        return [place for name, place in self._places if name == table]

    def applied(self, name: str, staged: Staged) -> str:
        """A query for the table with its pseudonyms in place."""
        if not (places := self.places(name)):
            return f"FROM {staged.table}"
        cells = ", ".join(f"coalesce(r{p}.hidden, c{p}::VARCHAR) AS c{p}" for p in places)
        joins = " ".join(
            f"LEFT JOIN (FROM {self._cells} WHERE tbl = {literal(name)} AND place = {p}) r{p}"
            f" ON r{p}.value = c{p}::VARCHAR"
            for p in places
        )
        return f"SELECT t.* REPLACE ({cells}) FROM {staged.table} t {joins} ORDER BY t.rowid"

    def save_real_values(self, file: Path) -> None:
        if not self._places:
            file.write_bytes(b"[]")
            return
        real = f"SELECT pseudonym, arg_max(part, (part <> lower(part), part)) AS value FROM {self._aliases} GROUP BY 1"
        self._work.con.execute(f"COPY ({real} ORDER BY 1) TO {literal(file)} (FORMAT json, ARRAY true)")

    def _add(self, table: str, select: str) -> None:
        self._work.con.execute(f"INSERT INTO {self._found} SELECT DISTINCT {literal(table)}, * FROM ({select})")

    def _find_contacts(self, table: str, texts: str) -> None:
        """Addresses and numbers inside other text. A number that continues a code such as A-123-456-7890 is not one."""
        inside = literal(rf"(?:^|[^\w-]|\W-)({_CONTACT})\b")
        likely = contains("value", r"@|\d{3}[-. ]\d\d|\d\d[-. ]\d\d[-. ]\d\d|\d{7}")
        parts = f"SELECT *, unnest(regexp_extract_all(value, {inside}, 1)) AS part FROM {texts} WHERE {likely}"
        kinds = " ".join(f"WHEN {contains('part', f'^(?:{p})$')} THEN '{k}'" for k, p in patterns.BY_KIND.items())
        self._add(
            table,
            f"SELECT place, value, CASE {kinds} END AS kind, part FROM ({parts})"
            f" WHERE kind <> 'card' OR {passes_card_check('part')}",
        )

    def _find_strangers(self, table: str, texts: str) -> None:
        """Names that no personal column need hold."""
        each = ", ".join(f"regexp_extract_all(value, {literal(name)}, 1)" for name in patterns.NAMES_IN_TEXT)
        likely = contains("value", "|".join(patterns.NAMES_IN_TEXT))
        self._add(table, f"SELECT place, value, 'person', unnest(flatten([{each}])) FROM {texts} WHERE {likely}")
        # A bank's column of payees has people among shops. Two common names show it to be such a column.
        alone = f"SELECT place, value, 'person', value FROM {texts} WHERE {matches('value', patterns.KOREAN_NAME)}"
        common = matches("value", patterns.COMMON_KOREAN_NAME)
        self._add(table, f"{alone} QUALIFY count_if({common}) OVER (PARTITION BY place) > 1")

    def _find_names(self, table: str, texts: str) -> None:
        """Whole names from the personal columns, wherever else they are written. A lone "May" is left alone."""
        word = literal(r"\p{L}+(?:['’-]\p{Lu}\p{L}*)*")
        runs = ", ".join(f"array_to_string(words[i:i + {more}], ' ')" for more in range(1, _MAX_NAME_WORDS))
        # A Korean name has its title or particle written on to it.
        starts = f"list_transform(words, lambda word, i: [{runs}, word || ', ' || words[i + 1], word[:3], word[:4]])"
        split = f"SELECT *, regexp_extract_all(value, {word}) AS words FROM {texts}"
        is_whole = contains("part", "^[가-힣]{3,}$| ")
        surname_first = replaced("lower(part)", r"^([^ ,]+) (\S+)$", r"\2, \1")
        orders = f"unnest([lower(part), {_given_first('lower(part)')}, {surname_first}])"
        names = f"SELECT {orders} FROM {self._found} WHERE kind = 'person' AND {is_whole}"
        self._add(
            table,
            f"SELECT place, value, 'person', part FROM (SELECT *, unnest(flatten({starts})) AS part FROM ({split}))"
            f" WHERE lower(part) IN ({names}) AND contains(value, part)",
        )

    def _with_pseudonyms(self, key: bytes) -> str:
        """Spellings of one value share a pseudonym. Different values whose short forms collide get long ones."""
        digits = replaced("lower(part)", "[^0-9a-z*]")
        spaced = replaced(_given_first("lower(part)"), r"\s+", " ")
        same = (
            f"CASE WHEN kind = 'private' THEN part WHEN kind IN ('person', 'email') THEN {spaced}"
            f" ELSE coalesce(nullif({digits}, ''), part) END"
        )
        keyed = f"sha256('{key.hex()}' || sha256('{key.hex()}' || kind || ':' || {same}))"
        return f"""
            WITH hashed AS (
                SELECT *, translate({keyed}[:{_LONG}], '0123456789abcdef', '{LETTERS}') AS letters
                FROM (SELECT DISTINCT kind, part FROM {self._found})
            ), collisions AS (
                SELECT letters[:{_SHORT}] FROM hashed GROUP BY 1 HAVING min(letters) <> max(letters)
            )
            SELECT kind, part,
                kind || '_' || if(letters[:{_SHORT}] IN (FROM collisions), letters, letters[:{_SHORT}]) AS pseudonym
            FROM hashed"""

    def _new_cells(self) -> str:
        parts = f"{self._found} JOIN {self._aliases} USING (kind, part)"
        longest_first = "list_sort(list([lpad(length(part)::VARCHAR, 9, '0'), part, pseudonym]), 'DESC')"
        each = "lambda cell, swap: [replace(cell[1], swap[2], swap[3])]"
        return f"""
            SELECT tbl, place, value, if(bool_or(part = value), min(pseudonym) FILTER (part = value),
                list_reduce({longest_first}, {each}, [value])[1]) AS hidden
            FROM {parts} GROUP BY tbl, place, value"""
