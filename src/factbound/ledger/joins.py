"""Turns back a sum whose rows a join has repeated. The engine is asked, since only the data can tell.

The rows that hold the summed column are numbered, and the number is carried up to the sum, where none may come twice.
"""

from collections.abc import Callable, Iterator
from functools import cache

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from factbound.data import Dataset
from factbound.errors import FormulaError
from factbound.ledger.facts import Fact
from factbound.ledger.lineage import Lineage, branches, value_parts
from factbound.ledger.repeatable import numbered, read_instead
from factbound.ledger.sql import DIALECT, parse

Route = list[exp.Column]
"""A summed column, then the columns that it stands for in ever deeper subqueries."""

_ROW = "factbound_row"
_GROUPING_SETS = (exp.Rollup, exp.Cube, exp.GroupingSets)


def can_repeat_rows(tree: exp.Expr) -> bool:
    return bool(tree.find(exp.Join, exp.Explode))


def passes_rows_on(fact: Fact) -> bool:
    """Whether a later sum over this fact could be inflated by a join inside it."""
    return fact.kind == "sql" and not any(map(_aggregates, parse(fact.formula).selects))


def check_joins(lineage: Lineage, dataset: Dataset) -> None:
    @cache
    def finds_rows(sql: str) -> bool:
        try:
            return bool(dataset.query(sql, max_rows=0).truncated)
        except FormulaError:
            raise FormulaError("The ledger cannot tell if this join repeats rows. Sum in a CTE, then join.") from None

    for total in lineage.sums():
        over_groups = isinstance(total.parent, exp.Window) and lineage.scope(total).expression.args.get("group")
        if over_groups or _aggregates(total.this):
            continue
        for routes in _by_branch(lineage, list(_routes(lineage, total.this))):
            # Quantity times a joined price is sound as long as one side's rows are not repeated.
            if all(_is_miscounted(lineage, total, route, finds_rows) for route in routes):
                is_distinct = isinstance(total.this, exp.Distinct)
                fault = (
                    "sum(DISTINCT) drops rows that share a value of" if is_distinct else "A join repeats the rows of"
                )
                raise FormulaError(
                    f"{fault} {routes[0][-1].name}, so its sum is wrong. Aggregate each side to one row per key "
                    "before joining, or filter with EXISTS."
                )


def _routes(lineage: Lineage, node: exp.Expr) -> Iterator[Route]:
    if not isinstance(node, exp.Column):
        for part in () if isinstance(node, exp.Query) else value_parts(node):
            yield from _routes(lineage, part)
        return
    source, definitions = lineage.source(node), lineage.definitions(node)
    if isinstance(source, Scope) and definitions and _keeps_values(source.expression, definitions):
        for definition in definitions:
            yield from ([node, *route] for route in _routes(lineage, definition))
    elif source is not None:
        yield [node]


def _keeps_values(query: exp.Expr, definitions: list[exp.Expr]) -> bool:
    """Whether each value of a subquery's column comes from one of the rows that it reads."""
    clause = query.find_ancestor(exp.With)
    if (clause and clause.recursive) or query.find(exp.Except, exp.Intersect, exp.Pivot, *_GROUPING_SETS):
        return False
    return not any(_aggregates(definition) or definition.find(exp.Explode) for definition in definitions)


def _aggregates(node: exp.Expr) -> bool:
    parts = node.walk(prune=lambda part: isinstance(part, exp.Query))
    return any(isinstance(part, exp.AggFunc) and not _window_of(part) for part in parts)


def _window_of(call: exp.Expr) -> exp.Window | None:
    while isinstance(call.parent, exp.Filter | exp.IgnoreNulls):
        call = call.parent
    return call.parent if isinstance(call.parent, exp.Window) and call.arg_key == "this" else None


def _by_branch(lineage: Lineage, routes: list[Route]) -> list[list[Route]]:
    """Each branch of a union adds rows of its own, so a sound branch does not excuse another."""
    groups: dict[tuple[int, ...], list[Route]] = {}
    for route in routes:
        scopes = map(lineage.scope, route[1:])
        groups.setdefault(tuple(id(scope) for scope in scopes if scope.is_set_operation), []).append(route)
    return list(groups.values())


