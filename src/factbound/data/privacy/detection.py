"""Decides which columns are personal, from their names and their values."""

import re
from collections.abc import Sequence
from itertools import compress

from factbound.data.options import ReadOptions
from factbound.data.privacy import patterns
from factbound.data.sql import contains, exists, matches, one_row, replaced, rows
from factbound.data.staging import Staged, Workspace, listed
from factbound.errors import InputError

_SAMPLE_VALUES = 2_000
_SAMPLE_ROWS = 200
_LONG_NUMBER = 10**12
_MOST = 0.6

Shares = dict[str, float]


def is_named(chosen: Sequence[str], table: str, column: str) -> bool:
    return any(name.casefold() in (column.casefold(), f"{table}.{column}".casefold()) for name in chosen)


def _check_choices(options: ReadOptions, tables: dict[str, Staged]) -> None:
    """A misspelt --personal would leave a column exposed, so it is an error."""
    columns = [(name, heading.name) for name, staged in tables.items() for heading in staged.headings]
    for flag, chosen in (("--personal", options.personal), ("--reveal", options.reveal)):
        for name in chosen:
            if not any(is_named([name], *column) for column in columns):
                known = listed([column for _, column in columns], 30)
                raise InputError(f'{flag} names "{name}", which is not a column. Choose from: {known}.')


def personal_columns(work: Workspace, tables: dict[str, Staged]) -> dict[str, dict[int, str]]:
    """For each table, the kind of each personal column, by its place."""
    _check_choices(work.options, tables)
    shares = _shares(work, tables)
    return {name: _kinds(work, name, staged, shares[name]) for name, staged in tables.items()}


def _kinds(work: Workspace, name: str, staged: Staged, shares: dict[int, Shares]) -> dict[int, str]:
    types = staged.types(work)
    words = [_words(heading.name) for heading in staged.headings]
    if patterns.NAME_PARTS.issubset(words):
        words = [f"{heading} name" if heading in patterns.NAME_PARTS else heading for heading in words]
    about_people = _is_about_people(name, words)
    kinds = {}
    for place, heading in enumerate(staged.headings):
        kind = "private" if _holds_birth_dates(work, staged, place, words[place]) else None
        if types[place] == "VARCHAR" and place in shares:
            kind = kind or _text_kind(words[place], shares[place], about_people)
        elif types[place] == "BIGINT":
            kind = kind or _long_number_kind(work, staged, place, words[place])
            kind = kind or (_bare_number_kind(words[place], shares[place]) if place in shares else None)
        if is_named(work.options.personal, name, heading.name):
            kinds[place] = kind or ("person" if shares.get(place, {}).get("shape", 0) >= _MOST else "private")
        elif kind and not is_named(work.options.reveal, name, heading.name):
            kinds[place] = kind
    return kinds


def passes_card_check(value: str) -> str:
    """SQL for Luhn's check digit, which tells card numbers from other long ids."""
    digits = f"string_split(reverse({replaced(value, '[^0-9]')}), '')"
    weighted = "CASE WHEN i % 2 = 1 THEN ascii(d) - 48 ELSE [0, 2, 4, 6, 8, 1, 3, 5, 7, 9][ascii(d) - 47] END"
    return f"list_sum(list_transform({digits}, lambda d, i: {weighted})) % 10 = 0"


def names_a_thing(heading: str) -> bool:
    return bool(re.search(patterns.THING_HEADING, _words(heading)))


def _is_about_people(table: str, headings: list[str]) -> bool | None:
    """None where nothing says whether its rows are people or things."""
    details = [patterns.HEADINGS["email"], patterns.HEADINGS["national"]]
    details += [patterns.BIRTH_HEADING, patterns.PERSON_DETAIL_HEADING]
    has_details = any(re.search(detail, heading) for detail in details for heading in headings)
    if has_details or re.search(patterns.ABOUT_PEOPLE, _words(table)):
        return True
    if any(re.search(patterns.ITEM_HEADING, heading) for heading in headings):
        return None  # That column names the thing, so "Name" names something else.
    is_of_things = any(
        re.search(patterns.THING_HEADING, name) for name in (_words(table), _words(table).removesuffix("s"))
    )
    return False if is_of_things or any(re.search(patterns.THING_DETAIL_HEADING, h) for h in headings) else None


def _passes_barcode_check(value: str) -> str:
    weighted = f"list_transform(string_split({value}, ''), lambda d, i: (ascii(d) - 48) * (3 - i % 2 * 2))"
    return f"list_sum({weighted}) % 10 = 0"


def _words(heading: str) -> str:
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"([a-z])([A-Z])|\(.*\)", r"\1 \2", heading))).lower()
    # Korean forms space a short header out to its column's width: 성 명.
    return words.replace(" ", "") if re.fullmatch("[가-힣]( [가-힣])+", words) else words


def _sample(work: Workspace, staged: Staged) -> str:
    """Distinct values of the text columns, and of the integer columns that hold a long number anywhere."""
    texts = (
        f"SELECT place, unnest(arg_min(value, hash(value), {_SAMPLE_VALUES})) AS value"
        f" FROM {staged.labels(work)} GROUP BY place"
    )
    integers = [place for place, kind in enumerate(staged.types(work)) if kind == "BIGINT"]
    tests = ", ".join(f"max(c{place}) >= {_LONG_NUMBER}" for place in integers)
    are_long = one_row(work.con, f"SELECT {tests} FROM {staged.table}") if integers else ()
    numbers = (
        f"SELECT DISTINCT {p}, c{p}::VARCHAR FROM (SELECT c{p} FROM {staged.table} WHERE c{p} > 0 LIMIT {_SAMPLE_ROWS})"
        for p in compress(integers, are_long)
    )
    return " UNION ALL ".join([texts, *numbers])


