"""Follows a query's columns back to where their values come from."""

from collections.abc import Iterator, Sequence

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify import qualify
from sqlglot.optimizer.scope import Scope, traverse_scope
from sqlglot.schema import MappingSchema

from factbound.data import Profile
from factbound.errors import FormulaError
from factbound.ledger.sql import DIALECT

_SAME_KIND_AS_EVERY_ARGUMENT = (exp.Coalesce, exp.Greatest, exp.Least, exp.Array, exp.Tuple)
_DECIDES_ONLY = (exp.Predicate, exp.Connector, exp.Not, exp.Count, exp.CountIf, exp.DateDiff, exp.Interval)


class Lineage:
    """A copy of a query with every column tied to its source."""

    def __init__(self, tree: exp.Query, profile: Profile, trusted: Sequence[str] = ()) -> None:
        named = {table.name.lower() for table in tree.find_all(exp.Table)}
        tables: dict[str, object] = {
            table.name.lower(): {column.name.lower(): "UNKNOWN" for column in table.columns}
            for table in profile.tables
            if table.name.lower() in named
        }
        self._data = set(tables)
        try:
            schema = MappingSchema(tables, dialect=DIALECT, normalize=False)
            self.tree = qualify(tree.copy(), dialect=DIALECT, schema=schema, validate_qualify_columns=False)
            self._scopes = {id(scope.expression): scope for scope in traverse_scope(self.tree)}
        except SqlglotError as error:
            raise FormulaError(f"The ledger cannot trace this query ({error}). Write it in plainer SQL.") from None
        names = {name.lower() for name in trusted}
        self._trusted = {id(cte.this) for cte in self.tree.ctes if cte.alias in names}

    def scope(self, node: exp.Expr) -> Scope:
        inner: exp.Expr | None = node
        while inner is not None and id(inner) not in self._scopes:
            inner = inner.parent
        return self._scopes[id(inner if inner is not None else self.tree.unnest())]

    def source(self, column: exp.Column) -> exp.Table | Scope | None:
        scope: Scope | None = self.scope(column)
        while scope and column.table not in scope.sources:
            scope = scope.parent
        return scope.sources[column.table] if scope else None

    def is_data(self, source: exp.Table | Scope | None) -> bool:
        """Whether it is one of the run's tables, or a fact that has passed these checks already."""
        if isinstance(source, Scope):
            return id(source.expression) in self._trusted
        return source is not None and source.name in self._data

    def reads_data(self, scope: Scope) -> bool:
        sources = [source for _, source in scope.selected_sources.values()] + list(scope.set_operation_scopes)
        clause = scope.expression.args.get("from_")
        if clause and clause.find(exp.Pivot):
            # sqlglot does not follow a PIVOT to what it reads, so that is looked up by name.
            sources += [scope.cte_sources.get(table.name, table) for table in clause.find_all(exp.Table)]
        return any(
            self.is_data(source) or (isinstance(source, Scope) and self.reads_data(source)) for source in sources
        )

    def definitions(self, column: exp.Column) -> list[exp.Expr]:
        """The expressions behind a column of a subquery: one for each branch of a union."""
        source = self.source(column)
        if not isinstance(source, Scope) or not isinstance(source.expression, exp.Query):
            return []
        names = source.expression.named_selects
        return outputs(source.expression, names.index(column.name)) if column.name in names else []


def outputs(query: exp.Expr, place: int) -> list[exp.Expr]:
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        return outputs(query.left, place) + outputs(query.right, place)
    selects = query.selects if isinstance(query, exp.Query) else []
    return [select.unalias() for select in selects[place : place + 1]]


def value_parts(node: exp.Expr) -> Iterator[exp.Expr]:
    """The children whose values end up in this node's value, as opposed to conditions and settings."""
    if isinstance(node, _DECIDES_ONLY):
        return
    if isinstance(node, exp.Query):
        yield from outputs(node, 0)
    elif isinstance(node, exp.Case | exp.If):
        branches = [branch.args["true"] for branch in node.args.get("ifs", [node])]
        yield from filter(None, [*branches, node.args.get("default"), node.args.get("false")])
    elif isinstance(node, exp.Filter | exp.Window | exp.Nullif | exp.Pow | exp.Bracket | exp.Cast):
        yield node.this
    elif isinstance(node, exp.WithinGroup):
        yield from (ordered.this for ordered in node.expression.expressions)
    elif isinstance(node, exp.Func) and not isinstance(node, _SAME_KIND_AS_EVERY_ARGUMENT):
        yield from (child for child in node.iter_expressions() if not child.is_number and not child.is_string)
    else:
        yield from node.iter_expressions()
