"""What headers and values suggest, by the word lists of every language."""

import re
from functools import cache, lru_cache

from factbound.catalogue import entries, languages
from factbound.ledger import Cell

_PART = "survey_hints"
_WORD_BREAK = re.compile(r"[_.\s]+|(?<=[^\W\d])-(?=[^\W\d])|(?<=[a-z])(?=[A-Z][a-z]|ID\b)")


def words(header: str) -> list[str]:
    return [part for word in _WORD_BREAK.split(header) if word for part in _unjoined(word)]


def _unjoined(word: str) -> tuple[str, ...]:
    """Databases fold their names to one case, which runs words together: unitprice."""
    heads, tails = (_patterns("compounds")[end] for end in ("head", "tail"))
    cuts = range(3, len(word) - 1) if heads.match(word) else ()
    return next(
        ((word[:at], word[at:]) for at in cuts if heads.fullmatch(word[:at]) and tails.fullmatch(word[at:])), (word,)
    )


def without_prefix(headers: list[str]) -> dict[str, str]:
    """Each header without a tag that all of them begin with, such as the l_ of l_quantity and l_tax."""
    tags = {match[0] if (match := re.match(r"[A-Za-z]{1,3}_(?=[^\W\d])", header)) else "" for header in headers}
    tag = tags.pop() if len(tags) == 1 and len(headers) > 2 else ""
    return {header: header.removeprefix(tag) for header in headers}


def readable(header: str, *, lower: bool = True) -> str:
    """A header as it would stand in a sentence. Acronyms keep their capitals."""
    plain = (word.lower() if lower and word.istitle() and len(word) > 1 else word for word in words(header))
    return " ".join(plain) or header


def without_code_word(header: str) -> str:
    """What an id or a name stands for: a customer, for customer_id."""
    name = re.sub(r"(?i)(?:\s|(?<=[가-힣]))(ids?|key|no|number|번호|코드)$", "", readable(header))
    owner = name.removesuffix(" name")
    return owner if of_header(owner) & {"entity", "segment", "category"} else name


def without_date_word(header: str) -> str:
    return re.sub(r"( (date|at|on)|일자|일시|일)$", "", readable(header))


@cache
def _patterns(section: str) -> dict[str, re.Pattern[str]]:
    listed: dict[str, list[str]] = {}
    for lang in languages():
        for name, entry in entries(lang, _PART).get(section, {}).items():
            listed.setdefault(name, []).append(entry if isinstance(entry, str) else entry[0])
    return {name: re.compile("|".join(options), re.IGNORECASE) for name, options in listed.items()}


def _found(section: str, text: str) -> list[str]:
    return [name for name, pattern in _patterns(section).items() if pattern.search(text)]


@lru_cache(maxsize=4096)
def of_header(header: str) -> frozenset[str]:
    return frozenset(_found("headers", " ".join(words(re.sub(r"\s*\([^()%]*\)$", "", header)))))


def value_is(kind: str, value: object) -> bool:
    return bool(_patterns("values")[kind].fullmatch(str(value).strip()))


def yes_of(one: Cell, other: Cell) -> Cell:
    """Which of two values says yes, if the other says no. Letters must belong together: O and F do not."""
    for yes, no in ((one, other), (other, one)):
        is_a_pair = len(f"{yes}{no}") > 2 or value_is("letters", f"{yes}{no}")
        if value_is("yes", yes) and value_is("no", no) and is_a_pair:
            return yes
    return None


def currency(text: str) -> str:
    return next(iter(_found("currencies", text.replace("_", " "))), "")


def row_nouns(text: str, lang: str) -> list[tuple[str, str]]:
    """The singular and plural of each kind of row that the text names."""
    nouns = entries(lang, _PART)["rows"]
    return [(nouns[name][1], nouns[name][2]) for name in _found("rows", " ".join(words(text)))]


def is_named_in(header: str, request: str) -> bool:
    name = without_code_word(header).casefold()
    stem = re.escape(name.removesuffix("s").removesuffix("y") if len(name) > 4 else name.removesuffix("액"))
    return len(name) > 1 and bool(re.search(rf"(?<![a-z]){stem}(y|ies|s|es)?(?![a-z])", readable(request).casefold()))


def is_average(label: str) -> bool:
    return "average" in of_header(label)
