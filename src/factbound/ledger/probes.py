"""Variants of a query that ask the engine what only the data can tell."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from factbound.data import Profile
from factbound.ledger.lineage import Lineage, branches, window_of
from factbound.ledger.sql import DIALECT

Route = list[exp.Column]
"""A summed column, then the columns that it stands for in ever deeper subqueries."""

GROUPING_SETS = (exp.Rollup, exp.Cube, exp.GroupingSets)
_ROW = "factbound_row"
_LARGEST_TO_REVERSE = 1_000_000


def reverse_tables(tree: exp.Query, profile: Profile) -> None:
    """Has the query read its tables from the last row up. The engine's threads shuffle larger ones by themselves."""
    own = {cte.alias.casefold() for cte in tree.find_all(exp.CTE)}
    small = {table.name.casefold(): table for table in profile.tables if table.rows <= _LARGEST_TO_REVERSE}
    for source in list(tree.find_all(exp.Table)):
        if (table := small.get(source.name.casefold())) and source.name.casefold() not in own:
            rows = _numbered(exp.table_(table.name, quoted=True)).subquery("numbered")
            columns = (exp.column(column.name, quoted=True) for column in table.columns)
            _read_instead(source, exp.select(*columns).from_(rows).order_by(f"{_ROW} DESC"))


def miscounts(lineage: Lineage, total: exp.Sum, route: Route) -> Iterator[str]:
    """Queries that all find a row only if the sum does not take each row at the route's end once.

    Those rows are numbered, and the number is carried up to the sum.
    """
    scopes = [lineage.scope(column) for column in route]
    twin = dict(zip(map(id, lineage.tree.walk()), lineage.tree.copy().walk(), strict=True))
    _number_rows(twin[id(scopes[-1].selected_sources[route[-1].table][0])])
    for scope, column in zip(scopes[1:], route[1:], strict=True):
        _carry_up(twin[id(scope.expression)], exp.column(_ROW, column.table, quoted=True))
    select, row = twin[id(scopes[0].expression)], exp.column(_ROW, route[0].table, quoted=True)
    for probe in _probes(select, twin[id(total)], row):
        yield _in_context(probe, select, scopes[0]).sql(DIALECT)


def _numbered(source: exp.Expr) -> exp.Select:
    return exp.select("*", f"row_number() OVER () AS {_ROW}").from_(source)


def _read_instead(source: exp.Expr, rows: exp.Select) -> None:
    """Puts a query in the place of a table or subquery, under the same name."""
    kept = {key: source.args.get(key) for key in ("alias", "joins", "pivots")}
    kept["alias"] = kept["alias"] or exp.TableAlias(this=exp.to_identifier(source.name, quoted=True))
    source.replace(exp.Subquery(this=rows, **kept))


def _number_rows(source: exp.Expr) -> None:
    if isinstance(source, exp.Query) and isinstance(source.parent, exp.Subquery):
        source = source.parent
    alone = source.copy()
    alone.set("joins", None)
    _read_instead(source, _numbered(alone))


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
    """The first serves every sum over these rows, and mostly finds none. The second skips rows that add nothing."""
    rows, window = _rows_of(select).where(row.is_(exp.null()).not_()), window_of(total)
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
        keys = [key for key in group.expressions if not isinstance(key, GROUPING_SETS)]
    return [key for key in keys if key.find(exp.Column)]
