"""Works out what kind of value each expression has, since one DuckDB operator may need several translations."""

from collections.abc import Iterable, Mapping

from sqlglot import exp
from sqlglot.optimizer.scope import Scope, traverse_scope

from factbound.data.engines.translation import functions

Schema = Mapping[str, Mapping[str, str]]
"""The kind of each column of each table, with names in lower case."""

_NARROW_TO_WIDE = ["", "text", "boolean", "integer", "decimal", "number", "interval", "date", "datetime"]
_Type = exp.DataType.Type
_KINDS = {
    "integer": exp.DataType.INTEGER_TYPES - {_Type.BIT},
    "decimal": {_Type.DECIMAL},
    "number": {_Type.DOUBLE, _Type.FLOAT},
    "date": {_Type.DATE},
    "datetime": {_Type.TIMESTAMP, _Type.TIMESTAMPNTZ, _Type.DATETIME},
    "boolean": {_Type.BOOLEAN},
    "text": exp.DataType.TEXT_TYPES,
}


def kind_of(node: exp.Expr) -> str:
    """Empty for NULL, and for what is not a value."""
    return str(node.meta.get("kind", ""))


def parse_type(name: str) -> exp.DataType:
    return exp.DataType.build("INTEGER" if name == '"NULL"' else name, dialect="duckdb", udt=True)


def kind_of_type(sql_type: exp.Expr) -> str:
    for kind, types in _KINDS.items():
        if sql_type.this in types:
            return kind
    raise functions.unsupported(f"The type {sql_type.sql('duckdb')}")


def mark_kinds(tree: exp.Expr, schema: Schema) -> None:
    scopes = {id(scope.expression): scope for scope in traverse_scope(tree)}
    marker = _Marker(schema, scopes)
    for node in reversed(list(tree.dfs())):
        marker.kind(node)
    for union in list(tree.find_all(exp.SetOperation)):
        marker.mark_nulls(union)


def _widest(kinds: Iterable[str]) -> str:
    return max(kinds, key=_NARROW_TO_WIDE.index, default="")


def _branches(query: exp.Expr) -> list[exp.Expr]:
    query = query.unnest()
    return [*_branches(query.left), *_branches(query.right)] if isinstance(query, exp.SetOperation) else [query]


class _Marker:
    def __init__(self, schema: Schema, scopes: Mapping[int, Scope]) -> None:
        self._schema, self._scopes = schema, scopes

    def kind(self, node: exp.Expr) -> str:
        if "kind" not in node.meta:
            node.meta["kind"] = self._infer(node)
        return kind_of(node)

    def mark_nulls(self, union: exp.Expr) -> None:
        """PostgreSQL would take a bare NULL in a UNION for text."""
        for branch in _branches(union):
            for place, item in enumerate(branch.expressions):
                if isinstance(value := item.unalias(), exp.Null) and not kind_of(value):
                    value.meta["kind"] = self._output(union, place)

    def _infer(self, node: exp.Expr) -> str:
        match node:
            case exp.Literal():
                return "text" if node.is_string else "integer" if node.is_int else self._fraction(node.name)
            case exp.Column():
                return self._column(node)
            case exp.Cast():
                return kind_of_type(node.to)
            case exp.Anonymous():
                return self._call(node)
            case exp.Case():
                values = [*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default")]
                return _widest(self.kind(value) for value in values if value)
            case exp.Boolean() | exp.Predicate() | exp.Connector() | exp.Not():
                return "boolean"
            case exp.Subquery():
                return self._output(node, 0)
            case exp.Paren() | exp.Neg() | exp.Alias() | exp.Window():
                return self.kind(node.this)
            case exp.Distinct():
                return _widest(map(self.kind, node.expressions))
        return ""

    @staticmethod
    def _fraction(digits: str) -> str:
        return "number" if "e" in digits.lower() else "decimal"

    def _call(self, node: exp.Anonymous) -> str:
        kinds = [self.kind(argument) for argument in node.expressions]
        result = functions.find(node.name, kinds).kind
        return kinds[0] if result == "first" else _widest(kinds) if result == "widest" else result

    def _output(self, query: exp.Expr, place: int) -> str:
        selects = (branch for branch in _branches(query) if isinstance(branch, exp.Select))
        return _widest(self.kind(select.selects[place]) for select in selects)

    def _column(self, column: exp.Column) -> str:
        holder = column.parent
        while holder is not None:
            scope = self._scopes.get(id(holder))
            source = scope.sources.get(column.table) if scope else None
            if isinstance(source, exp.Table):
                return self._schema.get(source.name, {}).get(column.name, "")
            if source is not None:
                names = source.outer_columns or _branches(source.expression)[0].named_selects  # type: ignore[attr-defined]
                return self._output(source.expression, names.index(column.name)) if column.name in names else ""
            holder = holder.parent
        return ""
