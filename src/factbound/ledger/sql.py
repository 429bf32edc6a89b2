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
from factbound.ledger.ordering import heeds_row_order, order_ties, without_order

DIALECT = "duckdb"
MAX_NESTED = 20
"""How many formulas of other facts one query may hold."""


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
    query = statements[0]
    while isinstance(query, exp.Subquery) and query.is_wrapper and isinstance(query.this, exp.Query):
        query = query.this.pop()
    return query


def compile_sql(text: str, profile: Profile, facts: Mapping[str, Fact], *, expand: bool = False) -> Query:
    """With `expand`, the nearest facts made by SQL are bound as their formulas rather than as their stored rows."""
    return _Compiler(profile, facts, expand).compile(text)


def as_query(fact: Fact, profile: Profile, facts: Mapping[str, Fact]) -> exp.Query:
    """A query that gives the fact's rows, in their order."""
    return _Compiler(profile, facts, expand=False).rows_of(fact, in_order=True)


class _Compiler:
    def __init__(self, profile: Profile, facts: Mapping[str, Fact], expand: bool) -> None:
        self._profile = profile
        self._facts = facts
        self._expand = expand
        self._nested = 0

    def compile(self, text: str) -> Query:
        tree = parse(text)
        _bind_scalars(tree, self._facts)
        own = {cte.alias.casefold() for cte in tree.find_all(exp.CTE)}
        named = {table.name.casefold(): table.name for table in tree.find_all(exp.Table)}
        reads = _reads(tree, self._profile, set(named))
        others = sorted(named.keys() - own - {name.casefold() for name in reads} - {""})
        used = [fact for key in others if (fact := _named(self._facts, named[key]))]
        order_ties(tree, {fact.id.casefold() for fact in used if not fact.signature})
        if used:
            in_order = heeds_row_order(tree) or bool(tree.find(exp.Union, exp.TableSample))
            bound = [exp.CTE(this=self.rows_of(fact, in_order), alias=_alias(fact.id)) for fact in used]
            earlier = tree.args.get("with_")
            recursive = earlier is not None and earlier.recursive
            tree.set("with_", exp.With(expressions=[*bound, *tree.ctes], recursive=recursive))
        return Query(tree, reads, [fact.id for fact in used])

    def rows_of(self, fact: Fact, in_order: bool) -> exp.Query:
        """`in_order` matters only for a derived table, which would have to be sorted."""
        if fact.picture:
            raise FormulaError(f"{fact.id} is a picture, which no formula can read.")
        expands = self._expand and self._nested < MAX_NESTED and not p_values.CALL.search(fact.formula)
        if fact.kind != "sql" or not (fact.signature or expands):
            return _stored_rows(fact)
        self._nested += 1
        if self._nested > MAX_NESTED and not self._expand:
            raise FormulaError(f"A formula can rest on {MAX_NESTED} derived tables. Merge some steps into one query.")
        inner = self.compile(fact.formula).tree
        rows = without_order(inner) if fact.signature and not in_order else inner
        return exp.select("*").from_(exp.Subquery(this=rows, alias=_alias(fact.id, *fact.columns)), copy=False)


def _named(facts: Mapping[str, Fact], name: str) -> Fact | None:
    return facts.get(name) or next((fact for fact in facts.values() if fact.id.casefold() == name.casefold()), None)


def _stored_rows(fact: Fact) -> exp.Query:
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


def _alias(table: str, *columns: str) -> exp.TableAlias:
    name, *names = (exp.to_identifier(text, quoted=True) for text in (table, *columns))
    return exp.TableAlias(this=name, columns=names)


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
