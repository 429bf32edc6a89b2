"""How a value is written for a language and a unit."""

import math
import re
from collections.abc import Sequence
from datetime import datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache
from typing import Any

from factbound.catalogue import entries, say
from factbound.ledger.facts import Cell, is_temporal
from factbound.reports import currencies

STYLES = ("full", "+", "abs", "short", "month", "quarter", "year", "weekday")

_DATE_UNITS = ("short", "month", "quarter", "year", "weekday")
_PLAIN_UNITS = ("year", "id")
_HUNDREDTHS = {"%": 100, "pp": 100}
_SUFFIXED = ("%", "pct", "pp", "x")
_SMALLEST_P = 0.001
_COMPACT_FROM = {"full": math.inf, "tile": 1e8}
_READABLE = (1e-7, 1e16)
_WIDE = Context(prec=400)


def is_currency(unit: str) -> bool:
    return unit in currencies.DECIMALS


def shows_unit(unit: str) -> bool:
    """Whether the unit is written with the value. Any other is left to the sentence or the column's header."""
    return unit in _SUFFIXED or is_currency(unit)


def write(cell: Cell, sql_type: str, unit: str, lang: str, style: str = "", digits: int | None = None) -> str:
    if cell is None:
        return say(lang, "report.missing")
    if isinstance(cell, bool):
        return say(lang, "report.yes" if cell else "report.no")
    if isinstance(cell, str):
        return _date(cell, style if style in _DATE_UNITS else unit, lang) if is_temporal(sql_type) else cell
    if unit in _PLAIN_UNITS:
        return f"{cell:.0f}"
    if unit == "p" and cell < _SMALLEST_P:
        return f"<{_SMALLEST_P}"
    size = abs(cell) * _HUNDREDTHS.get(unit, 1)
    compact = size >= _COMPACT_FROM.get(style, 1e6) and digits is None
    text = _compact(size, lang) if compact else _fixed(size, decimals([cell], unit) if digits is None else digits, lang)
    if size and digits is None and style != "full" and not _READABLE[0] <= size < _READABLE[1]:
        text = f"{size:.2e}"
    is_zero = not re.search("[1-9]", text)
    sign = "" if is_zero or style == "abs" else "−" if cell < 0 else "+" if style == "+" else ""
    return sign + _with_unit(text, unit, lang)


def decimals(cells: Sequence[Cell], unit: str) -> int:
    """How many decimals suit these values when they stand together."""
    sizes = [abs(cell) * _HUNDREDTHS.get(unit, 1) for cell in cells if isinstance(cell, int | float)]
    largest = max(sizes, default=0)
    small = min(8, 1 - math.floor(math.log10(largest))) if 0 < largest < 1 else 0
    if unit in ("%", "pct", "pp"):
        return _short_of(100, largest, small if 0 < largest < 0.1 else 1)
    if unit in ("x", "p"):
        return _short_of(1, largest, max(2, small)) if largest < 100 else 0
    if all(float(size).is_integer() for size in sizes) or largest >= (100 if is_currency(unit) else 1000):
        return 0
    if is_currency(unit):
        return max(currencies.DECIMALS[unit], small) if largest >= 10 else max(2, small)
    return 1 if largest >= 100 else max(2, small)


def _short_of(mark: int, size: float, digits: int) -> int:
    """Enough decimals that a value just under 100%, or under break-even, does not read as reaching it."""
    return next((more for more in range(digits, 7) if size >= mark or round(size + 1e-12, more) < mark), digits)


def exact(cell: Cell, sql_type: str, unit: str, lang: str) -> str:
    """With more digits than the body shows, for the evidence."""
    if not isinstance(cell, float) or unit == "p":
        return f"{cell:.3g}" if isinstance(cell, float) else write(cell, sql_type, unit, lang, "full")
    scaled = cell * _HUNDREDTHS.get(unit, 1)
    digits = 0 if scaled.is_integer() else 2 if abs(scaled) >= 10 or unit in _HUNDREDTHS else 4
    return write(cell, sql_type, unit, lang, "full", max(digits, decimals([cell], unit)))


def join(names: Sequence[str], lang: str) -> str:
    if len(names) < 2:
        return "".join(names)
    before_last: str = entries(lang, "report")["and_of_two" if len(names) == 2 else "and_of_more"]
    return ", ".join(names[:-1]) + before_last + names[-1]


def magnitude(largest: float, lang: str) -> tuple[float, str]:
    """The divisor and its word for an axis that reaches this far."""
    steps = [(float(size), str(word)) for size, word in entries(lang, "report")["axis_steps"] if largest >= size * 2]
    return steps[-1] if steps else (1, "")


def unit_name(unit: str, lang: str) -> str:
    own = entries(lang, "report")["unit_names"]
    return str(own.get(unit, "" if unit in (*_PLAIN_UNITS, *_DATE_UNITS, "p", "count") else unit))


def _fixed(size: float, digits: int, lang: str) -> str:
    rounded = Decimal(f"{size:.15g}" if isinstance(size, float) else size)
    rounded = rounded.quantize(Decimal(1).scaleb(-digits), ROUND_HALF_UP, _WIDE)
    return f"{rounded:,f}".translate(_separators(lang))


@cache
def _separators(lang: str) -> dict[int, str]:
    words = entries(lang, "report")
    return {ord(","): words["thousands_mark"], ord("."): words["decimal_mark"]}


def _compact(size: float, lang: str) -> str:
    """At least three significant digits, with the language's word for the magnitude."""
    steps = entries(lang, "report")["number_steps"]
    step, word = steps[0]
    for larger in steps[1:]:
        if size / step + 0.5 >= larger[0] / step:
            step, word = larger
    scaled = size / step
    return _fixed(scaled, 0 if scaled >= 99.95 else 1 if scaled >= 9.995 else 2, lang) + str(word)


def _with_unit(text: str, unit: str, lang: str) -> str:
    words: dict[str, Any] = entries(lang, "report")
    if unit in _SUFFIXED:
        return text + str(words["suffixes"][unit])
    if not is_currency(unit):
        return text
    if unit in words["currency_words"]:
        return text + ("" if text[-1].isdigit() else "\u00a0") + str(words["currency_words"][unit])
    symbol: str = words["currency_symbols"].get(unit, unit)
    return symbol + ("\u00a0" if symbol[-1].isalpha() else "") + text


def _date(text: str, unit: str, lang: str) -> str:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        return text
    has_time = moment.time() != datetime.min.time()
    form = unit if unit in _DATE_UNITS else "time" if has_time else "day"
    words = entries(lang, "report")
    return str(words["dates"][form]).format(
        year=moment.year,
        quarter=(moment.month + 2) // 3,
        month=words["months"][moment.month - 1],
        day=moment.day,
        weekday=words["weekdays"][moment.weekday()],
        time=f"{moment:%H:%M}",
    )
