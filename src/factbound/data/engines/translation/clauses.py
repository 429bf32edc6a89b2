"""Spells out DuckDB's shorthands, such as GROUP BY ALL and QUALIFY, in standard SQL."""

from sqlglot import exp, transforms
from sqlglot.optimizer.qualify import qualify

from factbound.data.engines.translation.calls import call
from factbound.data.engines.translation.functions import reads_many_rows, unsupported
from factbound.data.engines.translation.kinds import Schema

_RANKED = "ranked rows"


def resolve_names(tree: exp.Expr, schema: Schema) -> exp.Expr:
    """Afterwards names are in lower case, stars are expanded, and each column names its table."""
    for name in tree.find_all(exp.Identifier):
        name.set("this", name.name.lower())
    for table in tree.find_all(exp.Table):
        if table.db == "main":
            table.set("db", None)
    for query in list(tree.find_all(exp.Select, exp.SetOperation)):
        _set_aside_order_by_all(query)
        transforms.eliminate_window_clause(query)
        transforms.eliminate_semi_and_anti_joins(query)
    untyped: dict[str, object] = {table: dict.fromkeys(columns, "UNKNOWN") for table, columns in schema.items()}
    tree = qualify(tree, schema=untyped, dialect="duckdb", quote_identifiers=False)
    for query in list(tree.find_all(exp.Select, exp.SetOperation)):
        _order_by_places(query)
    return tree


def spell_out_clauses(tree: exp.Expr) -> exp.Expr:
    for select in reversed(list(tree.find_all(exp.Select))):
        _group_by_all(select)
        _distinct_on(select)
        if select.args.get("qualify"):
            _qualify(select)
    return tree


def _set_aside_order_by_all(query: exp.Query) -> None:
    order = query.args.get("order")
    if order is None:
        return
    last = order.expressions[-1]
    is_all = isinstance(last.this, exp.Var) and last.this.name.upper() == "ALL"
    if is_all or (isinstance(last.this, exp.Columns) and isinstance(last.this.this, exp.Star)):
        query.meta["order_all"] = {key: last.args.get(key) for key in ("desc", "nulls_first")}
        last.pop()
        if not order.expressions:
            order.pop()


def _order_by_places(query: exp.Query) -> None:
    """PostgreSQL knows a result column's name only where it is the whole sort key."""
    names = [select.alias_or_name for select in query.selects]
    keys = list(query.args["order"].expressions) if query.args.get("order") else []
    for column in [column for key in keys for column in key.find_all(exp.Column)]:
        if not column.table and column.name in names:
            place = names.index(column.name)
            is_whole = column.parent in keys
            column.replace(exp.Literal.number(place + 1) if is_whole else _value(query, place))
    if direction := query.meta.pop("order_all", None):
        keys += [exp.Ordered(this=exp.Literal.number(place + 1), **direction) for place in range(len(names))]
        query.set("order", exp.Order(expressions=keys))


def _value(query: exp.Query, place: int) -> exp.Expr:
    return exp.paren(query.selects[place].unalias())


def _group_by_all(select: exp.Select) -> None:
    group = select.args.get("group")
    if group and group.args.get("all"):
        keys = [item.unalias().copy() for item in select.selects if _is_group_key(item)]
        select.set("group", exp.Group(expressions=keys) if keys else None)


def _is_group_key(item: exp.Expr) -> bool:
    parts = list(item.walk(prune=lambda node: isinstance(node, exp.Query)))
    aggregates = (part for part in parts if isinstance(part, exp.Anonymous) and reads_many_rows(part.name))
    return any(isinstance(part, exp.Column) for part in parts) and not any(aggregates)


def _sort_keys(select: exp.Select) -> list[exp.Expr]:
    keys = [key.copy() for key in select.args["order"].expressions] if select.args.get("order") else []
    for key in keys:
        if key.this.is_int:
            key.set("this", _value(select, key.this.to_py() - 1))
    return keys


def _distinct_on(select: exp.Select) -> None:
    distinct = select.args.get("distinct")
    if not (distinct and distinct.args.get("on")):
        return
    if select.args.get("qualify"):
        raise unsupported("DISTINCT ON with QUALIFY")
    named = {item.alias: item.unalias() for item in select.selects}
    groups = [key if key.args.get("table") else named.get(key.name, key) for key in distinct.args["on"].expressions]
    keys = _sort_keys(select)
    order = exp.Order(expressions=keys) if keys else None
    place = exp.Window(this=call("rownumber"), partition_by=[key.copy() for key in groups], order=order)
    select.set("distinct", None)
    select.set("qualify", exp.Qualify(this=place.eq(1)))


def _qualify(select: exp.Select) -> None:
    """The condition and the sort keys become columns of an inner query."""
    inner, keys = exp.Select(), _sort_keys(select)

    def handed_up(value: exp.Expr) -> exp.Column:
        name = f"value {len(inner.expressions)}"
        inner.append("expressions", exp.Alias(this=value.copy(), alias=exp.to_identifier(name)))
        return exp.column(name, _RANKED)

    for item in select.selects:
        item.set("this", handed_up(item.unalias()))
    for key, ordered in zip(keys, select.args["order"].expressions if keys else (), strict=True):
        if not ordered.this.is_int:
            ordered.set("this", handed_up(key.this))
    condition = handed_up(select.args["qualify"].pop().this)
    for clause in ("from_", "joins", "where", "group", "having"):
        inner.set(clause, select.args.pop(clause, None))
    select.set("from_", exp.From(this=exp.Subquery(this=inner, alias=exp.TableAlias(this=exp.to_identifier(_RANKED)))))
    select.set("where", exp.Where(this=condition))
