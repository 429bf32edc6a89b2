"""From the user's files to a run's tables."""

import secrets
from collections.abc import Sequence
from pathlib import Path

import duckdb

from factbound.data.dataset import DATABASE, PRIVATE, PROFILE, Dataset
from factbound.data.definitions import Definitions
from factbound.data.measure import digest, measure
from factbound.data.options import ReadOptions
from factbound.data.profile import Profile, Table
from factbound.data.pseudonyms import KEY_FILE
from factbound.data.sources import describe, find_files, identifier
from factbound.data.sql import literal, one_row, quoted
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
) -> Dataset:
    files = find_files(sources, [".csv", ".tsv"])
    (folder / DATABASE).parent.mkdir(parents=True, exist_ok=True)
    (folder / PRIVATE).mkdir(mode=0o700, exist_ok=True)
    write_whole(folder / PRIVATE / KEY_FILE, key or secrets.token_bytes(32))
    tables = []
    with duckdb.connect(folder / DATABASE) as con:
        for file in files:
            name = identifier(file.stem, ())
            if not file.stat().st_size:
                raise InputError(f"{file.name} is empty.")
            stated = Definitions(file, options.columns).of("Date")
            dates = ", dateformat='%m/%d/%y'" if "M/D/YY" in stated else ""
            con.execute(f"CREATE TABLE {quoted(name)} AS FROM read_csv({literal(file)}{dates})")
            columns = measure(con, quoted(name))
            for column in columns:
                column.description = Definitions(file, options.columns).of(column.name)
            (count,) = one_row(con, f"SELECT count(*) FROM {quoted(name)}")
            hashed = digest(con, quoted(name))
            tables.append(Table(name=name, source=file.name, rows=count, columns=columns, digest=hashed))
    write_whole(folder / PROFILE, Profile(tables=tables, sources=list(map(describe, files))).model_dump_json(indent=1))
    return Dataset.open(folder)
