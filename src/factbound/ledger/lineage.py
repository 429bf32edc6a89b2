"""Follows a query's columns back to where their values come from."""

from collections.abc import Iterator
from typing import cast

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.scope import Scope, traverse_scope
from sqlglot.schema import MappingSchema

from factbound.data import Profile
from factbound.errors import FormulaError
from factbound.ledger.sql import DIALECT, Query

_SAME_KIND_AS_EVERY_ARGUMENT = (exp.Coalesce, exp.Greatest, exp.Least, exp.Array, exp.Struct, exp.Concat, exp.ConcatWs)
_DECIDES_ONLY = (
    *(exp.Predicate, exp.Connector, exp.Not, exp.Count, exp.CountIf, exp.Ntile, exp.ArrayPosition, exp.ArrayContains),
    *(exp.DateDiff, exp.Interval, exp.ToDays, exp.DateFromParts, exp.TimestampFromParts, exp.StrToTime),
)
_SYNONYMS: dict[str, type[exp.Expr]] = {
    **dict.fromkeys(("fsum", "kahan_sum", "sumkahan"), exp.Sum),
    **dict.fromkeys(("mean", "favg"), exp.Avg),
    "add": exp.Add,
    "subtract": exp.Sub,
    "multiply": exp.Mul,
    "divide": exp.IntDiv,
    "list_position": exp.ArrayPosition,
}


class Lineage:
    """A copy of a query with every column tied to its source."""

    def __init__(self, query: Query, profile: Profile) -> None:
        from sqlglot.optimizer.qualify import qualify  # Slow to load, and a run with no model checks no formula.

        tree = cast(exp.Query, query.tree.transform(_usual_spelling))
        named = {table.name.lower() for table in tree.find_all(exp.Table)}
        tables: dict[str, object] = {
            table.name.lower(): {column.name.lower(): "UNKNOWN" for column in table.columns}
            for table in profile.tables
            if table.name.lower() in named
        }
        self._data = set(tables)
        try:
            schema = MappingSchema(tables, dialect=DIALECT, normalize=False)
            self.tree = qualify(tree, dialect=DIALECT, schema=schema, validate_qualify_columns=False)
            self._scopes = {id(scope.expression): scope for scope in traverse_scope(self.tree)}
        except SqlglotError as error:
            raise FormulaError(f"The ledger cannot trace this query ({error}). Write it in plainer SQL.") from None
        names = {name.lower() for name in query.uses}
        self._trusted = {id(cte.this) for cte in self.tree.ctes if cte.alias in names}

    def sums(self) -> list[exp.Sum]:
        """Those of the query itself, and not of the facts that it reads."""
        own = self.tree.walk(prune=lambda node: id(node) in self._trusted)
        return [node for node in own if isinstance(node, exp.Sum)]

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
        if clause and clause.find(exp.GenerateSeries):
            sources += [self.scope(bound) for bound in clause.find_all(exp.Select)]
        return any(
            self.is_data(source) or (isinstance(source, Scope) and self.reads_data(source)) for source in sources
        )

    def definitions(self, column: exp.Column) -> list[exp.Expr]:
        """The expressions behind a column of a subquery: one for each branch of a union."""
        source = self.source(column)
        if not isinstance(source, Scope) or not isinstance(source.expression, exp.Query):
            return self._pivoted(column)
        return _named_outputs(source.expression, column.name)

    def _pivoted(self, column: exp.Column) -> list[exp.Expr]:
        """The expressions whose values a PIVOT or an UNPIVOT rearranges. sqlglot does not say which goes where."""
        scope = self.scope(column)
        if not (pivot := scope.find(exp.Pivot)):
            return []
        moved = [*pivot.expressions, *(pivot.fields if pivot.unpivot else ())]
        names = {name.name for part in moved for name in part.find_all(exp.Identifier)}
        inner = [s.expression for s in scope.sources.values() if isinstance(s, Scope) and not self.is_data(s)]
        inner += [pivot.this.unnest()] if pivot.this else []
        return [item.unalias() for query in inner for item in query.expressions if item.alias in names]

    def ingredients(self, node: exp.Expr) -> Iterator[exp.Expr]:
        """The node, and every part of the query whose value can end up in it."""
        pending, seen = [node], set()
        while pending:
            if id(node := pending.pop()) not in seen:
                seen.add(id(node))
                yield node
                if not isinstance(node, exp.Column):
                    pending += value_parts(node)
                elif not self.is_data(self.source(node)):
                    pending += self.definitions(node)


