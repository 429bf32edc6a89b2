"""Chooses each column's type, once for the whole column."""

from collections.abc import Callable
from dataclasses import replace

from factbound.data.options import ReadOptions
from factbound.data.staging import Heading, Origin
from factbound.data.tidy import dates
from factbound.data.tidy.date_columns import date_from_number, date_reading
from factbound.data.tidy.number_columns import number_reading
from factbound.data.tidy.reading import Reading, as_text
from factbound.data.tidy.seen import MARKS, ORDERS, Context, SeenColumn
from factbound.data.tidy.spellings import Spelling

MAX_STRAY_SHARE = 0.05


def choose_readings(
    origin: Origin,
    options: ReadOptions,
    headings: dict[int, Heading],
    seen: dict[int, list[Spelling]],
    *,
    may_use_decimal_comma: bool,
) -> dict[int, Reading]:
    columns = {p: SeenColumn(h, [s for s in seen[p] if not s.is_missing]) for p, h in headings.items()}
    context = Context(origin, options, list(columns.values()), may_use_decimal_comma)
    readings = {place: _choose(column, context) for place, column in columns.items()}
    for place, reading in readings.items():
        if reading.type != "text":
            readings[place] = replace(reading, marks={s.unit: s.count for s in seen[place] if s.is_missing})
    return readings


def _choose(column: SeenColumn, context: Context) -> Reading:
    if not column.size:
        return replace(as_text(), surely=lambda _: "NULL::VARCHAR")
    if column.is_all("boolean"):
        return Reading("boolean", _boolean, _boolean)
    if column.is_all("split_year"):
        return replace(as_text(), surely=None)
    if dates.names_a_month(column.heading.name) and column.is_all("short_month") and not column.is_all("one_decimal"):
        return Reading("date", dates.short_month, notes=[column.note("months")])
    if column.is_all("month"):
        return Reading("date", dates.month, dates.month, [column.note("months")])
    if dates.names_a_date(column.heading.name) and (reading := date_from_number(column, context)):
        return reading
    if column.count(*ORDERS) * 2 > column.size:
        return _despite_strays(column, ORDERS, date_reading, context)
    if column.count("code", "plain") and column.count("code", "lettered") and _may_be_codes(column):
        return as_text(column.note("codes"))
    if column.count(*MARKS) * 2 > column.size and not _marks_may_mean_more(column):
        return _despite_strays(column, MARKS, number_reading, context)
    return as_text()


def _boolean(cell: str) -> str:
    return f"CASE WHEN lower({cell}) IN ('true', 'false') THEN strlen({cell}) = 4 END"


def _may_be_codes(column: SeenColumn) -> bool:
    return column.is_all("code", "lettered", "plain") and not column.count("fraction")


def _marks_may_mean_more(column: SeenColumn) -> bool:
    """720p is a label, and 50p among pounds is pence. Alone, ▲ is a rise or a loss, and Cr a credit or ten million."""
    if column.count("suffixed") and (column.only(*MARKS).is_all("suffixed") or "£" in column.units):
        return True
    return bool(column.count("▲", "Cr") and not column.count("▼", "Dr", "DR"))


def _despite_strays(
    column: SeenColumn, traits: tuple[str, ...], read: Callable[[SeenColumn, Context], Reading], context: Context
) -> Reading:
    """A few remarks such as "pending" become empty cells. "1.2M" holds a value that sums would lack, so it may not."""
    strays = [spelling for spelling in column.seen if not spelling.traits.intersection(traits)]
    if not strays:
        return read(column, context)
    count, row = sum(spelling.count for spelling in strays), strays[0].row
    valued = [spelling for spelling in strays if "remark" not in spelling.traits]
    if (valued or count > MAX_STRAY_SHARE * column.size) and not context.options.stray_cells:
        return as_text(column.note("mixed", warning=True, count=count, row=(valued or strays)[0].row))
    reading = read(column.only(*traits), context)
    if reading.type == "text":
        return reading
    return replace(
        reading, surely=None, notes=[*reading.notes, column.note("strays", warning=True, count=count, row=row)]
    )
