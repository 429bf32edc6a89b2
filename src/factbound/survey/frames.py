"""The tables worth surveying, each joined to the tables that it looks up, with a sample of its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Protocol

from factbound.company.binding import follow_each_other
from factbound.data import Column, Dataset, Table
from factbound.data.sql import quoted
from factbound.survey import hints
from factbound.survey.joining import Join, lookups
from factbound.survey.sampling import LARGE, cell_sql, sample

MAX_FRAMES = 3
_MAX_COLUMNS = 120
_SAMPLE_ROWS = 20_000
_SAMPLE_CELLS = 300_000
_MIN_ROWS_OF_A_SECOND_FRAME = 30
_QUANTITIES = {"revenue", "money", "profit", "cost", "budget", "quantity", "tally", "price", "level"}


@dataclass(frozen=True)
class Source:
    """A column of a frame, with its sampled cells. Dates are given in days since 1970."""

    table: Table
    column: Column
    sql: str
    joins: tuple[str, ...] = ()
    """The JOIN clauses that reach its table."""
    cells: tuple[Any, ...] = ()

    @property
    def headers(self) -> tuple[str, ...]:
        return (self.column.name,)

    @property
    def title(self) -> str:
        """A wide table's figures have no header of their own, and its name may say what they are."""
        telling = (word for word in hints.words(self.table.long_form_of or "") if hints.of_header(word) & _QUANTITIES)
        return (self.column.name == "value" and " ".join(telling)) or self.column.name

    @property
    def hints(self) -> frozenset[str]:
        return hints.of_header(self.title)


class Reached(Protocol):
    @property
    def joins(self) -> tuple[str, ...]: ...


@dataclass(frozen=True)
class Frame:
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

    def distinct(self, headers: tuple[str, ...]) -> int:
        return next(source.column.distinct for source in self.columns if source.headers == headers)

    def source(self, *needed: Reached | None) -> str:
        """What follows FROM in a query that reads these. An engine would run any other join too, for nothing."""
        return " ".join([self.own_rows, *dict.fromkeys(join for item in needed if item for join in item.joins)])


def frames(dataset: Dataset, request: str, main: str = "") -> Iterator[Frame]:
    """The main table first. One that only lends its labels to another is not surveyed on its own."""
    stacks: dict[tuple[tuple[str, str], ...], list[Table]] = {}
    tables = one_form_of_each(dataset, main)
    for table in tables:
        shape = tuple((column.name, column.type.replace("integer", "number")) for column in table.columns)
        continues = len(shape) > 2 and any(column.type.startswith("date") for column in table.columns)
        stacks.setdefault(shape if continues else ((table.name, ""),), []).append(table)
    ranked = sorted(_unstacked(list(stacks.values())), key=lambda stack: _priority(stack, request, main), reverse=True)
    wanted = [ranked[0], *(stack for stack in ranked[1:] if stack[0].rows >= _MIN_ROWS_OF_A_SECOND_FRAME)]
    for stack in wanted[:MAX_FRAMES]:
        yield _frame(dataset, stack, lookups(dataset, tables, stack[0]), request)


def one_form_of_each(dataset: Dataset, main: str) -> list[Table]:
    """A table with periods across its columns is read in its long form, unless the company names the wide one."""
    tables = dataset.profile.tables
    twins = {table.name if table.long_form_of == main else table.long_form_of for table in tables}
    return [table for table in tables if table.name not in twins]


def _unstacked(stacks: list[list[Table]]) -> Iterator[list[Table]]:
    """Tables of one shape continue each other only if their dates do not overlap: else one may be a copy or a plan."""
    for stack in stacks:
        if follow_each_other(stack):
            yield stack
        else:
            yield from ([table] for table in stack)


def _priority(stack: list[Table], request: str, main: str) -> tuple[bool, bool, float]:
    found = {hint for c in stack[0].columns[:_MAX_COLUMNS] if c.sum is not None for hint in hints.of_header(c.name)}
    size = sum(table.rows for table in stack)
    named = hints.is_named_in(stack[0].name, request) and size >= _MIN_ROWS_OF_A_SECOND_FRAME
    return named, any(table.name == main for table in stack), size * (5 if found & {"revenue", "money"} else 1)


def _frame(dataset: Dataset, stack: list[Table], joins: list[Join], request: str) -> Frame:
    main, rows = stack[0], sum(table.rows for table in stack)

    def address(table: Table, column: Column) -> str:
        return f"{quoted(table.name)}." * bool(joins) + quoted(column.name)

    source = quoted(main.name)
    if len(stack) > 1:
        source = f"({' UNION ALL '.join(f'SELECT * FROM {quoted(table.name)}' for table in stack)}) AS {source}"
    columns = {column.name: Source(main, column, address(main, column)) for column in main.columns}
    paths: dict[str, tuple[str, ...]] = {main.name: ()}
    for join in joins:
        on = f"{address(join.parent, join.reference)} = {address(join.table, join.key)}"
        path = paths[join.table.name] = (*paths[join.parent.name], f"LEFT JOIN {quoted(join.table.name)} ON {on}")
        for column in join.table.columns:
            if column is not join.key:
                columns.setdefault(column.name, Source(join.table, column, address(join.table, column), path))
    kept = _most_promising(list(columns.values()), request)
    frame = Frame(main, [*stack, *(join.table for join in joins)], source, kept, rows)
    found = _sample(dataset, frame, [cell_sql(column.sql, column.column) for column in kept], frame.source(*kept))
    cells = zip(*found, strict=True) if found else [()] * len(kept)
    filled = [replace(column, cells=values) for column, values in zip(kept, cells, strict=True)]
    return replace(frame, columns=filled, sampled=len(found))


def _most_promising(columns: list[Source], request: str) -> list[Source]:
    """Of a very wide table, as many numbers as other columns: dates, then those with telling names."""

    def promise(source: Source) -> tuple[bool, bool, bool]:
        return hints.is_named_in(source.column.name, request), source.column.type.startswith("date"), bool(source.hints)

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