def _usual_spelling(node: exp.Expr) -> exp.Expr:
    if isinstance(node, exp.Anonymous) and (kind := _SYNONYMS.get(node.name.lower())):
        arguments = (argument.transform(_usual_spelling) for argument in node.expressions)
        call = kind(**dict(zip(("this", "expression"), arguments, strict=False)))
        return exp.Paren(this=call) if isinstance(call, exp.Binary) else call
    if isinstance(node, exp.Order) and isinstance(node.parent, exp.Sum):
        return cast(exp.Expr, node.this)
    return node


def window_of(call: exp.Expr) -> exp.Window | None:
    while isinstance(call.parent, exp.Filter | exp.IgnoreNulls):
        call = call.parent
    return call.parent if isinstance(call.parent, exp.Window) and call.arg_key == "this" else None


def branches(query: exp.Expr) -> list[exp.Expr]:
    """The SELECTs of a union, or else the query itself."""
    query = query.unnest()
    return branches(query.left) + branches(query.right) if isinstance(query, exp.SetOperation) else [query]


def outputs(query: exp.Expr, place: int) -> list[exp.Expr]:
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        if not query.args.get("by_name"):
            return outputs(query.left, place) + outputs(query.right, place)
        name, sides = query.named_selects[place], (query.left, query.right)
        return [output for side in sides for output in _named_outputs(side, name)]
    selects = query.selects if isinstance(query, exp.Query) else []
    return [select.unalias() for select in selects[place : place + 1]]


def _named_outputs(query: exp.Query, name: str) -> list[exp.Expr]:
    names = query.named_selects
    return outputs(query, names.index(name)) if name in names else []


def value_parts(node: exp.Expr) -> Iterator[exp.Expr]:
    """The children whose values end up in this node's value, as opposed to conditions and settings."""
    if isinstance(node, _DECIDES_ONLY):
        return
    if isinstance(node, exp.Query):
        yield from outputs(node, 0)
    elif isinstance(node, exp.Case | exp.If):
        results = [branch.args["true"] for branch in node.args.get("ifs", [node])]
        yield from filter(None, [*results, node.args.get("default"), node.args.get("false")])
    elif isinstance(node, exp.Filter | exp.Window | exp.Nullif | exp.Pow | exp.Bracket | exp.Cast | exp.Order):
        yield node.this
    elif isinstance(node, exp.WithinGroup):
        yield from (ordered.this for ordered in node.expression.expressions)
    elif isinstance(node, exp.Func) and not isinstance(node, _SAME_KIND_AS_EVERY_ARGUMENT):
        arguments = list(node.iter_expressions())
        typed = [argument for argument in arguments if not argument.find(exp.Column, exp.Query, exp.Count, exp.Lambda)]
        settings = [argument for argument in typed if _is_setting(argument, node)] if typed != arguments else []
        yield from (argument for argument in arguments if argument not in settings)
    else:
        yield from node.iter_expressions()


def _is_setting(argument: exp.Expr, call: exp.Expr) -> bool:
    """A typed argument that says how a function works, as the 2 of round(x, 2) does."""
    if isinstance(call, exp.Log):
        return argument.arg_key == "this"
    is_first = argument is (call.expressions[0] if isinstance(call, exp.Anonymous) else call.this)
    return not (is_first or argument.arg_key in ("default", "replacement"))
