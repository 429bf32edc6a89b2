"""Tables that continue each other, as monthly files do, count as one: in the company's metrics and in the survey."""

import re
from itertools import pairwise

from factbound.data import Column, Table
from factbound.data.sql import quoted

_OTHER_BOOK = re.compile(
    r"(?i)(?<![a-z])(budget|plan|target|forecast|quota|refund|return)(?:s|n?ed)?(?![a-z])|(예산|목표|계획|환불|반품)"
)
_ID = re.compile(r"(?i)(?:(?<![a-z])(?:id|no|nr|num|ref|seq)|(?-i:[a-z]I[dD])|orderid|key|number|code|#|번호|코드)\.?$")
_WIDENED = {("integer", "number"), ("number", "integer"), ("date", "datetime")}
_MOST_SKIPPED_IDS = 10


def stacks_of(tables: list[Table]) -> list[list[Table]]:
    """Each table is in one stack, whose first table has types that fit them all."""
    alike: list[list[Table]] = []
    for table in sorted(tables, key=_breadth, reverse=True):
        if group := next((group for group in alike if _fits(table, group[0])), None):
            group.append(table)
        else:
            alike.append([table])
    stacks = []
    for group in alike:
        stacks += [group] if _follow_each_other(group) else [[table] for table in group]
    return sorted(stacks, key=lambda stack: tables.index(stack[0]))


def stacked_sql(stack: list[Table]) -> str:
    """A subquery with the rows of them all."""
    layout = [(column.name, column.type) for column in stack[0].columns]

    def select(table: Table) -> str:
        # An empty column is read as text, and would turn the others' numbers into text.
        empty = {column.name for column in table.columns if not column.distinct}
        cells = ", ".join(("NULL AS " * (name in empty and kind != "text")) + quoted(name) for name, kind in layout)
        is_same = [(column.name, column.type) for column in table.columns] == layout
        return f"SELECT {'*' if is_same else cells} FROM {quoted(table.name)}"

    return f"({' UNION ALL '.join(map(select, stack))})"


def _breadth(table: Table) -> tuple[int, int]:
    filled = [column for column in table.columns if column.distinct]
    texts = sum(column.type == "text" and bool(_ID.search(column.name)) for column in filled)
    return sum(column.type != "text" for column in filled) + texts, texts + sum(c.type == "datetime" for c in filled)


def _fits(table: Table, first: Table) -> bool:
    """A budget may have the columns of the sales, and start where they end."""
    columns = {column.name: column for column in first.columns}
    if {column.name for column in table.columns} != set(columns) or _books(table) != _books(first):
        return False
    return all(_holds(columns[column.name], column) for column in table.columns)


def _books(table: Table) -> set[str]:
    return {english.casefold() or korean for english, korean in _OTHER_BOOK.findall(table.name)}


def _holds(wide: Column, column: Column) -> bool:
    is_lettered_id = wide.type == "text" and wide.distinct and _ID.search(wide.name)
    return bool(
        column.type == wide.type or not column.distinct or (column.type, wide.type) in _WIDENED or is_lettered_id
    )


def _follow_each_other(tables: list[Table]) -> bool:
    """Where both dates and ids overlap, one table may be a copy."""
    by_name = [{column.name: column for column in table.columns} for table in tables]
    across = [[columns[name] for columns in by_name] for name in by_name[0]]
    dates = [columns for columns in across if all(column.type.startswith("date") for column in columns)]
    # A later column with one date throughout is the day of the export, in which two copies differ too.
    telling = dates[:1] + [columns for columns in dates[1:] if any(column.min != column.max for column in columns)]
    return any(map(_are_dated_on, telling)) or any(_are_numbered_on(tables, columns) for columns in across)


def _are_dated_on(dates: list[Column]) -> bool:
    spans = sorted((str(column.min), str(column.max)) for column in dates)
    return all(earlier[1] < later[0] for earlier, later in pairwise(spans))


def _are_numbered_on(tables: list[Table], ids: list[Column]) -> bool:
    """Income and expenses have blocks of numbers of their own, so after a gap the names must start alike."""
    are_unique = all(c.type == "integer" and c.distinct > 0.8 * t.rows for t, c in zip(tables, ids, strict=True))
    if not (are_unique and _ID.search(ids[0].name)):
        return False
    spans = sorted((int(column.min or 0), int(column.max or 0)) for column in ids)
    gaps = [later[0] - earlier[1] for earlier, later in pairwise(spans)]
    step = sum(last - first + 1 for first, last in spans) / sum(table.rows for table in tables)
    are_named_alike = len({re.split(r"[_\d]", table.name)[0] for table in tables}) == 1
    return all(gap > 0 and (are_named_alike or gap <= _MOST_SKIPPED_IDS * step) for gap in gaps)
