"""Which tables are surveyed. Those that continue each other, as monthly files do, are stacked into one."""

from collections.abc import Iterator
from itertools import pairwise

from factbound.company.binding import follow_each_other
from factbound.data import Dataset, Table
from factbound.survey import hints
from factbound.survey.joining import titles_of

_MAX_STACKS = 3
_MIN_ROWS = 30
"""Of any but the main table."""


def one_form_of_each(dataset: Dataset, main: str | None) -> list[Table]:
    """A table with periods across its columns is read in its long form, unless the company names the wide one."""
    tables = dataset.profile.tables
    twins = {table.name if main and table.long_form_of == main else table.long_form_of for table in tables}
    return [table for table in tables if table.name not in twins]


def worth_surveying(tables: list[Table], request: str, main: str | None) -> list[list[Table]]:
    alike: dict[tuple[tuple[str, str], ...], list[Table]] = {}
    for table in tables:
        shape = tuple((column.name, column.type.replace("integer", "number")) for column in table.columns)
        continues = len(shape) > 2 and any(column.type.startswith("date") for column in table.columns)
        alike.setdefault(shape if continues else ((table.name, ""),), []).append(table)
    stacks = _unstacked(list(alike.values()), main)
    first, *others = sorted(stacks, key=lambda stack: _priority(stack, request, main), reverse=True)
    return [first, *(stack for stack in others if stack[0].rows >= _MIN_ROWS)][:_MAX_STACKS]


def _unstacked(stacks: list[list[Table]], main: str | None) -> Iterator[list[Table]]:
    """Tables of one shape may be copies or plans, unless their dates or their row numbers carry on from each other."""
    for stack in stacks:
        # The company's own facts go by dates alone, and the totals must be theirs.
        if follow_each_other(stack) or (main is None and _are_numbered_on(stack)):
            yield stack
        else:
            yield from ([table] for table in stack)


def _are_numbered_on(stack: list[Table]) -> bool:
    for place, title in enumerate(titles_of(stack[0]).values()):
        ids = [(table.columns[place], table.rows) for table in stack]
        if "code" in hints.of_header(title) and all(c.type == "integer" and c.distinct > 0.8 * n for c, n in ids):
            ranges = sorted((int(column.min or 0), int(column.max or 0)) for column, _ in ids)
            if all(earlier[1] < later[0] for earlier, later in pairwise(ranges)):
                return True
    return False


def _priority(stack: list[Table], request: str, main: str | None) -> tuple[bool, bool, float]:
    titles, numbers = titles_of(stack[0]), [c.name for c in stack[0].columns if c.sum is not None]
    found = {hint for name in numbers for hint in hints.of_header(titles[name])}
    size = sum(table.rows for table in stack)
    named = hints.is_named_in(stack[0].name, request) and size >= _MIN_ROWS
    return named, any(table.name == main for table in stack), size * (5 if found & {"revenue", "money"} else 1)
