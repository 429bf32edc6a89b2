"""What a cell can look like. The patterns mean the same to Python and to the engine, unless they use \\p or \\x{}."""

import re

from factbound.data.sql import contains, literal, replaced

NO_TEXT = r"(?i:n/a|#n/a|null|nan|\\N|#(?:div/0!|value!|ref!|name\?|num!|null!))"
"""Marks that mean "missing" in any column. NA may be North America, and None a real answer."""
MISSING = (
    rf"(?:{NO_TEXT}|(?i:n\.?a\.?|none|nil|missing|unknown|tbd|[-+]?inf(?:inity)?|[-–—.?…]+|없음|해당 ?없음|미상|미정))"
)

UNTIDY = r"^\s|\s$|^$|[\x00-\x08\x0e-\x1f\x{a0}\x{2007}\x{202f}\x{3000}\x{200b}\x{feff}\x{300}-\x{36f}\x{1100}-\x{11ff}\x{3099}\x{309a}\x{ff10}-\x{ff19}]"

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUE = re.compile(
    rf"[-+−(]*(?:[A-Z]{{3}} |[$€£¥₩] ?)?[-+.]?\d[-+\d.,:/'() TZe년월일]*(?:[%$€£원]|[AP]M|[A-Z]{{3}})?\)?"
    rf"|(?:\d\d?[- ])?{_MONTH}[- .,]+\d[\d, :]*|[^@\s]+@[^@\s]+\.\w+"
)
_PERIOD = re.compile(rf"(?:19|20)\d\d(?:년|[-./년] ?\d.*)?|\d\d?[월일]|\d\d?[-./]\d\d?[-./]\d+|.*{_MONTH}.*")


def cleaned(cell: str) -> str:
    """Without outer spaces or invisible characters, in one spelling of accents and digits. Blank is NULL."""
    visible = replaced(f"nfc_normalize({cell})", r"[\x00-\x08\x0e-\x1f\x{200b}\x{feff}]")
    spaces = literal("０１２３４５６７８９\u00a0\u2007\u202f\u3000")
    trimmed = replaced(f"translate({visible}, {spaces}, '0123456789    ')", r"^\s+|\s+$")
    return f"CASE WHEN {contains(cell, UNTIDY)} THEN nullif({trimmed}, '') ELSE {cell} END"


def is_value(cell: str) -> bool:
    """A number, date or address, which a column's name hardly ever is."""
    return bool(_VALUE.fullmatch(cell))


def is_word(cell: str) -> bool:
    return bool(cell) and not is_value(cell) and not re.fullmatch(MISSING, cell)


def is_period(cell: str) -> bool:
    return bool(_PERIOD.fullmatch(cell))
