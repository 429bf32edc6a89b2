"""P-values, which no engine has. In a query the engine gives the statistics, and the p-values are taken here."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from sqlglot import exp

from factbound.data import Result
from factbound.errors import FormulaError


def _tail(name: str, *arguments: float) -> float:
    from scipy import special

    return float(getattr(special, name)(*arguments))


P_VALUES: dict[str, Callable[..., float]] = {
    "p_z": lambda z: math.erfc(abs(z) / math.sqrt(2)),
    "p_t": lambda t, df: 2 * _tail("stdtr", df, -abs(t)),
    "p_chi2": lambda x, df: _tail("chdtrc", df, x),
    "p_f": lambda f, df1, df2: _tail("fdtrc", df1, df2, f),
}


@dataclass(frozen=True)
class _Test:
    function: Callable[..., float]
    places: list[int]
    """The result's columns that hold its arguments. The p-value replaces the first."""


def calls_in(tree: exp.Expr) -> list[exp.Anonymous]:
    return [call for call in tree.find_all(exp.Anonymous) if call.name.lower() in P_VALUES]


def defer(tree: exp.Query) -> Callable[[Result], Result]:
    """Rewrites the query to return each test's arguments, and gives the function that finishes its result."""
    width, tests = len(tree.selects), []
    for call in calls_in(tree):
        function, column = P_VALUES[call.name.lower()], call.parent if isinstance(call.parent, exp.Alias) else call
        order = tree.args.get("order")
        sorted_by = order and any(key.name == column.alias for key in order.find_all(exp.Column))
        if (
            column.parent is not tree
            or tree.is_star
            or sorted_by
            or len(call.expressions) != function.__code__.co_argcount
        ):
            raise FormulaError(
                "p_z(z), p_t(t, df), p_chi2(x, df) and p_f(f, df1, df2) can only be whole columns of the outer SELECT, "
                "with no * beside them and no ORDER BY on them."
            )
        first, *others = call.expressions
        tests.append(_Test(function, [column.index or 0, *range(len(tree.selects), len(tree.selects) + len(others))]))
        call.replace(first)
        for other in others:
            tree.append("expressions", other)

    def finish(result: Result) -> Result:
        if result.truncated:
            raise FormulaError("That is too many p-values for one fact. Test fewer groups.")
        replaced = {test.places[0]: test for test in tests}
        rows = [
            tuple(_p(replaced[at], row) if at in replaced else row[at] for at in range(width)) for row in result.rows
        ]
        types = ["DOUBLE" if at in replaced else result.types[at] for at in range(width)]
        return replace(result, columns=result.columns[:width], types=types, rows=rows)

    return finish if tests else lambda result: result


def _p(test: _Test, row: tuple[float | None, ...]) -> float | None:
    arguments = [row[place] for place in test.places]
    if not all(isinstance(argument, int | float) for argument in arguments):
        return None
    p = test.function(*arguments)
    return p if math.isfinite(p) else None
