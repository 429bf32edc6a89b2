"""From the user's files to a run's tables."""

import secrets
import shutil
import tempfile
import zipfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import duckdb

from factbound.data.dataset import DATABASE, PRIVATE, PROFILE, Dataset
from factbound.data.definitions import Definitions
from factbound.data.formats import READERS
from factbound.data.measure import digest, measure, suspected_codes
from factbound.data.options import ReadOptions
from factbound.data.privacy.detection import check_choices, personal_columns
from factbound.data.privacy.replacement import Replacements
from factbound.data.profile import Profile, Table
from factbound.data.pseudonyms import KEY_FILE, VALUES_FILE
from factbound.data.sources import describe, distinct_names, find_files, identifier, unread_files
from factbound.data.sql import connect, literal, path_text, quoted, rows
from factbound.data.staging import Origin, Staged, Workspace, listed, note
from factbound.data.tidy.labels import unify_labels
from factbound.errors import InputError
from factbound.run.files import write_whole

_DEFAULTS = ReadOptions()


def load(
    sources: Sequence[str],
    folder: Path,
    options: ReadOptions = _DEFAULTS,
    *,
    pseudonymise: bool = True,
    key: bytes | None = None,
    like: Profile | None = None,
) -> Dataset:
    """Read files and folders into `folder`, which is not touched unless all of them can be read.

    Tables take the names of their counterparts in `like`, so that an earlier run's formulas find them.
    """
    files = find_files(sources, READERS)
    key = key or secrets.token_bytes(32)
    with tempfile.TemporaryDirectory(prefix="factbound-") as name:
        scratch = Path(name)
        with connect(spill=scratch / "spill") as con:
            work = Workspace(con, scratch, options)
            staged = _named(work, [table for file in files for table in _read(work, file)])
            tables = _publish(work, _renamed(staged, like) if like else staged, key if pseudonymise else None)
        if unread := unread_files(sources, files):
            tables[0].notes.append(note("files_left_out", files=listed(unread)))
        (scratch / KEY_FILE).write_bytes(key)
        _move_into(folder, scratch, Profile(tables=tables, sources=[describe(file) for file in files]))
    return Dataset.open(folder)


def _read(work: Workspace, file: Path) -> list[Staged]:
    origin = Origin(file, Definitions(file, work.options.columns))
    try:
        if not file.stat().st_size:
            raise InputError(f"{origin} is empty. Check that the export finished.")
        tables = READERS[file.suffix.lower()](work, origin)
    except OSError as error:
        raise InputError(f"{origin} cannot be read ({error.strerror}). Check it and try again.") from error
    except (duckdb.Error, zipfile.BadZipFile) as error:
        raise InputError(
            f"{origin} is damaged or too large to read ({type(error).__name__}). Export it again."
        ) from error
    for staged in tables:
        unify_labels(work, staged)
    return tables


def _named(work: Workspace, tables: list[Staged]) -> dict[str, Staged]:
    keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
    reserved = {word for (word,) in rows(work.con, keywords)}
    per_file = Counter(staged.origin.file for staged in tables)
    names = (
        identifier(path_text(o.file.stem) + (f"_{o.sheet}" if per_file[o.file] > 1 else ""), reserved)
        for o in (staged.origin for staged in tables)
    )
    return dict(zip(distinct_names(names), tables, strict=True))


def _renamed(tables: dict[str, Staged], like: Profile) -> dict[str, Staged]:
    """A table under a new name stands for the missing one with which it shares most columns."""
    missing = {
        table.name: {column.name for column in table.columns} for table in like.tables if table.name not in tables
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
    check_choices(work.options, tables)
    kinds = {name: personal_columns(work, name, staged) for name, staged in tables.items()}
    if key:
        replacements = Replacements(work, tables, kinds, key)
        replacements.save_real_values(work.scratch / VALUES_FILE)
        tables = {name: _hidden(work, name, staged, replacements, kinds[name]) for name, staged in tables.items()}
    work.con.execute(f"ATTACH {literal(work.scratch / DATABASE.name)} AS published")
    return [_write(work, name, staged, kinds[name]) for name, staged in tables.items()]


def _hidden(work: Workspace, name: str, staged: Staged, replacements: Replacements, kinds: dict[int, str]) -> Staged:
    if not (places := replacements.places(name)):
        return staged
    notes = list(staged.notes)
    for key, chosen in (("personal", list(kinds)), ("personal_in_text", [p for p in places if p not in kinds])):
        if chosen:
            notes.append(note(key, columns=listed([staged.headings[place].name for place in chosen], 20)))
    return replace(staged, table=work.table(replacements.applied(name, staged)), notes=notes)


def _write(work: Workspace, name: str, staged: Staged, kinds: dict[int, str]) -> Table:
    target = f"published.main.{quoted(name)}"
    cells = ", ".join(f"c{place} AS {quoted(heading.name)}" for place, heading in enumerate(staged.headings))
    work.con.execute(f"CREATE TABLE {target} AS SELECT {cells} FROM {staged.table}")
    count, columns = measure(work, staged)
    for place in kinds:
        columns[place].personal = True
    return Table(
        name=name,
        source=path_text(staged.origin.file.name),
        rows=count,
        columns=columns,
        notes=staged.notes + suspected_codes(work.con, staged.table, columns),
        digest=digest(work.con, target),
    )


def _move_into(folder: Path, scratch: Path, profile: Profile) -> None:
    private = folder / PRIVATE
    try:
        write_whole(folder / PROFILE, profile.model_dump_json(indent=1))
        shutil.move(scratch / DATABASE.name, folder / DATABASE)
        private.mkdir(exist_ok=True)
        private.chmod(0o700)
        for file in filter(Path.exists, (scratch / KEY_FILE, scratch / VALUES_FILE)):
            file.chmod(0o600)
            shutil.move(file, private / file.name)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Choose another folder.") from error
