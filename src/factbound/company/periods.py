"""The fiscal calendar, the periods that the file names, and whether data covers them."""

import re
from calendar import month_name
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import Literal

from factbound.company.entries import Entry

Coverage = Literal["whole", "partial", "none"]

_YEAR = re.compile(r"(FY)? ?([12]\d{3})(?:[- ]?([QH])([1-4]))?", re.IGNORECASE)
_MONTHS = re.compile(r"([12]\d{3})-(0?[1-9]|1[0-2])(?: to ([12]\d{3})-(0?[1-9]|1[0-2]))?")
_LENGTHS = {"Q": 3, "H": 6, "": 12}
_LONGEST_MONTH = 31


@dataclass(frozen=True)
class FiscalYear:
    starts: int = 1
    """A month."""
    named_by: str = ""
    """start or end: which calendar year gives a fiscal year its number."""


@dataclass(frozen=True)
class Period:
    label: str
    months: range
    """Counted from January of the year 0."""

    @property
    def first(self) -> date:
        return _first_day(self.months.start)

    @property
    def last(self) -> date:
        return _first_day(self.months.stop) - timedelta(1)

    def coverage(self, days: list[date]) -> Coverage:
        """`days` are the data's, in order. It may fall short of an end by less than its usual step, as on a weekend."""
        inside = [day for day in days if self.first <= day <= self.last]
        if not days or days[-1] < self.first or days[0] > self.last:
            return "none"
        waits = sorted((later - earlier).days for earlier, later in pairwise(days))
        step = waits[len(waits) * 9 // 10] if waits else 1
        reaches_ends = (days[0] - self.first).days < step and (self.last - days[-1]).days < step
        months_with_rows = len({(day.year, day.month) for day in inside})
        months_per_step = max(1, round(step / _LONGEST_MONTH))
        is_filled = months_per_step <= len(self.months) <= months_with_rows * months_per_step
        return "whole" if reaches_ends and is_filled else "partial"


def _first_day(month: int) -> date:
    return date(month // 12, month % 12 + 1, 1)


def read_fiscal_year(entry: Entry) -> FiscalYear:
    fields = {"starts": entry} if entry.is_text else entry.fields(("starts", "named_by"), ("starts",))
    typed = fields["starts"].text
    for month in range(1, 13):
        name = month_name[month].lower()
        if typed.lower().lstrip("0") in (name, name[:3], f"{month}", f"{month}월"):
            return FiscalYear(month, fields["named_by"].choice("start", "end") if "named_by" in fields else "")
    raise fields["starts"].mistake(f"{typed!r} is not a month. Write the month alone, as April or 4.")


def read_period(entry: Entry, fiscal: FiscalYear) -> Period:
    if match := _MONTHS.fullmatch(entry.text):
        first = 12 * int(match[1]) + int(match[2]) - 1
        last = 12 * int(match[3]) + int(match[4]) - 1 if match[3] else first
        if first <= last:
            return Period(entry.text.replace(" to ", " – "), range(first, last + 1))
    elif match := _YEAR.fullmatch(entry.text):
        length = _LENGTHS[(match[3] or "").upper()]
        offset = length * (int(match[4] or 1) - 1)
        if offset < 12:
            first = _year_start(entry, int(match[2]), fiscal, is_fiscal=bool(match[1])) + offset
            return Period(entry.text.upper(), range(first, first + length))
    raise entry.mistake(f"{entry.text!r} is not a period. Write FY2025, FY2025-Q1, 2025-04 or 2025-01 to 2025-06.")


def _year_start(entry: Entry, year: int, fiscal: FiscalYear, *, is_fiscal: bool) -> int:
    """Where the year could be read in two ways, a guess would compare a target with the wrong months."""
    if fiscal.starts == 1:
        return 12 * year
    if not is_fiscal:
        raise entry.mistake(
            f"{entry.text} could be fiscal or calendar. Write FY{entry.text}, or months, as in {year}-01 to {year}-03."
        )
    if not fiscal.named_by:
        raise entry.mistake(f"Does FY{year} start or end in {year}? Add `named_by: start` or `end` under fiscal_year.")
    return 12 * (year - (fiscal.named_by == "end")) + fiscal.starts - 1
