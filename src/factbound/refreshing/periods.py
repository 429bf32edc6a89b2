"""Finds past periods whose totals the new data has changed."""

from collections.abc import Iterable, Iterator
from itertools import islice

from factbound.catalogue import say
from factbound.data import Column, Dataset, Table
from factbound.data.sql import literal, quoted
from factbound.ledger import Cell, Fact
from factbound.ledger.compare import same_number
from factbound.reports import values
from factbound.reports.additions.changes import Row

MAX_ROWS = 12


def _date_column(table: Table) -> Column | None:
    dated = [column for column in table.columns if column.type in ("date", "datetime") and column.min]
    return min(dated, key=lambda column: column.nulls, default=None)


def date_ranges(dataset: Dataset) -> dict[str, tuple[str, str]]:
    dates = {table.name: _date_column(table) for table in dataset.profile.tables}
    return {name: (str(column.min), str(column.max)) for name, column in dates.items() if column}


def restated(old: Dataset, new: Dataset, facts: Iterable[Fact], lang: str) -> list[Row]:
    read = {(table, name) for fact in facts for table, names in fact.reads.items() for name in names}
    rows = (row for table in old.profile.tables for row in _in_table(table, old, new, read, lang))
    return list(islice(rows, MAX_ROWS))


def _in_table(table: Table, old: Dataset, new: Dataset, read: set[tuple[str, str]], lang: str) -> Iterator[Row]:
    date = _date_column(table)
    twin = next((other for other in new.profile.tables if other.name == table.name), None)
    now = {column.name: column for column in twin.columns} if twin else {}
    if not date or date.name not in now or now[date.name].type != date.type or not now[date.name].min:
        return
    measures = [c.name for c in table.columns if (table.name, c.name) in read and c.sum is not None]
    measures = [name for name in measures if name in now and now[name].sum is not None]
    day, first = quoted(date.name), max(str(date.min), str(now[date.name].min))
    # Only days that both files cover, and not the old file's last, which may have been cut short.
    overlap = f"{day} >= {literal(first)} AND {day} < {literal(str(date.max)[:10])}"
    overlap += f" AND {day} <= {literal(str(now[date.name].max))}"
    totals = ", ".join(["count(*)", *(f"sum({quoted(name)})" for name in measures)])
    query = f"SELECT date_trunc('month', {day})::DATE, {totals} FROM {quoted(table.name)} WHERE {overlap} GROUP BY 1"
    was, is_now = ({row[0]: row[1:] for row in dataset.query(query).rows} for dataset in (old, new))
    nothing: list[Cell] = [0] * (len(measures) + 1)
    for month in sorted(was.keys() | is_now.keys(), reverse=True):
        names = [say(lang, "refresh.rows"), *measures]
        for name, before, after in zip(names, was.get(month, nothing), is_now.get(month, nothing), strict=True):
            if not same_number(before, after):
                label = f"{values.write(month, 'DATE', 'month', lang)}: {table.name}, {name}"
                yield label, values.exact(before, "", "", lang), values.exact(after, "", "", lang)
