"""`profile`, `sql` and `exec`: looking at data with no run."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Unpack

from factbound import sandbox
from factbound.api.options import Data, Location, Reading, read_options, require_known, sources, text
from factbound.data import Dataset, Profile, Result, load
from factbound.errors import InputError
from factbound.run.files import explaining_full_disk
from factbound.run.scratch import scratch_folder


@dataclass(frozen=True)
class ScriptOutput:
    output: str
    error: str | None


@contextmanager
def _loaded(data: Data, options: Reading, pseudonymise: bool = False) -> Iterator[Dataset]:
    require_known(options, Reading)
    with (
        explaining_full_disk("run the same command again"),
        scratch_folder() as folder,
        load(sources(data), folder, read_options(options), pseudonymise=pseudonymise) as dataset,
    ):
        yield dataset


def profile(data: Data, **options: Unpack[Reading]) -> Profile:
    """How the data is read."""
    with _loaded(data, options) as dataset:
        return dataset.profile


def sql(data: Data, query: str, **options: Unpack[Reading]) -> Result:
    """One read-only query under the Coder's limits, on the real values."""
    with _loaded(data, options) as dataset:
        return dataset.query(text(query))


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
