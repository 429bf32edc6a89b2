"""YAML as entries that know their line. Every value stays text, so `no` is not false and `010` is not eight."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from decimal import Decimal
from difflib import get_close_matches
from typing import TYPE_CHECKING, Any

from factbound.errors import InputError

if TYPE_CHECKING:
    import yaml

_MAX_CHARACTERS = 100_000
_MAX_ITEMS = 300
_NUMBER = re.compile(r"(-?(?:[1-9]\d{0,2}(?:[,_]\d{3}){1,5}|\d{1,18})(?:\.\d{1,12})?) ?(%?)")


@dataclass(frozen=True)
class Entry:
    node: "yaml.ScalarNode | yaml.SequenceNode | yaml.MappingNode"
    path: str = ""

    def mistake(self, fix: str) -> InputError:
        return InputError(f"Line {self.node.start_mark.line + 1}{f', {self.path}' if self.path else ''}: {fix}")

    @property
    def is_text(self) -> bool:
        return self.node.id == "scalar"

    @property
    def text(self) -> str:
        if not self.is_text or not self.node.value.strip():
            raise self.mistake("Give one value here. Put it in quotes if it starts with a bracket or a #.")
        if re.search("[\0\ud800-\udfff]", self.node.value):
            raise self.mistake("This holds an escape that is not a character. Take it out.")
        return str(self.node.value).strip()

    @property
    def number(self) -> Decimal:
        """It keeps the digits as typed, which say how exact the figure is."""
        if not (match := _NUMBER.fullmatch(self.text)):
            raise self.mistake(f"{self.text!r} is not a number. Write it in full, as in 1200000, 1,200,000.50 or 45%.")
        return Decimal(re.sub("[,_]", "", match[1])).scaleb(-2 if match[2] else 0)

    def choice(self, *options: str) -> str:
        if self.text.lower() not in options:
            raise self.mistake(f"{self.text!r} is not a choice here. Write {' or '.join(options)}.")
        return self.text.lower()

    def items(self) -> list["Entry"]:
        if self.node.id != "sequence" or len(self.node.value) > _MAX_ITEMS:
            raise self.mistake(f"Write a list of up to {_MAX_ITEMS} entries, each starting with a dash.")
        return [Entry(node, f"{self.path} {place}") for place, node in enumerate(self.node.value, 1)]

    def fields(self, known: Collection[str] = (), required: Collection[str] = ()) -> dict[str, "Entry"]:
        """With no `known` keys, any will do."""
        if self.node.id != "mapping" or len(self.node.value) > _MAX_ITEMS:
            raise self.mistake(
                f"Write up to {_MAX_ITEMS} lines of the form `key: value`, with a space after the colon."
            )
        found: dict[str, Entry] = {}
        for key_node, node in self.node.value:
            key = Entry(key_node, self.path)
            if known and key.text not in known:
                raise key.mistake(_unknown(key.text, known))
            if key.text.casefold() in map(str.casefold, found):
                raise key.mistake(f"{key.text!r} is given twice. Keep one.")
            found[key.text] = Entry(node, f"{self.path} > {key.text}" if self.path else key.text)
        if missing := [key for key in required if key not in found]:
            raise self.mistake(f"Add `{missing[0]}:`.")
        return found


def _unknown(key: str, known: Collection[str]) -> str:
    if key[0].isdigit():
        return "Inside { }, a comma ends the value. Write the number without commas, or put it in quotes."
    near = get_close_matches(key, known, n=1)
    return f"There is no key {key!r}. " + (f"Did you mean {near[0]}?" if near else f"Choose from: {', '.join(known)}.")


def read_yaml(text: str) -> Entry | None:
    """None for a text that holds only comments."""
    import yaml  # Most runs have no definitions, and need not wait for it.

    if len(text) > _MAX_CHARACTERS:
        raise InputError(f"Definitions may have {_MAX_CHARACTERS:,} characters. Take out old targets and totals.")
    try:
        node: Any = yaml.compose(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError, ValueError, OverflowError) as error:  # The last two for a bad \U escape.
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "it holds a control character or is nested too deeply"
        raise InputError(
            f"Line {mark.line + 1 if mark else 1}: This is not YAML ({cause}). Indent with spaces, and put quotes "
            "around a whole value that holds a colon or starts with a sign or a quote, as in unit: '%'."
        ) from None
    return Entry(node) if node else None
