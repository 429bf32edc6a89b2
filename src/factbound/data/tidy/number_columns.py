"""How a column of numbers is read: its decimal mark, its unit and its signs."""

import re

from factbound.data.options import DecimalMark
from factbound.data.sql import contains
from factbound.data.staging import listed
from factbound.data.tidy import numbers
from factbound.data.tidy.reading import Reading, as_text, if_shaped
from factbound.data.tidy.seen import Context, SeenColumn
from factbound.errors import InputError


def number_reading(column: SeenColumn, context: Context) -> Reading:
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


def _written_number(column: SeenColumn, context: Context, style: numbers.Style) -> Reading:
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


def _may_mean_comma(column: SeenColumn, context: Context) -> bool:
    return "comma" in (context.options.decimal, *context.proved_marks) or _is_continental(column, context)


def _is_continental(column: SeenColumn, context: Context) -> bool:
    return context.may_use_decimal_comma or not column.units.isdisjoint(("€", "EUR"))


def _minus_mark(column: SeenColumn) -> str:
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


def _decimal_mark(column: SeenColumn, context: Context) -> DecimalMark:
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
