"""Headers as a reader would say them: abbreviations spelt out, and common ones in the report's language."""

import re
from collections import Counter

from factbound.catalogue import entries
from factbound.survey import hints
from factbound.survey.fields import Field


def reword(fields: list[Field], titles: dict[str, str], lang: str) -> None:
    """Headers that would come out alike keep their own names. Facts' ids keep the header's spelling."""
    forms = {form for field in fields for title in _of(field, titles) for form in _forms(title) if form in field.label}
    spoken = {form: _spoken(form, lang) for form in forms}
    uses = Counter(spoken.values())
    for field in fields:
        label = field.label
        for title in _of(field, titles):
            if (form := next((form for form in _forms(title) if form in label), "")) and uses[spoken[form]] == 1:
                label = re.sub(rf"(?<!\w){re.escape(form)}(?!\w)", spoken[form].replace("\\", r"\\"), label, count=1)
        if "“" in label:
            label = _glossary(lang).get(re.sub("[“”]", "", label), label)
        field.spelling, field.label = field.label, label


def _of(field: Field, titles: dict[str, str]) -> list[str]:
    return [titles.get(header, header) for header in field.headers]


def _forms(header: str) -> tuple[str, ...]:
    return hints.readable(header), hints.without_code_word(header), hints.without_date_word(header)


def _glossary(lang: str) -> dict[str, str]:
    names: dict[str, str] = entries(lang, "survey_names")
    return names


def _spoken(name: str, lang: str) -> str:
    glossary, parts = _glossary(lang), name.split(" ")
    if len(parts) > 1 and hints.value_is("unit", parts[-1]) and parts[-2] not in ("in", "per"):
        return f"{_spoken(' '.join(parts[:-1]), lang)} ({parts[-1]})"
    parts = [word for part in parts for word in _compounded(part, glossary)]
    said = [glossary.get(part.casefold(), part) for part in parts]
    # A name in two languages at once reads worse than one left alone.
    return glossary.get(name.casefold()) or (" ".join(said) if len({part.isascii() for part in said}) == 1 else name)


def _compounded(word: str, glossary: dict[str, str]) -> list[str]:
    """Korean runs its nouns together. A word is split only if the glossary has every part."""
    parts = re.findall("|".join(map(re.escape, sorted(glossary, key=len, reverse=True))), word)
    return parts if not word.isascii() and "".join(parts) == word else [word]


def plural(name: str, lang: str) -> str:
    rules = entries(lang, "survey_hints")["plurals"].items()
    return next((re.sub(ending, form, name) for ending, form in rules if re.search(ending, name)), name)
