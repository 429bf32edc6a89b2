"""The way between pseudonyms and real values. Only the owner's `private` folder holds it."""

import json
import re
from functools import cached_property
from pathlib import Path

from factbound.errors import InputError

KEY_FILE = "key"
VALUES_FILE = "values.json"

# Consonants only: no digit that could pass for a figure, and no word such as email_campaign.
_KIND, _LETTERS = "person|email|phone|national|card|private", r"[b-df-hj-np-tv-xz]{8,}(?![A-Za-z0-9])"
PSEUDONYM = re.compile(rf"(?<![A-Za-z0-9])(?:{_KIND})_{_LETTERS}")
# A pseudonym that names a column may be shown as its label: Person kqhbtmwx.
_ALSO_AS_LABEL = re.compile(rf"(?<![A-Za-z0-9])((?i:{_KIND}))[_ ]({_LETTERS})")


class Pseudonyms:
    def __init__(self, private: Path) -> None:
        self._private = private

    @property
    def key(self) -> bytes:
        try:
            return (self._private / KEY_FILE).read_bytes()
        except OSError as error:
            raise InputError(f"The pseudonyms' key is not in {self._private}. Restore that folder.") from error

    @cached_property
    def _real(self) -> dict[str, str]:
        """Empty where the run was handed on without its private folder: pseudonyms then stay as they are."""
        try:
            entries = json.loads((self._private / VALUES_FILE).read_bytes())
            return {entry["pseudonym"]: entry["value"] for entry in entries}
        except (FileNotFoundError, PermissionError):
            return {}
        except (ValueError, TypeError, KeyError):
            raise InputError(f"{self._private / VALUES_FILE} is damaged. Restore it.") from None

    def reveal(self, text: str) -> str:
        return _ALSO_AS_LABEL.sub(lambda found: self._real.get(f"{found[1].lower()}_{found[2]}", found[0]), text)

    def hide(self, text: str) -> str:
        """Replace the known real values in a text, the longest first."""
        letters = _letters(text)
        known = ((alias, form) for alias, value in self._real.items() for form in _orders(alias, value))
        present = [(alias, value) for alias, value in known if _letters(value) in letters]
        for alias, value in sorted(present, key=lambda pair: -len(pair[1])):
            if len(value) >= (5 if value.isdigit() else 2):
                text = re.sub(_spellings(alias, value), alias, text)
        return text


def _orders(alias: str, value: str) -> list[str]:
    """A name may be written "Given Surname" or "Surname, Given"."""
    if not alias.startswith("person") or not re.search("[ ,]", value):
        return [value]
    if "," in value:
        surname, _, given = value.partition(",")
        return [value, f"{given.strip()} {surname}"]
    given, _, surname = value.rpartition(" ")
    return [value, f"{surname}, {given}"]


def _letters(text: str) -> str:
    return re.sub(r"\W", "", text).lower()


def _spellings(alias: str, value: str) -> str:
    if alias.startswith(("phone", "national", "card")) and (digits := re.findall(r"\w", value)):
        body = r"(?:\+|\((?=\d{2,4}\)))?" + r"[ .()-]{0,2}".join(digits)
    elif " " in value or "@" in value:
        body = "(?i:" + r"\s+".join(map(re.escape, value.split())) + ")"
    else:
        body = re.escape(value)  # A lone name keeps its case, so that Will leaves "will" alone.
    # A Korean particle or title may follow a name directly.
    return rf"(?<![\w@]){body}(?![A-Za-z0-9_@])"
