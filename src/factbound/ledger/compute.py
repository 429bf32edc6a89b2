"""Runs a formula that is SQL, an expression or an assumption."""

import re
from collections.abc import Mapping

from factbound.data import Dataset
from factbound.data.sql import quoted
from factbound.errors import FormulaError
from factbound.ledger import company
from factbound.ledger.expressions import Expression
from factbound.ledger.facts import MAX_ROWS, Cell, Computed, Fact, Kind, identifier, is_numeric
from factbound.ledger.ordering import without_order
from factbound.ledger.sql import DIALECT, Query, compile_sql

_SQL = re.compile(r"\s*(--.*\n\s*|/\*[^*]*\*/\s*|\(\s*)*(select|with|from|pivot|unpivot|values)\b", re.IGNORECASE)
_ASSUMPTION = re.compile(r"\s*assume\s+(-?\d{1,18}(?:\.\d+)?)\s*", re.IGNORECASE)
_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "VARCHAR"}


def compute(formula: str, dataset: Dataset, facts: Mapping[str, Fact]) -> Computed:
    if match := _ASSUMPTION.fullmatch(formula):
        return _scalar("assumption", float(match[1]) if "." in match[1] else int(match[1]), [])
    if formula.startswith(company.SUPPLIED):
        return company.supplied(formula)
    if is_sql(formula):
        return run_query(compile_sql(formula, dataset.profile, facts), dataset)
    expression = Expression(formula, facts)
    return _scalar("expression", expression.value(), expression.uses)


def is_sql(formula: str) -> bool:
    return bool(_SQL.match(formula))


def _scalar(kind: Kind, value: Cell, uses: list[str]) -> Computed:
    is_date = isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
    sql_type = "DATE" if is_date else _TYPES[type(value)]
    return Computed(kind=kind, columns=["value"], types=[sql_type], rows=[[value]], uses=uses)


def result_columns(names: list[str]) -> list[str]:
    columns = [identifier(name) for name in names]
    if len({column.casefold() for column in columns}) < len(columns):
        raise FormulaError(f"Give each result column a name of its own: {', '.join(columns)}.")
    return columns


def run_query(query: Query, dataset: Dataset) -> Computed:
    result = dataset.query(query.sql, MAX_ROWS)
    columns = result_columns(result.columns)
    signature: list[Cell] | None = None
    if result.truncated:
        numeric = [name for name, sql_type in zip(result.columns, result.types, strict=True) if is_numeric(sql_type)]
        totals = ", ".join(["count(*)", *(f"sum({quoted(name)})" for name in numeric)])
        rows = without_order(query.tree.copy()).sql(DIALECT)
        signature = list(dataset.query(f"SELECT {totals} FROM ({rows}) AS derived").rows[0])
    return Computed(
        kind="sql",
        columns=columns,
        types=result.types,
        rows=[] if signature else [list(row) for row in result.rows],
        signature=signature,
        reads=query.reads,
        uses=query.uses,
    )
