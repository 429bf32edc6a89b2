"""Turns a fact's SQL into the query that runs: other facts bound in, and ties put in a fixed order."""

import json
from collections.abc import Mapping
from dataclasses import dataclass

import sqlglot
from sqlglot import exp

from factbound.data import Profile, p_values
from factbound.data.sql import quoted
from factbound.errors import FormulaError
from factbound.ledger.cells import find_fact
from factbound.ledger.facts import Fact, is_numeric, is_temporal
from factbound.ledger.ordering import order_ties

DIALECT = "duckdb"


@dataclass(frozen=True)
class Query:
    tree: exp.Query
    reads: dict[str, list[str]]
    uses: list[str]

    @property
    def sql(self) -> str:
        return self.tree.sql(DIALECT)


def parse(text: str) -> exp.Query:
    try:
        statements = [s for s in sqlglot.parse(text, read=DIALECT) if s and not isinstance(s, exp.Semicolon)]
    except sqlglot.ParseError as error:
        fault = error.errors[0] if error.errors else {}
        where = f"{fault.get('start_context', '')[-30:]}{fault.get('highlight', '')}"
        raise FormulaError(f"SQL syntax error near {where!r}: {str(fault.get('description'))[:80]}.") from None
    except (sqlglot.TokenError, RecursionError):
        raise FormulaError("The SQL has an unclosed quote or is nested too deeply.") from None
    if len(statements) != 1 or not isinstance(statements[0], exp.Query):
        raise FormulaError("A formula is exactly one SELECT query. For a PIVOT, use FILTER or long rows instead.")
    return statements[0]


def compile_sql(text: str, profile: Profile, facts: Mapping[str, Fact], *, expand: bool = False) -> Query:
    """With `expand`, facts made by SQL are bound as their formulas rather than as their stored rows."""
    tree = parse(text)
    _bind_scalars(tree, facts)
    own = {cte.alias.casefold() for cte in tree.find_all(exp.CTE)}
    named = {table.name.casefold() for table in tree.find_all(exp.Table)}
    used = [fact for fact in facts.values() if fact.id.casefold() in named - own]
    reads = _reads(tree, profile, named)
    order_ties(tree, {fact.id.casefold() for fact in used if not fact.signature})
    if used:
        earlier = tree.args.get("with_")
        bound = [
            exp.CTE(this=as_query(fact, profile, facts, expand=expand), alias=exp.TableAlias(this=_name(fact.id)))
            for fact in used
        ]
        recursive = earlier is not None and earlier.recursive
        tree.set("with_", exp.With(expressions=[*bound, *tree.ctes], recursive=recursive))
    return Query(tree, reads, [fact.id for fact in used])


def as_query(fact: Fact, profile: Profile, facts: Mapping[str, Fact], *, expand: bool = False) -> exp.Query:
    """A query that gives the fact's rows."""
    if fact.picture:
        raise FormulaError(f"{fact.id} is a picture, which no formula can read.")
    if fact.kind == "sql" and (fact.signature or (expand and not p_values.CALL.search(fact.formula))):
        inner = compile_sql(fact.formula, profile, facts, expand=expand).tree
        alias = exp.TableAlias(this=_name(fact.id), columns=[_name(column) for column in fact.columns])
        return exp.select("*").from_(exp.Subquery(this=inner, alias=alias))
    types = [_stored_type(sql_type) for sql_type in fact.types]
    picks = ", ".join(
        f"CAST(cells[{at}] AS {sql_type}) AS {quoted(column)}"
        for at, (column, sql_type) in enumerate(zip(fact.columns, types, strict=True), 1)
    )
    # One JSON literal parses far faster than thousands of VALUES rows.
    query = parse(f"""SELECT {picks} FROM (SELECT unnest(from_json(?, '[["VARCHAR"]]')) AS cells) AS stored""")
    for placeholder in query.find_all(exp.Placeholder):
        placeholder.replace(exp.Literal.string(json.dumps(fact.rows, ensure_ascii=False)))
    return query


def _name(text: str) -> exp.Identifier:
    return exp.to_identifier(text, quoted=True)


def _stored_type(sql_type: str) -> str:
    if is_numeric(sql_type):
        return "DOUBLE" if "INT" not in sql_type else "HUGEINT" if "HUGE" in sql_type else "BIGINT"
    if is_temporal(sql_type):
        return "DATE" if sql_type == "DATE" else "TIMESTAMP"
    return "BOOLEAN" if sql_type == "BOOLEAN" else "VARCHAR"


def _bind_scalars(tree: exp.Query, facts: Mapping[str, Fact]) -> None:
    for placeholder in list(tree.find_all(exp.Placeholder)):
        fact = find_fact(facts, placeholder.name)
        if not fact.is_scalar:
            raise FormulaError(f"${fact.id} is not a single value. Read it as a table: FROM {fact.id}.")
        placeholder.replace(parse(f"SELECT {quoted(fact.columns[0])} FROM {quoted(fact.id)}").subquery())


def _reads(tree: exp.Query, profile: Profile, named: set[str]) -> dict[str, list[str]]:
    mentioned = {name.name.casefold() for name in tree.find_all(exp.Identifier)}
    return {
        table.name: [column.name for column in table.columns if column.name.casefold() in mentioned]
        for table in profile.tables
        if table.name.casefold() in named
    }
