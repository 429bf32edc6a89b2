"""Turns back a sum whose rows a join has repeated. The engine is asked, since only the data can tell."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from factbound.data import Dataset
from factbound.errors import FormulaError
from factbound.ledger.lineage import Lineage, value_parts
from factbound.ledger.sql import DIALECT

Route = list[exp.Column]
"""A summed column, then the columns that it stands for in ever deeper subqueries."""

_ROW = "factbound_row"


def check_joins(lineage: Lineage, dataset: Dataset) -> None:
    if not lineage.tree.find(exp.Join):
        return
    for total in list(lineage.tree.find_all(exp.Sum)):
        over_groups = isinstance(total.parent, exp.Window) and lineage.scope(total).expression.args.get("group")
        if over_groups or total.this.find(exp.AggFunc) or isinstance(total.this, exp.Distinct):
            continue
        routes = list(_routes(lineage, total.this))
        # Quantity times a joined price is sound as long as one side's rows are not repeated.
        if routes and all(_is_repeated(lineage, total, route, dataset) for route in routes):
            raise FormulaError(
                f"A join repeats the rows that hold {routes[0][-1].name}, so its sum is too large. Aggregate each "
                "side to one row per key before joining, or filter with EXISTS."
            )


def _routes(lineage: Lineage, node: exp.Expr) -> Iterator[Route]:
    if not isinstance(node, exp.Column):
        for part in () if isinstance(node, exp.Query) else value_parts(node):
            yield from _routes(lineage, part)
        return
    source = lineage.source(node)
    if isinstance(source, Scope) and _passes_rows_through(source.expression):
        for definition in lineage.definitions(node):
            yield from ([node, *route] for route in _routes(lineage, definition))
    elif source is not None:
        yield [node]


def _passes_rows_through(query: exp.Expr) -> bool:
    if not isinstance(query, exp.Select) or query.args.get("group") or query.args.get("distinct"):
        return False
    return not any(select.find(exp.AggFunc, exp.Explode) and not select.find(exp.Window) for select in query.selects)


def _is_repeated(lineage: Lineage, total: exp.Sum, route: Route, dataset: Dataset) -> bool:
    if not any(lineage.scope(column).expression.args.get("joins") for column in route):
        return False
    twin = dict(zip(map(id, lineage.tree.walk()), lineage.tree.copy().walk(), strict=True))
    selects = [twin[id(lineage.scope(column).expression)] for column in route]
    origin = lineage.scope(route[-1]).selected_sources.get(route[-1].table)
    if origin is None:
        return False
    _number_rows(twin[id(origin[0])], route[-1].table)
    for select, column in zip(selects[1:], route[1:], strict=True):
        select.append("expressions", exp.column(_ROW, column.table, quoted=True))
    probe = _probe(selects[0], twin[id(total)], exp.column(_ROW, route[0].table, quoted=True))
    try:
        return bool(dataset.query(probe.sql(DIALECT), max_rows=1).rows)
    except FormulaError:
        raise FormulaError("The ledger cannot tell whether this join repeats rows. Sum in a CTE, then join.") from None


def _number_rows(source: exp.Expr, alias: str) -> None:
    if isinstance(source.parent, exp.Subquery):
        source = source.parent
    numbered = exp.select("*", f"row_number() OVER () AS {_ROW}").from_(source.copy())
    source.replace(numbered.subquery(exp.to_identifier(alias, quoted=True)))


def _probe(select: exp.Expr, total: exp.Expr, row: exp.Column) -> exp.Select:
    """Finds a source row that adds to one group's sum more than once."""
    probe = exp.select("1")
    partitions = total.parent.args.get("partition_by") or [] if isinstance(total.parent, exp.Window) else []
    for clause in ("from_", "joins", "where"):
        probe.set(clause, select.copy().args.get(clause))
    probe = probe.where(exp.NEQ(this=exp.cast(exp.paren(total.this), "DOUBLE"), expression=exp.Literal.number(0)))
    if isinstance(total.parent, exp.Filter):
        probe = probe.where(total.parent.expression.this)
    probe = (
        probe.where(row.is_(exp.null()).not_()).group_by(row, *partitions, *_group_keys(select)).having("count(*) > 1")
    )
    visible: list[exp.Expr] = []
    holder: exp.Expr | None = select
    inner: exp.Expr | None = None
    while holder is not None:
        if isinstance(holder, exp.With) and inner is not None:
            visible[:0] = holder.expressions[: inner.index]
        elif isinstance(holder, exp.Query) and not isinstance(inner, exp.With):
            visible[:0] = holder.ctes
        holder, inner = holder.parent, holder
    if visible:
        probe.set("with_", exp.With(expressions=[cte.copy() for cte in visible]))
    return probe


def _group_keys(select: exp.Expr) -> list[exp.Expr]:
    group = select.args.get("group")
    if group is None:
        return []
    if group.args.get("all"):
        keys = [item.unalias() for item in select.expressions if not item.find(exp.AggFunc, exp.Window)]
    else:
        keys = [key for key in group.expressions if not isinstance(key, exp.Rollup | exp.Cube | exp.GroupingSets)]
    return [key for key in keys if key.find(exp.Column)]
