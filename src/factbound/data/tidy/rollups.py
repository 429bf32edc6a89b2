"""Totals as statistics offices publish them: "Total" as one more category, and a country above its regions."""

import math
import re
from collections import Counter

from factbound.data.sql import Connection, contains, literal, one_row, rows
from factbound.data.tidy.reading import Reading
from factbound.data.tidy.totals import TOTAL_WORD, agrees_in_sql

MAX_HIERARCHY_ROWS = 5_000
_MAX_CATEGORIES = 12
_DIGITS_BEYOND_CHANCE = 6
_PERIOD_HEADING = re.compile(r"(?i)\b(?:year|yr|quarter|month|week|period|time)\b|^(?:연도|년도|년|월|분기|시점)$")


def category_totals(con: Connection, table: str, readings: dict[int, Reading], names: dict[int, str]) -> list[int]:
    """Rows of a category that is the sum of the others wherever the remaining labels are alike, in any row order."""
    keys = [f"c{p}" for p, reading in readings.items() if not reading.is_numeric or _PERIOD_HEADING.search(names[p])]
    numbers = [reading.leniently(f"c{p}") for p, reading in readings.items() if f"c{p}" not in keys]
    texts = ", ".join(f"c{p}" for p, r in readings.items() if f"c{p}" in keys and r.may_hold_words)
    if len(keys) < 2 or not numbers or not texts:
        return []
    cells = f"(SELECT {texts} FROM {table}) UNPIVOT (label FOR place IN ({texts}))"
    repeated = f"SELECT place, label FROM {cells} GROUP BY ALL HAVING count(*) > 1 AND {contains('label', TOTAL_WORD)}"
    totals = [
        f"{key} = {literal(label)}"
        for key, label in rows(con, f"{repeated} ORDER BY count(*) DESC, 1, 2 LIMIT {_MAX_CATEGORIES}")
        if _sums_the_others(con, table, key, label, [other for other in keys if other != key], numbers)
    ]
    return [row for (row,) in rows(con, f"SELECT row FROM {table} WHERE {' OR '.join(totals)}")] if totals else []


def _sums_the_others(con: Connection, table: str, key: str, label: str, others: list[str], numbers: list[str]) -> bool:
    is_total = f"{key} = {literal(label)}"
    agreeing = ", ".join(
        agrees_in_sql(f"sum({number}) FILTER ({is_total})", f"sum({number}) FILTER (NOT {is_total})", "count(*)")
        for number in numbers
    )
    groups = (
        f"SELECT list_bool_or([{agreeing}]) AS adds_up, count(*) AS size FROM {table}"
        f" GROUP BY {', '.join(others)} HAVING count_if({is_total}) = 1"
    )
    (found,) = one_row(
        con,
        f"SELECT count_if(adds_up AND size > 2) > 1 AND count_if(adds_up) >= 0.8 * count(adds_up)"
        f" AND count(adds_up) * 2 > (SELECT count_if({is_total}) FROM {table}) FROM ({groups})",
    )
    return bool(found)


def parent_rows(con: Connection, table: str, readings: dict[int, Reading]) -> list[int]:
    """Rows with an ordinary label that add up their neighbours in more digits than chance explains."""
    numbers = [reading.leniently(f"c{place}") for place, reading in readings.items() if reading.is_numeric]
    if len(numbers) < 2 or any(reading.type in ("date", "datetime") for reading in readings.values()):
        return []
    if not 2 < one_row(con, f"SELECT count(*) FROM {table}")[0] <= MAX_HIERARCHY_ROWS:
        return []
    whole = f"list_transform([{', '.join(numbers)}]::DOUBLE[], lambda n: coalesce(try_cast(n * 1e4 AS BIGINT), 0))"
    found = rows(con, f"SELECT row, {whole} FROM {table} ORDER BY row")
    return max(_parents(found), _parents(found[::-1]), key=len)


def _parents(found: list[tuple[int, list[int]]]) -> list[int]:
    """Those that follow their parts. A column's running sums tell at once where a run with some sum would start."""
    needed = _DIGITS_BEYOND_CHANCE + math.log10(len(found))
    parents: list[int] = []
    parts: list[list[int]] = []
    running = [0] * len(found[0][1])
    start_of: list[dict[int, int]] = [{} for _ in running]
    for row, values in found:
        starts = {place: start_of[place].get(running[place] - value) for place, value in enumerate(values) if value}
        start, votes = (Counter(at for at in starts.values() if at is not None).most_common(1) or [(0, 0)])[0]
        agreeing = [place for place, at in starts.items() if at == start]
        if votes * 2 > len(starts) and _evidence(values, parts[start], agreeing) >= needed:
            parents.append(row)
            continue
        for place, value in enumerate(values):
            start_of[place][running[place]] = len(parts)
            running[place] += value
        parts.append(values)
    return parents


def _evidence(values: list[int], first_part: list[int], places: list[int]) -> int:
    """The digits that agree. Columns in proportion, such as a quantity and its cost, agree only once."""
    digits = {round(first_part[place] / values[place], 4): len(str(abs(values[place])).rstrip("0")) for place in places}
    digits.pop(1, None)
    return sum(digits.values()) if len(digits) > 1 else 0
