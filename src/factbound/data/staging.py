"""What the stages of loading hand to one another. Until a table is published its columns are c0, c1, …"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from factbound.data.definitions import Definitions
from factbound.data.options import ReadOptions
from factbound.data.profile import Note
from factbound.data.sql import Connection, column_types, path_text, tally


@dataclass(frozen=True)
class Workspace:
    """An engine and a folder that are thrown away after loading. Only they ever hold the real personal values."""

    con: Connection
    scratch: Path
    options: ReadOptions
    _numbers: Iterator[int] = field(default_factory=count)

    def new_name(self) -> str:
        return f"staged_{next(self._numbers)}"

    def new_file(self, suffix: str = "") -> Path:
        return self.scratch / f"{self.new_name()}{suffix}"

    def table(self, select: str) -> str:
        name = self.new_name()
        self.con.execute(f"CREATE TABLE {name} AS {select}")
        return name

    def drop(self, table: str) -> None:
        self.con.execute(f"DROP TABLE {table}")


@dataclass(frozen=True)
class Origin:
    file: Path
    definitions: Definitions
    sheet: str = ""
    """A workbook's sheet, a database's table, or the path to a list in JSON."""
    archive: Path | None = None
    """The user's file, where `file` was unpacked from it."""

    def __str__(self) -> str:
        return path_text(self.file.name) + (f" ({self.sheet})" if self.sheet else "")


@dataclass(frozen=True)
class Heading:
    name: str
    description: str = ""


@dataclass
class Staged:
    """A typed table that still holds real values."""

    origin: Origin
    table: str
    headings: list[Heading]
    notes: list[Note]
    in_place: bool = False
    """`table` is a query over the user's file, not a copy."""
    _labels: str = field(default="", init=False)

    def labels(self, work: Workspace) -> str:
        """A table of the text columns' distinct values, so that no check of text has to visit every row."""
        if not self._labels:
            types = column_types(work.con, self.table).values()
            self._labels = work.table(tally(self.table, (p for p, kind in enumerate(types) if kind == "VARCHAR")))
        return self._labels

    def make_changeable(self, work: Workspace) -> None:
        if self.in_place:
            self.table, self.in_place = work.table(f"FROM {self.table}"), False

    def forget_labels(self) -> None:
        self._labels = ""


def note(key: str, /, *, warning: bool = False, **values: str | int | float) -> Note:
    """Notes reach models, so they give rows and counts and never quote what a cell may hold of a person."""
    return Note(key=key, values=values, warning=warning)


def listed(items: Sequence[object], most: int = 8) -> str:
    return ", ".join(map(str, items[:most])) + (", …" if len(items) > most else "")


def rows_note(key: str, numbers: Sequence[int], *, warning: bool = False) -> list[Note]:
    """One note for all the rows, or none. The catalogue words one row and several apart."""
    if not numbers:
        return []
    key = key if len(numbers) == 1 else f"{key}_many"
    return [note(key, warning=warning, rows=listed(sorted(numbers)), count=len(numbers))]
