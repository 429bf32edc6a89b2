"""From the user's files to a run's tables."""

import os
import secrets
import shutil
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import duckdb

from factbound.data.dataset import DATABASE, PRIVATE, PROFILE, Dataset
from factbound.data.definitions import Definitions
from factbound.data.engines.address import URL
from factbound.data.formats import READERS, read_file
from factbound.data.limits import MEMORY_VARIABLE, is_out_of_room, memory_limit
from factbound.data.options import ReadOptions
from factbound.data.privacy.detection import personal_columns
from factbound.data.privacy.replacement import Replacements
from factbound.data.profile import Profile, Table
from factbound.data.pseudonyms import KEY_FILE, VALUES_FILE
from factbound.data.sources import describe, distinct_names, find_files, identifier, unread_files
from factbound.data.sql import connect, literal, path_text, reserved_words
from factbound.data.staging import Origin, Staged, Workspace, listed, note
from factbound.data.storing import CATALOG, store
from factbound.data.tidy import NoTableError
from factbound.data.tidy.labels import unify_labels
from factbound.data.tidy.periods import by_period
from factbound.errors import InputError
from factbound.run.files import write_whole
from factbound.run.scratch import scratch_folder

_DEFAULTS = ReadOptions()
_SHARED_OUT = (".csv", ".tsv", ".txt", ".xlsx")
_SMALL_BYTES = 5_000_000


def load(
    sources: Sequence[str],
    folder: Path,
    options: ReadOptions = _DEFAULTS,
    *,
    pseudonymise: bool = True,
    key: bytes | None = None,
    like: Profile | None = None,
) -> Dataset:
    """Make the tables of a run in `folder`, from files and folders or from one database URL.

    Tables take the names of their counterparts in `like`, so that an earlier run's formulas find them.
    """
    key = key or secrets.token_bytes(32)
    if not any(map(URL.match, sources)):
        _copy_files(sources, folder, options, key, like, pseudonymise=pseudonymise)
        return Dataset.open(folder)
    if len(sources) > 1:
        raise InputError("A database URL cannot be mixed with other data. Give one URL, or only files.")
    from factbound.data.engines.attaching import attach

    return attach(sources[0], folder, options, key, pseudonymise=pseudonymise)


def _copy_files(
    sources: Sequence[str], folder: Path, options: ReadOptions, key: bytes, like: Profile | None, *, pseudonymise: bool
) -> None:
    """`folder` is not touched unless all of the files can be read."""
    files = find_files(sources, READERS, options.columns)
    with scratch_folder() as scratch, ThreadPoolExecutor(1) as hashing:
        with _workspace(scratch, options) as work:
            (scratch / KEY_FILE).write_bytes(key)
            read = _read_all(work, files, sources)
            described = hashing.map(describe, list(read))
            staged = _named(work, [table for found in read.values() for table in found])
            tables = _publish(work, _renamed(staged, like) if like else staged, key if pseudonymise else None)
        if unread := unread_files(sources, read):
            tables[0].notes.append(note("files_left_out", files=listed(unread)))
        _move_into(folder, scratch, Profile(tables=tables, sources=list(described), memory_limit=options.memory_limit))


@contextmanager
def _workspace(scratch: Path, options: ReadOptions) -> Iterator[Workspace]:
    with connect(spill=scratch / "spill") as con:
        # Each stage frees what the one before it built, which the allocator would otherwise keep.
        con.execute("SET allocator_flush_threshold = '8MB'; SET allocator_bulk_deallocation_flush_threshold = '16MB'")
        if limit := memory_limit(options.memory_limit):
            con.execute(f"SET memory_limit = {literal(limit)}")
        try:
            yield Workspace(con, scratch, options)
        except (duckdb.Error, OSError) as error:
            if not is_out_of_room(error):
                raise
            raise InputError(
                f"Reading the data needs more memory or disk. Raise --memory-limit or {MEMORY_VARIABLE}, "
                f"or free space in {scratch.parent}."
            ) from error


