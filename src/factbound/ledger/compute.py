"""Runs a formula that is SQL, an expression or an assumption."""

import re
from collections.abc import Mapping

from sqlglot import exp

from factbound.data import Dataset
from factbound.data.sql import quoted
from factbound.errors import FormulaError
from factbound.ledger import company, constants
from factbound.ledger.expressions import Expression
from factbound.ledger.facts import MAX_ROWS, Cell, Computed, Fact, identifier, is_numeric
from factbound.ledger.joins import check_joins
from factbound.ledger.lineage import Lineage, outputs, value_parts
from factbound.ledger.literals import check_literals, check_repeatable
from factbound.ledger.ratios import mean_of_ratio_warnings
from factbound.ledger.sql import compile_sql, parse

_SQL = re.compile(r"\s*(--.*\n\s*|/\*[^*]*\*/\s*|\(\s*)*(select|with|from|pivot|unpivot|values)\b", re.IGNORECASE)
_ASSUMPTION = re.compile(r"\s*assume\s+(-?\d+(?:\.\d+)?)\s*", re.IGNORECASE)
_TYPES = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE", str: "VARCHAR"}


def compute(formula: str, dataset: Dataset, facts: Mapping[str, Fact]) -> Computed:
    if match := _ASSUMPTION.fullmatch(formula):
        number = float(match[1]) if "." in match[1] else int(match[1])
        return Computed(kind="assumption", columns=["value"], types=[_TYPES[type(number)]], rows=[[number]])
    if formula.startswith(company.SUPPLIED):
        return company.supplied(formula)
    if _SQL.match(formula):
        return _query(formula, dataset, facts)
    expression = Expression(formula, facts)
    value = expression.value()
    is_date = isinstance(value, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", value)
    sql_type = "DATE" if is_date else _TYPES[type(value)]
    return Computed(kind="expression", columns=["value"], types=[sql_type], rows=[[value]], uses=expression.uses)


def result_columns(names: list[str]) -> list[str]:
    columns = [identifier(name) for name in names]
    if len({column.casefold() for column in columns}) < len(columns):
        raise FormulaError(f"Give each result column a name of its own: {', '.join(columns)}.")
    return columns


def _query(formula: str, dataset: Dataset, facts: Mapping[str, Fact]) -> Computed:
    query = compile_sql(formula, dataset.profile, facts)
    result = dataset.query(query.sql, MAX_ROWS)
    signature: list[Cell] | None = None
    if result.truncated:
        numeric = [name for name, sql_type in zip(result.columns, result.types, strict=True) if is_numeric(sql_type)]
        totals = ", ".join(["count(*)", *(f"sum({quoted(name)})" for name in numeric)])
        signature = list(dataset.query(f"SELECT {totals} FROM ({query.sql}) AS derived").rows[0])
    return Computed(
        kind="sql",
        columns=result_columns(result.columns),
        types=result.types,
        rows=[] if signature else [list(row) for row in result.rows],
        signature=signature,
        reads=query.reads,
        uses=query.uses,
    )


def check_formula(
    formula: str, result: Computed, dataset: Dataset, facts: Mapping[str, Fact], excused: set[company.Constant]
) -> list[str]:
    """Raises if the formula is unsound, and otherwise returns warnings about it."""
    if result.kind == "supplied":
        raise company.not_supplied()
    if result.kind == "expression":
        constants.check_expression(Expression(formula, facts))
    if result.kind != "sql":
        return []
    profile = dataset.profile
    check_repeatable(parse(formula))
    tree = compile_sql(formula, profile, facts).tree
    lineage = Lineage(tree, profile, trusted=result.uses)
    check_literals(Lineage(company.without(excused, tree), profile, result.uses) if excused else lineage, result)
    whole = Lineage(compile_sql(formula, profile, facts, expand=True).tree, profile) if result.uses else lineage
    check_joins(whole, dataset)
    return mean_of_ratio_warnings(lineage, dataset)


def typed_labels(formula: str, result: Computed) -> dict[str, list[str]]:
    """For each text column, the labels that the formula's author wrote."""
    labels = {}
    for place, column in enumerate(result.columns):
        cells = {cell for row in result.rows if isinstance(cell := row[place], str)}
        if typed := sorted(cell for cell in cells if f"'{cell}'" in formula or f'"{cell}"' in formula):
            labels[column] = typed
    return labels


def scales_to_percent(formula: str, result: Computed, column: str) -> bool:
    """Whether a column was multiplied by 100, which a percentage unit would then do again."""
    if result.kind != "sql":
        return bool(re.search(r"\*\s*100(\.0)?\b|\b100(\.0)?\s*\*", formula)) and result.kind == "expression"
    pending = outputs(parse(formula), result.columns.index(column))
    while pending:
        node = pending.pop()
        if isinstance(node, exp.Mul) and any(
            side.is_number and side.to_py() == 100 for side in (node.left, node.right)
        ):
            return True
        pending.extend(value_parts(node))
    return False