def _is_miscounted(lineage: Lineage, total: exp.Sum, route: Route, finds_rows: Callable[[str], bool]) -> bool:
    scopes = [lineage.scope(column) for column in route]
    origin = scopes[-1].selected_sources.get(route[-1].table)
    if origin is None or not any(len(scope.selected_sources) > 1 or scope.find(exp.Explode) for scope in scopes):
        return False
    twin = dict(zip(map(id, lineage.tree.walk()), lineage.tree.copy().walk(), strict=True))
    _number_rows(twin[id(origin[0])])
    for scope, column in zip(scopes[1:], route[1:], strict=True):
        _carry_up(twin[id(scope.expression)], exp.column(_ROW, column.table, quoted=True))
    select, row = twin[id(scopes[0].expression)], exp.column(_ROW, route[0].table, quoted=True)
    # The first probe is the same for every sum over these rows, and mostly settles the matter.
    probes = _probes(select, twin[id(total)], row)
    return all(finds_rows(_in_context(probe, select, scopes[0]).sql(DIALECT)) for probe in probes)


def _number_rows(source: exp.Expr) -> None:
    if isinstance(source, exp.Query) and isinstance(source.parent, exp.Subquery):
        source = source.parent
    alone = source.copy()
    alone.set("joins", None)
    read_instead(source, numbered(alone, _ROW))


def _carry_up(select: exp.Expr, row: exp.Column) -> None:
    whole = select
    while isinstance(whole.parent, exp.SetOperation | exp.Subquery):
        whole = whole.parent
    for branch in branches(whole):
        branch.append("expressions", exp.alias_(row if branch is select else exp.null(), _ROW))
    if (group := select.args.get("group")) and not group.args.get("all"):
        group.append("expressions", row.copy())
    # sqlglot turns USING into ON, and leaves the key ambiguous in QUALIFY.
    keys = {key.name: key for join in select.args.get("joins") or [] for key in join.find_all(exp.Column)}
    for column in (select.args.get("qualify") or exp.null()).find_all(exp.Column):
        if not column.table and column.name in keys:
            column.set("table", exp.to_identifier(keys[column.name].table, quoted=True))


def _probes(select: exp.Expr, total: exp.Expr, row: exp.Column) -> Iterator[exp.Select]:
    """Ever narrower queries for a source row that adds to one group's sum more than once."""
    rows, window = _rows_of(select).where(row.is_(exp.null()).not_()), _window_of(total)
    keys = [*_group_keys(select), *(window.args.get("partition_by") or [] if window else [])]
    value = total.this
    if isinstance(value, exp.Distinct):
        value = value.expressions[0]
        rows = rows.group_by(value, *keys).having(exp.Count(this=exp.Distinct(expressions=[row])) > 1)
    else:
        rows = rows.group_by(row, *keys).having("count(*) > 1")
    yield rows
    rows = rows.where(exp.cast(exp.paren(value), "DOUBLE").neq(0))
    yield rows.where(total.parent.expression.this) if isinstance(total.parent, exp.Filter) else rows


def _rows_of(select: exp.Expr) -> exp.Select:
    clauses = select.copy().args
    return exp.Select(expressions=[exp.true()], **{key: clauses.get(key) for key in ("from_", "joins", "where")})


def _in_context(probe: exp.Select, select: exp.Expr, scope: Scope) -> exp.Select:
    """The probe with the outer rows and the CTEs that the select can see."""
    if scope.is_correlated_subquery and (outer := select.parent_select):
        probe = _rows_of(outer).where(exp.Exists(this=probe.copy()))
    visible: list[exp.Expr] = []
    holder: exp.Expr | None = select
    inner: exp.Expr | None = None
    while holder is not None:
        if isinstance(holder, exp.With) and inner is not None:
            visible[:0] = holder.expressions[: inner.index]
        elif isinstance(holder, exp.Query) and not isinstance(inner, exp.With):
            visible[:0] = holder.ctes
        holder, inner = holder.parent, holder
    recursive = any(cte.parent and cte.parent.args.get("recursive") for cte in visible)
    probe = probe.copy()
    if visible:
        probe.set("with_", exp.With(expressions=[cte.copy() for cte in visible], recursive=recursive))
    return probe


def _group_keys(select: exp.Expr) -> list[exp.Expr]:
    group = select.args.get("group")
    if group is None:
        return []
    if group.args.get("all"):
        keys = [item.unalias() for item in select.expressions if not item.find(exp.AggFunc, exp.Window)]
    else:
        keys = [key for key in group.expressions if not isinstance(key, _GROUPING_SETS)]
    return [key for key in keys if key.find(exp.Column)]
