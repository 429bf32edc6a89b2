"""Chooses each column's type, once for the whole column."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import get_args

from factbound.data.options import DateOrder, DecimalMark, ReadOptions
from factbound.data.profile import ColumnType, Note
from factbound.data.sql import contains, matches
from factbound.data.staging import Heading, Origin, Workspace, listed, note
from factbound.data.tidy import dates, numbers
from factbound.data.tidy.reading import Reading, as_text
from factbound.data.tidy.spellings import Spelling, spellings
from factbound.errors import InputError

MAX_STRAY_SHARE = 0.05
_ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
_MARKS: tuple[DecimalMark, ...] = get_args(DecimalMark)


@dataclass(frozen=True)
class _Column:
    heading: Heading
    seen: list[Spelling]
    """Without the marks for a missing value."""

    def count(self, *traits: str) -> int:
        """The cells that have any of the traits."""
        return sum(spelling.count for spelling in self.seen if spelling.traits.intersection(traits))

    @property
    def size(self) -> int:
        return sum(spelling.count for spelling in self.seen)

    @property
    def units(self) -> set[str]:
        return {spelling.unit for spelling in self.seen}

    def is_all(self, *traits: str) -> bool:
        return self.count(*traits) == self.size

    def first(self, trait: str) -> Spelling:
        return next(spelling for spelling in self.seen if trait in spelling.traits)

    def only(self, *traits: str) -> "_Column":
        return replace(self, seen=[spelling for spelling in self.seen if spelling.traits.intersection(traits)])

    @property
    def orders(self) -> list[DateOrder]:
        """The orders under which each of its dates exists."""
        return [order for order in _ORDERS if self.only(*_ORDERS).is_all(order)]

    @property
    def marks(self) -> list[DecimalMark]:
        return [mark for mark in _MARKS if self.only(*_MARKS).is_all(mark)]

    def note(self, key: str, /, *, warning: bool = False, **values: str | int) -> Note:
        return note(key, warning=warning, column=self.heading.name, **values)


@dataclass(frozen=True)
class _Context:
    """What the rest of the table says about a column that can be read in two ways."""

    origin: Origin
    options: ReadOptions
    columns: list[_Column]
    may_use_decimal_comma: bool


def choose_readings(
    work: Workspace, origin: Origin, table: str, headings: dict[int, Heading], *, may_use_decimal_comma: bool = False
) -> dict[int, Reading]:
    seen = spellings(work.con, table, headings) if headings else {}
    columns = {p: _Column(h, [s for s in seen[p] if "missing" not in s.traits]) for p, h in headings.items()}
    context = _Context(origin, work.options, list(columns.values()), may_use_decimal_comma)
    readings = {place: _choose(column, context) for place, column in columns.items()}
    for place, reading in readings.items():
        missing = [spelling for spelling in seen[place] if "missing" in spelling.traits]
        if missing and reading.type != "text":
            marks, count = listed([s.unit for s in missing]), sum(s.count for s in missing)
            notes = [*reading.notes, columns[place].note("missing_marks", marks=marks, count=count)]
            readings[place] = replace(reading, notes=notes, holds=None)
    return readings


def _choose(column: _Column, context: _Context) -> Reading:
    if not column.size:
        return replace(as_text(), holds=lambda _: "false")
    if column.is_all("boolean"):
        return Reading("boolean", lambda c: f"try_cast({c} AS BOOLEAN)", lambda c: f"lower({c}) IN ('true', 'false')")
    if column.is_all("split_year"):
        return replace(as_text(), holds=None)
    if dates.names_a_month(column.heading.name) and column.is_all("short_month") and not column.is_all("one_decimal"):
        return Reading("date", dates.short_month, notes=[column.note("months")])
    if column.is_all("month"):
        return Reading("date", dates.month, lambda c: matches(c, dates.MONTH_ONLY), [column.note("months")])
    if dates.names_a_date(column.heading.name) and (reading := _date_from_number(column, context)):
        return reading
    if column.count(*_ORDERS) * 2 > column.size:
        return _despite_strays(column, _ORDERS, _date, context)
    if column.count("code", "plain") and column.count("code", "lettered") and _may_be_codes(column):
        return as_text(column.note("codes"))
    if column.count(*_MARKS) * 2 > column.size and not _marks_may_mean_more(column):
        return _despite_strays(column, _MARKS, _number, context)
    return as_text()


def _may_be_codes(column: _Column) -> bool:
    return column.is_all("code", "lettered", "plain") and not column.count("fraction")


def _marks_may_mean_more(column: _Column) -> bool:
    """720p is a label, and 50p among pounds is pence. Alone, ▲ is a rise or a loss, and Cr a credit or ten million."""
    if column.count("suffixed") and (column.only(*_MARKS).is_all("suffixed") or "£" in column.units):
        return True
    return bool(column.count("▲", "Cr") and not column.count("▼", "Dr", "DR"))


def _despite_strays(
    column: _Column, traits: tuple[str, ...], read: Callable[[_Column, _Context], Reading], context: _Context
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
        reading, holds=None, notes=[*reading.notes, column.note("strays", warning=True, count=count, row=row)]
    )


def _date_from_number(column: _Column, context: _Context) -> Reading | None:
    if column.is_all("compact"):
        return Reading("date", dates.compact, notes=[column.note("compact_dates")])
    if not column.count("serial") or not column.is_all("serial", *_ORDERS):
        return None
    # A sheet's column may have lost its date format in some cells only.
    written = _date(column.only(*_ORDERS), context)
    timed = column.count("fraction", "time")
    return Reading(
        "datetime" if timed else "date",
        lambda c: f"coalesce({dates.serial(c)}, {written.leniently(c)})::{'TIMESTAMP' if timed else 'DATE'}",
        notes=[*written.notes, column.note("serial_dates")],
    )


def _date(column: _Column, context: _Context) -> Reading:
    timed = bool(column.count("time"))
    kind: ColumnType = "datetime" if timed else "date"
    sql_type = "TIMESTAMP" if timed else "DATE"
    if column.is_all("iso"):
        return Reading(kind, lambda c: f"try_cast({c} AS {sql_type})", lambda c: _is_iso(c, timed=timed))
    order = _date_order(column, context)
    notes = [column.note(f"dates_{order}")] if column.count("ordered") else []
    offsets = [int(minutes) for minutes in column.only("zone").units]
    # An hour apart is one place's summer and winter time, whose days should stay as they were lived.
    to_utc = bool(offsets) and max(offsets) - min(offsets) > 60
    if offsets:
        notes.append(note("utc", columns=column.heading.name) if to_utc else column.note("zones"))

    def moment(cell: str) -> str:
        shift = f" - to_minutes({dates.offset(cell)})" if to_utc else ""
        return f"({dates.day(dates.day_part(cell), order)} + {dates.clock(cell)}{shift})"

    def holds(cell: str) -> str:
        return f"{moment(cell)} = {moment(cell)}::{sql_type}"

    # Until a date has proved the order, a later one may prove another.
    settled = column.count("ordered") and len(column.orders) == 1 and not offsets
    return Reading(kind, lambda c: f"{moment(c)}::{sql_type}", holds if settled else None, notes)


def _is_iso(cell: str, *, timed: bool) -> str:
    """The cast checks a date's digits, in a third of a pattern's time."""
    return matches(cell, dates.ISO_TIME) if timed else f"{cell} LIKE '____-__-__' AND {cell} BETWEEN '1' AND '3'"


def _date_order(column: _Column, context: _Context) -> DateOrder:
    possible, where = column.orders, f'In {context.origin}, column "{column.heading.name}"'
    if not possible:
        day, month = (next(s for s in column.seen if order not in s.traits) for order in ("mdy", "dmy"))
        raise InputError(
            f"{where} mixes orders of day and month: {day.example} in row {day.row} and {month.example} in row "
            f"{month.row}. Write its dates in one way, such as 2025-12-31."
        )
    stated = dates.stated_order(f"{column.heading.name} {column.heading.description}")
    is_korean = any(re.search("[가-힣]", other.heading.name) for other in context.columns)
    shown = {other.orders[0] for other in context.columns if len(other.orders) == 1}
    evidence: list[DateOrder | None] = [
        context.options.date_order,
        stated,
        shown.pop() if len(shown) == 1 else None,
        "ymd" if is_korean else None,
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


def _number(column: _Column, context: _Context) -> Reading:
    units = column.units
    written = sorted(units - {""})
    if len(written) > 1 or (written == ["%"] and "" in units):
        is_amount = any(re.fullmatch(f"%|{numbers.CURRENCY}", unit) for unit in written)
        return as_text(*[column.note("mixed_units", warning=True, units=listed(written))] * is_amount)
    if not column.marks:
        return as_text(column.note("mixed_marks", warning=True))
    mark = _decimal_mark(column, context)
    percent = written == ["%"]
    whole = not percent and not column.count("fraction" if mark == "point" else "comma_fraction")
    kind: ColumnType = "integer" if whole else "number"
    if mark == "point" and column.is_all("plain"):
        shape = numbers.PLAIN_INTEGER if whole else numbers.PLAIN_NUMBER
        return Reading(kind, lambda c: _plain_number(c, whole=whole), lambda c: matches(c, shape))
    notes = [column.note(f"decimal_{mark}")]
    notes += [column.note("percent") if percent else column.note("unit", unit=unit) for unit in written]
    notes += [column.note("accounting")] if column.count("accounts") else []
    notes += [column.note("flags", count=column.count("flagged"))] if column.count("flagged") else []
    minus = _minus_mark(column)
    notes += [column.note("minus_mark", warning=minus != "▼", mark=minus)] if minus else []

    def amount(cell: str) -> str:
        number = numbers.value(numbers.figure(cell) if column.count("dressed") else cell, mark, percent=percent)
        signed = f"if({contains(cell, f'(?i){minus}')}, -abs({number}), {number})" if minus else number
        return f"({signed}){'::BIGINT' if whole else ''}"

    return Reading(kind, amount, notes=notes)


def _minus_mark(column: _Column) -> str:
    """Debits are negative, as on a bank statement. Where only credits are marked, as on a bill, they are."""
    if column.count("▼"):
        return "▼"
    if column.count("DR", "Dr"):
        return "DR"
    return "CR" if 0 < column.count("CR") < column.size else ""


def _plain_number(cell: str, *, whole: bool) -> str:
    number = f"try_cast({cell} AS {'BIGINT' if whole else 'DOUBLE'})"
    return number if whole else f"CASE WHEN isfinite({number}) THEN {number} END"


def _decimal_mark(column: _Column, context: _Context) -> DecimalMark:
    if len(column.marks) == 1 or not column.count("two_numbers"):
        return column.marks[0]
    if context.options.decimal:
        return context.options.decimal
    shown = {other.marks[0] for other in context.columns if len(other.marks) == 1 and other.is_all(*_MARKS)}
    if len(shown) == 1:
        return shown.pop()
    if not context.may_use_decimal_comma and not any(spelling.unit in ("€", "EUR") for spelling in column.seen):
        return "point"
    example = column.first("two_numbers")
    raise InputError(
        f'In {context.origin}, column "{column.heading.name}" may have decimals or thousands ({example.example} in '
        f"row {example.row}). Name the decimal mark with --decimal point or --decimal comma."
    )
