"""Excel and OpenDocument workbooks: a table for each sheet that holds one."""

import re
import zipfile
import zlib
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import Any

from factbound.data import limits
from factbound.data.formats.delimited import read_delimited
from factbound.data.formats.handover import text_table
from factbound.data.profile import Note
from factbound.data.staging import Origin, Staged, Workspace, listed, note
from factbound.data.tidy import Grid, NoTableError, tidy_all
from factbound.errors import InputError

_SIGNATURES = (b"PK", b"\xd0\xcf\x11\xe0", b"\x09\x00", b"\x09\x02", b"\x09\x04", b"\x09\x08")
_NOTES_SHEET = re.compile(r"(?i)notes?|read ?me|about|info|cover|instructions|안내|설명|메모|표지|참고")
_UNSEEN = {
    "valueless_cells": (r"xl/worksheets/[^/]+\.xml", rb' t="e"|</f>(?:<v ?/>|<v></v>)?</c>'),
    # The second spelling is the binary record of .xlsb for a merged range, where its first and last rows differ.
    "merges_unread": (
        r"content\.xml|xl/worksheets/[^/]+\.bin",
        rb'(?s)number-rows-spanned="(?!1")|\xb0\x01\x10(...\x00)(?!\1)...\x00..\x00\x00..\x00\x00',
    ),
}
_BLOCK_BYTES = 1 << 24
_MOST_PROSE_ROWS = 20

Rows = list[list[Any]]


def read_workbook(work: Workspace, origin: Origin) -> list[Staged]:
    if _is_text(origin):
        return read_delimited(work, origin)
    try:
        workbook_notes = _inspect_archive(origin)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{origin} is damaged. Export it again.") from error
    sheets = _sheets(origin)
    wanted = [name for name, (cells, _) in sheets.items() if not _is_prose(name, cells)] or list(sheets)
    tables = []
    for name in wanted:
        cells, notes = sheets[name]
        grid = Grid(text_table(work, cells, len(cells[0])), len(cells[0]))
        try:
            found = [tidied.staged for tidied in tidy_all(work, replace(origin, sheet=name), grid)]
        except NoTableError:
            continue
        found[0].notes += notes
        tables += found
    if not tables:
        raise NoTableError(origin)
    if skipped := [name for name in sheets if name not in {table.origin.sheet for table in tables}]:
        workbook_notes.append(note("sheets_left_out", sheets=listed(skipped)))
    tables[0].notes += workbook_notes
    return tables


def _is_text(origin: Origin) -> bool:
    """Banks and ERP systems name tab-separated text and web pages .xls, so that Excel opens them."""
    with origin.file.open("rb") as stream:
        start = stream.read(1_000)
    if origin.file.suffix.lower() != ".xls" or start.startswith(_SIGNATURES):
        return False
    if re.search(rb"(?i)<(?:html|table|meta|\?xml|!doctype)", start.replace(b"\0", b"")):
        raise InputError(f"{origin} is a web page or XML under a workbook's name. Open it and save it as .xlsx.")
    return True


def _inspect_archive(origin: Origin) -> list[Note]:
    """Refuse a workbook too large to unpack, and count the cells that calamine gives as empty without saying so."""
    if not zipfile.is_zipfile(origin.file):
        return []
    with zipfile.ZipFile(origin.file) as archive:
        if sum(part.file_size for part in archive.infolist()) > limits.MAX_WORKBOOK_BYTES:
            raise InputError(
                f"{origin} unpacks to over {limits.MAX_WORKBOOK_BYTES / 1e9:g} GB. Save its data as CSV or Parquet."
            )
        counts = {key: _count_in(archive, parts, pattern) for key, (parts, pattern) in _UNSEEN.items()}
    return [note(key, warning=True, count=count) for key, count in counts.items() if count]


def _count_in(archive: zipfile.ZipFile, parts: str, pattern: bytes) -> int:
    count = 0
    for name in filter(re.compile(parts).fullmatch, archive.namelist()):
        with archive.open(name) as part:
            while block := part.read(_BLOCK_BYTES):
                count += len(re.findall(pattern, block))
    return count


def _sheets(origin: Origin) -> dict[str, tuple[Rows, list[Note]]]:
    """The sheets that are not blank."""
    from python_calamine import CalamineError, CalamineWorkbook, MergedCellsNotSupported

    sheets = {}
    try:
        with origin.file.open("rb") as stream, CalamineWorkbook.from_filelike(stream) as workbook:
            for name in workbook.sheet_names:
                try:
                    sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
                    merged = sheet.merged_cell_ranges or []
                except MergedCellsNotSupported:
                    sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
                limits.check_columns(origin, sheet.end[1] + 1 if sheet.end else 0)
                if cells := sheet.to_python(skip_empty_area=False):
                    sheets[name] = cells, _fill_merged(cells, merged)
    except CalamineError as error:
        if "Cell limit" in str(error):
            raise InputError(
                f"A sheet of {origin} spans over 100 million cells. Clear any stray cells far from its table, "
                "or save it as CSV."
            ) from error
        raise InputError(
            f"{origin} is damaged, has a password or is not a workbook. Open it and save it again, without a password."
        ) from error
    return sheets


def _fill_merged(cells: Rows, ranges: list[tuple[tuple[int, int], tuple[int, int]]]) -> list[Note]:
    """A label merged down several rows holds for each. A number is not repeated: it would be added twice."""
    filled = 0
    for (top, left), (bottom, _) in ranges:
        if top < min(bottom, len(cells)) and left < len(cells[top]) and isinstance(cells[top][left], str | date):
            filled += 1
            for row in cells[top + 1 : bottom + 1]:
                row[left] = cells[top][left]
    return [note("merged_cells", count=filled)] if filled else []


def _is_prose(name: str, cells: Rows) -> bool:
    """A cover or a sheet of notes: sentences with one to a row, or a few narrow rows under such a name."""
    used = (texts for row in cells if (texts := [str(cell) for cell in row if cell != ""]))
    if len(filled := list(islice(used, _MOST_PROSE_ROWS + 1))) > _MOST_PROSE_ROWS:
        return False
    widest = max(map(len, filled), default=0)
    if _NOTES_SHEET.fullmatch(name.strip()) and widest <= 2:
        return True
    return widest <= 1 and any(len(row[0].split()) > 4 for row in filled)
