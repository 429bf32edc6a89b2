"""What kind of value a cell holds, as far as its names and its formula show."""

import re

from factbound.ledger.cells import Cells
from factbound.reports.audit.words import mentions

AGAINST_ZERO = re.compile(r"[<>]=?\s*0(?![.\d])")

_ARITHMETIC = re.compile(r"[-/]|\b(?!(?:sum|count|min|max)\()\w+\(|\bover\b", re.IGNORECASE)
_RELATIVE_CHANGE = r"-\s*1(?:\.0)?"


def only_number(cells: Cells) -> float | None:
    """The value of a single numeric cell that is picked by name or place, and not by a test of its own."""
    if len(cells.rows) != 1 or cells.column is None or re.search(r"[<>]|\b(max|min|top|bottom) ", cells.selector):
        return None
    (value,) = cells.values
    return value if isinstance(value, int | float) else None


def column_name(cells: Cells) -> str:
    """A fact of one column is known by its id."""
    fact = cells.fact
    return (fact.id if len(fact.columns) == 1 else fact.columns[cells.column or 0]).replace("_", " ")


def _naming(cells: Cells) -> str:
    return f"{cells.fact.id.replace('_', ' ')} {column_name(cells)} {cells.fact.description}"


def counts_down(cells: Cells) -> bool:
    """It is named for a fall or a loss, so that a positive value may mean down."""
    return mentions(_naming(cells), "down", "shortfalls")


def is_change(cells: Cells) -> bool:
    """It is named as a change, or computed as a ratio less one."""
    if cells.column is None:
        return False
    fact = cells.fact
    ending = r"\s*(?:$|from\b)" if len(fact.columns) == 1 else _alias(cells)
    return mentions(column_name(cells), "change_names") or _formula_has(cells, _RELATIVE_CHANGE + ending)


def is_total(cells: Cells) -> bool:
    """Its query only sums and counts."""
    return _is_level(cells) and not _ARITHMETIC.search(cells.fact.formula)


def is_plain_column(cells: Cells) -> bool:
    """A plain sum, count or average, whatever the other columns of its query compute."""
    is_one_query = len(re.findall(r"(?i)\bselect\b", cells.fact.formula)) == 1
    aggregate = rf"(?:select|,)\s*(?:sum|count|avg)\([\w.\"* ]+\){_alias(cells)}"
    return _is_level(cells) and is_one_query and _formula_has(cells, aggregate)


def _is_level(cells: Cells) -> bool:
    """It comes straight from the data, with no comparison in its formula or its names."""
    fact = cells.fact
    compares = re.search(r"(?i)[<>]|\bcase\b", fact.formula) or mentions(f"{_naming(cells)} {fact.formula}", "signed")
    return fact.kind == "sql" and not fact.uses and not compares


def _alias(cells: Cells) -> str:
    return rf"\s+(?:as\s+)?\"?{cells.fact.columns[cells.column or 0]}\b"


def _formula_has(cells: Cells, pattern: str) -> bool:
    return bool(re.search(pattern, cells.fact.formula, re.IGNORECASE))
