"""P-values, which no engine has. Queries and expressions call the same functions."""

import math
import re
from collections.abc import Callable

from factbound.data.sql import Connection

CALL = re.compile(r"\bp_(z|t|chi2|f)\s*\(", re.IGNORECASE)


def _tail(name: str, *arguments: float) -> float:
    from scipy import special

    return float(getattr(special, name)(*arguments))


P_VALUES: dict[str, Callable[..., float]] = {
    "p_z": lambda z: math.erfc(abs(z) / math.sqrt(2)),
    "p_t": lambda t, df: 2 * _tail("stdtr", df, -abs(t)),
    "p_chi2": lambda x, df: _tail("chdtrc", df, x),
    "p_f": lambda f, df1, df2: _tail("fdtrc", df1, df2, f),
}


def register(con: Connection) -> None:
    for name, function in P_VALUES.items():
        con.create_function(name, function, ["DOUBLE"] * function.__code__.co_argcount, "DOUBLE")
