"""Writes the query for the engine, refusing any syntax that is not listed here."""

from sqlglot import exp
from sqlglot.errors import ErrorLevel

from factbound.data.engines.translation import functions
from factbound.data.engines.translation.functions import unsupported
from factbound.data.engines.translation.kinds import kind_of

_SHARED_TYPES = {"integer": "BIGINT", "date": "DATE", "boolean": "BOOLEAN", "decimal": "DECIMAL(19, 4)"}
TYPES = {
    "postgres": _SHARED_TYPES | {"number": "DOUBLE PRECISION", "text": "TEXT", "datetime": "TIMESTAMP"},
    "duckdb": _SHARED_TYPES | {"number": "DOUBLE", "text": "VARCHAR", "datetime": "TIMESTAMP"},
    "spark": _SHARED_TYPES | {"number": "DOUBLE", "text": "STRING", "datetime": "TIMESTAMP_NTZ"},
}
# What means the same on every engine, so that sqlglot can write it.
_STANDARD = {
    *(exp.Select, exp.Union, exp.Intersect, exp.Except, exp.Subquery, exp.With, exp.CTE, exp.Values, exp.Tuple),
    *(exp.From, exp.Join, exp.Table, exp.TableAlias, exp.Where, exp.Having, exp.Order, exp.Limit, exp.Offset),
    *(exp.Group, exp.Rollup, exp.Cube, exp.GroupingSets, exp.Distinct, exp.WindowSpec),
    *(exp.Alias, exp.Column, exp.Literal, exp.Boolean, exp.Null, exp.Paren, exp.Neg, exp.Case, exp.If),
    *(exp.And, exp.Or, exp.Not, exp.Is, exp.In, exp.Between, exp.Exists),
    *(exp.EQ, exp.NEQ, exp.LT, exp.LTE, exp.GT, exp.GTE, exp.NullSafeEQ, exp.NullSafeNEQ),
}
_NEED_ORDER = {"rownumber", "rank", "denserank", "percentrank", "cumedist", "ntile", "lag", "lead"}
_NUMBER = r"'^\s*[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?\s*$'"
_MAX_LENGTH = 5_000_000


class Writer:
    def __init__(self, dialect: str) -> None:
        self._dialect, self._types = dialect, TYPES[dialect]
        self._names: dict[str, str] = {}

    def name(self, written: str) -> str:
        """Made-up names need no quoting, fit every engine's limits, and cannot name anything on the server."""
        return self._names.setdefault(written, f"factbound_{len(self._names)}")

    def sql(self, node: exp.Expr) -> str:
        text = self._written(node).sql(self._dialect, copy=False, comments=False, unsupported_level=ErrorLevel.RAISE)
        if len(text) > _MAX_LENGTH:
            raise unsupported("A query this long")
        return text

    def _written(self, node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Identifier):
            return exp.to_identifier(self.name(node.name))
        if (text := self._own_text(node)) is not None:
            return exp.Var(this=text)
        if type(node) not in _STANDARD or node.args.get("method") or node.args.get("by_name"):
            raise unsupported(node.text("method") or node.sql("duckdb")[:60])
        for child in list(node.iter_expressions()):
            if (written := self._written(child)) is not child:
                child.replace(written)
        return node

    def _own_text(self, node: exp.Expr) -> str | None:
        match node:
            case exp.Anonymous():
                return self._call(node)
            case exp.Window() if isinstance(node.this, exp.Anonymous):
                return self._call(node.this, self._over(node))
            case exp.Cast():
                return self._explicit_cast(node)
            case exp.Null() if kind_of(node) in self._types:
                return f"CAST(NULL AS {self._types[kind_of(node)]})"
            case exp.Ordered():
                nulls = "FIRST" if node.args.get("nulls_first") else "LAST"
                return f"{self.sql(node.this)} {'DESC' if node.args.get('desc') else 'ASC'} NULLS {nulls}"
            case exp.Alias() if kind_of(node) == "text" and self._dialect == "postgres":
                return f'({self.sql(node.this)}) COLLATE "C" AS {self.name(node.alias)}'
            case exp.Table() if "select" in node.meta:
                if node.alias_column_names or any(node.args.get(part) for part in ("sample", "pivots", "joins")):
                    raise unsupported(node.sql("duckdb")[:60])
                return f"({node.meta['select']}) AS {self.name(node.alias_or_name)}"
        return None

    def _operand(self, node: exp.Expr) -> str:
        text = self.sql(node)
        return f"({text})" if isinstance(node, exp.Predicate | exp.Connector | exp.Not | exp.Neg) else text

    def _call(self, node: exp.Expr, over: str = "") -> str:
        arguments, kinds = node.expressions, [kind_of(argument) for argument in node.expressions]
        template = functions.find(node.name, kinds).templates[self._dialect]
        distinct = bool(arguments) and isinstance(arguments[0], exp.Distinct)
        if distinct and ("{distinct}" not in template or len(arguments := arguments[0].expressions) != 1):
            raise unsupported(f"{node.name}(DISTINCT …)")
        texts = [self._operand(argument) for argument in arguments]
        doubles = {name: self._cast(text, kind, "number") for name, text, kind in zip("xy", texts, kinds, strict=False)}
        return template.format(
            *texts,
            **doubles,
            t=self._cast(texts[0], kinds[0], "datetime") if texts else "",
            all=", ".join(texts),
            texts=", ".join(f"CAST({text} AS {self._types['text']})" for text in texts),
            over=over,
            distinct="DISTINCT " if distinct else "",
            double=self._types["number"],
            text=self._types["text"],
            timestamp=self._types["datetime"],
        )

    def _over(self, window: exp.Window) -> str:
        groups = ", ".join(map(self.sql, window.args.get("partition_by") or ()))
        order, frame = window.args.get("order"), window.args.get("spec")
        keys = ", ".join(map(self.sql, order.expressions)) if order else "1 + 0" * (window.this.name in _NEED_ORDER)
        parts = [groups and f"PARTITION BY {groups}", keys and f"ORDER BY {keys}", frame and self.sql(frame)]
        return f" OVER ({' '.join(filter(None, parts))})"

    def _explicit_cast(self, node: exp.Cast) -> str:
        source, target, value = kind_of(node.this), kind_of(node), self._operand(node.this)
        if target == "decimal":
            digits = ", ".join(str(int(size.name)) for size in node.to.expressions) or "18, 3"
            return f"CAST({value} AS DECIMAL({digits}))"
        if not (isinstance(node, exp.TryCast) and source == "text"):
            return self._cast(value, source, target)
        if target in ("integer", "number"):
            is_number = f"{value} ~ {_NUMBER}"
            number = f"CASE WHEN {is_number} THEN CAST({value} AS NUMERIC) END"
            if self._dialect == "spark":
                number = f"try_cast({value} AS {'DECIMAL(38, 10)' if target == 'integer' else 'DOUBLE'})"
            return self._cast(number, "decimal", target)
        if self._dialect == "postgres":
            raise unsupported(f"TRY_CAST to {target}")
        return f"try_cast({value} AS {self._types[target]})"

    def _cast(self, value: str, source: str, target: str) -> str:
        if source == target and source in ("number", "date", "datetime"):
            return value
        if {source, target} in ({"boolean", "integer"}, {"boolean", "number"}):
            value = f"CAST({value} AS INT)" if source == "boolean" else f"({value} <> 0)"
        elif target == "integer" and source in ("number", "decimal") and self._dialect == "spark":
            value = f"{'bround' if source == 'number' else 'round'}({value})"  # Spark alone would cut the fraction off.
        return f"CAST({value} AS {self._types[target]})"
