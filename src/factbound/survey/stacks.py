"""Which tables are surveyed. Those that continue each other, as monthly files do, are stacked into one."""

from factbound.company.stacking import stacks_of
from factbound.data import Dataset, Table
from factbound.survey import hints
from factbound.survey.joining import titles_of

_MAX_STACKS = 3
_MIN_ROWS = 30
"""Of any but the main table."""


def one_form_of_each(dataset: Dataset, main: str) -> list[Table]:
    """A table with periods across its columns is read in its long form, unless the company names the wide one."""
    tables = dataset.profile.tables
    twins = {table.name if main and table.long_form_of == main else table.long_form_of for table in tables}
    return [table for table in tables if table.name not in twins]


def worth_surveying(tables: list[Table], request: str, main: str) -> list[list[Table]]:
    first, *others = sorted(stacks_of(tables), key=lambda stack: _priority(stack, request, main), reverse=True)
    return [first, *(stack for stack in others if stack[0].rows >= _MIN_ROWS)][:_MAX_STACKS]


def name_of(stack: list[Table]) -> str:
    """The words that their names share, if any: the first name alone would claim the others' figures."""
    first, *others = (table.name.split("_") for table in stack)
    shared = [word for word in first if all(word in words for words in others)]
    return "_".join(shared) if not others or any(len(word) > 1 and not word.isdigit() for word in shared) else ""


def _priority(stack: list[Table], request: str, main: str) -> tuple[bool, bool, float]:
    titles, numbers = titles_of(stack[0]), [c.name for c in stack[0].columns if c.sum is not None]
    found = {hint for name in numbers for hint in hints.of_header(titles[name])}
    size = sum(table.rows for table in stack)
    named = hints.is_named_in(stack[0].name, request) and size >= _MIN_ROWS
    return named, any(table.name == main for table in stack), size * (5 if found & {"revenue", "money"} else 1)
