"""One reader for each kind of file. A new format is a function from a file to its typed tables."""

from collections.abc import Callable
from dataclasses import replace

import duckdb

from factbound.data.definitions import Definitions
from factbound.data.formats import packed
from factbound.data.formats.database import read_database
from factbound.data.formats.delimited import read_delimited
from factbound.data.formats.parquet import read_parquet
from factbound.data.formats.records import read_json
from factbound.data.formats.workbook import read_workbook
from factbound.data.limits import check_size, is_out_of_room
from factbound.data.sources import DEFINITIONS_FILE, data_files, is_visible
from factbound.data.staging import Origin, Staged, Workspace, listed, note
from factbound.errors import InputError


def read_file(work: Workspace, origin: Origin) -> list[Staged]:
    reader = READERS[origin.file.suffix.lower()]
    try:
        if not (size := origin.file.stat().st_size):
            raise InputError(f"{origin} is empty. Check that the export finished.")
        if reader is not read_parquet:
            check_size(origin, size)
        return reader(work, origin)
    except UnicodeError as error:
        raise InputError(f"{origin} mixes encodings or is not text. Save it as UTF-8.") from error
    except (OSError, duckdb.Error) as error:
        if is_out_of_room(error):
            raise
        if isinstance(error, OSError):
            raise InputError(f"{origin} cannot be read ({error.strerror or error}). Check it and try again.") from error
        cause = type(error).__name__
        raise InputError(f"{origin} is damaged or in use ({cause}). Close it, or export it again.") from error


def _read_packed(work: Workspace, origin: Origin) -> list[Staged]:
    files = list(filter(is_visible, packed.unpack(work, origin)))
    wanted = data_files(files, READERS.keys() - packed.SUFFIXES)
    if not wanted:
        raise InputError(f"{origin} holds no data file. Unpack it, and name the files to read.")
    inside = next((file for file in files if file.name == DEFINITIONS_FILE), None)
    definitions = Definitions(inside, work.options.columns) if inside else origin.definitions
    members = (replace(origin, file=file, definitions=definitions, archive=origin.file) for file in wanted)
    tables = [table for member in members for table in read_file(work, member)]
    if unread := [file.name for file in files if file not in wanted and file != inside]:
        tables[0].notes.append(note("files_left_out", files=listed(unread)))
    return tables


READERS: dict[str, Callable[[Workspace, Origin], list[Staged]]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt"), read_delimited),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), read_workbook),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), read_json),
    **dict.fromkeys((".sqlite", ".sqlite3", ".db", ".duckdb"), read_database),
    **dict.fromkeys(packed.SUFFIXES, _read_packed),
    ".parquet": read_parquet,
}
