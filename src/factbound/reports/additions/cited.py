"""A cited figure in a reader's words, such as "Share, Tea", with its exact value."""

import re

from factbound.catalogue import say
from factbound.ledger import Fact, Ledger
from factbound.ledger.expressions import Expression
from factbound.ledger.facts import is_numeric
from factbound.reports import values
from factbound.reports.citations import Figure

_RANKED = re.compile(r"(max|min)\s+(\w+)(?:\s+(\d+))?$")
_MOST_ROWS_NAMED = 3


def in_words(figure: Figure, ledger: Ledger, lang: str) -> tuple[str, str] | None:
    """None for a figure that only repeats a row's name."""
    fact, column = figure.cells.fact, figure.cells.column
    if column is None or figure.address.startswith("count("):
        picked = ledger.dataset.pseudonyms.reveal(figure.cells.selector)
        return say(lang, "report.cited_count") + (picked and f" ({picked})"), figure.text
    value = figure.text
    if is_numeric(fact.types[column]):
        number = Expression(figure.address, ledger.facts).value()
        value = values.exact(number, fact.types[column], fact.unit(column), lang)
    what = _what(figure, column, lang)
    return None if what is None else (ledger.dataset.pseudonyms.reveal(what), value)


def _what(figure: Figure, column: int, lang: str) -> str | None:
    fact, rows = figure.cells.fact, figure.cells.rows
    label = fact.label(column)
    if len(fact.rows) == 1:
        return "" if fact.is_scalar else label
    if figure.address.startswith("sum(") and len(rows) > 1:
        return say(lang, "report.cited_sum", label=label, count=len(rows))
    keys = _key_columns(fact)
    if column in keys:
        return _rank(fact, figure.cells.selector, lang)
    names = [" / ".join(_written(fact, row, key, lang) for key in keys) for row in rows]
    return f"{label}, {values.join(names, lang)}" if len(names) <= _MOST_ROWS_NAMED else label


def _rank(fact: Fact, selector: str, lang: str) -> str | None:
    match = _RANKED.search(selector)
    if not match:
        return None
    what = say(lang, f"report.cited_{match[1]}", label=fact.label(fact.column(match[2])))
    return say(lang, "report.cited_rank", what=what, rank=match[3]) if match[3] else what


def _key_columns(fact: Fact) -> list[int]:
    """The fewest leading columns of names that tell the rows apart."""
    keys: list[int] = []
    for column in [at for at, sql_type in enumerate(fact.types) if not is_numeric(sql_type)] or [0]:
        keys.append(column)
        if len({tuple(row[key] for key in keys) for row in fact.rows}) == len(fact.rows):
            return keys
    return sorted({0, *keys})


def _written(fact: Fact, row: int, column: int, lang: str) -> str:
    return values.write(fact.rows[row][column], fact.types[column], fact.unit(column), lang)
