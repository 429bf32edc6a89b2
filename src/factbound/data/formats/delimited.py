"""CSV and its relatives."""

import re
from dataclasses import replace
from pathlib import Path

import duckdb

from factbound.data.encoding import as_utf8, encoding_of
from factbound.data.formats import sampled
from factbound.data.formats.dialect import Dialect, separator_of
from factbound.data.limits import check_columns
from factbound.data.sql import one_row
from factbound.data.staging import Origin, Staged, Workspace, note
from factbound.data.tidy import Grid, Tidied, tidy_all
from factbound.errors import InputError

_BLOCK_CHARACTERS = 100_000
_BLANK, _END = "\x1d", "\x1e"


def read_delimited(work: Workspace, origin: Origin) -> list[Staged]:
    encoding = encoding_of(origin.file)
    staged = _read_by_sample(work, origin, encoding) if sampled.is_long(origin.file) else None
    tables = [staged] if staged else [tidied.staged for tidied in _read(work, origin, origin.file, encoding)[0]]
    if encoding != "utf_8":
        tables[0].notes.insert(0, note("encoding", encoding=encoding.upper().replace("_", "-")))
    return tables


def _read_by_sample(work: Workspace, origin: Origin, encoding: str) -> Staged | None:
    file = origin.file if encoding == "utf_8" else as_utf8(origin.file, encoding, work.new_file(".csv"))
    sample = work.new_file(".csv")
    sample.write_bytes(sampled.lines_of(file))
    try:
        (tidied, *_), dialect = _read(work, origin, sample, "utf_8")
    except InputError:
        return None
    return sampled.read_like(work, file, tidied, dialect) if tidied.is_regular else None


def _read(work: Workspace, origin: Origin, file: Path, encoding: str) -> tuple[list[Tidied], Dialect]:
    copy = work.new_file(".csv")
    separator, width = _copy_as_utf8(origin, file, encoding, copy)
    table, dialect = _parse(work, origin, copy, separator, width)
    copy.unlink()
    return tidy_all(work, origin, Grid(table, width, may_use_decimal_comma=separator == ";")), dialect


def _copy_as_utf8(origin: Origin, file: Path, encoding: str, copy: Path) -> tuple[str, int]:
    """Write the text with one kind of line end, and find its separator and the most fields in a row."""
    separator, width, open_row = "", 1, ""
    with file.open(encoding=encoding) as source, copy.open("w", encoding="utf-8", newline="") as target:
        while text := source.read(_BLOCK_CHARACTERS):
            text = (text + source.readline()).removeprefix("\ufeff").replace("\0", "").removesuffix("\n")
            separator = separator or separator_of(text[:_BLOCK_CHARACTERS])
            widest, open_row = _widest_row(f"{open_row}{text}\n", separator)
            width = max(width, widest)
            check_columns(origin, width)
            # The engine skips empty lines. Holding a mark that cleaning removes, they keep the rows' numbers true.
            target.write("\n".join([line or _BLANK for line in text.split("\n")]) + "\n")
        target.write(f"{_END}\n")
    return separator or ",", width


def _widest_row(text: str, separator: str) -> tuple[int, str]:
    """Also gives back a last row that stops inside a quoted field, to be counted with the text that follows."""
    if '"' in text:
        starts = rf"\n{re.escape(separator)}"
        quoted_field = rf'"(?:(?<![^{starts}]")|(?<= ")(?<![^{starts}] "))(?:[^"]++|"")*+("|\Z)'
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
