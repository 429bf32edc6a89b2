"""The tables that a table looks up, found by the names of their keys and confirmed on the data."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace

from factbound.data import Column, Dataset, Table
from factbound.data.sql import quoted
from factbound.survey import hints

_MAX_JOINS = 6
_MAX_KEY_CHECKS = 12
_MAX_COLUMNS = 120
_MIN_MATCHED = 0.8


@dataclass(frozen=True)
class Join:
    table: Table
    key: Column
    parent: Table
    reference: Column
    is_one_of_several: bool = False
    """Another table refers to it too, as both customers and suppliers do to countries."""


def lookups(dataset: Dataset, tables: list[Table], main: Table) -> list[Join]:
    joins: list[Join] = []
    reached, checks = [main], 0
    for parent in reached:
        for join in _possible_joins(tables, parent):
            if all(join.table is not t for t in reached) and checks < _MAX_KEY_CHECKS and len(joins) < _MAX_JOINS:
                checks += 1
                if _is_confirmed(dataset, join):
                    joins.append(join)
                    reached.append(join.table)
    referred = Counter(join.table.name for parent in reached[1:] for join in _possible_joins(reached, parent))
    return [replace(join, is_one_of_several=referred[join.table.name] > 1) for join in joins]


def _possible_joins(tables: list[Table], parent: Table) -> Iterator[Join]:
    own = titles_of(parent)
    references = {_plain(own[column.name]): column for column in parent.columns if column.type in ("text", "integer")}
    for table in tables:
        titles = titles_of(table)
        for key in table.columns[:_MAX_COLUMNS] if titles != own else ():
            if key.distinct < 0.8 * table.rows or key.nulls:
                continue
            name, stem = _plain(titles[key.name]), _plain(table.name).removesuffix("s")
            # Two tables' own row numbers match by accident.
            names = [stem + name, stem] if name in ("id", "no", "key", "code", "name", "index") else [name, stem]
            reference = next((references[name] for name in names if name in references), None)
            # Two tables' comments have the same title too, once their tags are off.
            is_text_key = key.type == "text" and titles[key.name] == key.name
            is_key = is_text_key or hints.of_header(titles[key.name]) & {"code", "category"}
            if reference and reference.type == key.type and is_key:
                yield Join(table, key, parent, reference)


def titles_of(table: Table) -> dict[str, str]:
    return hints.without_prefix([column.name for column in table.columns])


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
