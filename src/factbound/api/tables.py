"""`profile`, `sql` and `exec`: looking at data with no run."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from factbound import sandbox
from factbound.api.options import Data, Location, Reading, read_options, require_known, sources
from factbound.data import Dataset, Profile, Result, load
from factbound.data.sql import quoted
from factbound.errors import InputError

_PREVIEW_ROWS = 8


@dataclass(frozen=True)
class ScriptOutput:
    output: str
    error: str | None


@dataclass(frozen=True)
class Preview:
    tables: list[dict[str, Any]]
    requests: list[str]


@contextmanager
def _loaded(data: Data, options: Reading, pseudonymise: bool = False) -> Iterator[Dataset]:
    require_known(options, Reading)
    with (
        tempfile.TemporaryDirectory() as folder,
        load(sources(data), Path(folder), read_options(options), pseudonymise=pseudonymise) as dataset,
    ):
        yield dataset


def profile(data: Data, **options: Unpack[Reading]) -> Profile:
    """How the data is read."""
    with _loaded(data, options) as dataset:
        return dataset.profile


def preview(data: Data, lang: str = "en", **options: Unpack[Reading]) -> Preview:
    """The profile with each table's first rows, and requests that suit the data."""
    from factbound.survey.suggestions import suggested_requests

    with _loaded(data, options) as dataset:
        found = dataset.profile
        tables = [
            {**public, "preview": dataset.query(f"FROM {quoted(table.name)}", _PREVIEW_ROWS).rows}
            for table, public in zip(found.tables, found.public(lang)["tables"], strict=True)
        ]
        for shown in tables:
            shown.pop("in_place", None)  # A path on the server.
        return Preview(tables, suggested_requests(dataset, lang))


def sql(data: Data, query: str, **options: Unpack[Reading]) -> Result:
    """One read-only query under the Coder's limits, on the real values."""
    with _loaded(data, options) as dataset:
        return dataset.query(query)


def exec(data: Data, script: Location, **options: Unpack[Reading]) -> ScriptOutput:
    """Runs one script file, confined exactly as the Coder's are."""
    if reason := sandbox.unavailable():
        raise InputError(f"Scripts cannot be confined here ({reason.rstrip('.')}). Use `factbound sql` instead.")
    try:
        source = Path(script).read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"The script {script} cannot be read. Give the path of a UTF-8 Python file.") from error
    with sandbox.Sandbox() as confined:
        confined.warm(source)  # Its libraries load while the data is read.
        with _loaded(data, options, pseudonymise=True) as dataset:
            dataset.prepare_for_scripts()
            confined.database = dataset.database
            outcome = confined.run(source)
    return ScriptOutput(outcome.output, outcome.error)