def _shares(work: Workspace, tables: dict[str, Staged]) -> dict[str, dict[int, Shares]]:
    """For each sampled column, the share of its distinct values that pass each test.

    One query for all tables, since compiling its patterns takes longer than testing a sample.
    """
    known = contains("lower(value)", f"(?:^|[ ,/])(?:{'|'.join(patterns.NAME_WORDS)})(?:$|[ ,/])")
    tests = {kind: matches("value", pattern) for kind, pattern in patterns.BY_KIND.items()}
    tests["card"] = f"CASE WHEN {tests['card']} THEN {passes_card_check('value')} ELSE false END"
    tests |= {
        "shape": matches("value", patterns.NAME_SHAPE),
        "words": matches("value", patterns.FEW_WORDS),
        "known": f"length(value) < 40 AND ({known} OR {matches('value', patterns.KOREAN_NAME)})",
        "digits": contains("value", r"(?:\d\D{0,2}){7}"),
        "address": "contains(value, '@')",
        "street": contains("value", patterns.STREET),
        "house": contains("value", r"\d.* | \d"),
        "company": contains("value", patterns.COMPANY),
        "resident": matches("value", patterns.BARE_NATIONAL),
        "barcode": f"length(value) = 13 AND {_passes_barcode_check('value[:13]')}",
    }
    sample = work.of_all_tables({name: f"({_sample(work, staged)})" for name, staged in tables.items()})
    averages = ", ".join(f"avg(({test})::INTEGER)" for test in tests.values())
    shares: dict[str, dict[int, Shares]] = {name: {} for name in tables}
    for name, place, *found in rows(work.con, f"SELECT tbl, place, count(*), {averages} FROM {sample} GROUP BY ALL"):
        shares[name][place] = dict(zip(["count", *tests], found, strict=True))
    return shares


def _text_kind(heading: str, shares: Shares, about_people: bool | None) -> str | None:
    if kind := _contact_kind(heading, shares) or _bare_number_kind(heading, shares):
        return kind
    if _holds_streets(heading, shares):
        return "private"
    return "person" if shares["company"] < 1 and _holds_names(heading, shares, about_people) else None


def _bare_number_kind(heading: str, shares: Shares) -> str | None:
    """Numbers known by their digits alone. Korean barcodes start with 880, as if born in 1988."""
    if re.search(patterns.CODE_HEADING, heading) or shares["barcode"] == 1:
        return None
    return "national" if shares["resident"] >= 0.8 else "card" if shares["card"] >= 0.8 else None


def _holds_streets(heading: str, shares: Shares) -> bool:
    """A shop's or a company's address is not personal."""
    if re.search(patterns.THING_HEADING, re.sub(patterns.ADDRESS_HEADING, "", heading)):
        return False
    return shares["house" if re.search(patterns.ADDRESS_HEADING, heading) else "street"] >= 0.3


def _contact_kind(heading: str, shares: Shares) -> str | None:
    """A heading alone is not enough: "Mobile" may hold yes and no."""
    for kind, pattern in patterns.HEADINGS.items():
        if re.search(pattern, heading) and shares["address" if kind == "email" else "digits"] >= 0.3:
            return kind
    return next((kind for kind in patterns.BY_KIND if shares[kind] >= _MOST), None)


def _holds_names(heading: str, shares: Shares, about_people: bool | None) -> bool:
    if re.search(patterns.NAME_HEADING, heading) or (heading == "login" and shares["count"] >= 3):
        return True
    if re.search(patterns.BARE_NAME_HEADING, heading):
        # Names that no list knows still look like names, unless the table says that it lists things.
        looks_personal = about_people is None and shares["shape"] >= 0.8 and shares["count"] >= 3
        return bool(about_people) or shares["known"] >= (0.1 if shares["shape"] >= 0.8 else 0.25) or looks_personal
    if re.search(patterns.ROLE_HEADING, heading):
        return shares["known"] >= 0.25 or (shares["shape"] >= _MOST and shares["count"] >= 10)
    if re.search(patterns.THING_HEADING, heading):
        return False
    return max(shares["shape"], shares["words"]) >= _MOST and shares["known"] >= 0.5 and shares["count"] >= 3


def _holds_birth_dates(work: Workspace, staged: Staged, place: int, heading: str) -> bool:
    """Under "Birthday" there may as well be a count of cakes."""
    is_date = contains(f"c{place}::VARCHAR", r"^\d{6}$|^\d{8}$|\d+[-/.년] ?\w+[-/.월] ?\d|\pL.*\d{4}")
    return bool(re.search(patterns.BIRTH_HEADING, heading)) and _is_mostly(work, staged, is_date)


def _is_mostly(work: Workspace, staged: Staged, test: str) -> bool:
    return exists(work.con, f"FROM {staged.table} HAVING avg(({test})::INTEGER) >= {_MOST}")


def _long_number_kind(work: Workspace, staged: Staged, place: int, heading: str) -> str | None:
    """A phone or national number that was saved without its dashes. Round ones, under "Mobile", are sales."""
    kind = next((kind for kind, pattern in patterns.HEADINGS.items() if re.search(pattern, heading)), None)
    if kind in (None, "email"):
        return None
    return kind if _is_mostly(work, staged, f"c{place} >= 1e7 AND c{place} % 1000 <> 0") else None
