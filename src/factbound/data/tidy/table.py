"""Takes away what surrounds the data, row by row, and types what is left."""

from dataclasses import dataclass, replace

from factbound.data.profile import Note
from factbound.data.sources import distinct_names
from factbound.data.sql import contains, literal, one_row, rows
from factbound.data.staging import Heading, Origin, Staged, Workspace, listed, note, rows_note
from factbound.data.tidy.cells import cleaned
from factbound.data.tidy.columns import choose_readings
from factbound.data.tidy.layout import Layout, Row, headings
from factbound.data.tidy.reading import Reading
from factbound.data.tidy.totals import find_totals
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


def tidy(work: Workspace, origin: Origin, grid: Grid) -> Tidied:
    sheet = _Sheet(work, origin, grid)
    header = sheet.cut_out_data()
    named = sheet.name_columns(header)
    readings = sheet.read_columns(named)
    if sheet.remove_totals(readings):
        readings = sheet.read_columns(named)
    typed = (f"{reading.leniently(f'c{place}')} AS c{new}" for new, (place, reading) in enumerate(readings.items()))
    table = work.table(f"SELECT {', '.join(typed)} FROM {sheet.cells}")
    work.drop(sheet.cells)
    notes = sheet.notes + [found for reading in readings.values() for found in reading.notes]
    is_regular = not sheet.notes and all(reading.holds for reading in readings.values())
    return Tidied(Staged(origin, table, list(named.values()), notes), list(readings.values()), is_regular)


class _Sheet:
    def __init__(self, work: Workspace, origin: Origin, grid: Grid) -> None:
        self._work, self._origin, self._grid = work, origin, grid
        self._columns = [f"c{place}" for place in range(grid.width)]
        self._all = f"[{', '.join(self._columns)}]"
        self.notes: list[Note] = []
        padded = contains("cell", r"^\s+\S|\S\s+$")
        if rows(
            work.con, f"SELECT 1 FROM (SELECT unnest({self._all}) AS cell FROM {grid.table}) WHERE {padded} LIMIT 1"
        ):
            self.notes.append(note("spaces"))
        # One expression over a list plans far faster than one for each of many columns.
        lists = (
            f"SELECT rowid + 1 AS row, list_count({self._all}) AS fields,"
            f" list_transform({self._all}, lambda cell: {cleaned('cell')}) AS cells FROM {grid.table}"
        )
        each = ", ".join(f"cells[{place + 1}] AS c{place}" for place in range(grid.width))
        self.cells = work.table(f"SELECT row, fields, {each} FROM ({lists})")
        work.drop(grid.table)

    def cut_out_data(self) -> list[Row]:
        """Leave only the rows between the header and any footnotes, and give back the header."""
        empty = self._remove(f"list_count({self._all}) = 0")
        head = self._edge("ORDER BY row")
        if not head:
            raise NoTableError(self._origin)
        layout = Layout(head)
        header, start = self._header(layout)
        above = self._remove(f"row < {start}")
        self.notes += rows_note("title", [number for number in above if not header or number < header[0].number])
        if not (tail := self._edge("ORDER BY row DESC")[::-1]):
            raise NoTableError(self._origin)
        footnotes = layout.footnotes(tail, max(len(row.filled) for row in header or head))
        self.notes += rows_note("footnote", self._remove_rows(footnotes))
        self.notes += rows_note("empty", [number for number in empty if start <= number < tail[-1].number])
        repeats = [f"[{', '.join(literal(c) if c else 'NULL' for c in row.cells)}]" for row in header]
        if repeats and self._grid.width > 1:
            same = " OR ".join(f"{self._all} IS NOT DISTINCT FROM {cells}" for cells in repeats)
            self.notes += rows_note("repeated_header", self._remove(same))
        return header

    def _header(self, layout: Layout) -> tuple[list[Row], int]:
        """The header's rows, and the number of the row where the data starts."""
        chosen = self._work.options.header_row
        header = layout.header() if chosen is None else self._edge(f"WHERE row = {chosen}")
        if chosen and not header:
            raise InputError(f"Row {chosen} of {self._origin} is empty. Give --header-row the row of column names.")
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
            raise NoTableError(self._origin)
        if header:
            self._check_fields(max(row.fields for row in header), places)
        if blank := [place + 1 for place in range(places[-1]) if place not in places]:
            self.notes.append(note("empty_columns", columns=listed(blank)))
        found = headings(header, places)
        names = distinct_names(heading.name or f"column_{place + 1}" for place, heading in found.items())
        if header and (made := [name for name, h in zip(names, found.values(), strict=True) if name != h.name]):
            self.notes.append(note("named_columns", columns=listed(made)))
        return {
            place: replace(heading, name=name, description=self._origin.definitions.of(name) or heading.description)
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
                f"Row {row} of {self._origin} has {fields} fields where the header has {expected}. Put quotes around "
                "a value that holds the separator, or read the rest as further columns with --extra-fields keep."
            )
        short = rows(self._work.con, f"SELECT row FROM {self.cells} WHERE fields < {min(expected, places[-1] + 1)}")
        self.notes += rows_note("short", [row for (row,) in short])

    def read_columns(self, named: dict[int, Heading]) -> dict[int, Reading]:
        comma = self._grid.may_use_decimal_comma
        return choose_readings(self._work, self._origin, self.cells, named, may_use_decimal_comma=comma)

    def remove_totals(self, readings: dict[int, Reading]) -> bool:
        totals, notes = find_totals(self._work.con, self.cells, readings)
        self.notes += notes
        return bool(self._remove_rows(totals))

    def _edge(self, clause: str) -> list[Row]:
        found = rows(self._work.con, f"SELECT row, fields, {self._all} FROM {self.cells} {clause} LIMIT {_EDGE_ROWS}")
        return [Row(number, fields, [cell or "" for cell in cells]) for number, fields, cells in found]

    def _remove(self, condition: str) -> list[int]:
        return [row for (row,) in rows(self._work.con, f"DELETE FROM {self.cells} WHERE {condition} RETURNING row")]

    def _remove_rows(self, numbers: list[int]) -> list[int]:
        return self._remove(f"row IN (SELECT unnest({numbers}))") if numbers else []
