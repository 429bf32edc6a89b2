"""The evidence for choosing types: every cell is classed in the engine, and only the classes come back."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass

from factbound.data.sql import Connection, contains, extracted, matches, rows, unpivoted
from factbound.data.tidy import dates, numbers
from factbound.data.tidy.cells import MISSING


@dataclass(frozen=True)
class Spelling:
    """The cells of one column that have the same traits."""

    traits: frozenset[str]
    unit: str
    """A number's unit, a time's minutes ahead of UTC, or the mark for a missing value."""
    count: int
    row: int
    example: str

    @property
    def is_missing(self) -> bool:
        return "missing" in self.traits


def _if(condition: str, trait: str) -> str:
    return f"CASE WHEN {condition} THEN '{trait} ' END"


def _all(**conditions: str) -> str:
    return f"concat({', '.join(_if(condition, trait) for trait, condition in conditions.items())})"


def _traits() -> str:
    either_number = _all(
        serial=matches("value", dates.SERIAL),
        one_decimal=matches("value", r"\d+\.\d(?:e0)?"),
        compact=f"{matches('value', dates.COMPACT)} AND {dates.compact('value')} NOTNULL",
        fraction="point % 1 <> 0 OR abs(point) >= 1e15",
        comma_fraction="comma % 1 <> 0 OR abs(comma) >= 1e15",
        plain=matches("value", numbers.PLAIN_NUMBER),
        point="point NOTNULL",
        comma="comma NOTNULL",
        two_numbers="point <> comma",
        accounts=numbers.is_negative_in_accounts("bare"),
        dressed="bare <> value",
        flagged=f"{numbers.without_flag('value')} <> value",
        suffixed=matches("value", f"[0-9.]+{numbers.LETTER_FLAG}"),
    )
    either_date = _all(
        iso=matches("value", f"{dates.ISO_DATE}|{dates.ISO_TIME}"),
        dmy="dmy NOTNULL",
        mdy="mdy NOTNULL",
        ymd="ymd NOTNULL",
        ordered="dmy IS DISTINCT FROM mdy OR dmy IS DISTINCT FROM ymd",
        two_days="dmy <> mdy",
        dotted=contains("value", r"^\d+\."),
        time="clock > INTERVAL 0 HOUR",
        zone=contains("value", dates.ZONE),
    )
    short_month = _all(short_month=f"{dates.short_month('value')} NOTNULL")
    return f"""{short_month} || CASE
        WHEN {matches("value", numbers.CODE)} THEN 'code'
        WHEN coalesce(point, comma) NOTNULL THEN {either_number} || {extracted("value", numbers.SIGN_MARK)}
        WHEN coalesce(dmy, mdy, ymd) + clock NOTNULL THEN {either_date}
        WHEN {dates.month("value")} NOTNULL THEN {_all(month="true", split_year=dates.is_split_year("value"))}
        WHEN lower(value) IN ('true', 'false') THEN 'boolean'
        WHEN {matches("value", MISSING)} THEN 'missing'
        WHEN {matches("value", "[A-Za-z]+-?[0-9]+|[0-9]+-?[A-Za-z]")} THEN 'lettered'
        WHEN NOT {contains("value", "[0-9]")} THEN 'remark'
        ELSE '' END"""


def spellings(con: Connection, table: str, places: Collection[int]) -> dict[int, list[Spelling]]:
    columns_seen: dict[int, list[Spelling]] = defaultdict(list)
    if not places:
        return columns_seen
    found = rows(
        con,
        f"""
        WITH seen AS (
            SELECT place, value, count(*) AS n, min(row) AS row
            FROM {unpivoted(table, places)} GROUP BY ALL
        ), dated AS (
            SELECT *, {dates.day_part("value")} AS day, {numbers.figure("value")} AS bare FROM seen
        ), parsed AS MATERIALIZED (
            SELECT *, {numbers.value("bare", "point")} AS point, {numbers.value("bare", "comma")} AS comma,
                {dates.day("day", "dmy")} AS dmy, {dates.day("day", "mdy")} AS mdy, {dates.day("day", "ymd")} AS ymd,
                {dates.clock("value")} AS clock
            FROM dated
        ), classed AS MATERIALIZED (
            SELECT *, {_traits()} AS traits FROM parsed
        )
        SELECT place::INTEGER, traits,
            CASE WHEN traits = 'missing' THEN value WHEN coalesce(point, comma) NOTNULL THEN {numbers.unit("bare")}
                WHEN contains(traits, 'zone') THEN {dates.offset("value")}::VARCHAR ELSE '' END AS unit,
            sum(n), min(row), arg_min(value, row)
        FROM classed GROUP BY 1, 2, 3 ORDER BY 5""",
    )
    for place, traits, *rest in found:
        columns_seen[place].append(Spelling(frozenset(traits.split()), *rest))
    return columns_seen
