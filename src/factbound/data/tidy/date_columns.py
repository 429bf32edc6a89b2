"""How a column of dates is read: its order of day and month, its times and its zones."""

from factbound.data.options import DateOrder
from factbound.data.profile import ColumnType
from factbound.data.staging import note
from factbound.data.tidy import dates
from factbound.data.tidy.reading import Reading, if_shaped
from factbound.data.tidy.seen import ORDERS, Context, SeenColumn
from factbound.errors import InputError


def date_from_number(column: SeenColumn, context: Context) -> Reading | None:
    if column.is_all("compact"):
        return Reading("date", dates.compact, if_shaped(dates.COMPACT, dates.compact), [column.note("compact_dates")])
    if not column.count("serial") or not column.is_all("serial", *ORDERS):
        return None
    # A sheet's column may have lost its date format in some cells only.
    written = date_reading(column.only(*ORDERS), context)
    timed = column.count("fraction", "time")
    return Reading(
        "datetime" if timed else "date",
        lambda c: f"coalesce({dates.serial(c)}, {written.leniently(c)})::{'TIMESTAMP' if timed else 'DATE'}",
        notes=[*written.notes, column.note("serial_dates")],
    )


def date_reading(column: SeenColumn, context: Context) -> Reading:
    timed = bool(column.count("time"))
    kind: ColumnType = "datetime" if timed else "date"
    sql_type = "TIMESTAMP" if timed else "DATE"
    if column.is_all("iso"):
        return Reading(kind, lambda c: f"try_cast({c} AS {sql_type})", _iso_time if timed else _iso_date)
    order = _date_order(column, context)
    notes = [column.note(f"dates_{order}")] if column.count("ordered") else []
    offsets = [int(minutes) for minutes in column.only("zone").units]
    # An hour apart is one place's summer and winter time, whose days should stay as they were lived.
    to_utc = bool(offsets) and max(offsets) - min(offsets) > 60
    if offsets:
        notes.append(note("utc", columns=column.heading.name) if to_utc else column.note("zones"))

    usual = None if to_utc else dates.usual_format(max(column.seen, key=lambda s: s.count).example, order)

    def moment(cell: str) -> str:
        shift = f" - to_minutes({dates.offset(cell)})" if to_utc else ""
        any_spelling = f"({dates.day(dates.day_part(cell), order)} + {dates.clock(cell)}{shift})"
        return f"coalesce({dates.in_format(cell, usual)}, {any_spelling})" if usual else any_spelling

    def surely(cell: str) -> str:
        found = dates.in_format(cell, usual) if usual else moment(cell)
        return found if timed else f"CASE WHEN {found}::TIME = TIME '00:00' THEN {found}::DATE END"

    # Until a date has proved the order, a later one may prove another, or show that it is in doubt.
    is_proved = column.count("ordered") and (len(column.orders) == 1 or order == context.options.date_order)
    settled = (is_proved or not dates.depends_on_order(usual)) if usual else (is_proved and not offsets)
    return Reading(kind, lambda c: f"{moment(c)}::{sql_type}", surely if settled else None, notes)


_iso_time = if_shaped(dates.ISO_TIME, lambda cell: f"try_cast({cell} AS TIMESTAMP)")


def _iso_date(cell: str) -> str:
    """The cast checks a date's digits, in a third of a pattern's time."""
    return f"CASE WHEN {cell} LIKE '____-__-__' AND {cell} BETWEEN '1' AND '3' THEN try_cast({cell} AS DATE) END"


def _date_order(column: SeenColumn, context: Context) -> DateOrder:
    possible, where = column.orders, f'In {context.origin}, column "{column.heading.name}"'
    if not possible:
        day, month = (next(s for s in column.seen if order not in s.traits) for order in ("mdy", "dmy"))
        raise InputError(
            f"{where} mixes orders of day and month: {day.example} in row {day.row} and {month.example} in row "
            f"{month.row}. Write its dates in one way, such as 2025-12-31."
        )
    stated = dates.stated_order(f"{column.heading.name} {column.heading.description}")
    evidence: list[DateOrder | None] = [
        context.options.date_order,
        stated,
        context.proved_orders[0] if len(context.proved_orders) == 1 else None,
        "ymd" if context.is_korean else None,
        "dmy" if column.is_all("dotted") else None,
    ]
    for order in evidence:
        if order in possible:
            return order
    if possible[:2] != ["dmy", "mdy"] or not column.count("two_days"):
        return possible[0]
    example = column.first("two_days")
    raise InputError(
        f"{where} may have the day or the month first ({example.example} in row {example.row}). "
        "Say which with --date-order dmy or --date-order mdy."
    )
