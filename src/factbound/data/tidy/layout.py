"""Finds the header among a grid's first rows and the footnotes among its last."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from statistics import median_high

from factbound.data.profile import Note
from factbound.data.sources import distinct_names
from factbound.data.sql import Connection, rows
from factbound.data.staging import Heading, listed, note
from factbound.data.tidy.cells import is_period, is_value, is_word
from factbound.data.tidy.numbers import COUNTER, CURRENCY, MEASURE

_UNIT = re.compile(rf"[(\[].*[)\]]|%|{CURRENCY}|{MEASURE}|{COUNTER}|천 ?원|백?만 ?원")
_FOOTNOTE = re.compile(r"(?i)[*※†#`]|(?:notes?|sources?|출처|자료|주|참고|비고) ?\d?[:)]|\(?\d+ rows")


@dataclass(frozen=True)
class Row:
    number: int
    fields: int
    cells: list[str]

    @cached_property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def is_remark(self) -> bool:
        """Such as "Exported by: Ann", in one cell or two."""
        if len(self.filled) == 1:
            return bool(re.search(r":$|: ", self.filled[0]))
        return len(self.filled) == 2 and self.filled[0].endswith(":") and not self.filled[1].endswith(":")

    @property
    def is_footnote(self) -> bool:
        return bool(_FOOTNOTE.match(self.filled[0]))


def all_cells(width: int) -> str:
    return f"[{', '.join(f'c{place}' for place in range(width))}]"


def fetch_rows(con: Connection, table: str, width: int, clause: str) -> list[Row]:
    found = rows(con, f"SELECT row, fields, {all_cells(width)} FROM {table} {clause}")
    return [Row(number, fields, [cell or "" for cell in cells]) for number, fields, cells in found]


class Layout:
    def __init__(self, head: list[Row]) -> None:
        self._head = head
        body = head[len(head) // 2 :]
        self._usual = median_high(len(row.filled) for row in body)
        self._typed = [p for p in range(len(head[0].cells)) if _mostly_values([row.cells[p] for row in body])]

    def header(self) -> list[Row]:
        """The rows that name the columns, top to bottom. There are none where the data starts at once."""
        above = self._head[: self._first_data()] if self._typed else self._head[:10]
        candidates = [row for row in above if self._may_name_columns(row)]
        if not candidates:
            return []
        if not self._typed:
            return [next((row for row in candidates if self._is_wide(row)), candidates[0])]
        block = [max(candidates, key=lambda row: (len(row.filled), self._rank_among_equals(row)))]
        while (row := self._numbered(block[-1].number + 1)) and self._continues_header(row, block[-1]):
            block.append(row)
        while (row := self._numbered(block[0].number - 1)) and _names_groups(row, block[0]):
            block.insert(0, row)
        return block

    def first_data_row(self) -> int:
        return self._head[self._first_data() % len(self._head)].number

    def footnotes(self, tail: list[Row], width: int) -> list[int]:
        """Last rows with a cell or two of words, which stand apart from the table or read as a remark."""
        narrow = []
        for row in reversed(tail[1:]):
            if len(row.filled) > (2 if width > 4 else 1) or width == 1 or not is_word(row.filled[0]):
                break
            narrow.append(row)
        present = {row.number for row in tail}
        starts = [row.number for row in narrow if row.number - 1 not in present or self._is_footnote(row, width)]
        return [row.number for row in narrow if starts and row.number >= min(starts)]

    def _is_footnote(self, row: Row, width: int) -> bool:
        text = row.filled[0]
        if row.is_footnote or row.is_remark:
            return True
        is_out_of_place = row.cells.index(text) in self._typed or row.fields < width
        return len(row.filled) == 1 and (is_out_of_place or len(text.split()) > 4)

    def _first_data(self) -> int:
        is_data = (self._is_wide(row) and not self._reads_as_names(row) and not row.is_remark for row in self._head)
        return next((place for place, found in enumerate(is_data) if found), len(self._head))

    def _is_wide(self, row: Row) -> bool:
        return len(row.filled) >= max(min(self._usual, 3), self._usual / 2)

    def _may_name_columns(self, row: Row) -> bool:
        is_wide_enough = len(row.filled) >= max(min(self._usual, 2), self._usual / 3)
        # Over labels and one column of numbers, only the numbers may have a name.
        is_wide_enough |= len(row.cells) == 2 and self._typed == [1] and not row.cells[0]
        return is_wide_enough and self._reads_as_names(row) and not row.is_remark

    def _reads_as_names(self, row: Row) -> bool:
        """Where the rows below hold values, it holds words, periods or a count."""
        cells = [row.cells[place] for place in self._typed]
        values = [cell for cell in cells if is_value(cell)]
        if not values or sum(map(is_word, cells)) >= len(values):
            return True
        if row is self._head[0] and any(map(is_word, row.cells)) and _counts_up(values):
            return True
        below = [self._head[-1].cells[place] for place in self._typed if is_value(row.cells[place])]
        return all(map(is_period, values)) and sum(map(is_period, below)) * 2 < len(values)

    def _continues_header(self, row: Row, last: Row) -> bool:
        if _is_units(row):
            return True
        if not self._reads_as_names(row) or sum(bool(row.cells[p]) for p in self._typed) * 2 < len(self._typed):
            return False
        names = [last.cells[place] for place in self._typed]
        has_gaps = "" in names or len(set(names)) < len(names)
        periods = sum(is_period(row.cells[place]) for place in self._typed)
        words = sum(is_word(row.cells[place]) for place in self._typed)
        if has_gaps:
            return words > 0 or (periods > 0 and all(is_period(cell) for cell in row.filled if is_value(cell)))
        return words == len(self._typed) > 1

    def _numbered(self, number: int) -> Row | None:
        return next((row for row in self._head if row.number == number), None)

    def _rank_among_equals(self, row: Row) -> int:
        """The lower one is the header if an empty row lies between them, or if the upper may be a title."""
        above = self._numbered(row.number - 1)
        return self._rank_among_equals(above) if above and len(row.filled) > 1 else row.number


def _mostly_values(cells: list[str]) -> bool:
    return sum(map(is_value, cells)) >= max(1, sum(map(is_word, cells)))


def _counts_up(values: list[str]) -> bool:
    """Such as 1, 2, 3 or 2023, 2024."""
    if not values[0].isdecimal() or len(values) < (2 if is_period(values[0]) else 3):
        return False
    start = int(values[0]) if is_period(values[0]) else 1
    return values == [str(start + step) for step in range(len(values))]


def _is_units(row: Row) -> bool:
    """A dash stands for "no unit"."""
    cells = [cell for cell in row.filled if cell.strip("-–—")]
    units = [cell for cell in cells if _UNIT.fullmatch(cell)]
    return not cells or (not any(map(is_value, cells)) and len(units) * 2 > len(cells))


def _names_groups(row: Row, below: Row) -> bool:
    """A lone cell at the table's left edge is its title."""
    is_title = len(row.filled) == 1 and row.cells.index(row.filled[0]) <= below.cells.index(below.filled[0])
    return not is_title and not row.is_remark and all(is_word(cell) or is_period(cell) for cell in row.filled)


