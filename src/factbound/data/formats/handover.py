"""Rows of Python values, handed to the engine as text."""

import csv
from collections.abc import Iterable, Sequence

from factbound.data.formats.dialect import Dialect
from factbound.data.staging import Workspace


def text_table(work: Workspace, rows: Iterable[Sequence[object]], width: int) -> str:
    """A table c0, c1, … in which an empty cell is ''."""
    copy = work.new_file(".csv")
    with copy.open("w", encoding="utf-8", newline="") as target:
        csv.writer(target, quoting=csv.QUOTE_ALL, lineterminator="\n").writerows(map(_text, row) for row in rows)
    table = work.table("FROM " + Dialect().reader(copy, width, r"allow_quoted_nulls = false, new_line = '\n'"))
    copy.unlink()
    return table


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return cell.replace("\0", "")
    if isinstance(cell, bytes):
        return f"0x{cell.hex()}"
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    if cell.is_integer() and abs(cell) < 1e21:
        return str(int(cell))
    text = f"{cell:.15g}"
    # The exponent tells a true 1.234 from text in which the point may separate thousands.
    return f"{text}e0" if text[-4:-3] == "." else text
