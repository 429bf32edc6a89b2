"""CSV and its relatives."""

import re
from dataclasses import replace
from pathlib import Path

import duckdb

from factbound.data.encoding import encoding_of
from factbound.data.formats.dialect import Dialect, separator_of
from factbound.data.limits import check_columns
from factbound.data.sql import contains, literal, one_row, rows
from factbound.data.staging import Origin, Staged, Workspace, note
from factbound.data.tidy import Grid, Tidied, tidy_all
from factbound.data.tidy.cells import UNTIDY
from factbound.data.tidy.reading import Reading
from factbound.data.tidy.totals import TOTAL_WORD
from factbound.errors import InputError

SAMPLE_CHARACTERS = 200_000
_BLOCK_CHARACTERS = 100_000
_BLANK, _END = "\x1d", "\x1e"


def read_delimited(work: Workspace, origin: Origin) -> list[Staged]:
    encoding = encoding_of(origin.file)
    is_large = origin.file.stat().st_size > 5 * SAMPLE_CHARACTERS
    if is_large and encoding == "utf_8" and (staged := _read_like_its_start(work, origin)):
        return [staged]
    tables = [tidied.staged for tidied in _read(work, origin, encoding)[0]]
    if encoding != "utf_8":
        tables[0].notes.insert(0, note("encoding", encoding=encoding.upper().replace("_", "-")))
    return tables


def _read(work: Workspace, origin: Origin, encoding: str, limit: int | None = None) -> tuple[list[Tidied], Dialect]:
    copy = work.new_file(".csv")
    separator, width = _copy_as_utf8(origin, encoding, copy, limit)
    table, dialect = _parse(work, origin, copy, separator, width)
    copy.unlink()
    return tidy_all(work, origin, Grid(table, width, may_use_decimal_comma=separator == ";")), dialect


def _copy_as_utf8(origin: Origin, encoding: str, copy: Path, limit: int | None) -> tuple[str, int]:
    """Write the text with one kind of line end, and find its separator and the most fields in a row."""
    separator, width, copied, open_row = "", 1, 0, ""
    with origin.file.open(encoding=encoding) as source, copy.open("w", encoding="utf-8", newline="") as target:
        while (limit is None or copied < limit or open_row) and (text := source.read(_BLOCK_CHARACTERS)):
            text = (text + source.readline()).removeprefix("\ufeff").replace("\0", "").removesuffix("\n")
            separator = separator or separator_of(text[:_BLOCK_CHARACTERS])
            widest, open_row = _widest_row(f"{open_row}{text}\n", separator)
            width = max(width, widest)
            check_columns(origin, width)
            # The engine skips empty lines. Holding a mark that cleaning removes, they keep the rows' numbers true.
            copied += target.write(re.sub(r"(?m)^$", _BLANK, text) + "\n")
        target.write(f"{_END}\n")
    return separator or ",", width


def _widest_row(text: str, separator: str) -> tuple[int, str]:
    """Also gives back a last row that stops inside a quoted field, to be counted with the text that follows."""
    if '"' in text:
        quoted_field = rf'(?<![^\n{re.escape(separator)}]) ?"(?:[^"]|"")*+("|\Z)'
        text = re.sub(quoted_field, lambda field: "" if field[1] else '"', text)
    lines = text.split("\n")
    return 1 + max(line.count(separator) for line in lines), lines[-1]


def _parse(work: Workspace, origin: Origin, copy: Path, separator: str, width: int) -> tuple[str, Dialect]:
    usual = Dialect(separator)
    # Tab-separated exports often quote nothing, and their cells may begin with a quotation mark.
    unquoted = [Dialect(separator, "", "")] if separator == "\t" else []
    problem = ""
    for dialect in (usual, replace(usual, escape="\\"), *unquoted):
        # An empty field stays '', so that only the padding of a short row is NULL.
        reader = dialect.reader(copy, width, "null_padding = true, parallel = false, nullstr = chr(31)")
        try:
            table = work.table(f"FROM {reader}")
        except duckdb.InvalidInputException as error:
            line = re.search(r"Line: (\d+)", str(error))
            problem = problem or (f"row {line[1]}" if line else "a row")
            continue
        # After a quote that never closes the engine drops the rest without a word, and the end mark with it.
        last, ended = one_row(work.con, f"SELECT count(*), arg_max(c0, rowid) = '{_END}' FROM {table}")
        if ended:
            work.con.execute(f"DELETE FROM {table} WHERE rowid = {last - 1}")
            return table, dialect
        problem = problem or f"row {last} or the next"
    raise InputError(
        f"In {origin}, {problem} has a quotation mark that is not closed or not doubled, or is over 2 MB long. "
        "Correct it, or save the file again from a spreadsheet."
    )


def _read_like_its_start(work: Workspace, origin: Origin) -> Staged | None:
    """Read a large file in one pass, as its first rows were read. At the first surprise, give up."""
    try:
        (sample, *_), dialect = _read(work, origin, "utf_8", SAMPLE_CHARACTERS)
        if not sample.is_regular:
            return None
        reader = dialect.reader(origin.file, len(sample.readings), "skip = 1")
        cells = (f"{reading.strictly(f'c{place}')} AS c{place}" for place, reading in enumerate(sample.readings))
        table = work.table(f"SELECT {', '.join(cells)} FROM {reader}")
    except (InputError, duckdb.InvalidInputException, duckdb.ConversionException):
        return None
    staged = replace(sample.staged, table=table)
    if _needs_tidying(work, staged, sample.readings):
        work.drop(table)
        return None
    return staged


def _needs_tidying(work: Workspace, staged: Staged, readings: list[Reading]) -> bool:
    """Whether any row may be other than data, or any label untidy: what no conversion would have tripped over."""
    cells = [f"c{place}" for place in range(len(readings))]
    numbers = [cell for cell, reading in zip(cells, readings, strict=True) if reading.is_numeric]
    labels = [cell for cell in cells if cell not in numbers] or numbers
    odd_label = contains("value", f"{UNTIDY}|{TOTAL_WORD}")
    header_again = f"place = 0 AND value = {literal(staged.headings[0].name)}"
    no_label = " AND ".join(f"{cell} ISNULL" for cell in labels[:100])
    last = f"FROM {staged.table} WHERE rowid = (SELECT max(rowid) FROM {staged.table})"
    filled = f"list_count([{', '.join(f'{cell}::VARCHAR' for cell in cells)}])"
    adds_up = (f"abs(2 * arg_max({cell}, rowid) - sum({cell})) < least(0.02, abs(sum({cell})))" for cell in numbers)
    checks = (
        f"FROM {staged.labels(work)} WHERE {odd_label} OR ({header_again})",
        f"FROM {staged.table} WHERE {no_label}",
        f"{last} AND {filled} < {min(3, len(cells))}",
        f"FROM {staged.table} HAVING list_bool_or([count(*) = 0, {', '.join(adds_up)}])",
    )
    return any(rows(work.con, f"SELECT 1 {check} LIMIT 1") for check in checks)
