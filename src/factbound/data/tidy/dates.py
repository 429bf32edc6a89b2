"""Dates and times as people write them."""

import re
from itertools import product

from factbound.data.options import DateOrder
from factbound.data.sql import contains, extracted, literal, literals, matches, replaced

ISO_DATE = r"[12]\d{3}-\d\d-\d\d"
ISO_TIME = rf"{ISO_DATE}[T ]\d\d:\d\d:\d\d(?:\.\d+)?"
ZONE = r":\d\d(?:\.\d+)? ?(Z|UTC|[-+]\d\d(?::?\d\d)?)$"
MONTH_ONLY = r"[12]\d{3}(?:[-/]\d\d?|년 ?\d\d?월)|[A-Za-z]{3,9}[- ][12]\d{3}"
SERIAL = r"[2-6]\d{4}(?:\.\d+)?(?:e0)?"
"""Excel's day numbers from 1954 to 2091."""
_DOTTED_MONTH = r"(?:19|20)\d\d\.(?:0[1-9]|1[012]?)(?:e0)?"
COMPACT = r"(?:19|20)\d{6}"

_TIME = r"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
_CLOCK = rf"[T ,]+(?:오[전후] ?)?{_TIME}(?: ?[AaPp][Mm])? ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?)?$"
_WEEKDAY = r"^(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? | ?\([월화수목금토일]\)| [월화수목금토일]요일"
_YEAR_FIRST = r"[12]\d{3}(?:[-/]\d\d?[-/]\d\d?|\. ?\d\d?\. ?\d\d?\.?|년 ?\d\d?월 ?\d\d?일)"
_NAMED = r"\d\d?(?:st|nd|rd|th)?[- ][A-Za-z]{3,9}[-., ]+(?:\d\d){1,2}|[A-Za-z]{3,9}[. ]+\d\d?(?:st|nd|rd|th)?,? \d{4}"
# 1.2.10 is a version, so a dotted date needs its century or its zeros.
_YEAR_LAST = r"\d\d?[-/]\d\d?[-/](?:\d\d|[12]\d{3})|\d\d?\. ?\d\d?\. ?[12]\d{3}|\d\d\.\d\d\.\d\d"
_ORDERED: dict[DateOrder, tuple[str, list[str]]] = {
    "dmy": (_YEAR_LAST, ["%d %m %y", "%d %m %Y"]),
    "mdy": (_YEAR_LAST, ["%m %d %y", "%m %d %Y"]),
    "ymd": (r"\d\d[-/.]\d\d[-/.]\d\d\.?", ["%y %m %d"]),
}
_NAMED_FORMATS = ["%d %b %y", "%d %b %Y", "%b %d %Y"]
_USUAL_DAYS = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d-%b-%Y", "%d-%b-%y", "%d %b %Y", "%b %d, %Y"]
_USUAL_ORDERED_DAYS: dict[DateOrder, list[str]] = {
    "dmy": ["%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y", "%d.%m.%Y"],
    "mdy": ["%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"],
    "ymd": [],
}
_USUAL_CLOCKS = ["", " %I:%M %p", " %I:%M:%S %p"]
_USUAL_CLOCKS += [gap + time for gap in " T" for time in ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f")]
_DIRECTIVES = {
    **dict.fromkeys(("%d", "%m", "%H", "%I"), r"\d\d?"),
    **dict.fromkeys(("%y", "%M", "%S"), r"\d\d"),
    **{"%Y": r"[12]\d{3}", "%b": "[A-Za-z]{3}", "%p": "[AP]M", "%f": r"\d{1,6}"},
}
_DATE_HEADING = re.compile(
    r"(?i)(?<![a-z])(?<!to[ _])date(?![a-z])|(?-i:[a-z]Date)|^(?:day|datum|timestamp)$"
    r"|ed[ _](?:at|on)$|날짜|일자|일시|\w\w일$"
)


def day_part(cell: str) -> str:
    return replaced(cell, f"{_CLOCK}|{_WEEKDAY}")


def day(text: str, order: DateOrder) -> str:
    """SQL for the midnight of a `day_part`. Spellings that can mean only one day are read under any order."""
    pattern, formats = _ORDERED[order]
    parts = f"trim({replaced(text, '[-/.,년월일 ]+', ' ')})"
    named = replaced(parts, r"(\d)(?:st|nd|rd|th)|([A-Za-z]{3})[A-Za-z]*", r"\1\2")
    return (
        f"CASE WHEN {matches(text, pattern)} THEN try_strptime({parts}, [{literals(formats)}])"
        f" WHEN {matches(text, _YEAR_FIRST)} THEN try_strptime({parts}, '%Y %m %d')"
        f" WHEN {matches(text, _NAMED)} THEN try_strptime({named}, [{literals(_NAMED_FORMATS)}]) END"
    )


def usual_format(example: str, order: DateOrder) -> str | None:
    """The example's format, if it is a common one. A format reads a cell ten times faster than `day` and `clock`."""
    zone = example[found.end(1) :] if (found := re.search(r"(:\d\d(?:\.\d+)?) ?(?:Z|UTC|[-+][\d:]+)$", example)) else ""
    formats = (day + time + zone for day, time in product(_USUAL_DAYS + _USUAL_ORDERED_DAYS[order], _USUAL_CLOCKS))
    shape = re.sub(r"%\w|\w", "", example)
    alike = (written for written in formats if re.sub(r"%\w|\w", "", written) == shape)
    return next((written for written in alike if re.fullmatch(_pattern(written), example)), None)


def depends_on_order(written: str) -> bool:
    return not written.startswith(tuple(_USUAL_DAYS))


def in_format(cell: str, written: str) -> str:
    """SQL for a cell's moment, NULL unless it has just that format. Alone, the engine would take 24 for a %Y."""
    return f"CASE WHEN {matches(cell, _pattern(written))} THEN try_strptime({cell}, {literal(written)}) END"


def _pattern(written: str) -> str:
    return re.sub(r"%\w|[.+]", lambda part: _DIRECTIVES.get(part[0], f"[{part[0]}]"), written)


def clock(cell: str) -> str:
    """SQL for the time of day as an interval, zero where none is written."""
    time = f"try_cast({extracted(cell, '[0-9][0-9]?:[0-9:.]+')} AS INTERVAL)"
    hour = f"hour({time})"
    shift = (
        f"CASE WHEN {contains(cell, '오후|[0-9] ?[Pp][Mm]')} AND {hour} < 12 THEN 12"
        f" WHEN {contains(cell, '오전|[0-9] ?[Aa][Mm]')} AND {hour} = 12 THEN -12 ELSE 0 END"
    )
    return f"CASE WHEN contains({cell}, ':') THEN {time} + to_hours({shift}) ELSE INTERVAL 0 HOUR END"


def offset(cell: str) -> str:
    """SQL for the minutes by which a time's zone is ahead of UTC, zero where none is written."""
    zone = f"replace({extracted(cell, ZONE, 1)}, ':', '')"
    minutes = f"try_cast({zone}[2:3] AS INTEGER) * 60 + coalesce(try_cast({zone}[4:] AS INTEGER), 0)"
    return f"coalesce(if({zone}[1] = '-', -1, 1) * ({minutes}), 0)"


def month(cell: str) -> str:
    parts = replaced(f"trim({replaced(cell, '[-/년월 ]+', ' ')})", "([A-Za-z]{3})[A-Za-z]*", r"\1")
    return f"CASE WHEN {matches(cell, MONTH_ONLY)} THEN try_strptime({parts}, ['%Y %m', '%b %Y'])::DATE END"


def short_month(cell: str) -> str:
    """SQL for Jan-24 and 2024.01, which only a header tells from a day and a number. 2024.1 has lost its zero."""
    figures = f"printf('%.2f', try_cast({cell} AS DOUBLE))"
    text = f"CASE WHEN {matches(cell, _DOTTED_MONTH)} THEN {figures} WHEN {cell} LIKE '___-__' THEN {cell} END"
    return f"try_strptime({text}, ['%Y.%m', '%b-%y'])::DATE"


def is_split_year(cell: str) -> str:
    """2010/11 is a financial year, where every year in its column is followed by the next."""
    return f"try_cast({cell}[3:4] AS INTEGER) + 1 = try_cast({cell}[6:] AS INTEGER)"


def names_a_month(heading: str) -> bool:
    return bool(re.search(r"(?i)^(?:year.?)?month$|^period$|^월$|[년연준산]월$|^기간$|^시점$", heading))


def compact(cell: str) -> str:
    return f"try_strptime({cell}, '%Y%m%d')::DATE"


def serial(cell: str) -> str:
    return f"(TIMESTAMP '1899-12-30' + to_seconds(round(try_cast({cell} AS DOUBLE) * 86400)))"


def names_a_date(heading: str) -> bool:
    return bool(_DATE_HEADING.search(heading))


def stated_order(text: str) -> DateOrder | None:
    """The order in a format such as M/D/YY, written in a column's name or description."""
    found = re.search(r"(?i)(?<![a-z])%?([dmy])\1*[-/. ]%?([dmy])\2*[-/. ]%?([dmy])\3*(?![a-z])", text)
    letters = "".join(found.groups()).lower() if found else ""
    return next((order for order in _ORDERED if order == letters), None)
