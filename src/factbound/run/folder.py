"""A run's folder and its record, run.json."""

import secrets
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from factbound.errors import InputError
from factbound.run.events import Status
from factbound.run.files import write_json
from factbound.run.settings import Settings

FORMAT = 1
RECORD = "run.json"
EVENTS = "events.jsonl"
SENT = "sent.jsonl"
_LOCK = ".lock"
_STARTING = ".starting"
_READ_FIRST = ("data", "private")


class _Versioned(BaseModel):
    """Read first and alone, since a later format may change every other field."""

    format: int = FORMAT


class Record(_Versioned):
    status: Status = "running"
    error: str | None = None
    request: str = ""
    settings: Settings = Settings()
    sources: list[dict[str, object]] = []

    @classmethod
    def read(cls, folder: Path) -> "Record":
        try:
            stored = (folder / RECORD).read_bytes()
            if _Versioned.model_validate_json(stored).format > FORMAT:
                raise InputError(f"{folder} was made by a newer Factbound. Upgrade to open it.")
            return cls.model_validate_json(stored)
        except (OSError, ValidationError) as error:
            raise InputError(f"{folder} has no readable {RECORD}. Name a folder that `report` made.") from error

    def write(self, folder: Path) -> None:
        write_json(folder / RECORD, self.model_dump())


def fresh_folder(parent: Path) -> Path:
    return parent / f"{datetime.now():%Y%m%d-%H%M%S}-{secrets.token_hex(2)}"


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """One process at a time changes a run. The system frees the lock of a process that was killed."""
    lock = FileLock(folder / _LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is working in {folder}. Wait for it to end.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """An empty folder for a new run, left as it was found if the run never gets as far as its record."""
    existed = folder.exists()
    _require_free(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Give --out another folder.") from error
    with ExitStack() as after_unlocking, locked(folder):
        _require_free(folder)
        (folder / _STARTING).touch()
        _clear(folder)
        try:
            yield
        finally:
            if not (folder / RECORD).exists():
                _clear(folder)
                after_unlocking.callback(_give_back, folder, existed)
            (folder / _STARTING).unlink(missing_ok=True)


def _require_free(folder: Path) -> None:
    """Free is also what a run left that was killed while it read its data."""
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else set()
    stillborn = _STARTING in names and names <= {_STARTING, _LOCK, *_READ_FIRST}
    if folder.is_file() or (names - {_LOCK} and not stillborn):
        raise InputError(f"{folder} is not empty. Give --out a new folder, or go on with `factbound resume`.")


def _clear(folder: Path) -> None:
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        elif path.name not in (_LOCK, _STARTING):
            path.unlink()


def _give_back(folder: Path, existed: bool) -> None:
    (folder / _LOCK).unlink(missing_ok=True)
    if not existed:
        folder.rmdir()
