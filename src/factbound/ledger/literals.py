"""Turns back SQL whose result was typed rather than computed."""

import re

from sqlglot import exp

from factbound.errors import FormulaError
from factbound.ledger.company import Constant, constant
from factbound.ledger.constants import NO_DATA, is_conversion, is_offset, typed_constant
from factbound.ledger.dependence import Dependence
from factbound.ledger.facts import Cell, Computed, is_numeric, is_temporal
from factbound.ledger.lineage import Lineage, outputs, value_parts

_SCALING = (exp.Mul, exp.Div, exp.IntDiv, exp.Mod)
_TRANSPARENT = (exp.Paren, exp.Neg, exp.Cast)
_SAME_SCALE = (*_TRANSPARENT, exp.Column, exp.Window, exp.Filter, exp.Query, exp.Max, exp.Avg, exp.Round)
_CODING = (exp.If, exp.Case, exp.Least, exp.Greatest)
_SPLICING = (exp.DPipe, exp.Concat, exp.ConcatWs, exp.Format)
_MAX_CODE = 12
_LONGEST_CYCLE = 100
_TOP_SHARES = (0.05, 0.1, 0.2, 0.25)
_DIGITS = re.compile(r"(?<![\d\\])\d[\d,]*(?:\.\d+)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_FIGURE = re.compile(r"(?!(19|20)\d\d$)[-+$€£¥₩]*\d[\d,]*(\.\d+)?%?")


def check_literals(lineage: Lineage, result: Computed, excused: set[Constant]) -> None:
    """`excused` are the constants that the company's own metrics use."""
    if len(lineage.tree.selects) != len(result.columns):
        raise FormulaError("The ledger cannot trace this query. Name each result column in the outer SELECT.")
    one_row, data = len(result.rows) == 1, Dependence(lineage)
    tracer, any_varies = _Tracer(lineage, data, excused, codes_allowed=not one_row), False
    for place, (name, sql_type) in enumerate(zip(result.columns, result.types, strict=True)):
        branches, cells = outputs(lineage.tree, place), [row[place] for row in result.rows]
        is_number = is_numeric(sql_type) or ((one_row or place > 0) and _are_figures(cells))
        if sql_type == "VARCHAR":
            _check_spliced_figures(lineage, branches)
        if not all(map(data.varies, branches)):
            is_label = not (is_number or is_temporal(sql_type)) or _numbers_the_rows(cells)
            if not is_label and not (place == 0 and all(_is_threshold(lineage, branch) for branch in branches)):
                raise FormulaError(f"Column {name}: {NO_DATA}")
            continue
        any_varies = any_varies or not all(map(data.counts_chosen_rows, branches))
        for branch in branches:
            if is_number:
                tracer.check(branch)
            elif one_row and is_temporal(sql_type) and _types_date(lineage, branch, str(cells[0])):
                raise FormulaError(f"Column {name}: {NO_DATA}")
    if not any_varies:
        raise FormulaError(NO_DATA)


def _are_figures(cells: list[Cell]) -> bool:
    """Numbers that were made into text."""
    return bool(cells) and all(isinstance(cell, str) and _FIGURE.fullmatch(cell) for cell in cells)


def _numbers_the_rows(cells: list[Cell]) -> bool:
    """A typed 1, 2, 3."""
    distinct = set(cells)
    return len(distinct) > 1 and any(distinct == set(range(start, start + len(distinct))) for start in (0, 1))


def _is_threshold(lineage: Lineage, node: exp.Expr) -> bool:
    """A typed key that names what a condition selects: a year, a cut-off, a day of a calendar."""
    key = _bare(node)
    conditions = lineage.scope(node).expression.find_all(exp.Predicate)
    if any(part == key for condition in conditions for part in condition.walk()):
        return True
    definitions = lineage.definitions(key) if isinstance(key, exp.Column) else []
    return bool(definitions) and all(_is_threshold(lineage, definition) for definition in definitions)


def _check_spliced_figures(lineage: Lineage, branches: list[exp.Expr]) -> None:
    """As in 'about ' || 31000. The check on labels reads only the strings of a formula."""
    for text in (part for branch in branches for part in lineage.ingredients(branch) if isinstance(part, _SPLICING)):
        for piece in text.iter_expressions():
            number = _number(piece) if _bare(piece).is_number else None
            if number and not is_offset(number) and not _is_threshold(lineage, piece):
                raise typed_constant(number)


def _types_date(lineage: Lineage, node: exp.Expr, cell: str) -> bool:
    return any(part.is_string and part.name[:10] == cell[:10] for part in lineage.ingredients(node))


def _bare(node: exp.Expr) -> exp.Expr:
    while isinstance(node, _TRANSPARENT):
        node = node.this
    return node


def _number(node: exp.Expr) -> float | None:
    literal = _bare(node)
    try:
        return float(literal.name) if isinstance(literal, exp.Literal) else None
    except ValueError:
        return None


class _Tracer:
    def __init__(self, lineage: Lineage, data: Dependence, excused: set[Constant], codes_allowed: bool) -> None:
        self._lineage = lineage
        self._data = data
        self._excused = excused
        self._codes_allowed = codes_allowed
        self._checked: set[tuple[int, bool]] = set()

    def check(self, node: exp.Expr, scaling: bool = False) -> None:
        """Raises for a typed number that can end up in the value. With `scaling`, the node is a factor of data."""
        if (id(node), scaling) in self._checked:
            return
        self._checked.add((id(node), scaling))
        if (number := _number(node)) is not None:
            self._check_number(node, number, scaling)
        elif node.is_string:
            self._check_text(node, scaling)
        elif isinstance(node, exp.Column):
            self._check_column(node, scaling)
        elif percent := _percentage(node):
            self._check_number(node.expression, percent / 100, scaling=False)
        else:
            for part in self._parts(node):
                self.check(part, self._scales(node, scaling))

    def _parts(self, node: exp.Expr) -> list[exp.Expr]:
        if inner := _banded(node) or self._turned_round(node) or self._top_rows(node):
            return [inner]
        if isinstance(node, exp.Avg) and _scores_percent(node.this):
            return []
        if isinstance(node, exp.Mod) and self._codes_allowed:
            return [] if (_number(node.right) or 0) <= _LONGEST_CYCLE else [node.left]
        if isinstance(node, exp.Pow) and not self._data.varies(node) and (_number(node.expression) or 0) % 1:
            return [node.this, node.expression]
        return list(value_parts(node))

    def _turned_round(self, node: exp.Expr) -> exp.Expr | None:
        """The score of 6 - ntile(5), and the percentage of 100 - 100 * share or of 100 * ratio - 100."""
        if not isinstance(node, exp.Sub):
            return None
        for end, value in ((node.left, node.right), (node.right, node.left)):
            if (number := _number(end)) and _ends_at(number, self._meaning(value)):
                return value
        return None

    def _top_rows(self, node: exp.Expr) -> exp.Expr | None:
        """The count of ceil(count(*) * 0.2), where the constant only says how many rows make the top."""
        if not isinstance(node, exp.Ceil | exp.Floor):
            return None
        part = _bare(node.this)
        if isinstance(part, exp.Mul):
            shares = [(part.left, _number(part.right)), (part.right, _number(part.left))]
        else:
            shares = [(part.left, 1 / (_number(part.right) or 1))] if isinstance(part, exp.Div) else []
        counts = (rows for rows, share in shares if share in _TOP_SHARES)
        return next((rows for rows in counts if isinstance(self._meaning(rows), exp.Count)), None)

    def _meaning(self, node: exp.Expr) -> exp.Expr:
        """What a value is, behind the columns of subqueries and the wrappers that keep its scale."""
        return next((part for part in self._lineage.ingredients(node) if not isinstance(part, _SAME_SCALE)), node)

    def _scales(self, node: exp.Expr, scaling: bool) -> bool:
        """Whether the node's parts are factors of data. Constants that are multiplied and then added are not."""
        if isinstance(node, _SCALING):
            return scaling or self._data.varies(node)
        is_constant_call = isinstance(node, exp.Func) and not self._data.varies(node)
        return scaling and (is_constant_call or isinstance(node, (*_TRANSPARENT, exp.Case, exp.If)))

    def _check_number(self, node: exp.Expr, number: float, scaling: bool) -> None:
        allowed = (number == 0 and isinstance(node.parent, _CODING)) or (is_conversion if scaling else is_offset)(
            number
        )
        if not (allowed or (not scaling and self._is_code(node, number)) or constant(_bare(node)) in self._excused):
            raise typed_constant(number)

    def _is_code(self, node: exp.Expr, number: float) -> bool:
        """A small whole number that names a group, or scores the answers on a scale."""
        if not (isinstance(node.parent, _CODING) and number.is_integer() and abs(number) <= _MAX_CODE):
            return False
        case = node.find_ancestor(exp.Case)
        return self._codes_allowed or bool(case and len(case.args["ifs"]) > 1 and isinstance(case.parent, exp.Avg))

    def _check_text(self, text: exp.Expr, scaling: bool) -> None:
        """Digits in a string that is cut up or joined, and then read as a number."""
        is_word = re.search(r"[^\W\d]", text.name) and self._data.varies(text.parent or text)
        for digits in () if is_word or _DATE.match(text.name) else _DIGITS.findall(text.name):
            self._check_number(text, float(digits.replace(",", "")), scaling)

    def _check_column(self, column: exp.Column, scaling: bool) -> None:
        if self._lineage.is_data(self._lineage.source(column)):
            return
        definitions = self._lineage.definitions(column)
        if not definitions and not self._data.varies(column):
            raise FormulaError(f"{column.name} is typed into the query. Record each number as `assume NUMBER`.")
        for definition in definitions:
            self.check(definition, scaling)


def _ends_at(number: float, value: exp.Expr) -> bool:
    if isinstance(value, exp.Ntile):
        return _number(value.this) == number - 1
    factors = value.walk(prune=lambda part: not isinstance(part, (exp.Mul, exp.Div, *_TRANSPARENT)))
    return number == 100 and any(isinstance(part.parent, exp.Mul) and _number(part) == 100 for part in factors)


def _scores_percent(node: exp.Expr) -> bool:
    """CASE WHEN … THEN 100 ELSE 0 END, whose mean is a percentage. A net promoter score also has -100."""
    return isinstance(node, exp.Case | exp.If) and {_number(part) for part in value_parts(node)} == {0, 100}


def _percentage(node: exp.Expr) -> float | None:
    """The 30 of `* 30 / 100`, in which each number alone would pass for a conversion."""
    if not isinstance(node, exp.Div) or _number(node.right) != 100:
        return None
    number = _number(node.left.right if isinstance(node.left, exp.Mul) else node.left)
    return number if number and 1 < number < 100 else None


def _banded(node: exp.Expr) -> exp.Expr | None:
    """The column of floor(column / 500) * 500, where the constant only sets the width of a band."""
    if not isinstance(node, exp.Mul) or not (width := _number(node.right) or _number(node.left)):
        return None
    inner = node.left if _number(node.right) else node.right
    while isinstance(inner, (*_TRANSPARENT, exp.Floor, exp.Ceil, exp.Round)):
        inner = inner.this
    is_band = isinstance(inner, exp.Div | exp.IntDiv) and _number(inner.right) == width and inner.find(exp.Column)
    return inner.this if is_band else None
