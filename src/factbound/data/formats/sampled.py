"""Reads a large text file in one pass, as a sample of its lines was read. At the first surprise, it gives up."""

from dataclasses import replace
from itertools import accumulate, islice
from pathlib import Path

import duckdb

from factbound.data.formats.dialect import Dialect
from factbound.data.sql import all_empty, contains, exists, literal, matches, rows
from factbound.data.staging import Staged, Workspace, note
from factbound.data.tidy import Tidied
from factbound.data.tidy.cells import MISSING, cleaned, untidy_columns
from factbound.data.tidy.reading import Reading, unchanged
from factbound.data.tidy.rollups import MAX_HIERARCHY_ROWS, category_totals
from factbound.data.tidy.totals import PART, TOTAL_WORD, find_totals, part_rows

SAMPLE_BYTES = 100_000
_PLACES = 20


def is_long(file: Path) -> bool:
    with file.open("rb") as stream:
        has_many_lines = any(islice(stream, 1 + MAX_HIERARCHY_ROWS, None))
    return has_many_lines and file.stat().st_size > 10 * SAMPLE_BYTES


def lines_of(file: Path) -> bytes:
    """The first lines, and some from all over the file: one sorted by date shows its order of day and month late."""
    size, length = file.stat().st_size, SAMPLE_BYTES // _PLACES
    with file.open("rb") as stream:
        lines = stream.read(SAMPLE_BYTES).splitlines(keepends=True)[:-1]
        quotes = accumulate(line.count(b'"') for line in lines)
        lines = lines[: max((end for end, count in enumerate(quotes, 1) if count % 2 == 0), default=0)]
        for place in range(1, _PLACES + 1):
            stream.seek(SAMPLE_BYTES + (size - SAMPLE_BYTES - length) * place // _PLACES)
            block = stream.read(length).splitlines(keepends=True)[1:-1]
            if not any(line.count(b'"') % 2 for line in block):  # Or a line may be a part of a quoted cell.
                lines += block
    return b"".join(lines)


def read_like(work: Workspace, file: Path, sample: Tidied, dialect: Dialect) -> Staged | None:
    readings = dict(enumerate(sample.readings))
    cells = [f"{_strictly(reading, f'c{place}')} AS c{place}" for place, reading in readings.items()]
    cells += [f"if({matches(f'c{p}', MISSING)}, c{p}, NULL) AS mark{p}" for p, r in readings.items() if r.marks]
    reader = dialect.reader(file, len(readings), "skip = 1")
    try:
        table = work.table(f"SELECT {', '.join(cells)} FROM {reader}")
    except (duckdb.InvalidInputException, duckdb.ConversionException):
        return None
    staged = replace(sample.staged, table=table, notes=[])
    for place, reading in readings.items():
        marks = _take_marks(work, table, f"mark{place}") if reading.marks else {}
        staged.notes += replace(reading, marks=marks).all_notes(staged.headings[place].name)
    _clean_labels(work, staged)
    if _has_other_rows(work, staged, readings):
        staged.forget_labels(work)
        work.drop(table)
        return None
    return staged


def _strictly(reading: Reading, cell: str) -> str:
    if reading.surely is unchanged:
        return cell
    value = reading.surely(cell) if reading.surely else "NULL"
    is_missing = matches(cell, MISSING) if reading.marks else "false"
    return f"coalesce({value}, if({cell} ISNULL OR {is_missing}, NULL, error('unlike the sample')))"


def _take_marks(work: Workspace, table: str, column: str) -> dict[str, int]:
    found = rows(
        work.con, f"SELECT {column}, count(*) FROM {table} WHERE {column} NOTNULL GROUP BY 1 ORDER BY min(rowid)"
    )
    work.con.execute(f"ALTER TABLE {table} DROP COLUMN {column}")
    return dict(found)


def _clean_labels(work: Workspace, staged: Staged) -> None:
    untidy = dict(rows(work.con, untidy_columns(f"FROM {staged.labels(work)}", "value")))
    for place in untidy:
        changes = f"SELECT value, {cleaned('value')} AS new FROM {staged.labels(work)} WHERE place = {place}"
        staged.rewrite(work, place, f"({changes} AND new IS DISTINCT FROM value)")
    staged.count_again(work, list(untidy))
    staged.notes[:0] = [note("spaces")] * any(untidy.values())


def _has_other_rows(work: Workspace, staged: Staged, readings: dict[int, Reading]) -> bool:
    """Whether any row may be other than data: what no conversion would have tripped over."""
    table, labels = staged.table, staged.labels(work)
    cells = [f"c{place}" for place in readings]
    numbers = [f"c{place}" for place, reading in readings.items() if reading.is_numeric]
    last = f"(FROM {table} WHERE rowid = (SELECT count(*) - 1 FROM {table}))"
    filled = f"list_count([{', '.join(f'{cell}::VARCHAR' for cell in cells)}])"
    sums = f"(SELECT {', '.join(f'sum({cell}) AS sum_{cell}' for cell in numbers)} FROM {table})"
    adds_up = ", ".join(f"abs(2 * {cell} - sum_{cell}) < least(0.02, abs(sum_{cell}))" for cell in numbers)
    surprises = (
        f"FROM {table} HAVING count(*) <= {MAX_HIERARCHY_ROWS}",  # Few rows get more checks.
        f"FROM {labels} WHERE place = 0 AND value = {literal(staged.headings[0].name)}",
        f"FROM {table} WHERE {all_empty(cells)}",
        f"FROM {last} WHERE {filled} < {min(3, len(cells))}",
    )
    signs_of_totals = (
        f"FROM {labels} WHERE {contains('value', f'{TOTAL_WORD}|{PART}')}",
        f"FROM {table} WHERE {all_empty(cell for cell in cells if cell not in numbers) or 'false'}",
        f"FROM {last}, {sums} WHERE list_bool_or([{adds_up}])",
    )
    if any(exists(work.con, query) for query in surprises):
        return True
    may_have_totals = numbers and any(exists(work.con, query) for query in signs_of_totals)
    return bool(may_have_totals and _has_totals(work, staged, readings))


def _has_totals(work: Workspace, staged: Staged, readings: dict[int, Reading]) -> bool:
    con, table = work.con, f"(SELECT rowid AS row, * FROM {staged.table})"
    typed = {place: replace(reading, leniently=unchanged) for place, reading in readings.items()}
    names = {place: heading.name for place, heading in enumerate(staged.headings)}
    found = part_rows(con, table, typed) or category_totals(con, table, typed, names)
    return bool(found) or any(find_totals(con, table, typed))
