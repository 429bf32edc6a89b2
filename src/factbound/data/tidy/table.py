"""Takes away what surrounds the data, row by row, and types what is left."""

from dataclasses import dataclass, replace

from factbound.data.limits import MAX_TABLES_IN_SHEET
from factbound.data.profile import Note
from factbound.data.sql import all_empty, literal, literals, one_row, rows
from factbound.data.staging import Heading, Origin, Staged, Workspace, listed, note, rows_note
from factbound.data.tidy.cells import cleaned, untidy_columns
from factbound.data.tidy.evidence import read_columns
from factbound.data.tidy.layout import Layout, Row, all_cells, fetch_rows, headings, usable_names
from factbound.data.tidy.outline import fill_outline
from factbound.data.tidy.profits import profit_rows
from factbound.data.tidy.reading import Reading
from factbound.data.tidy.regions import find_regions
from factbound.data.tidy.rollups import category_totals, parent_rows
from factbound.data.tidy.totals import find_totals, part_rows
from factbound.errors import InputError

_EDGE_ROWS = 60


class NoTableError(InputError):
    def __init__(self, origin: Origin) -> None:
        super().__init__(f"{origin} holds no rows of data. Check that the export finished.")


@dataclass(frozen=True)
class Grid:
    """A table of text c0, c1, … with a row for each row of the file. NULL pads a row that has too few fields."""

    table: str
    width: int
    may_use_decimal_comma: bool = False


@dataclass(frozen=True)
class Tidied:
    staged: Staged
    readings: list[Reading]
    is_regular: bool
    """One header row and then only data, so that more rows of the same kind could be read in the same way."""


def tidy_all(work: Workspace, origin: Origin, grid: Grid) -> list[Tidied]:
    """The grid's tables, the longest first."""
    cells, notes = _clean(work, grid)
    regions = find_regions(work.con, cells, grid.width) if work.options.header_row is None else []
    if not regions:
        return [_tidy(work, _Sheet(work, origin, replace(grid, table=cells), notes))]
    if len(regions) > MAX_TABLES_IN_SHEET:
        raise InputError(f"{origin} holds over {MAX_TABLES_IN_SHEET} tables. Read it as one, with --header-row.")
    tables = []
    for region in sorted(regions, key=lambda region: -len(region.rows)):
        first, last = region.rows[0].number, region.rows[-1].number
        each = ", ".join(f"c{region.left + place} AS c{place}" for place in range(region.width))
        fields = f"least(fields - {region.left}, {region.width}) AS fields"
        part = work.table(f"SELECT row, {fields}, {each} FROM {cells} WHERE row BETWEEN {first} AND {last}")
        _remove_empty_rows(work, part, region.width)
        where = note("region", count=len(regions), first=first, last=last, column=region.left + 1)
        sheet = _Sheet(work, origin, replace(grid, table=part, width=region.width), [where, *notes])
        tables.append(_tidy(work, sheet))
    return tables


def _clean(work: Workspace, grid: Grid) -> tuple[str, list[Note]]:
    """The rows that are not empty, with their numbers and their counts of fields."""
    every = all_cells(grid.width)
    cells = f"SELECT unnest({every}) AS cell, unnest(range({grid.width})) AS place FROM {grid.table}"
    untidy = dict(rows(work.con, untidy_columns(cells, "cell")))
    # One expression over a list plans far faster than one for each of many columns.
    tidied = f"list_transform([{', '.join(f'c{p}' for p in untidy)}]::VARCHAR[], lambda cell: {cleaned('cell')})"
    new = {place: f"tidied[{at}]" for at, place in enumerate(untidy, 1)}
    each = ", ".join(new.get(place, f"nullif(c{place}, '')") + f" AS c{place}" for place in range(grid.width))
    fields = f"if(c{grid.width - 1} NOTNULL, {grid.width}, list_count({every})) AS fields"
    numbered = f"SELECT row, {fields}, {each} FROM (SELECT rowid + 1 AS row, *, {tidied} AS tidied FROM {grid.table})"
    table = work.instead_of(grid.table, numbered)
    _remove_empty_rows(work, table, grid.width)
    return table, [note("spaces")] * any(untidy.values())


def _remove_empty_rows(work: Workspace, table: str, width: int) -> None:
    work.con.execute(f"DELETE FROM {table} WHERE {all_empty(f'c{place}' for place in range(width))}")


def _tidy(work: Workspace, sheet: "_Sheet") -> Tidied:
    header = sheet.cut_out_data()
    named = sheet.name_columns(header)
    readings = sheet.read_columns(named)
    if sheet.remove_totals(readings, named):
        readings = sheet.read_columns(named)
    if filled := fill_outline(work.con, sheet.cells, readings):
        sheet.notes.append(note("outline", columns=listed([named[place].name for place in filled])))
    typed = (f"{reading.leniently(f'c{place}')} AS c{new}" for new, (place, reading) in enumerate(readings.items()))
    table = work.instead_of(sheet.cells, f"SELECT {', '.join(typed)} FROM {sheet.cells}")
    notes = sheet.notes + [
        found for place, reading in readings.items() for found in reading.all_notes(named[place].name)
    ]
    is_regular = all(found.key == "spaces" for found in sheet.notes) and all(r.surely for r in readings.values())
    return Tidied(Staged(sheet.origin, table, list(named.values()), notes), list(readings.values()), is_regular)


