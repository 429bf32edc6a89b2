"""The tables worth surveying, each joined to the tables that it looks up, with a sample of its rows."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from factbound.company.binding import follow_each_other
from factbound.data import Column, Dataset, Table
from factbound.data.sql import quoted
from factbound.survey import hints

MAX_FRAMES = 3
_MAX_JOINS = 6
_MAX_KEY_CHECKS = 12
_MAX_COLUMNS = 120
_SAMPLE_ROWS = 20_000
_SAMPLE_CELLS = 300_000
_MIN_ROWS_OF_A_SECOND_FRAME = 30
_MIN_MATCHED = 0.8
_HASHED_COLUMNS = 40
_PRIME = 100_000_007
_QUANTITIES = {"revenue", "money", "profit", "cost", "budget", "quantity", "tally", "price", "level"}


@dataclass(frozen=True)
class Source:
    """A column of a frame, with its sampled cells. Dates are given in days since 1970."""

    table: Table
    column: Column
    sql: str
    cells: tuple[Any, ...]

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


@dataclass(frozen=True)
class Join:
    table: Table
    key: Column
    parent: Table
    reference: Column


@dataclass(frozen=True)
class Frame:
    table: Table
    tables: list[Table]
    """The table itself, any that continue it, and those that it looks up."""
    source: str
    """What follows FROM."""
    columns: list[Source]
    rows: int
    sampled: int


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
        yield _frame(dataset, stack, _joins(dataset, tables, stack[0]), request)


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


def _joins(dataset: Dataset, tables: list[Table], main: Table) -> list[Join]:
    joins: list[Join] = []
    reached, checks = [main], 0
    for parent in reached:
        for join in _possible_joins(tables, parent):
            if all(join.table is not t for t in reached) and checks < _MAX_KEY_CHECKS and len(joins) < _MAX_JOINS:
                checks += 1
                if _is_confirmed(dataset, join):
                    joins.append(join)
                    reached.append(join.table)
    return joins


def _possible_joins(tables: list[Table], parent: Table) -> Iterator[Join]:
    references = {_plain(column.name): column for column in parent.columns if column.type in ("text", "integer")}
    for table in tables:
        for key in table.columns[:_MAX_COLUMNS] if table is not parent else ():
            if key.distinct < 0.8 * table.rows or key.nulls:
                continue
            name, stem = _plain(key.name), _plain(table.name).removesuffix("s")
            # Two tables' own row numbers match by accident.
            names = [stem + name, stem] if name in ("id", "no", "key", "code", "name", "index") else [name, stem]
            reference = next((references[name] for name in names if name in references), None)
            is_key = key.type == "text" or hints.of_header(key.name) & {"code", "category"}
            if reference and reference.type == key.type and is_key:
                yield Join(table, key, parent, reference)


def _plain(name: str) -> str:
    return "".join(hints.words(name)).casefold()


def _is_confirmed(dataset: Dataset, join: Join) -> bool:
    """The key must be unique, so that no row is repeated, and most references must find it."""
    key, table, reference = quoted(join.key.name), quoted(join.table.name), quoted(join.reference.name)
    unique, matched = dataset.query(
        f"SELECT (SELECT count(*) = count(DISTINCT {key}) FROM {table}), "
        f"avg(({reference} IN (SELECT {key} FROM {table}))::INTEGER) FROM {quoted(join.parent.name)}"
    ).rows[0]
    return bool(unique and (matched or 0) >= _MIN_MATCHED)


def _frame(dataset: Dataset, stack: list[Table], joins: list[Join], request: str) -> Frame:
    main, rows = stack[0], sum(table.rows for table in stack)

    def address(table: Table, column: Column) -> str:
        return f"{quoted(table.name)}." * bool(joins) + quoted(column.name)

    source = quoted(main.name)
    if len(stack) > 1:
        source = f"({' UNION ALL '.join(f'SELECT * FROM {quoted(table.name)}' for table in stack)}) AS {source}"
    columns = {column.name: Source(main, column, address(main, column), ()) for column in main.columns}
    for join in joins:
        on = f"{address(join.parent, join.reference)} = {address(join.table, join.key)}"
        source += f" LEFT JOIN {quoted(join.table.name)} ON {on}"
        for column in join.table.columns:
            if column is not join.key:
                columns.setdefault(column.name, Source(join.table, column, address(join.table, column), ()))
    kept = _most_promising(list(columns.values()), request)
    sample = _sample(dataset, source, kept, rows, list(map(_pick, kept)))
    cells = zip(*sample, strict=True) if sample else [()] * len(kept)
    filled = [replace(column, cells=values) for column, values in zip(kept, cells, strict=True)]
    return Frame(main, [*stack, *(join.table for join in joins)], source, filled, rows, len(sample))


def _most_promising(columns: list[Source], request: str) -> list[Source]:
    """Of a very wide table, as many numbers as other columns: dates, then those with telling names."""

    def promise(source: Source) -> tuple[bool, bool, bool]:
        return hints.is_named_in(source.column.name, request), source.column.type.startswith("date"), bool(source.hints)

    if len(columns) <= _MAX_COLUMNS:
        return columns
    ranked = sorted(columns, key=promise, reverse=True)
    numbers, others = ([s for s in ranked if (s.column.sum is None) == blank] for blank in (False, True))
    return numbers[: _MAX_COLUMNS // 2] + others[: _MAX_COLUMNS // 2]


def _pick(source: Source) -> str:
    if source.column.type.startswith("date"):
        return f"epoch({source.sql}) / 86400"
    return f"left({source.sql}, 200)" if source.column.type == "text" else source.sql


def sampled_values(dataset: Dataset, frame: Frame, sql: str) -> list[float | None]:
    """A number worked out from each of the frame's sampled rows."""
    return [value for (value,) in _sample(dataset, frame.source, frame.columns, frame.rows, [f"CAST({sql} AS DOUBLE)"])]


def _sample(dataset: Dataset, source: str, columns: list[Source], rows: int, picks: list[str]) -> list[tuple[Any, ...]]:
    """Chosen and ordered by content, so that it is the same on every run and every engine."""
    size = min(_SAMPLE_ROWS, _SAMPLE_CELLS // len(columns))
    content = _fingerprint(columns)
    where = f"WHERE {content} < '{16**8 * size // rows:08x}'" if rows > size else ""
    select = f"SELECT {', '.join(picks)} FROM {source}"
    found = dataset.query(f"{select} {where} ORDER BY {content}", 2 * size).rows
    # A large table of few different rows may leave that choice nearly empty.
    return found if len(found) >= min(rows, size / 4) else dataset.query(f"{select} ORDER BY {content}", size).rows


def _fingerprint(columns: list[Source]) -> str:
    """Pseudonyms are left out, since they differ from run to run. Numbers are folded into one, for speed."""
    usable = [source for source in columns if not source.column.personal][:_HASHED_COLUMNS]
    texts = [source.sql for source in usable if source.column.type in ("text", "boolean")]
    terms = (
        f"({_whole(source)} % {_PRIME}) * {pow(7919, place, _PRIME)}"
        for place, source in enumerate(usable, 2)
        if source.sql not in texts
    )
    return f"md5(concat_ws('|', {', '.join([' + '.join(terms) or '0', *texts])}))"


def _whole(source: Source) -> str:
    """Engines write times and fractions differently, and whole numbers alike."""
    if source.column.type.startswith("date"):
        return f"CAST(floor(coalesce(epoch({source.sql}), 0)) AS BIGINT)"
    return f"CAST(floor(least(greatest(CAST({source.sql} AS DOUBLE), -1e14), 1e14) * 1024) AS BIGINT)"
