"""Turns back what a script tracked, if it was typed or could differ on another run."""

import ast
import re
from collections import Counter
from collections.abc import Iterator

from factbound.errors import FormulaError
from factbound.ledger.compare import same_number, same_result
from factbound.ledger.constants import is_conversion, is_offset, typed_constant
from factbound.ledger.facts import Computed, is_numeric, is_temporal
from factbound.ledger.scripts import Product, ScriptRun

_SMALL_COUNT = 100
_LARGEST_SETTING = 12
_TOLERANCE = 1e-4
_CLOCK = re.compile(
    r"\b(utcnow|now|today)\(\)|\.now\(|\b(Timestamp|to_datetime|datetime64)\('(now|today)'"
    r"|(?i:\bselect\s.*\bcurrent_(date|timestamp)\b)"
)
_HOLDS_NUMBERS = re.compile(r"\s*([\d.]+$|(select|with|from)\s)", re.IGNORECASE)
_WRAPPERS = ("round", "int", "float", "pd.DataFrame", "pd.Series")


class Script:
    """A script's source, and what it gave when it ran again on the same data and on shaken data."""

    def __init__(self, source: str, again: ScriptRun, shaken: ScriptRun) -> None:
        self._tree = ast.parse(source)
        self._again, self._shaken = again, shaken
        # Today's date is the same in two runs, and another when the report is verified.
        self._reads_clock = bool(_CLOCK.search(ast.unparse(self._tree)))
        numbers, self._strings = literals(self._tree)
        quoted = (n for text in self._strings if _HOLDS_NUMBERS.match(text) for n in re.findall(r"\b\d+\b", text))
        self._typed = {*map(abs, numbers), *(size for size in map(float, quoted) if size > _LARGEST_SETTING)}

    def check(self, product: Product) -> None:
        name = product.spec.id
        if self._reads_clock:
            raise FormulaError("A script must give the same result on any day. Use the data's last date, not today's.")
        if name not in self._again.products or not same_result(product.result, self._again.products[name].result):
            raise FormulaError("The result differs from run to run. Set seeds, and sort before picking rows.")
        self._check_moves_with_data(product)
        for number in _typed_operands(_tracked(self._tree, name), _assigned_once(self._tree)):
            raise typed_constant(number)

    def _check_moves_with_data(self, product: Product) -> None:
        """A computed figure changes when the data is shaken, and a typed one does not."""
        if self._shaken.error:
            raise FormulaError(
                f"The script fails when run again on slightly different data ({self._shaken.error}). "
                "It must not rely on exact rows or values."
            )
        result, other = product.result, self._shaken.products.get(product.spec.id)
        if not result.reads and not result.uses:
            raise FormulaError("The script reads no table, so its result does not depend on the data.")
        if other is None:
            return
        if product.png is not None and product.png == other.png:
            raise FormulaError("The figure does not depend on the data.")
        # Beside figures, a table's first column is its key: a year, a cluster's number, a band's edge.
        has_key = len(result.rows) > 1 and any(map(is_numeric, result.types[1:]))
        for place in range(has_key, min(len(result.columns), len(other.result.columns))):
            if self._looks_typed(result, other.result, place):
                fix = "Compute them, or leave the column out if it is only a setting."
                raise FormulaError(f"Values in {result.columns[place]} stay the same when the data changes. {fix}")

    def _looks_typed(self, result: Computed, shaken: Computed, place: int) -> bool:
        """Small counts and single cells can stay put by chance, so those are suspect only if they were typed."""
        pairs = zip(result.rows, shaken.rows, strict=False)
        unmoved = [row[place] for row, twin in pairs if same_number(row[place], twin[place])]
        if result.is_scalar and is_temporal(result.types[0]):
            return any(cell in self._strings for cell in unmoved)
        # Degrees of freedom, a number of clusters, a rank: settings that stand beside the results.
        harmless = range(_LARGEST_SETTING + 1 if len(result.columns) > 1 else 2)
        sizes = [abs(cell) for cell in unmoved if isinstance(cell, int | float) and abs(cell) not in harmless]
        large = [size for size in sizes if size > _SMALL_COUNT or size % 1]
        if sizes and len(unmoved) == len(result.rows):
            is_too_exact = bool(large) if len(unmoved) == 1 else place > 0 and any(size % 0.5 for size in sizes)
            return is_too_exact or self._typed.issuperset(sizes)
        return not self._typed.isdisjoint(large)


def literals(tree: ast.AST) -> tuple[list[float], list[str]]:
    """The numbers and the strings that the script's author typed."""
    values = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant)]
    return [v for v in values if isinstance(v, int | float)], [v for v in values if isinstance(v, str)]


def _tracked(tree: ast.AST, name: str) -> ast.expr | None:
    for node in ast.walk(tree):
        match node:
            case ast.Call(func=ast.Name(id="track_calculation"), args=[ast.Constant(value=id), value, *_]):
                if id == name:
                    return value
    return None


def _assigned_once(tree: ast.AST) -> dict[str, ast.expr]:
    stores = (node for node in ast.walk(tree) if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store))
    times = Counter(node.id for node in stores)
    plain = [node for node in ast.walk(tree) if isinstance(node, ast.Assign)]
    return {t.id: node.value for node in plain for t in node.targets if isinstance(t, ast.Name) and times[t.id] == 1}


def _typed_operands(node: ast.expr | None, names: dict[str, ast.expr]) -> Iterator[float]:
    """The constants in the last arithmetic before a value is tracked. Those inside a method are its settings."""
    parts: list[ast.expr] = []
    match node:
        case ast.Name(id=name) if name in names and not isinstance(names[name], ast.Constant):
            parts = [names.pop(name)]
        case ast.Dict(values=values):
            parts = values
        case ast.Call(func=function, args=[first, *_]) if ast.unparse(function) in _WRAPPERS:
            parts = [first]
        case ast.BinOp(left=left, op=ast.Add() | ast.Sub() | ast.Mult() | ast.Div() as op, right=right):
            parts = [] if isinstance(left, ast.List) else [left, right]
            is_allowed = is_offset if isinstance(op, ast.Add | ast.Sub) else is_conversion
            for part in parts:
                match names.get(part.id) if isinstance(part, ast.Name) else part:
                    case ast.Constant(value=int() | float() as number) if number > _TOLERANCE:
                        yield from () if is_allowed(number) else [number]
    for part in parts:
        yield from _typed_operands(part, names)
