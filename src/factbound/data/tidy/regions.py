"""Finds the tables of a sheet that holds several, one below another or side by side."""

import re
from dataclasses import dataclass, replace
from itertools import groupby, pairwise, takewhile

from factbound.data.sql import Connection, exists, one_row
from factbound.data.tidy.cells import is_period, is_value, is_word
from factbound.data.tidy.layout import Row, fetch_rows
from factbound.data.tidy.totals import is_total_label

_MAX_ROWS = 20_000
_HEAD_ROWS = 6
_DATE = re.compile(r"\d[-/.]\d\d?[-/.]\d")


@dataclass(frozen=True)
class Region:
    rows: list[Row]
    left: int = 0

    @property
    def width(self) -> int:
        return len(self.rows[0].cells)

    def columns(self, start: int, end: int) -> "Region":
        cut = (replace(row, cells=row.cells[start:end]) for row in self.rows)
        return Region([row for row in cut if row.filled], self.left + start)


def find_regions(con: Connection, table: str, width: int) -> list[Region]:
    """None where the sheet is one table."""
    if not _has_gaps(con, table, width):
        return []
    regions = _split(Region(fetch_rows(con, table, width, "ORDER BY row")))
    return regions if len(regions) > 1 else []


def _has_gaps(con: Connection, table: str, width: int) -> bool:
    """Tables are kept apart by an empty row or column. A very long sheet is an export of one."""
    if one_row(con, f"SELECT count(*) FROM {table}")[0] > _MAX_ROWS:
        return False
    counts = f"[{', '.join(f'count(c{place})' for place in range(width))}]"
    has_gap = f"max(row) - min(row) >= count(*) OR list_contains({counts}, 0)"
    return exists(con, f"FROM {table} HAVING count(*) > 0 AND ({has_gap})")


def _split(region: Region) -> list[Region]:
    for cut in (_side_by_side, _stacked):
        if len(parts := cut(region)) > 1:
            return [found for part in parts for found in _split(part)]
    return [region]


def _stacked(region: Region) -> list[Region]:
    """Another table starts after an empty row, with a header or a title unlike that of the table above."""
    body = region.rows
    starts, last = [0], _heading(body[: 5 * _HEAD_ROWS])
    steps = [below.number - above.number for above, below in pairwise(body)]
    spacing = sorted(steps)[len(steps) // 10] if steps else 1  # Some exports leave every other row empty.
    for at in (at for at, step in enumerate(steps, 1) if step > spacing):
        found = _heading(body[at : at + _HEAD_ROWS], at_once=True)
        if not found or not last or found.header.number <= last.header.number:
            last = last or found
        elif found.header.cells != last.header.cells or not found.titles <= last.titles:
            start = _after_footnotes(body, at, found)
            if _is_table(body[starts[-1] : start], last.header):
                starts.append(start)
            last = found
    return [replace(region, rows=body[start:end]) for start, end in pairwise([*starts, len(body)])]


@dataclass(frozen=True)
class _Heading:
    titles: set[str]
    header: Row


def _heading(head: list[Row], *, at_once: bool = False) -> _Heading | None:
    """A row of names over a row of values. With `at_once`, only titles and other names may come before it."""
    for at, (row, below) in enumerate(pairwise(head)):
        if _names(row, below):
            titles = {above.filled[0] for above in head[:at] if len(above.filled) == 1}
            # Page numbers and printing times differ on each page of one table.
            return _Heading({title for title in titles if not _is_page_mark(title)}, row)
        if at_once and len(row.filled) > 1 and any(is_value(cell) and not is_period(cell) for cell in row.filled):
            break
    return None


def _is_page_mark(title: str) -> bool:
    return any(word in title.lower() for word in ("page", "페이지", "continued", "계속"))


def _names(row: Row, below: Row) -> bool:
    over_values = [(name, cell) for name, cell in zip(row.cells, below.cells, strict=True) if is_value(cell)]
    named = [name for name, cell in over_values if is_word(name) or (is_period(name) and not is_period(cell))]
    is_names = len(row.filled) > 1 and not row.is_remark and not is_total_label(row.filled[0])
    return is_names and len(named) >= max(1, sum(bool(name) for name, _ in over_values), len(over_values) - 1)


def _after_footnotes(body: list[Row], at: int, heading: _Heading) -> int:
    """Where a table starts: notes just before it belong to the one above."""
    notes = takewhile(lambda row: row.is_footnote and row.number < heading.header.number, body[at:])
    return at + len(list(notes))


def _is_table(part: list[Row], header: Row) -> bool:
    """Two columns may be a list of remarks, such as an account's name and number, unless all hold like values."""
    below = [row for row in part if row.number > header.number and len(row.filled) > 1]
    valued = [row for row in below if any(map(is_value, row.filled)) and not row.is_remark]
    are_alike = len({bool(_DATE.search(row.filled[-1])) for row in valued}) == 1
    return bool(valued) and (len(header.filled) > 2 or (are_alike and len(valued) == len(below) > 1))


def _side_by_side(region: Region) -> list[Region]:
    """An empty column that only spaces out one table's columns has the same rows on both sides."""
    runs = groupby(range(region.width), key=lambda place: any(row.cells[place] for row in region.rows))
    blocks = [list(places) for is_used, places in runs if is_used]
    starts = [0]
    for block in blocks[1:]:
        if _stand_apart(region.columns(starts[-1], block[0]), region.columns(block[0], block[-1] + 1)):
            starts.append(block[0])
    return [region.columns(start, end) for start, end in pairwise([*starts, region.width])]


def _stand_apart(left: Region, right: Region) -> bool:
    first, second = (_heading(side.rows[: 5 * _HEAD_ROWS]) for side in (left, right))
    if not first or not second:
        return False
    ours, theirs = (
        [row for row in side.rows if row.number > heading.header.number and len(row.filled) > 1]
        for side, heading in ((left, first), (right, second))
    )
    if not ours or not theirs or not all(is_word(row.filled[0]) or is_period(row.filled[0]) for row in theirs):
        return False
    same_rows = [row.number for row in ours] == [row.number for row in theirs]
    are_titled = any(len(row.filled) == 1 and row.number < second.header.number for row in right.rows)
    return not same_rows or are_titled or first.header.filled[0] == second.header.filled[0]