def headings(header: list[Row], places: list[int]) -> dict[int, Heading]:
    """Each column is named by its lowest header cell, with as many groups before it as make the name unique."""
    units = [row for row in header[1:] if _is_units(row)]
    paths = _paths([row for row in header if row not in units], places)
    depths = dict.fromkeys(places, 1)
    for _ in header:
        names = {place: " ".join(paths[place][-depths[place] :]) for place in places}
        uses = Counter(name.lower() for name in names.values())
        depths = {place: depths[place] + (uses[names[place].lower()] > 1) for place in places}
    found = {}
    for place in places:
        context = [*paths[place][: -depths[place]], *(row.cells[place] for row in units if is_word(row.cells[place]))]
        found[place] = Heading(" ".join(paths[place][-depths[place] :]), " / ".join(context))
    return found


def usable_names(given: dict[int, str]) -> tuple[list[str], list[Note]]:
    names = distinct_names(name or f"column_{place + 1}" for place, name in given.items())
    made = [new for new, old in zip(names, given.values(), strict=True) if new != old]
    return names, [note("named_columns", columns=listed(made))] if made else []


def _paths(header: list[Row], places: list[int]) -> dict[int, list[str]]:
    """A group's name reaches rightwards to the next name in its row or a row above."""
    paths = {}
    groups = [""] * len(header)
    for place in places:
        for level, row in enumerate(header):
            if row.cells[place] or level == len(header) - 1:
                groups[level:] = [" ".join(row.cells[place].split())] + [""] * (len(header) - level - 1)
        paths[place] = list(dict.fromkeys(filter(None, groups)))
    return paths
