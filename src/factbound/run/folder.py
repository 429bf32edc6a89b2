"""A run's folder and its record, run.json."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import datetime
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import BaseModel, ValidationError

from factbound.errors import InputError
from factbound.run.events import Status
from factbound.run.files import PARTIAL, write_json
from factbound.run.settings import Settings
from factbound.run.versions import REPORT_FILES, undo_unfinished

FORMAT = 1
RECORD = "run.json"
EVENTS = "events.jsonl"
SENT = "sent.jsonl"
_LOCK = ".lock"
_STARTING = ".starting"
_TABLES = ("data/profile.json", "data/server.json", "data/tables.duckdb*", "data/extract.duckdb*", "private/key")
"""The first files of a run. With those below, they are all that `report` or `refresh` writes before the record.

A list, and not whatever the folder holds, so that no file of the user's is removed. test_crashes.py keeps it whole.
"""
_AFTER_TABLES = (
    *("private/values.json", "private/definitions.yaml", "definitions.yaml", "definitions_applied.json"),
    *("template.docx", "data/derived/*.json", "charts/*.png", "findings.json", "changes.json", "usage.json", EVENTS),
    *REPORT_FILES,
)
_SUBFOLDERS = ("data/derived", "data", "private", "charts")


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
            if (folder / _STARTING).exists() and not (folder / RECORD).exists():
                raise InputError(f"{folder} holds no work to go on with yet. Run the same command again.") from None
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
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Use a folder that can.") from error
    try:
        _recover(folder)
        yield
    finally:
        lock.release()


def _recover(folder: Path) -> None:
    """Clears up after a command that was killed."""
    if (folder / RECORD).exists():
        undo_unfinished(folder)
        for path in [*folder.rglob(PARTIAL), folder / _STARTING]:
            path.unlink(missing_ok=True)


@contextmanager
def claimed(folder: Path) -> Iterator[None]:
    """An empty folder for a new run, left as it was found if the run never gets as far as its record.

    A folder counts as empty if all that it holds was left by a run that was killed before its record.
    """
    existed = folder.exists()
    _require_free(folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder} cannot be written ({error.strerror}). Give --out another folder.") from error
    with ExitStack() as after_unlocking, locked(folder):
        _require_free(folder)
        _clear(folder)
        try:
            (folder / _STARTING).touch()
            yield
        finally:
            if not (folder / RECORD).exists():
                _clear(folder)
                after_unlocking.callback(_give_back, folder, existed)
            (folder / _STARTING).unlink(missing_ok=True)


def _leftovers(folder: Path) -> list[Path]:
    """What a run without a record has written, in an order in which it can be removed. Any other file is the user's."""
    if not (folder / _STARTING).exists():
        return []
    tables = _matching(folder, _TABLES)
    later = _matching(folder, _AFTER_TABLES) if tables else []
    partial = _matching(folder, [f"{place}/{PARTIAL}" for place in (".", *_SUBFOLDERS)])
    return [*partial, *later, *tables, *_matching(folder, _SUBFOLDERS)]


def _matching(folder: Path, patterns: Iterable[str]) -> list[Path]:
    return [path for pattern in patterns for path in folder.glob(pattern)]


def _require_free(folder: Path) -> None:
    own = {*_leftovers(folder), folder / _LOCK, folder / _STARTING}
    if folder.is_file() or any(path not in own for path in folder.rglob("*")):
        go_on = ", or go on with `factbound resume`" if (folder / RECORD).exists() else ""
        raise InputError(f"{folder} is not empty. Give --out a new folder{go_on}.")


def _clear(folder: Path) -> None:
    for path in _leftovers(folder):
        if not path.is_dir():
            path.unlink()
        elif not any(path.iterdir()):
            path.rmdir()


def _give_back(folder: Path, existed: bool) -> None:
    (folder / _LOCK).unlink(missing_ok=True)
    if not existed:
        with suppress(OSError):  # Someone has put a file of their own there.
            folder.rmdir()
