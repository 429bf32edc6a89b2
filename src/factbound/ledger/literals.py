"""Turns back SQL whose result was typed rather than computed."""

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from factbound.errors import FormulaError
from factbound.ledger.constants import NO_DATA, is_conversion, is_offset, typed_constant
from factbound.ledger.facts import Cell, Computed, is_numeric, is_temporal
from factbound.ledger.lineage import Lineage, outputs, value_parts

_SCALING = (exp.Mul, exp.Div, exp.IntDiv, exp.Mod)
_TRANSPARENT = (exp.Paren, exp.Neg, exp.Cast)
_UNREPEATABLE = (exp.Rand, exp.Uuid, exp.CurrentDate, exp.CurrentTime, exp.CurrentTimestamp, exp.Localtimestamp)
_CODING = (exp.If, exp.Case, exp.Least, exp.Greatest)
_MAX_CODE = 12


def check_repeatable(tree: exp.Query) -> None:
    clock = any(call.name.lower() in ("now", "today") for call in tree.find_all(exp.Anonymous))
    if clock or tree.find(*_UNREPEATABLE):
        raise FormulaError("A formula must give the same result each time: no clock and no random numbers.")
    if any(not sample.args.get("seed") for sample in tree.find_all(exp.TableSample)):
        raise FormulaError("A sample needs a seed. Or use ORDER BY hash(column) LIMIT n.")


def check_literals(lineage: Lineage, result: Computed) -> None:
    if len(lineage.tree.selects) != len(result.columns):
        raise FormulaError("The ledger cannot trace this query. Name each result column in the outer SELECT.")
    any_varies = False
    for place, (name, sql_type) in enumerate(zip(result.columns, result.types, strict=True)):
        branches = outputs(lineage.tree, place)
        tracer = _Tracer(lineage, codes_allowed=len(result.rows) != 1)
        if all(tracer.varies(branch) for branch in branches):
            any_varies = True
            for branch in branches if is_numeric(sql_type) else ():
                tracer.check(branch)
        elif (is_numeric(sql_type) or is_temporal(sql_type)) and not _counts_rows([r[place] for r in result.rows]):
            raise FormulaError(f"Column {name}: {NO_DATA}")
    if not any_varies:
        raise FormulaError(NO_DATA)


def _counts_rows(cells: list[Cell]) -> bool:
    """A typed 1, 2, 3 that only numbers the rows."""
    distinct = set(cells)
    return len(distinct) > 1 and any(distinct == set(range(start, start + len(distinct))) for start in (0, 1))


def _number(node: exp.Expr) -> float | None:
    while isinstance(node, _TRANSPARENT):
        node = node.this
    try:
        return float(node.name) if isinstance(node, exp.Literal) else None
    except ValueError:
        return None


class _Tracer:
    def __init__(self, lineage: Lineage, codes_allowed: bool) -> None:
        self._lineage = lineage
        self._codes_allowed = codes_allowed
        self._varies: dict[int, bool] = {}
        self._checked: set[tuple[int, bool]] = set()

    def varies(self, node: exp.Expr) -> bool:
        if id(node) not in self._varies:
            self._varies[id(node)] = True  # A recursive query refers to itself.
            self._varies[id(node)] = self._depends_on_data(node)
        return self._varies[id(node)]

    def _depends_on_data(self, node: exp.Expr) -> bool:
        if isinstance(node, exp.Column):
            return self._column_varies(node)
        if isinstance(node, exp.Null):
            return isinstance(node.parent, exp.Alias | exp.Select)
        if isinstance(node, exp.Query):
            return all(self.varies(output) for output in outputs(node, 0))
        if isinstance(node, exp.Sub | exp.Div) and node.left.unnest() == node.right.unnest():
            return False
        if isinstance(node, exp.Count | exp.Sum | exp.Exists | exp.RowNumber | exp.Rank | exp.DenseRank | exp.Ntile):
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

    def check(self, node: exp.Expr, scaling: bool = False) -> None:
        """Raises for a typed number that can end up in the value."""
        if (id(node), scaling) in self._checked:
            return
        self._checked.add((id(node), scaling))
        if (number := _number(node)) is not None:
            if not self._is_allowed(node, number, scaling):
                raise typed_constant(number)
        elif isinstance(node, exp.Column):
            self._check_column(node, scaling)
        elif not (_is_banding(node) or (isinstance(node, exp.Mod) and self._codes_allowed)):
            scaling = isinstance(node, _SCALING) or (scaling and isinstance(node, _TRANSPARENT))
            for part in value_parts(node):
                self.check(part, scaling)

    def _check_column(self, column: exp.Column, scaling: bool) -> None:
        if self._lineage.is_data(self._lineage.source(column)):
            return
        definitions = self._lineage.definitions(column)
        if not definitions and not self.varies(column):
            raise FormulaError(f"{column.name} is typed into the query. Record each number as `assume NUMBER`.")
        for definition in definitions:
            self.check(definition, scaling)

    def _is_allowed(self, node: exp.Expr, number: float, scaling: bool) -> bool:
        if scaling:
            return is_conversion(number)
        is_code = isinstance(node.parent, _CODING) and number.is_integer() and abs(number) <= _MAX_CODE
        return is_offset(number) or (is_code and self._codes_allowed)


def _is_banding(node: exp.Expr) -> bool:
    """floor(column / 500) * 500, where the constant only sets the width of a band."""
    if not isinstance(node, exp.Mul) or not (width := _number(node.right)):
        return False
    inner = node.left
    while isinstance(inner, (*_TRANSPARENT, exp.Floor, exp.Ceil, exp.Round)):
        inner = inner.this
    return isinstance(inner, exp.Div | exp.IntDiv) and _number(inner.right) == width and bool(inner.find(exp.Column))