def _read_all(work: Workspace, files: list[Path], sources: Sequence[str]) -> dict[Path, list[Staged]]:
    """A folder's JSON file that holds no records is its settings or the like, and is passed over."""
    named = {Path(source).expanduser() for source in sources}
    read = {}
    # The engine spreads a large file over the cores by itself, but a small one keeps just one busy.
    small = [file for file in files[1:] if file.suffix.lower() in _SHARED_OUT and file.stat().st_size < _SMALL_BYTES]
    pool = ThreadPoolExecutor(min(4, os.cpu_count() or 1))
    try:
        started = {file: pool.submit(_read_apart, work, file) for file in small}
        for file in files:
            try:
                read[file] = started[file].result() if file in started else _read(work, file)
            except NoTableError:
                if file.suffix.lower() != ".json" or file in named or (file == files[-1] and not read):
                    raise
    finally:
        pool.shutdown(cancel_futures=True)
    return read


def _read(work: Workspace, file: Path) -> list[Staged]:
    tables = read_file(work, Origin(file, Definitions(file, work.options.columns)))
    for staged in tables:
        unify_labels(work, staged)
    return tables


def _read_apart(work: Workspace, file: Path) -> list[Staged]:
    with work.con.cursor() as cursor:
        return _read(replace(work, con=cursor.execute("SET enable_progress_bar = false")), file)


def _named(work: Workspace, tables: list[Staged]) -> dict[str, Staged]:
    reserved = reserved_words(work.con)
    per_file = Counter(file for file, _ in {(staged.origin.file, staged.origin.sheet) for staged in tables})
    names = (
        identifier(path_text(o.file.stem) + (f"_{o.sheet}" if per_file[o.file] > 1 and o.sheet else ""), reserved)
        for o in (staged.origin for staged in tables)
    )
    return dict(zip(distinct_names(names), tables, strict=True))


def _renamed(tables: dict[str, Staged], like: Profile) -> dict[str, Staged]:
    """A table under a new name stands for the missing one with which it shares most columns."""
    missing = {
        table.name: {column.name for column in table.columns}
        for table in like.tables
        if table.name not in tables and not table.long_form_of
    }
    known = {table.name for table in like.tables}
    renamed = {}
    for name, staged in tables.items():
        shared = {old: len(columns.intersection(h.name for h in staged.headings)) for old, columns in missing.items()}
        if name not in known and any(shared.values()):
            name = max(shared, key=shared.__getitem__)
            del missing[name]
        renamed[name] = staged
    return renamed


def _publish(work: Workspace, tables: dict[str, Staged], key: bytes | None) -> list[Table]:
    """Write the tables to a new database file, which so never holds a real personal value."""
    kinds = personal_columns(work, tables)
    if key:
        replacements = Replacements(work, tables, kinds, key)
        replacements.save_real_values(work.scratch / VALUES_FILE)
        replacements.apply()
    # Vacuuming would write every table a second time, only to even out its blocks.
    work.con.execute("SET max_vacuum_tasks = 0")
    work.con.execute(f"ATTACH {literal(work.scratch / DATABASE.name)} AS {CATALOG} (RECOVERY_MODE no_wal_writes)")
    stored = [store(work, name, staged, list(kinds[name])) for name, staged in tables.items()]
    stored += _long_forms(work, tables, kinds)
    work.con.execute(f"CHECKPOINT {CATALOG}")
    return stored


def _long_forms(work: Workspace, tables: dict[str, Staged], kinds: dict[str, dict[int, str]]) -> Iterator[Table]:
    """Made from tables that have their pseudonyms, so that what is hidden in one form is hidden in both."""
    names = distinct_names([*tables, *(f"{name}_by_period" for name in tables)])[len(tables) :]
    for long_name, (name, staged) in zip(names, tables.items(), strict=True):
        if found := by_period(work, staged):
            long, kept = found
            table = store(work, long_name, long, [new for new, old in enumerate(kept) if old in kinds[name]])
            yield table.model_copy(update={"long_form_of": name})


def _move_into(folder: Path, scratch: Path, profile: Profile) -> None:
    private = folder / PRIVATE
    try:
        (folder / DATABASE).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(scratch / DATABASE.name, folder / DATABASE)
        private.mkdir(exist_ok=True)
        private.chmod(0o700)
        for file in filter(Path.exists, (scratch / KEY_FILE, scratch / VALUES_FILE)):
            file.chmod(0o600)
            shutil.move(file, private / file.name)
        # Last, since a move to another disk can stop half way, and without a profile the tables do not open.
        write_whole(folder / PROFILE, profile.model_dump_json(indent=1))
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Choose another folder.") from error
