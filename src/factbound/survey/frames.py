"""A table as the survey queries it: joined to the tables that it looks up, with a sample of its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

from factbound.company.stacking import stacked_sql
from factbound.data import Column, Dataset, Table
from factbound.data.sql import quoted
from factbound.survey import hints
from factbound.survey.joining import Join, lookups, titles_of
from factbound.survey.sampling import LARGE, cell_sql, sample
from factbound.survey.stacks import name_of, one_form_of_each, worth_surveying

_MAX_COLUMNS = 120
_SAMPLE_ROWS = 20_000
_SAMPLE_CELLS = 300_000
_QUANTITIES = {"revenue", "money", "profit", "cost", "budget", "quantity", "tally", "price", "level"}


@dataclass(frozen=True)
class Source:
    """A column of a frame, with its sampled cells. Dates are given in days since 1970."""

    table: Table
    column: Column
    title: str
    """The header as it is read."""
    sql: str
    joins: tuple[str, ...] = ()
    """The JOIN clauses that reach its table."""
    cells: tuple[Any, ...] = ()

    @property
    def headers(self) -> tuple[str, ...]:
        return (self.column.name,)

    @property
    def hints(self) -> frozenset[str]:
        return hints.of_header(self.title)


class Reached(Protocol):
    @property
    def joins(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class Frame:
    name: str
    """What the reader calls it."""
    table: Table
    tables: list[Table]
    """The table itself, any that continue it, and those that it looks up."""
    own_rows: str
    """What follows FROM, before any join."""
    columns: list[Source]
    rows: int
    sampled: int = 0

    @property
    def is_large(self) -> bool:
        """Whether a sort of its rows costs more than reading them did."""
        return self.rows > LARGE

    @property
    def titles(self) -> dict[str, str]:
        return {source.column.name: source.title for source in self.columns}

    def distinct(self, headers: tuple[str, ...]) -> int:
        return next(source.column.distinct for source in self.columns if source.headers == headers)

    def source(self, *needed: Reached | None) -> str:
        """What follows FROM in a query that reads these. An engine would run any other join too, for nothing."""
        return " ".join([self.own_rows, *dict.fromkeys(join for item in needed if item for join in item.joins)])


def frames(dataset: Dataset, request: str, main: str = "") -> Iterator[Frame]:
    """The main table first. `main` is the one that the company names, if any."""
    tables = one_form_of_each(dataset, main)
    for stack in worth_surveying(tables, request, main):
        yield _frame(dataset, stack, lookups(dataset, tables, stack[0]), request)


def _frame(dataset: Dataset, stack: list[Table], joins: list[Join], request: str) -> Frame:
    main, rows = stack[0], sum(table.rows for table in stack)

    def address(table: Table, column: Column) -> str:
        return f"{quoted(table.name)}." * bool(joins) + quoted(column.name)

    source = quoted(main.name)
    if len(stack) > 1:
        source = f"{stacked_sql(stack)} AS {source}"
    titles = _titles(main)
    columns = {c.name: Source(main, c, titles[c.name], address(main, c)) for c in main.columns}
    paths: dict[str, tuple[str, ...]] = {main.name: ()}
    for join in joins:
        on = f"{address(join.parent, join.reference)} = {address(join.table, join.key)}"
        path = paths[join.table.name] = (*paths[join.parent.name], f"LEFT JOIN {quoted(join.table.name)} ON {on}")
        titles = _looked_up_titles(join)
        for column in join.table.columns:
            if column is not join.key:
                looked_up = Source(join.table, column, titles[column.name], address(join.table, column), path)
                columns.setdefault(column.name, looked_up)
    kept = _most_promising(list(columns.values()), request)
    frame = Frame(name_of(stack), main, [*stack, *(join.table for join in joins)], source, kept, rows)
    found = _sample(dataset, frame, [cell_sql(column.sql, column.column) for column in kept], frame.source(*kept))
    cells = zip(*found, strict=True) if found else [()] * len(kept)
    filled = [replace(column, cells=values) for column, values in zip(kept, cells, strict=True)]
    return replace(frame, columns=filled, sampled=len(found))


def _titles(table: Table) -> dict[str, str]:
    """A wide table's figures have no header of their own, and its name may say what they are."""
    telling = [word for word in hints.words(table.long_form_of or "") if hints.of_header(word) & _QUANTITIES]
    return titles_of(table) | ({"value": " ".join(telling)} if telling else {})


def _looked_up_titles(join: Join) -> dict[str, str]:
    """Without its tag, a header such as p_type needs its table's name to say whose type it is."""
    thing, owner = (hints.readable(table.name).removesuffix("s") for table in (join.table, join.parent))
    titles = titles_of(join.table)
    for header, title in titles.items():
        if title != header and len(hints.words(title)) == 1:
            titles[header] = thing if title.casefold() == "name" else f"{thing} {title}"
    return {header: f"{owner} " * join.is_one_of_several + title for header, title in titles.items()}


def _most_promising(columns: list[Source], request: str) -> list[Source]:
    """Of a very wide table, as many numbers as other columns: dates, then those with telling names."""

    def promise(source: Source) -> tuple[bool, bool, bool]:
        return hints.is_named_in(source.title, request), source.column.type.startswith("date"), bool(source.hints)

    if len(columns) <= _MAX_COLUMNS:
        return columns
    ranked = sorted(columns, key=promise, reverse=True)
    numbers, others = ([s for s in ranked if (s.column.sum is None) == blank] for blank in (False, True))
    return numbers[: _MAX_COLUMNS // 2] + others[: _MAX_COLUMNS // 2]


def sampled_values(dataset: Dataset, frame: Frame, sql: str) -> list[float | None]:
    """A number worked out from each of the frame's sampled rows."""
    return [value for (value,) in _sample(dataset, frame, [f"CAST({sql} AS DOUBLE)"], frame.own_rows)]


def _sample(dataset: Dataset, frame: Frame, picks: list[str], source: str) -> list[tuple[Any, ...]]:
    own = {column.sql: column.column for column in frame.columns if not column.joins}
    size = min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(frame.columns))
    return sample(dataset, picks, source, own, size, frame.rows)
