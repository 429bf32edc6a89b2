"""Finds people among column names, as in a rota or a sheet of sales by person."""

import re
from itertools import groupby

from factbound.data.privacy import patterns
from factbound.data.privacy.detection import names_a_thing
from factbound.data.tidy.totals import TOTAL_WORD


def named_after_people(names: list[str], types: list[str]) -> list[int]:
    """Neighbouring columns of one kind, all headed like names. Two known names speak for the unknown among them."""
    people = []
    kinds = [(kind in ("BIGINT", "DOUBLE") or kind, _shape(name)) for name, kind in zip(names, types, strict=True)]
    for (_, shape), group in groupby(range(len(names)), key=kinds.__getitem__):
        places = list(group)
        known = {place: word for place in places if (word := _known_word(names[place]))}
        if shape == "korean" and len(places) > 1 and known:
            people += places
        elif shape and len(set(known.values())) > 1:
            # Any single word may be a name, so those count only between known ones.
            people += places if shape == "words" else range(min(known), max(known) + 1)
    return people


def _shape(name: str) -> str:
    if re.fullmatch(patterns.KOREAN_NAME, name):
        return "korean"
    words = re.split("[ ,]+", name)
    are_capitalised = all(word[:1].isupper() and re.fullmatch(r"(?:[^\W\d_]|['’.-])+", word) for word in words)
    if not are_capitalised or len(words) > 4 or re.search(TOTAL_WORD, name) or names_a_thing(name):
        return ""
    return "words" if len(words) > 1 else "word"


def _known_word(name: str) -> str:
    """Few Korean words start with 김 or 박, but many with other surnames: 최소가, 주문일."""
    if re.fullmatch(patterns.KOREAN_NAME, name):
        return name if name[0] in "김박" else ""
    return next((word for word in re.split("[ ,]+", name.lower()) if word in patterns.ONLY_NAMES), "")
