"""What the stages of loading hand to one another. Until a table is published its columns are c0, c1, …"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

from factbound.data.definitions import Definitions
from factbound.data.options import ReadOptions
from factbound.data.profile import Note
from factbound.data.sql import Connection, column_types, literal, path_text, unpivoted

_MANY_TABLES = 8
_MANY_COLUMNS = 20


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

    def of_all_tables(self, relations: Mapping[str, str]) -> str:
        """The rows of all the relations, each with its key as `tbl`.

        Many are copied into one, since the engine compiles a query's patterns anew for each that it reads.
        """
        every = " UNION ALL ".join(f"SELECT {literal(name)} AS tbl, * FROM {rows}" for name, rows in relations.items())
        return self.table(every) if len(relations) > _MANY_TABLES else f"({every})"

    def instead_of(self, table: str, select: str) -> str:
        name = self.table(select)
        self.drop(table)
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

    def types(self, work: Workspace) -> list[str]:
        return list(column_types(work.con, self.table).values())

    def labels(self, work: Workspace) -> str:
        """A table of the text columns' distinct values, so that no check of text has to visit every row."""
        if not self._labels:
            self._labels = work.table("SELECT 0 AS place, '' AS value, 0::BIGINT AS n WHERE false")
            self._count(work, [place for place, kind in enumerate(self.types(work)) if kind == "VARCHAR"])
        return self._labels

    def forget_labels(self, work: Workspace) -> None:
        work.drop(self.labels(work))
        self._labels = ""

    def rewrite(self, work: Workspace, place: int, changes: str) -> None:
        """Gives a column's cells that equal a `value` of the changes its `new` text."""
        if self.in_place:
            self.table, self.in_place = work.table(f"FROM {self.table}"), False
        if self.types(work)[place] != "VARCHAR":
            work.con.execute(f"ALTER TABLE {self.table} ALTER c{place} TYPE VARCHAR")
        work.con.execute(f"UPDATE {self.table} SET c{place} = new FROM {changes} WHERE value = c{place}")

    def count_again(self, work: Workspace, places: list[int]) -> None:
        """Brings `labels` up to date with text columns that have changed."""
        if places:
            work.con.execute(f"DELETE FROM {self.labels(work)} WHERE list_contains({places}, place)")
            self._count(work, places)

    def _count(self, work: Workspace, places: list[int]) -> None:
        """Column by column is faster in a long table, but takes a megabyte and a plan for each."""
        if len(places) > _MANY_COLUMNS:
            each = [f"SELECT place, value, count(*) FROM {unpivoted(self.table, places)} GROUP BY ALL"]
        else:
            each = [f"SELECT {p}, c{p}, count(*) FROM {self.table} WHERE c{p} NOTNULL GROUP BY c{p}" for p in places]
        if each:
            work.con.execute(f"INSERT INTO {self._labels} {' UNION ALL '.join(each)}")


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
