"""What a cell can look like, and its clean form."""

import re

from factbound.data.sql import contains, literal, matches, replaced
from factbound.data.tidy.numbers import FLAG, LETTER_FLAG, name_without_flag

NO_TEXT = r"(?:[Nn]/[Aa]|null|NULL|nan|NaN|\\N|#(?:N/A|DIV/0!|VALUE!|REF!|NAME\?|NUM!|NULL!))"
"""Marks that mean "missing" in any column. NA may be North America, and None a real answer."""
NO_ANSWER = r"(?:[-–—.?…]+|(?i:none|missing|unknown|tbd)|없음|해당 ?없음|미상|미정)"
_WITHHELD = r"[:*xX]|: [a-z]|[$€£¥₩] *-|\*\*+|\[[a-z]\]|\((?:[A-Z]|NA)\)"
MISSING = rf"(?:{NO_TEXT}|{NO_ANSWER}|{_WITHHELD}|(?i:n\.?a\.?|nan|null|nil|[-+]?inf(?:inity)?))"
"""Marks that mean "missing" among numbers or dates."""
LONGEST_LABEL = 60

_INVISIBLE = r"\x00-\x08\x0e-\x1f\x{200b}\x{feff}"
_COMBINING = r"\x{300}-\x{36f}\x{1100}-\x{11ff}\x{3099}\x{309a}"
_ODD_SPACES = "\u00a0\u2007\u202f\u3000"
_WIDE_FIGURES = "０１２３４５６７８９．，－％／"
_TEXT_FORMULA = r'^="(.*)"$'  # How exports keep Excel from dropping a code's zeros.
_UNTIDY = rf"{_TEXT_FORMULA}|^\s|\s$|^$|[{_INVISIBLE}{_COMBINING}{_ODD_SPACES}{_WIDE_FIGURES}]"
_TIDY_ASCII = "[!-<>-~](?:[ -~]*[!-~])?"
"""Most cells, which are so let through without the slower search for anything untidy."""

_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_VALUE = re.compile(
    rf"[-+−△▲▼(]*(?:[A-Z]{{3}} |[$€£¥₩] ?)?[-+.]?\d[-+\d.,:/'() TZe년월일]*(?:[%$€£원]|[AP]M|[A-Z]{{3}})?\)?"
    rf"(?:{FLAG}|{LETTER_FLAG}|[CD][Rr])?"
    rf"|(?:\d\d?[- ])?{_MONTH}[- .,]+\d[\d, :]*|[^@\s]+@[^@\s]+\.\w+"
)
_PERIOD = re.compile(rf"(?:19|20)\d\d(?:년|[-./년] ?\d.*)?|\d\d?[월일]|\d\d?[-./]\d\d?[-./]\d+|.*{_MONTH}.*")


def cleaned(cell: str) -> str:
    """Without outer spaces or invisible characters, in one spelling of accents and digits. Blank is NULL."""
    visible = replaced(replaced(f"nfc_normalize({cell})", f"[{_INVISIBLE}]"), _TEXT_FORMULA, r"\1")
    spaces = literal(_WIDE_FIGURES + _ODD_SPACES)
    trimmed = replaced(f"translate({visible}, {spaces}, '0123456789.,-%/    ')", r"^\s+|\s+$")
    return (
        f"CASE WHEN {matches(cell, _TIDY_ASCII)} THEN {cell}"
        f" WHEN {matches(cell, '[ -<>-~]*')} THEN nullif(trim({cell}), '')"
        f" WHEN {contains(cell, _UNTIDY)} THEN nullif({trimmed}, '') ELSE {cell} END"
    )


def untidy_columns(cells: str, cell: str) -> str:
    """A query for each `place` at which `cleaned` changes more than blanks, and whether it removes spaces there."""
    is_untidy = f"if({matches(cell, f'|{_TIDY_ASCII}')}, false, {contains(cell, _UNTIDY)})"
    has_spaces = contains(cell, r"^\s+\S|\S\s+$")
    return f"SELECT place, bool_or({has_spaces}) FROM ({cells}) WHERE {is_untidy} GROUP BY place"


def is_value(cell: str) -> bool:
    """A number, date or address, which a column's name hardly ever is."""
    return bool(_VALUE.fullmatch(cell))


def is_word(cell: str) -> bool:
    return bool(cell) and not is_value(cell) and not re.fullmatch(MISSING, cell)


def is_period(cell: str) -> bool:
    return bool(_PERIOD.fullmatch(name_without_flag(cell)))
