"""Whether the data can change the value of a part of a query."""

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from factbound.ledger.lineage import Lineage, outputs

_COUNTS_ROWS = (exp.Count, exp.Sum, exp.Exists, exp.RowNumber, exp.Rank, exp.DenseRank, exp.Ntile)


class Dependence:
    def __init__(self, lineage: Lineage) -> None:
        self._lineage = lineage
        self._known: dict[int, bool] = {}

    def varies(self, node: exp.Expr) -> bool:
        if id(node) not in self._known:
            self._known[id(node)] = True  # A recursive query refers to itself.
            self._known[id(node)] = self._node_varies(node)
        return self._known[id(node)]

    def counts_chosen_rows(self, node: exp.Expr) -> bool:
        """count(*) of all that a LIMIT or a typed range lets through."""
        if isinstance(node, exp.Column) and not self._lineage.is_data(self._lineage.source(node)):
            definitions = self._lineage.definitions(node)
            return len(definitions) == 1 and self.counts_chosen_rows(definitions[0])
        select = node.parent_select
        if not isinstance(node, exp.Count) or select is None or any(map(select.args.get, ("where", "group"))):
            return False
        if not isinstance(node.this, exp.Star) or any(join.args.get("on") for join in select.args.get("joins") or []):
            return False
        sources = [source for _, source in self._lineage.scope(node).selected_sources.values()]
        return all(map(self._has_chosen_rows, sources))

    def _has_chosen_rows(self, source: exp.Table | Scope) -> bool:
        if self._lineage.is_data(source):
            return False
        if not isinstance(source, Scope):
            return not source.find(exp.Column)
        return bool(source.expression.args.get("limit"))

    def _node_varies(self, node: exp.Expr) -> bool:
        if isinstance(node, exp.Column):
            return self._column_varies(node)
        if isinstance(node, exp.Null):
            return isinstance(node.parent, exp.Alias | exp.Select)
        if isinstance(node, exp.Query):
            return all(self.varies(output) for output in outputs(node, 0))
        if isinstance(node, exp.Sub | exp.Div) and node.left.unnest() == node.right.unnest():
            return False
        if isinstance(node, _COUNTS_ROWS):
            counted = node.this if isinstance(node, exp.Exists) else node
            return self._lineage.reads_data(self._lineage.scope(counted))
        return any(self.varies(child) for child in node.iter_expressions())

    def _column_varies(self, column: exp.Column) -> bool:
        source = self._lineage.source(column)
        if self._lineage.is_data(source):
            return True
        if definitions := self._lineage.definitions(column):
            return all(self.varies(definition) for definition in definitions)
        if isinstance(source, Scope) and not isinstance(source.expression, exp.Query):
            return any(self.varies(part) for part in source.expression.find_all(exp.Column, exp.Query))
        if isinstance(source, exp.Table) and not source.args.get("pivots"):
            return any(self.varies(part) for part in source.find_all(exp.Query))
        return self._lineage.reads_data(source if isinstance(source, Scope) else self._lineage.scope(column))
