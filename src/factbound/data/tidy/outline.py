"""Labels written only on the first row of their group, as in a pivot table."""

from itertools import pairwise

from factbound.data.sql import Connection, matches, one_row
from factbound.data.tidy.reading import Reading

_FEWEST_BLANKS = 0.4


def fill_outline(con: Connection, table: str, readings: dict[int, Reading]) -> list[int]:
    """Repeat such labels down their groups, and give back their columns. Only the leftmost columns can be such."""
    places: list[int] = []
    for place, inner in pairwise(readings):
        if readings[inner].is_numeric or not _heads_groups(con, table, place, readings[place], places):
            break
        places.append(place)
    # Each row needs a label of its own, or its blanks are simply unknown.
    if not places or one_row(con, f"SELECT count(*) - count(c{list(readings)[len(places)]}) FROM {table}")[0]:
        return []
    for c in (f"c{place}" for place in places):
        above = f"SELECT row, last_value({c} IGNORE NULLS) OVER (ORDER BY row) AS label FROM {table}"
        con.execute(f"UPDATE {table} t SET {c} = label FROM ({above}) above WHERE above.row = t.row AND {c} ISNULL")
    return places


def _heads_groups(con: Connection, table: str, place: int, reading: Reading, outer: list[int]) -> bool:
    c = f"c{place}"
    if not one_row(con, f"SELECT count({c}) BETWEEN 2 AND {1 - _FEWEST_BLANKS} * count(*) FROM {table}")[0]:
        return False
    checks = [f"min(row) = min(row) FILTER ({c} NOTNULL)"]
    checks += [f"bool_and({c} NOTNULL OR c{outer[-1]} ISNULL)" if outer else f"count(DISTINCT {c}) = count({c})"]
    checks += [f"bool_and({matches(c, '(19|20)[0-9][0-9]')})"] * reading.is_numeric
    return bool(one_row(con, f"SELECT {' AND '.join(checks)} FROM {table}")[0])
