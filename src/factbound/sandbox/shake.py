"""Perturb data the same way every time, so that a computed value moves and a typed one does not."""

import re
import zlib

from duckdb import DuckDBPyConnection

from factbound.sandbox.names import quoted

_HANDFUL = 5
_ROW = "factbound_row"
_NUMERIC = re.compile(r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?|FLOAT|DOUBLE|DECIMAL\(.*\)")
_KEY_NAME = re.compile(
    r"(?i:(^|[\W_])(id|key|code|no|sku|zip)$|^(id[\W_].*|year|quarter|month|week|day|hour)$)"
    r"|[a-z](Id|ID|Key|Code)$|(번호|코드|연도|년도|아이디)$"
)
# Whole numbers in these ranges are flags and codes, years, and dates written as yyyymm or yyyymmdd.
_CODE_RANGES = ((-1, 31), (1900, 2100), (190001, 210012), (19000101, 21001231))


def table(connection: DuckDBPyConnection, source: str) -> str:
    """A query for the table without one row in each five, and with its measures jittered."""
    numeric = _numeric_columns(connection, source)
    checks = ["count(*)", *(_holds_codes(quoted(name)) for name in numeric)]
    rows, *codes = connection.execute(f"SELECT {', '.join(checks)} FROM {source}").fetchall()[0]
    measures = {name: kind for (name, kind), code in zip(numeric.items(), codes, strict=True) if not code}
    # Which of the five goes varies, or data that repeats every five rows would lose a whole category.
    kept = f" WHERE {_ROW} % 5 <> hash({_ROW} // 5) % 5" if rows > _HANDFUL else ""
    return _jittered(source, measures, seed=source.rpartition(".main.")[2]) + kept


def fact(connection: DuckDBPyConnection, name: str, select: str) -> str:
    """A query for every row of an earlier fact. Small whole numbers move too: here they are mostly counts."""
    source = f"({select}\n)"
    return _jittered(source, _numeric_columns(connection, source), seed=name)


def _numeric_columns(connection: DuckDBPyConnection, source: str) -> dict[str, str]:
    """The type of each numeric column that is not named like a key."""
    columns = connection.execute(f"DESCRIBE FROM {source}").fetchall()
    return {name: kind for name, kind, *_ in columns if _NUMERIC.fullmatch(kind) and not _KEY_NAME.search(name)}


def _holds_codes(column: str) -> str:
    low, high = f"min({column})::DOUBLE", f"max({column})::DOUBLE"
    ranges = " OR ".join(f"({low} >= {start} AND {high} <= {end})" for start, end in _CODE_RANGES)
    serial = f"(count({column}) > 1 AND {high} - {low} < 2 * count(DISTINCT {column}))"
    return f"bool_and({column} = round({column})) AND ({ranges} OR {serial})"


def _jittered(source: str, measures: dict[str, str], seed: str) -> str:
    moved = ", ".join(f"{_moved(name, kind, seed)} AS {quoted(name)}" for name, kind in measures.items())
    replace = f" REPLACE ({moved})" if moved else ""
    return f"SELECT * EXCLUDE ({_ROW}){replace} FROM (SELECT *, row_number() OVER () - 1 AS {_ROW} FROM {source})"


def _moved(name: str, kind: str, seed: str) -> str:
    """Up or down by 1 to 5 percent, and a whole number by at least 1. Zero stays, and so does what would overflow."""
    noise = f"hash({_ROW}, {zlib.crc32(f'{seed}.{name}'.encode())})"
    cell = f"{quoted(name)}::DOUBLE"
    step = f"abs({cell}) * (0.01 + {noise} // 2 % 4000 / 1e5)"
    if "INT" in kind:
        step = f"ceil({step})"
    return f"coalesce(try_cast({cell} + if({noise} % 2 = 0, 1, -1) * {step} AS {kind}), {quoted(name)})"
