"""How a text file separates and quotes its fields, and the engine's reader for it."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from factbound.data.sql import literal, only_file

_SEPARATORS = "\t;|,"  # Commas come last: they also turn up inside the fields of the other kinds.
_SAMPLE_ROWS = 200
_MAX_ROW_BYTES = 2_000_000


@dataclass(frozen=True)
class Dialect:
    separator: str = ","
    quote: str = '"'
    escape: str = '"'

    def reader(self, file: Path, width: int, *settings: str) -> str:
        """Every field as text, with nothing guessed: the engine's own guesses can lose rows in silence."""
        columns = ", ".join(f"c{place}: 'VARCHAR'" for place in range(width))
        given = (
            f"delim = {literal(self.separator)}, quote = {literal(self.quote)}, escape = {literal(self.escape)}",
            f"auto_detect = false, header = false, hive_partitioning = false, max_line_size = {_MAX_ROW_BYTES}",
            *settings,
        )
        return f"read_csv({only_file(file)}, columns = {{{columns}}}, {', '.join(given)})"


def separator_of(start: str) -> str:
    if declared := re.match(r'"?sep=(.)"?\n', start):
        return declared[1]
    if re.fullmatch(r"[^\n,]+(?:\n-?[1-9]\d{0,2}(?:,\d{3})*(?:\.\d+)?)+", start.rstrip()):
        return "\t"  # One column of numbers, whose commas separate thousands.
    return max(_SEPARATORS, key=lambda separator: _evenness(start, separator))


def _evenness(start: str, separator: str) -> tuple[int, bool]:
    """How many rows split into the same number of fields. A separator that most rows lack is none."""
    records = csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True)
    widths = [len(record) for record in islice(records, _SAMPLE_ROWS) if record]
    split = Counter(width for width in widths if width > 1)
    if split.total() * 3 < len(widths) or not split:
        return 0, separator == ","
    return max(split.values()), False
