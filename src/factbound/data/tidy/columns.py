"""Chooses each column's type, once for the whole column."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from factbound.data.options import DateOrder, DecimalMark, ReadOptions
from factbound.data.profile import ColumnType, Note
from factbound.data.sql import contains
from factbound.data.staging import Heading, Origin, listed, note
from factbound.data.tidy import dates, numbers
from factbound.data.tidy.reading import Reading, as_text, if_shaped
from factbound.data.tidy.spellings import Spelling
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

    @cached_property
    def is_korean(self) -> bool:
        return any(re.search("[가-힣]", column.heading.name) for column in self.columns)

    @cached_property
    def proved_orders(self) -> list[DateOrder]:
        return list({column.orders[0] for column in self.columns if len(column.orders) == 1})

    @cached_property
    def proved_marks(self) -> list[DecimalMark]:
        return list({c.marks[0] for c in self.columns if len(c.marks) == 1 and c.is_all(*_MARKS)})


def choose_readings(
    origin: Origin,
    options: ReadOptions,
    headings: dict[int, Heading],
    seen: dict[int, list[Spelling]],
    *,
    may_use_decimal_comma: bool,
) -> dict[int, Reading]:
    columns = {p: _Column(h, [s for s in seen[p] if not s.is_missing]) for p, h in headings.items()}
    context = _Context(origin, options, list(columns.values()), may_use_decimal_comma)
    readings = {place: _choose(column, context) for place, column in columns.items()}
    for place, reading in readings.items():
        if reading.type != "text":
            readings[place] = replace(reading, marks={s.unit: s.count for s in seen[place] if s.is_missing})
    return readings


def _choose(column: _Column, context: _Context) -> Reading:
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
    if dates.names_a_date(column.heading.name) and (reading := _date_from_number(column, context)):
        return reading
    if column.count(*_ORDERS) * 2 > column.size:
        return _despite_strays(column, _ORDERS, _date, context)
    if column.count("code", "plain") and column.count("code", "lettered") and _may_be_codes(column):
        return as_text(column.note("codes"))
    if column.count(*_MARKS) * 2 > column.size and not _marks_may_mean_more(column):
        return _despite_strays(column, _MARKS, _number, context)
    return as_text()


def _boolean(cell: str) -> str:
    return f"CASE WHEN lower({cell}) IN ('true', 'false') THEN strlen({cell}) = 4 END"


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
        reading, surely=None, notes=[*reading.notes, column.note("strays", warning=True, count=count, row=row)]
    )


def _date_from_number(column: _Column, context: _Context) -> Reading | None:
    if column.is_all("compact"):
        return Reading("date", dates.compact, if_shaped(dates.COMPACT, dates.compact), [column.note("compact_dates")])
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


def _date_order(column: _Column, context: _Context) -> DateOrder:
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


def _number(column: _Column, context: _Context) -> Reading:
    written = sorted(column.units - {""})
    if len(written) > 1 or (written == ["%"] and "" in column.units):
        is_amount = any(re.fullmatch(f"%|{numbers.CURRENCY}", unit) for unit in written)
        return as_text(*[column.note("mixed_units", warning=True, units=listed(written))] * is_amount)
    if not column.marks:
        return as_text(column.note("mixed_marks", warning=True))
    mark, unit = _decimal_mark(column, context), "".join(written)
    whole = unit != "%" and not column.count("fraction" if mark == "point" else "comma_fraction")
    if mark == "point" and column.is_all("plain"):
        return _plain_number(whole=whole)
    return _written_number(column, context, numbers.Style(mark, unit, whole))


def _written_number(column: _Column, context: _Context, style: numbers.Style) -> Reading:
    minus, is_dressed = _minus_mark(column), column.count("dressed")
    notes = [column.note(f"decimal_{style.mark}")]
    notes += [column.note("percent") if style.unit == "%" else column.note("unit", unit=style.unit)] * bool(style.unit)
    notes += [column.note("accounting")] if column.count("accounts") else []
    notes += [column.note("flags", count=column.count("flagged"))] if column.count("flagged") else []
    notes += [column.note("minus_mark", warning=minus != "▼", mark=minus)] if minus else []

    def usually(cell: str) -> str:
        return style.usual_value(cell, bracketed=bool(column.count("accounts")))

    def leniently(cell: str) -> str:
        number = numbers.value(numbers.figure(cell) if is_dressed else cell, style.mark)
        signed = f"if({contains(cell, f'(?i){minus}')}, -abs({number}), {number})" if minus else number
        return f"coalesce({usually(cell)}, {style.typed(signed)})"

    is_mark_chosen = len(column.marks) == 1 or column.count("two_numbers") or not _may_mean_comma(column, context)
    settled = is_mark_chosen and not is_dressed
    return Reading("integer" if style.whole else "number", leniently, usually if settled else None, notes)


def _may_mean_comma(column: _Column, context: _Context) -> bool:
    return "comma" in (context.options.decimal, *context.proved_marks) or _is_continental(column, context)


def _is_continental(column: _Column, context: _Context) -> bool:
    return context.may_use_decimal_comma or not column.units.isdisjoint(("€", "EUR"))


def _minus_mark(column: _Column) -> str:
    """Debits are negative, as on a bank statement. Where only credits are marked, as on a bill, they are."""
    if column.count("▼"):
        return "▼"
    if column.count("DR", "Dr"):
        return "DR"
    return "CR" if 0 < column.count("CR") < column.size else ""


def _plain_number(*, whole: bool) -> Reading:
    def cast(cell: str) -> str:
        return f"try_cast({cell} AS {'BIGINT' if whole else 'DOUBLE'})"

    if whole:
        return Reading("integer", cast, if_shaped(numbers.PLAIN_INTEGER, cast))
    return Reading(
        "number", lambda c: f"if(isfinite({cast(c)}), {cast(c)}, NULL)", if_shaped(numbers.PLAIN_NUMBER, cast)
    )


def _decimal_mark(column: _Column, context: _Context) -> DecimalMark:
    if len(column.marks) == 1 or not column.count("two_numbers"):
        return column.marks[0]
    if context.options.decimal:
        return context.options.decimal
    if len(context.proved_marks) == 1:
        return context.proved_marks[0]
    if not _is_continental(column, context):
        return "point"
    example = column.first("two_numbers")
    raise InputError(
        f'In {context.origin}, column "{column.heading.name}" may have decimals or thousands ({example.example} in '
        f"row {example.row}). Name the decimal mark with --decimal point or --decimal comma."
    )
