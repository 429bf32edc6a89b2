"""Turns a query that DuckDB has accepted into one that means the same on another engine.

Only listed syntax and functions pass, and no name that the query's author wrote reaches the engine.
"""

from collections.abc import Callable, Mapping

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import traverse_scope

from factbound.data.engines.translation.calls import name_calls
from factbound.data.engines.translation.clauses import resolve_names, spell_out_clauses
from factbound.data.engines.translation.constants import Local, fold_constants
from factbound.data.engines.translation.functions import unsupported
from factbound.data.engines.translation.kinds import Schema, mark_kinds
from factbound.data.engines.translation.writing import Writer
from factbound.errors import FormulaError

Reader = Callable[[str, Mapping[str, str]], str]
"""Gives the engine's SELECT of a table's columns, each under the alias that it maps to. Names are in lower case."""


def translate(sql: str, schema: Schema, dialect: str, read: Reader, local: Local) -> str:
    try:
        tree: exp.Expr = sqlglot.parse_one(sql, read="duckdb")
        if not isinstance(tree, exp.Query):
            raise unsupported(tree.key.upper())
        fold_constants(tree, set(schema), local)
        tree = spell_out_clauses(name_calls(resolve_names(tree, schema)))
        mark_kinds(tree, schema)
        writer = Writer(dialect)
        _attach_tables(tree, schema, read, writer)
        return writer.sql(tree)
    except SqlglotError as error:
        cause = str(error).splitlines()[0][:200]
        raise FormulaError(f"The query cannot be translated for the database ({cause}). Write plainer SQL.") from None
    except RecursionError:
        raise FormulaError("The query is nested too deeply. Simplify it.") from None


def _attach_tables(tree: exp.Expr, schema: Schema, read: Reader, writer: Writer) -> None:
    mentioned = {column.name for column in tree.find_all(exp.Column)}
    for scope in traverse_scope(tree):
        for table in scope.tables:
            if table.db or table.name not in scope.cte_sources:
                if table.name not in schema:
                    raise unsupported(f"Reading {table.name or 'a table function'} beside the tables")
                aliases = {column: writer.name(column) for column in schema[table.name] if column in mentioned}
                table.meta["select"] = read(table.name, aliases)
