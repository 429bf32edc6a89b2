"""Turns back a sum whose rows a join has repeated."""

from collections.abc import Iterable, Iterator
from functools import cache

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from factbound.data import Dataset
from factbound.errors import FormulaError
from factbound.ledger.facts import Fact
from factbound.ledger.lineage import Lineage, value_parts, window_of
from factbound.ledger.probes import GROUPING_SETS, Route, miscounts
from factbound.ledger.sql import parse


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
        over_groups = window_of(total) and lineage.scope(total).expression.args.get("group")
        if over_groups or _aggregates(total.this):
            continue
        for routes in _by_branch(lineage, _routes(lineage, total.this)):
            # Quantity times a joined price is sound as long as one side's rows are not repeated.
            meets_joins = all(_meets_a_join(lineage, route) for route in routes)
            if meets_joins and all(finds_rows(sql) for route in routes for sql in miscounts(lineage, total, route)):
                raise _miscounted(total, routes[0][-1].name)


def _miscounted(total: exp.Sum, column: str) -> FormulaError:
    fault = f"A join repeats the rows that hold {column}, so its sum is too large"
    if isinstance(total.this, exp.Distinct):
        fault = f"sum(DISTINCT) drops rows whose {column} is equal"
    return FormulaError(f"{fault}. Aggregate each side to one row per key before joining, or filter with EXISTS.")


def _routes(lineage: Lineage, node: exp.Expr) -> Iterator[Route]:
    for column in dict.fromkeys(_columns(node)):
        source, definitions = lineage.source(column), lineage.definitions(column)
        if isinstance(source, Scope) and definitions and _can_follow(source.expression, definitions):
            for definition in definitions:
                yield from ([column, *route] for route in _routes(lineage, definition))
        elif source is not None:
            yield [column]


def _columns(node: exp.Expr) -> Iterator[exp.Column]:
    if isinstance(node, exp.Column):
        yield node
    elif not isinstance(node, exp.Query):
        for part in value_parts(node):
            yield from _columns(part)


def _can_follow(query: exp.Expr, definitions: list[exp.Expr]) -> bool:
    """Whether each value of a subquery's column comes from one row, whose number can be carried along with it."""
    if query.find(exp.Except, exp.Intersect, exp.Pivot, *GROUPING_SETS):
        return False
    if isinstance(cte := query.parent, exp.CTE):
        # The number splits merged rows again, which must not show in another use of the same CTE.
        is_shared = sum(table.name == cte.alias for table in query.root().find_all(exp.Table)) > 1
        if is_shared and query.find(exp.Group, exp.Distinct, exp.Union):
            return False
    return not any(_aggregates(definition) or definition.find(exp.Explode) for definition in definitions)


def _meets_a_join(lineage: Lineage, route: Route) -> bool:
    scopes = [lineage.scope(column) for column in route]
    is_own = route[-1].table in scopes[-1].selected_sources
    return is_own and any(len(scope.selected_sources) > 1 or scope.find(exp.Explode) for scope in scopes)


def _aggregates(node: exp.Expr) -> bool:
    parts = node.walk(prune=lambda part: isinstance(part, exp.Query))
    return any(isinstance(part, exp.AggFunc) and not window_of(part) for part in parts)


def _by_branch(lineage: Lineage, routes: Iterable[Route]) -> list[list[Route]]:
    """Each branch of a union adds rows of its own, so a sound branch does not excuse another."""
    groups: dict[tuple[int, ...], list[Route]] = {}
    for route in routes:
        scopes = map(lineage.scope, route[1:])
        groups.setdefault(tuple(id(scope) for scope in scopes if scope.is_set_operation), []).append(route)
    in_every_branch = groups.pop((), []) if len(groups) > 1 else []
    return [[*branch, *in_every_branch] for branch in groups.values()]
