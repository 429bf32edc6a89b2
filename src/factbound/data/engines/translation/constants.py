"""Runs the parts of a query that read no table, such as earlier facts, in DuckDB, and writes their rows in."""

from collections.abc import Callable, Iterator

import duckdb
from sqlglot import exp

from factbound.data.engines.translation.kinds import parse_type
from factbound.data.results import Result
from factbound.errors import FormulaError

Local = Callable[[str], Result]


def fold_constants(tree: exp.Expr, tables: set[str], local: Local) -> None:
    remote = _with_dependents(tree, tables)
    folded = [(node, _rows_of(node, remote, local)) for node in _constant_parts(tree, remote)]
    for node, result in folded:
        if result and result.truncated:
            raise FormulaError("The query would send too many rows to the database. Aggregate them first.")
        if result:
            _write_in(node, result)
    for clause in list(tree.find_all(exp.With)):
        clause.set("recursive", None)
        if any(_reads(cte, {cte.alias.lower()} - tables) for cte in clause.expressions):
            raise FormulaError("A recursive query cannot read a database server's tables. Use a join or a window.")


def _reads(node: exp.Expr, names: set[str]) -> bool:
    return any(table.name.lower() in names for table in node.find_all(exp.Table))


def _with_dependents(tree: exp.Expr, tables: set[str]) -> set[str]:
    names = tables | {cte.alias.lower() for cte in tree.find_all(exp.CTE) if _reads(cte, tables)}
    return names if names == tables else _with_dependents(tree, names)


def _constant_parts(node: exp.Expr, remote: set[str]) -> Iterator[exp.Expr]:
    for child in node.iter_expressions():
        if _makes_rows(child) and not _reads(child, remote):
            yield child
        else:
            yield from _constant_parts(child, remote)


def _makes_rows(node: exp.Expr) -> bool:
    if isinstance(node, exp.CTE | exp.Subquery):
        return isinstance(node, exp.CTE) or bool(node.find(exp.From, exp.Explode, exp.Values))
    is_function = isinstance(node, exp.Table) and isinstance(node.this, exp.Func)
    return (is_function or isinstance(node, exp.Values | exp.Unnest)) and isinstance(node.parent, exp.From | exp.Join)


def _rows_of(node: exp.Expr, remote: set[str], local: Local) -> Result | None:
    source = exp.Table(this=node.args["alias"].this.copy()) if isinstance(node, exp.CTE) else node.copy()
    query = exp.select("*").from_(source)
    holder = node.parent
    while holder is not None:
        clause = holder.args.get("with_")
        if clause and (visible := [cte.copy() for cte in clause.expressions if not _reads(cte, remote)]):
            query.set("with_", exp.With(expressions=visible, recursive=clause.recursive))
            query = exp.select("*").from_(query.subquery())
        holder = holder.parent
    try:
        return local(query.sql("duckdb"))
    except duckdb.BinderException:
        return None  # It refers to the row of an outer query, so the server must run it.


def _write_in(node: exp.Expr, result: Result) -> None:
    types = [parse_type(name) for name in result.types]
    if isinstance(node, exp.CTE):
        node.set("this", _select(result, types))
    elif _is_one_value(node) and len(result.rows) == 1:
        node.replace(exp.Cast(this=_text(result.rows[0][0]), to=types[0]))
    else:
        alias = node.args.get("alias")
        node.replace(exp.Subquery(this=_select(result, types), alias=alias and exp.TableAlias(this=alias.this)))


def _is_one_value(node: exp.Expr) -> bool:
    holders = (exp.From, exp.Join, exp.SetOperation, exp.Subquery, exp.CTE, exp.Any, exp.All, exp.Exists)
    return node.arg_key != "query" and not isinstance(node.parent, holders)


def _select(result: Result, types: list[exp.DataType]) -> exp.Select:
    places = [f"c{place}" for place in range(len(types))]
    rows = [tuple(map(_text, row)) for row in result.rows or [(None,) * len(types)]]
    cells = (
        exp.alias_(exp.Cast(this=exp.column(place), to=kind), name, quoted=True)
        for place, kind, name in zip(places, types, result.columns, strict=True)
    )
    select = exp.select(*cells).from_(exp.values(rows, "stored", places), copy=False)
    return select if result.rows else select.where(exp.false())


def _text(cell: object) -> exp.Expr:
    return exp.null() if cell is None else exp.Literal.string(cell)
