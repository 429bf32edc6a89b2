"""Numbers as people write them."""

import re
from dataclasses import dataclass
from functools import reduce

from factbound.data.options import DecimalMark
from factbound.data.sql import contains, extracted, literals, matches, replaced

CURRENCY = r"(?:US|[ACR])?\$|[€£¥₩￦\\]|원|円|元|KRW|USD|EUR|GBP|JPY|CNY|CHF|CAD|AUD|INR|₹"
# Without a space, 500ml and 50s are labels.
MEASURE = r"kg|g|t|km|m|cm|mm|ml|[lL]|h|hrs|hours|min|days|pcs|ea|EA|units|kWh|won"
COUNTER = r"개|명|건|회|점"
_UNIT = rf"%|{CURRENCY}|{COUNTER}| (?:{MEASURE})"

FLAG = r" ?(?:\*+|[†‡]|⁽?[⁰¹²³⁴-⁹]+⁾?|\[(?:[a-z]|note \d+)\]|\([a-z]\)|[epr]\))| (?:[bepr]|\d\))"
"""What statistics offices write after a figure that is provisional, revised or has a footnote."""
LETTER_FLAG = "[epr]"
"""The same, written on to the last digit."""
SIGN_MARK = r"^[▲▼]|[CD][Rr]$"
"""Marks whose sign depends on the rest of their column."""

PLAIN_INTEGER = r"-?(?:0|[1-9]\d{0,14})"
PLAIN_NUMBER = rf"{PLAIN_INTEGER}(?:\.\d+)?(?:[eE][-+]?\d\d?)?"
CODE = r"0\d+|\d{16,}|\+\d{10,}"

_DIGITS: dict[DecimalMark, str] = {
    "point": r"(?:\d+|[1-9]\d{0,2}(?:[,'’ ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.\d*)?|\.\d+",
    "comma": r"(?:\d+|[1-9]\d{0,2}(?:[.'’ ]\d{3})+)(?:,\d+)?",
}


def fits(cell: str, mark: DecimalMark) -> str:
    amount = rf"(?:(?:{CURRENCY}) ?)?[-+−]?(?:{_DIGITS[mark]})(?:[eE][-+]?\d\d?)?(?: ?(?:{_UNIT}))?"
    return matches(cell, rf"(?:[-+−△]|△ |\(-\) ?)?{amount}|{amount}-|(?:(?:{CURRENCY}) ?)?\({amount}\)%?")


def without_flag(cell: str) -> str:
    return replaced(cell, rf"([\d%])(?:{FLAG}|{LETTER_FLAG})$", r"\1")


def figure(cell: str) -> str:
    """Without flags and sign marks. The dash of 15.- stands for no cents, and is not a minus."""
    unsigned = replaced(without_flag(cell), rf" ?(?:{SIGN_MARK}) ?")
    return replaced(unsigned, r"(\d[.,])[-–—]+(\D*)$", r"\100\2")


def name_without_flag(name: str) -> str:
    return re.sub(rf"(?:{FLAG}|(?<=\d){LETTER_FLAG})$", "", name)


def unit(cell: str) -> str:
    return f"trim({replaced(cell, r'[eE][-+]?[0-9]+|[-+−△()0-9.,’ ]|' + chr(39))})"


def is_negative_in_accounts(cell: str) -> str:
    return contains(cell, r"[(△]|-$")


def value(cell: str, mark: DecimalMark) -> str:
    digits = replaced(extracted(cell, r"[\d.,][\d.,'’ ]*(?:[eE][-+]?\d+)?"), "[,'’ ]" if mark == "point" else "[.'’ ]")
    size = f"try_cast(replace({digits}, ',', '.') AS DOUBLE)"
    sign = f"CASE WHEN {contains(cell, '^[^0-9]*[-−△(]|-$')} THEN -1 ELSE 1 END"
    return f"CASE WHEN {fits(cell, mark)} THEN {sign} * {size} END"


@dataclass(frozen=True)
class Style:
    """How a column writes its numbers."""

    mark: DecimalMark
    unit: str
    whole: bool

    def typed(self, number: str) -> str:
        return f"round({number} / 100, 14)" if self.unit == "%" else f"({number}){'::BIGINT' * self.whole}"

    def usual_value(self, cell: str, *, bracketed: bool) -> str:
        """SQL for an amount as programs write it, else NULL. It is read ten times faster than by `value`."""
        swaps = [(self.unit, ""), (" ", "")] * bool(self.unit) + [("(", "-"), (")", "")] * bracketed
        swaps += [(",", "")] if self.mark == "point" else [(".", ""), (",", ".")]
        bare = reduce(lambda text, swap: f"replace({text}, {literals(swap)})", swaps, cell)
        shape = f"-?{self._amount}" + rf"|\({self._amount}\)" * bracketed
        return f"CASE WHEN {matches(cell, shape)} THEN {self.typed(f'try_cast({bare} AS DOUBLE)')} END"

    @property
    def _amount(self) -> str:
        thousands, point = (",", r"\.") if self.mark == "point" else (r"\.", ",")
        decimals = rf"{point}0+" if self.whole else rf"{point}\d+"
        digits = rf"(?:0|[1-9]\d{{0,13}}|[1-9]\d{{0,2}}(?:{thousands}\d{{3}}){{1,3}})(?:{decimals})?"
        unit = re.escape(self.unit)
        if re.fullmatch(CURRENCY, self.unit):
            return f"(?:{unit} ?{digits}|{digits}(?: ?{unit})?)"
        gap = " " if re.fullmatch(MEASURE, self.unit) else " ?"
        return digits + (f"(?:{gap}{unit}){'?' * (unit != '%')}" if unit else "")
