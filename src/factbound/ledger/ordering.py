"""Gives a query's rows a fixed order, without changing an order that its author gave them.

Engines return ties in any order, so a LIMIT or a result would otherwise differ from run to run.
"""

from sqlglot import exp

from factbound.errors import FormulaError

_SHUFFLING = ("group", "distinct", "joins", "qualify")
_HEEDS_ORDER = (
    *(exp.First, exp.Last, exp.AnyValue, exp.ArgMax, exp.ArgMin, exp.Mode, exp.ArrayAgg, exp.GroupConcat),
    *(exp.RowNumber, exp.Ntile, exp.Lag, exp.Lead, exp.FirstValue, exp.LastValue, exp.NthValue, exp.WindowSpec),
    *(exp.ApproxQuantile, exp.ApproxTopK),
)


def order_ties(tree: exp.Query, stored: set[str]) -> None:
    """`stored` names the facts whose rows are bound in the order that they have."""
    ordering = _Ordering(tree, stored)
    for query in list(tree.find_all(exp.Select, exp.SetOperation)):
        if query is tree or query.args.get("limit"):
            ordering.fix(query)


def heeds_row_order(tree: exp.Query) -> bool:
    """Whether it has a part that picks among tied rows by the order in which they come."""
    return any(
        isinstance(node, _HEEDS_ORDER)
        or (isinstance(node, exp.Distinct) and node.args.get("on"))
        or (isinstance(node, exp.Anonymous) and node.name.lower() == "arbitrary")
        for node in tree.walk()
    )


def without_order(query: exp.Query) -> exp.Query:
    """Spares the sort, for a reader that needs only to get the same rows."""
    if not any(map(query.args.get, ("limit", "offset"))) and not query.find(exp.Distinct):
        query.set("order", None)
    return query


class _Ordering:
    def __init__(self, tree: exp.Query, stored: set[str]) -> None:
        self._ctes: dict[str, exp.Query] = {cte.alias.casefold(): cte.this for cte in tree.find_all(exp.CTE)}
        self._stored = stored
        self._fixed: set[int] = set()

    def fix(self, query: exp.Query) -> None:
        if id(query) in self._fixed:
            return
        self._fixed.add(id(query))
        if query.args.get("order"):
            _order_fully(query)
        elif isinstance(query, exp.Union) and not query.args.get("distinct"):
            for branch in (query.left, query.right):
                self._fix_branch(branch)
        elif isinstance(query, exp.Select) and not any(map(query.args.get, _SHUFFLING)) and self._is_sorted(query):
            if inner := self._inner(query):
                self.fix(inner)
        elif query.args.get("limit") and self._is_sorted(query):
            raise FormulaError("A join or a grouping loses the order of its rows. Put ORDER BY beside the LIMIT.")
        elif query.args.get("from_") or isinstance(query, exp.SetOperation):
            _order_fully(query)

    def _fix_branch(self, branch: exp.Query) -> None:
        if isinstance(branch, exp.Subquery | exp.Union):
            self.fix(branch.unnest())  # type: ignore[arg-type]
        elif branch.args.get("group"):
            self.fix(branch)
            branch.replace(exp.Subquery()).set("this", branch)

    def _inner(self, query: exp.Query) -> exp.Query | None:
        """The CTE or subquery that it reads first."""
        clause = query.args.get("from_")
        source = clause.this.unnest() if clause and not clause.find(exp.Pivot) else None
        if isinstance(source, exp.Table):
            return self._ctes.get(source.name.casefold())
        return source if isinstance(source, exp.Query) else None

    def _is_sorted(self, query: exp.Query, depth: int = 0) -> bool:
        """Whether the rows that it reads have an order that someone meant."""
        clause, inner = query.args.get("from_"), self._inner(query)
        if inner is None or depth > len(self._ctes) + 8:
            return bool(clause and not clause.find(exp.Pivot) and clause.this.name.casefold() in self._stored)
        if inner.args.get("order") or (isinstance(inner, exp.Union) and not inner.args.get("distinct")):
            return True
        return not any(map(inner.args.get, _SHUFFLING)) and self._is_sorted(inner, depth + 1)


def _order_fully(query: exp.Query) -> None:
    order = query.args.get("order")
    if order and order.expressions[0].this.name.upper() == "ALL":
        return
    if any(select.is_star or select.find(exp.Columns) for select in query.selects):
        query.order_by("COLUMNS(*)" if order else "ALL", dialect="duckdb", copy=False)
    else:
        places = (exp.Ordered(this=exp.Literal.number(place + 1)) for place in range(len(query.selects)))
        query.order_by(*places, copy=False)
