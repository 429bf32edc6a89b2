"""A metric's formula: one SQL aggregate over the columns of one table."""

from collections.abc import Mapping
from functools import cache

import duckdb
import sqlglot
from sqlglot import exp

from factbound.company.entries import Entry
from factbound.errors import FormulaError
from factbound.ledger.repeatable import check_repeatable
from factbound.ledger.sql import DIALECT

_MAX_LENGTH = 2_000
_EXAMPLE = "sum(revenue - cost) / sum(revenue)"


def tree_of(formula: str) -> exp.Expr:
    return sqlglot.parse_one(formula, read=DIALECT)


def columns_of(formula: str) -> list[str]:
    return list(dict.fromkeys(column.name for column in tree_of(formula).find_all(exp.Column, bfs=False)))


def read_formula(entry: Entry, earlier: Mapping[str, str]) -> str:
    """The formula as the parser writes it again, with the formulas of earlier metrics in place of their names."""
    try:
        formula = _expanded(entry, earlier)
    except RecursionError:
        raise entry.mistake("The formula is nested too deeply. Simplify it.") from None
    _require_short(entry, len(formula))
    return formula


def _require_short(entry: Entry, length: int) -> None:
    if length > _MAX_LENGTH:
        raise entry.mistake(f"A formula may have {_MAX_LENGTH:,} characters, with the metrics it names. Shorten it.")


def _expanded(entry: Entry, earlier: Mapping[str, str]) -> str:
    tree, added = exp.paren(_parsed(entry), copy=False), 0
    for call in tree.find_all(exp.Anonymous):
        if call.name.lower() not in _engine_functions():
            raise entry.mistake(f"There is no function {call.name}(). Use DuckDB's, such as sum, avg and count.")
    for column in list(tree.find_all(exp.Column)):
        if column.table:
            raise entry.mistake(f"Write {column.name} alone, and name its table with `table: {column.table}`.")
        if not _is_aggregated(column):
            if column.name.casefold() not in earlier:
                raise entry.mistake(f"{column.name} is not a metric defined above. For a column: sum({column.sql()}).")
            added += len(earlier[column.name.casefold()])
            _require_short(entry, added)
            column.replace(exp.paren(tree_of(earlier[column.name.casefold()])))
    aggregates = [node for node in tree.walk() if is_aggregate(node)]
    if not aggregates or any(map(_is_aggregated, aggregates)):
        raise entry.mistake(f"A formula needs an aggregate, with no other inside it, as in {_EXAMPLE}.")
    return tree.unnest().sql(DIALECT, comments=False, normalize_functions="lower")


def _parsed(entry: Entry) -> exp.Expr:
    try:
        tree, *others = sqlglot.parse(entry.text, read=DIALECT)
    except (sqlglot.ParseError, sqlglot.TokenError):
        tree, others = None, []
    if others or not isinstance(tree, exp.Condition | exp.Filter | exp.WithinGroup):
        raise entry.mistake(f"{entry.text[:80]!r} is not a formula. Write one SQL aggregate, such as {_EXAMPLE}.")
    if tree.find(exp.Query, exp.Window, exp.Placeholder, exp.Parameter, exp.Columns):
        raise entry.mistake("A formula cannot hold SELECT, OVER, COLUMNS or a parameter. Pick rows with FILTER.")
    try:
        check_repeatable(exp.select(tree))
    except FormulaError as error:
        raise entry.mistake(str(error)) from None
    return tree


@cache
def _engine_functions() -> dict[str, str]:
    """The kind of each, by name."""
    with duckdb.connect() as engine:
        return dict(
            engine.execute("SELECT function_name, min(function_type) FROM duckdb_functions() GROUP BY 1").fetchall()
        )


def is_aggregate(node: exp.Expr) -> bool:
    if isinstance(node, exp.Anonymous):
        return _engine_functions().get(node.name.lower()) == "aggregate"
    return isinstance(node, exp.AggFunc)


def _is_aggregated(node: exp.Expr) -> bool:
    """Whether it stands inside an aggregate, or in the clause that filters or orders one."""
    while parent := node.parent:
        is_clause = isinstance(parent, exp.Filter | exp.WithinGroup) and node is not parent.this
        if is_clause or is_aggregate(parent):
            return True
        node = parent
    return False
