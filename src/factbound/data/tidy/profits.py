"""Lines of a statement, such as Gross Profit, that are the lines above them, some added and some taken away."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations, pairwise

from factbound.data.sql import Connection, contains, exists, one_row, rows
from factbound.data.tidy.reading import Reading
from factbound.data.tidy.rollups import MAX_HIERARCHY_ROWS
from factbound.data.tidy.totals import agree

_BEFORE = (
    r"total|gross|net|operating|trading|adj|adjusted|underlying|normali[sz]ed|reported|consolidated|group|retained"
    r"|annual|monthly|comprehensive|pre|post|after|tax|pretax|loss|deficit|or|and|[ivx]+|[a-z]"
)
_AFTER = r"before|after|for|from|attributable|on ordinary|in|at|provided|used|generated|or|and|loss|deficit|flows?"
_NAMES = (
    r"profit|ebit(?:da)?|ebt|surplus|(?:gross|contribution) margin|(?:operating|pre-?tax) (?:income|loss|result)"
    r"|(?:income|earnings|loss|result) (?:before|after|from operations)\b.*"
    r"|(?:closing|ending) (?:cash )?(?:balance|cash)"
    r"|net (?:\w+ )?(?:income|loss|earnings|result|sales|revenues?|cash|assets|pay|change|increase|decrease)"
)
_PROFIT = (
    rf"(?i)^[^a-z]*(?:(?:{_BEFORE})[^a-z]+)*(?:{_NAMES})(?:[^a-z]*$| ?[(/]|[^a-z]+(?:{_AFTER})\b)"
    r"|(?:총|영업|순|차감 ?전|경상|공헌) ?(?:이익|손실|손익)|순매출|기말 ?잔액"
)
"""The whole label must name a profit: Non-profit is a kind of customer, and Profit First a book."""
_RATIO = re.compile(r"(?i)%|\b(?:margin|ratio|rate|per share|eps)\b|[율률]|주당")
_SURE_SHARE = 0.9
_MOST_PARTS = 30
_MOST_TURNS = 3
"""How often the lines above may turn from added to taken away, or back."""


@dataclass(frozen=True)
class _Line:
    row: int
    profit: str | None
    """Its label, if that names a profit."""
    values: list[float]


def profit_rows(con: Connection, table: str, readings: dict[int, Reading]) -> list[int]:
    labels = [f"c{place}" for place, reading in readings.items() if reading.type == "text"][:3]
    numbers = [f"coalesce({r.leniently(f'c{place}')}, 0)" for place, r in readings.items() if r.is_numeric]
    if not labels or not numbers or one_row(con, f"SELECT count(*) FROM {table}")[0] > MAX_HIERARCHY_ROWS:
        return []
    profit = f"list_filter([{', '.join(labels)}], lambda label: {contains('label', _PROFIT)})[1]"
    if not exists(con, f"FROM {table} WHERE {profit} NOTNULL"):
        return []
    cells = f"row, {profit}, concat_ws(' ', {', '.join(labels)}), [{', '.join(numbers)}]::DOUBLE[]"
    found = rows(con, f"SELECT {cells} FROM {table} ORDER BY row")
    lines = [
        _Line(row, name, values)
        for row, name, text, values in found
        if any(values) and (name or not _RATIO.search(text))
    ]
    proved = list(_profits(lines))
    # Where Profit is a category, as in a log of trades, some of its rows add up by chance.
    named, agreeing = (Counter(line.profit for line in some) for some in (lines, proved))
    return [line.row for line in proved if agreeing[line.profit] > _SURE_SHARE * named[line.profit]]


def _profits(lines: list[_Line]) -> Iterator[_Line]:
    """Each starts from the top, from one of the last profits, or afresh after it."""
    proved: list[int] = []
    for at, line in enumerate(lines):
        if not line.profit:
            continue
        for start in {0, *proved[-2:], *(last + 1 for last in proved[-1:])}:
            if start < at <= start + _MOST_PARTS:
                parts = [lines[p].values for p in range(start, at) if p == start or p not in proved[-_MOST_PARTS:]]
                if (len(parts) > 1 or start in proved) and _is_made_of(line.values, parts):
                    proved.append(at)
                    yield line
                    break


def _is_made_of(values: list[float], parts: list[list[float]]) -> bool:
    """With the same signs in at least half of its columns: others may hold a year or a percentage."""
    columns = zip(values, zip(*parts, strict=True), strict=True)
    running = [(value, [0.0, *accumulate(cells)]) for value, cells in columns if value and set(cells) != {value}]
    if len(parts) == 1:
        return values == parts[0]
    for count in range(_MOST_TURNS + 1):
        for turns in combinations(range(1, len(parts)), count):
            totals = [(value, _signed_sum(sums, turns)) for value, sums in running]
            agreeing = sum(agree(value, total, len(parts)) for value, total in totals)
            # Among many signs, some come near enough to one number by chance.
            if agreeing == 1 and len(parts) > 4:
                agreeing = sum(agree(value, total, 0) for value, total in totals)
            if agreeing and agreeing * 2 >= len(running):
                return True
    return False


def _signed_sum(running: list[float], turns: tuple[int, ...]) -> float:
    """The first part is added, and the sign changes at each turn."""
    runs = [running[end] - running[start] for start, end in pairwise((0, *turns, -1))]
    return sum(runs[::2]) - sum(runs[1::2])
