"""Reduces text to what a reader sees, so that no odd character hides a word from the Auditor."""

import re
import unicodedata

_FILLERS = "\u115f\u1160\u2800\u3164\uffa0"
_UNSEEN = ("Cf", "Cc", "Co", "Cn", "Mn", "Me")
_PLAIN = re.compile(r"(?:[!-~가-힣]+ ?)*+")


def normalise(text: str) -> str:
    """One spelling for lookalike characters, with no accents and nothing invisible."""
    if _PLAIN.fullmatch(text):
        return text
    return re.sub(r"\s+", " ", unicodedata.normalize("NFC", "".join(map(_seen, text))))


def _seen(char: str) -> str:
    if char.isspace() or (char.isnumeric() and not char.isdecimal()):
        return char  # Spelled out, Ⅶ would be mere letters.
    parts = unicodedata.normalize("NFKD", char)
    return "".join(part for part in parts if part not in _FILLERS and unicodedata.category(part) not in _UNSEEN)
