"""Tables that stay read between calls, so that a server reads its files once and not for each query or run."""

import hashlib
import shutil
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path

from factbound.data import Dataset, ReadOptions, load
from factbound.data.dataset import DATABASE, PRIVATE
from factbound.data.sources import COMPANY_FILE, DEFINITIONS_FILE
from factbound.errors import InputError
from factbound.run.files import explaining_full_disk


@dataclass(frozen=True)
class KeptTables:
    folder: Path
    most: int
    """How many readings are kept. The least recently used goes first."""
    lock: Callable[[], AbstractContextManager[object]]
    """Keeps out all others who use the folder."""
    key: bytes | None = None
    """With one, a value has the same pseudonym in every reading."""

    def open(self, sources: Sequence[str], options: ReadOptions, *, real_values: bool = False) -> Dataset:
        """The tables as agents see them, or else with their real values. Most data has only the one form."""
        with self.lock():
            hidden = self._open(sources, options, pseudonymise=True)
            notes = (note.key for table in hidden.profile.tables for note in table.notes)
            if not real_values or not any(key.startswith("personal") for key in notes):
                return hidden
            hidden.close()
            return self._open(sources, options, pseudonymise=False)

    def load(self, sources: Sequence[str], folder: Path, options: ReadOptions) -> Dataset:
        """What `data.load` does, by copying."""
        with self.lock(), self._open(sources, options, pseudonymise=True) as kept:
            for part, mode in ((DATABASE.parent, 0o777), (PRIVATE, 0o700)):
                (folder / part).mkdir(mode, exist_ok=True)
                for file in (kept.database.parents[1] / part).iterdir():
                    shutil.copy(file, folder / part)
        return Dataset.open(folder)

    def clear(self) -> None:
        with self.lock():
            shutil.rmtree(self.folder, ignore_errors=True)

    def _open(self, sources: Sequence[str], options: ReadOptions, *, pseudonymise: bool) -> Dataset:
        files = (file for source in map(Path, sources) for file in read_with(source) if file.name != COMPANY_FILE)
        state = (_version(), options, pseudonymise, list(sources), [(str(file), stamp(file)) for file in files])
        reading = self.folder / hashlib.sha256(ascii(state).encode()).hexdigest()[:32]
        with suppress(InputError):
            dataset = Dataset.open(reading)
            reading.touch()
            return dataset
        partial = self.folder / "partial"
        self.folder.mkdir(exist_ok=True)
        newest_first = sorted(self.folder.iterdir(), key=lambda path: -path.stat().st_mtime_ns)
        for stale in (reading, partial, *newest_first[self.most - 1 :]):
            shutil.rmtree(stale, ignore_errors=True)
        try:
            with explaining_full_disk("try again"):
                load(sources, partial, options, pseudonymise=pseudonymise, key=self.key).close()
            partial.rename(reading)
        finally:
            shutil.rmtree(partial, ignore_errors=True)
        return Dataset.open(reading)


def read_with(path: Path) -> list[Path]:
    """A folder's files, or a file with what is read beside it: definitions, and a database's own logs."""
    if path.is_dir():
        return sorted(file for file in path.iterdir() if file.is_file())
    beside = path.parent.iterdir() if path.exists() else ()
    companions = (DEFINITIONS_FILE, COMPANY_FILE, f"{path.name}-", f"{path.name}.")
    return [path, *sorted(file for file in beside if file.name.startswith(companions) and file.is_file())]


def stamp(file: Path) -> tuple[int, ...]:
    """It changes whenever the file does."""
    try:
        found = file.stat()
    except OSError:
        return ()
    return (found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns)


@cache
def _version() -> str:
    """Another release may read the same files differently."""
    return version("factbound")
