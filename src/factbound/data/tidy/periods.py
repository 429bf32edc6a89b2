"""Periods spread across columns, laid out again with a row for each, so that they can be read as a time series."""

import re
from collections import Counter, defaultdict
from dataclasses import replace

from factbound.data.sources import distinct_names
from factbound.data.staging import Heading, Staged, Workspace, note
from factbound.data.tidy.labels import names_an_id
from factbound.data.tidy.numbers import name_without_flag

_FEWEST_PERIODS = 3
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_YEAR = r"(?P<year>(?:19|20)\d\d)(?:년도?)?"
_MONTH = r"(?P<month>0?[1-9]|1[012])"
_MONTH_NAME = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?"
)
_QUARTER = r"(?:Q(?=\d)|(?=\d(?:Q|/4|분기)))(?P<quarter>[1-4])(?:Q|(?:/4)? ?분기|/4)?"
_DAY = r"(?P<day>0?[1-9]|[12]\d|3[01])"
_SHORT_YEAR = r"'?(?P<year>(?:19|20)?\d\d)"
_SPELLINGS = [
    re.compile(rf"(?i)(?<![^\W_]){pattern}(?![^\W_])")
    for pattern in (
        rf"(?:FY ?)?{_YEAR}[-/–](?:19|20)?(?P<next>\d\d)",
        rf"{_YEAR}[-./ ]+{_MONTH}월?[-./ ]+{_DAY}일?(?: 00:00:00)?",
        rf"{_MONTH}/{_DAY}/{_SHORT_YEAR}",
        rf"{_DAY}[./]{_MONTH}[./]{_SHORT_YEAR}",
        rf"{_YEAR}[-. _]*{_QUARTER}",
        rf"{_QUARTER}[-/ _]*{_SHORT_YEAR}",
        rf"{_YEAR}(?:[-./M_]|(?<=년)| ) ?{_MONTH}(?: ?월)?",
        rf"{_YEAR}(?P<month>0[1-9]|1[012])",
        rf"{_MONTH}[-./]{_YEAR}",
        rf"{_YEAR}[- _]{_MONTH_NAME}",
        rf"{_MONTH_NAME}[- _]?{_SHORT_YEAR}",
        rf"(?:FY ?)?{_YEAR}",
        rf"{_MONTH}월",
        _MONTH_NAME,
    )
]

Series = dict[str, dict[str, int]]
"""For each period as SQL, the place of each measure's column."""


def by_period(work: Workspace, staged: Staged) -> tuple[Staged, list[int]] | None:
    """The long table, and the places of the columns that it repeats. Other numbers would be counted many times."""
    types = staged.types(work)
    numeric = {p: h for p, h in enumerate(staged.headings) if types[p] in ("BIGINT", "DOUBLE")}
    series = max((_series(spelling, numeric) for spelling in _SPELLINGS), key=_worth)
    if len(series) < _FEWEST_PERIODS or staged.in_place:
        return None
    spread = {place for columns in series.values() for place in columns.values()}
    is_period = [any(spelling.fullmatch(h.name) for spelling in _SPELLINGS) for h in staged.headings]
    kept = [
        place
        for place, heading in enumerate(staged.headings)
        if place not in spread and not is_period[place] and (place not in numeric or names_an_id(heading.name))
    ]
    measures = list(dict.fromkeys(measure for columns in series.values() for measure in columns))
    lists = [list(series), *([f"c{at[m]}" if m in at else "NULL" for at in series.values()] for m in measures)]
    cells = [*(f"c{place}" for place in kept), *(f"unnest([{', '.join(items)}])" for items in lists)]
    table = work.table(f"SELECT {', '.join(f'{cell} AS c{p}' for p, cell in enumerate(cells))} FROM {staged.table}")
    period = "period" if next(iter(series)).startswith("DATE") else "month"
    headings = [
        *(staged.headings[place] for place in kept),
        *(Heading(name or "value") for name in [period, *measures]),
    ]
    names = distinct_names(heading.name for heading in headings)
    first, last = (staged.headings[end(spread)].name for end in (min, max))
    notes = [note("by_period", first=first, last=last)]
    headings = [replace(heading, name=name) for heading, name in zip(headings, names, strict=True)]
    return Staged(staged.origin, table, headings, notes), kept


def _worth(series: Series) -> tuple[int, int, int]:
    """Most periods wins, so that "2024 Q1" is a quarter and not the measure Q1 of a year.

    Then most first days of a month: 1/2/24 and 1/3/24 are February and March rather than two days of January.
    """
    measures = {measure for columns in series.values() for measure in columns}
    return len(series), -len(measures), sum(period.endswith("+ 0") for period in series)


def _series(spelling: re.Pattern[str], headings: dict[int, Heading]) -> Series:
    found = {}
    for place, heading in headings.items():
        # Under several header rows, the year above a quarter or a month may be in the description.
        group = heading.description.rpartition(" / ")[2]
        name = name_without_flag(heading.name)
        for text in (name, f"{group} {name}" if re.fullmatch(_YEAR, group) else ""):
            if (match := spelling.search(text)) and _is_one_period(match):
                measure = " ".join(f"{text[: match.start()]} {text[match.end() :]}".strip(" _-.:/").split())
                found[place] = _start(match), measure.replace("( )", "").strip()
                break
    periods_of = Counter(measure for _, measure in set(found.values()))
    series: Series = defaultdict(dict)
    for place, (period, measure) in found.items():
        if periods_of[measure] >= _FEWEST_PERIODS:
            if measure in series[period]:
                return {}
            series[period][measure] = place
    return series


def _is_one_period(match: re.Match[str]) -> bool:
    """2019/20 is a financial year, and 2019/21 is not."""
    return "next" not in match.groupdict() or int(match["next"]) == (int(match["year"]) + 1) % 100


def _start(match: re.Match[str]) -> str:
    """SQL for the period's first day, or for the month's number where no year is written."""
    parts = match.groupdict()
    month = _MONTHS.index(parts["name"][:3].lower()) + 1 if "name" in parts else int(parts.get("month", 1))
    month = 3 * int(parts["quarter"]) - 2 if "quarter" in parts else month
    if "year" not in parts:
        return f"{month}::BIGINT"
    year = int(parts["year"])
    year += 0 if year > 99 else 2000 if year < 69 else 1900
    return f"DATE '{year}-{month}-1' + {int(parts.get('day', 1)) - 1}"