class _Sheet:
    def __init__(self, work: Workspace, origin: Origin, grid: Grid, notes: list[Note]) -> None:
        self._work, self.origin, self._grid = work, origin, grid
        self._columns = [f"c{place}" for place in range(grid.width)]
        self._all = all_cells(grid.width)
        self.cells, self.notes = grid.table, notes

    def cut_out_data(self) -> list[Row]:
        """Leave only the rows between the header and any footnotes, and give back the header."""
        head = self._edge("ORDER BY row")
        if not head:
            raise NoTableError(self.origin)
        layout = Layout(head)
        header, start = self._header(layout)
        above = self._remove(f"row < {start}")
        self.notes += rows_note("title", [number for number in above if not header or number < header[0].number])
        if not (tail := self._edge("ORDER BY row DESC")[::-1]):
            raise NoTableError(self.origin)
        empty = self._absent(start, tail[-1].number)
        footnotes = layout.footnotes(tail, max(len(row.filled) for row in header or head))
        self.notes += rows_note("footnote", self._remove_rows(footnotes))
        self.notes += rows_note("empty", empty)
        page_top = header + [row for row in head if header and row.number < header[0].number]
        repeats = [f"[{', '.join(literal(c) if c else 'NULL' for c in row.cells)}]" for row in page_top]
        if repeats and self._grid.width > 1:
            firsts = literals({row.cells[0] for row in page_top})
            same = f"if(coalesce(c0, '') IN ({firsts}), list_contains([{', '.join(repeats)}], {self._all}), false)"
            self.notes += rows_note("repeated_header", self._remove(same))
        return header

    def _header(self, layout: Layout) -> tuple[list[Row], int]:
        """The header's rows, and the number of the row where the data starts."""
        chosen = self._work.options.header_row
        header = layout.header() if chosen is None else self._edge(f"WHERE row = {chosen}")
        if chosen and not header:
            raise InputError(f"Row {chosen} of {self.origin} is empty. Give --header-row the row of column names.")
        if len(header) > 1:
            self.notes.append(note("header_rows", first=header[0].number, last=header[-1].number))
        if header:
            return header, header[-1].number + 1
        self.notes.append(note("no_header", warning=chosen is None))
        return [], layout.first_data_row() if chosen is None else 1

    def name_columns(self, header: list[Row]) -> dict[int, Heading]:
        counts = one_row(self._work.con, f"SELECT {', '.join(f'count({c})' for c in self._columns)} FROM {self.cells}")
        places = [place for place, count in enumerate(counts) if count or any(row.cells[place] for row in header)]
        if not any(counts):
            raise NoTableError(self.origin)
        if header:
            self._check_fields(max(row.fields for row in header), places)
        if blank := [place + 1 for place in range(places[-1]) if place not in places]:
            self.notes.append(note("empty_columns", columns=listed(blank)))
        found = headings(header, places)
        names, notes = usable_names({place: heading.name for place, heading in found.items()})
        self.notes += notes if header else []
        return {
            place: replace(heading, name=name, description=self.origin.definitions.of(name) or heading.description)
            for name, (place, heading) in zip(names, found.items(), strict=True)
        }

    def _check_fields(self, expected: int, places: list[int]) -> None:
        extra = [f"c{place}" for place in places if place >= expected]
        if extra and not self._work.options.extra_fields:
            first = (
                f"SELECT row, fields FROM {self.cells} WHERE coalesce({', '.join(extra)}) NOTNULL ORDER BY row LIMIT 1"
            )
            row, fields = one_row(self._work.con, first)
            raise InputError(
                f"Row {row} of {self.origin} has {fields} fields where the header has {expected}. Put quotes around "
                "a value that holds the separator, or read the rest as further columns with --extra-fields keep."
            )
        short = rows(self._work.con, f"SELECT row FROM {self.cells} WHERE fields < {min(expected, places[-1] + 1)}")
        self.notes += rows_note("short", [row for (row,) in short])

    def read_columns(self, named: dict[int, Heading]) -> dict[int, Reading]:
        comma = self._grid.may_use_decimal_comma
        return read_columns(self._work, self.origin, self.cells, named, may_use_decimal_comma=comma)

    def remove_totals(self, readings: dict[int, Reading], named: dict[int, Heading]) -> bool:
        con, names = self._work.con, {place: heading.name for place, heading in named.items()}
        parts = self._remove_rows(part_rows(con, self.cells, readings))
        self.notes += rows_note("part", parts, warning=True)
        totals = self._remove_rows(category_totals(con, self.cells, readings, names))
        labelled, unmatched, doubtful = find_totals(con, self.cells, readings)
        self._remove_rows(labelled + unmatched)
        profits = self._remove_rows(profit_rows(con, self.cells, readings))
        totals += labelled + self._remove_rows(parent_rows(con, self.cells, readings))
        self.notes += rows_note("total", totals) + rows_note("profit", profits)
        self.notes += rows_note("total_unmatched", unmatched, warning=True)
        self.notes += rows_note("total_kept", [row for row in doubtful if row not in totals], warning=True)
        return bool(totals or unmatched or parts or profits)

    def _absent(self, first: int, last: int) -> list[int]:
        if one_row(self._work.con, f"SELECT count(*) FROM {self.cells}")[0] > last - first:
            return []
        absent = f"FROM range({first}, {last}) ANTI JOIN {self.cells} ON range = row"
        return [number for (number,) in rows(self._work.con, absent)]

    def _edge(self, clause: str) -> list[Row]:
        return fetch_rows(self._work.con, self.cells, self._grid.width, f"{clause} LIMIT {_EDGE_ROWS}")

    def _remove(self, condition: str) -> list[int]:
        return [row for (row,) in rows(self._work.con, f"DELETE FROM {self.cells} WHERE {condition} RETURNING row")]

    def _remove_rows(self, numbers: list[int]) -> list[int]:
        return self._remove(f"row IN (SELECT unnest({numbers}))") if numbers else []
