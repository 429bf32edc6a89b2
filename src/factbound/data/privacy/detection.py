"""Decides which columns are personal, from their names and their values."""

import re
from collections.abc import Sequence

from factbound.data.options import ReadOptions
from factbound.data.privacy import patterns
from factbound.data.sql import column_types, contains, literal, matches, replaced, rows
from factbound.data.staging import Staged, Workspace, listed
from factbound.errors import InputError

_SAMPLE_VALUES = 2_000
_MOST = 0.6

Shares = dict[str, float]


def is_named(chosen: Sequence[str], table: str, column: str) -> bool:
    return any(name.casefold() in (column.casefold(), f"{table}.{column}".casefold()) for name in chosen)


def check_choices(options: ReadOptions, tables: dict[str, Staged]) -> None:
    """A misspelt --personal would leave a column exposed, so it is an error."""
    columns = [(name, heading.name) for name, staged in tables.items() for heading in staged.headings]
    for flag, chosen in (("--personal", options.personal), ("--reveal", options.reveal)):
        for name in chosen:
            if not any(is_named([name], *column) for column in columns):
                known = listed([column for _, column in columns], 30)
                raise InputError(f'{flag} names "{name}", which is not a column. Choose from: {known}.')


def personal_columns(work: Workspace, name: str, staged: Staged) -> dict[int, str]:
    """The kind of each personal column, by its place."""
    shares = _shares(work, staged)
    types = list(column_types(work.con, staged.table).values())
    words = [_words(heading.name) for heading in staged.headings]
    about_people = bool(re.search(patterns.ABOUT_PEOPLE, _words(name))) or any(
        re.search(patterns.HEADINGS[kind], heading) for heading in words for kind in ("email", "national")
    )
    kinds = {}
    for place, heading in enumerate(staged.headings):
        kind = None
        if types[place] == "VARCHAR" and place in shares:
            kind = _contact_kind(words[place], shares[place])
            kind = kind or ("person" if _holds_names(words[place], shares[place], about_people) else None)
        elif types[place] == "BIGINT":
            kind = _long_number_kind(work, staged, place, words[place])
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


def _words(heading: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"([a-z])([A-Z])|\(.*\)", r"\1 \2", heading))).lower()


def _shares(work: Workspace, staged: Staged) -> dict[int, Shares]:
    """For each text column, the share of its distinct values that pass each test."""
    names = f"string_split({literal(' '.join(patterns.NAME_WORDS))}, ' ')"
    known = f"list_has_any(regexp_split_to_array(lower(value), '[ ,]+'), {names})"
    tests = {kind: matches("value", pattern) for kind, pattern in patterns.BY_KIND.items()}
    tests["card"] = f"CASE WHEN {tests['card']} THEN {passes_card_check('value')} ELSE false END"
    tests |= {
        "shape": matches("value", patterns.NAME_SHAPE),
        "known": f"length(value) < 40 AND ({known} OR {matches('value', patterns.KOREAN_NAME)})",
        "digits": contains("value", r"(?:\d\D{0,2}){7}"),
        "address": "contains(value, '@')",
    }
    sample = (
        f"SELECT place, unnest(arg_min(value, hash(value), {_SAMPLE_VALUES})) AS value"
        f" FROM {staged.labels(work)} GROUP BY place"
    )
    averages = ", ".join(f"avg(({test})::INTEGER)" for test in tests.values())
    shares = {}
    for place, *found in rows(work.con, f"SELECT place, count(*), {averages} FROM ({sample}) GROUP BY place"):
        shares[place] = dict(zip(["count", *tests], found, strict=True))
    return shares


def _contact_kind(heading: str, shares: Shares) -> str | None:
    """A heading alone is not enough: "Mobile" may hold yes and no."""
    for kind, pattern in patterns.HEADINGS.items():
        if re.search(pattern, heading) and shares["address" if kind == "email" else "digits"] >= 0.3:
            return kind
    return next((kind for kind in patterns.BY_KIND if shares[kind] >= _MOST), None)


def _holds_names(heading: str, shares: Shares, about_people: bool) -> bool:
    if re.search(patterns.NAME_HEADING, heading):
        return True
    if re.search(patterns.BARE_NAME_HEADING, heading):
        return about_people or shares["known"] >= 0.25
    if re.search(patterns.ROLE_HEADING, heading):
        return shares["known"] >= 0.25 or (shares["shape"] >= _MOST and shares["count"] >= 10)
    if re.search(patterns.THING_HEADING, heading):
        return False
    return shares["shape"] >= _MOST and shares["known"] >= 0.5 and shares["count"] >= 3


def _long_number_kind(work: Workspace, staged: Staged, place: int, heading: str) -> str | None:
    """A phone or national number that was saved without its dashes."""
    kind = next((kind for kind, pattern in patterns.HEADINGS.items() if re.search(pattern, heading)), None)
    if kind in (None, "email"):
        return None
    long = f"SELECT 1 FROM {staged.table} HAVING avg((c{place} >= 1e7)::INTEGER) >= {_MOST}"
    return kind if rows(work.con, long) else None
