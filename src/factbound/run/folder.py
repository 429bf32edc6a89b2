"""A run's folder and its record, run.json."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from itertools import count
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


class Record(BaseModel):
    format: int = FORMAT
    status: Status = "running"
    error: str | None = None
    request: str = ""
    settings: Settings = Settings()
    sources: list[dict[str, object]] = []

    @classmethod
    def read(cls, folder: Path) -> "Record":
        try:
            record = cls.model_validate_json((folder / RECORD).read_bytes())
        except (OSError, ValidationError) as error:
            raise InputError(f"{folder} has no readable {RECORD}. Name a folder that `report` made.") from error
        if record.format > FORMAT:
            raise InputError(f"{folder} was made by a newer Factbound. Upgrade to open it.")
        return record

    def write(self, folder: Path) -> None:
        write_json(folder / RECORD, self.model_dump())


def fresh_folder(parent: Path) -> Path:
    stamp = datetime.now().strftime("%Y%m%d-%H%M%S")
    for attempt in count(1):
        folder = parent / (stamp if attempt == 1 else f"{stamp}-{attempt}")
        try:
            folder.mkdir(parents=True)
        except FileExistsError:
            continue
        break
    return folder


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
    _require_empty(folder)
    folder.mkdir(parents=True, exist_ok=True)
    abandoned = False
    try:
        with locked(folder):
            _require_empty(folder)
            try:
                yield
            finally:
                abandoned = not (folder / RECORD).exists()
    finally:
        if abandoned:
            _empty(folder, remove=not existed)


def _require_empty(folder: Path) -> None:
    if folder.exists() and (not folder.is_dir() or any(path.name != _LOCK for path in folder.iterdir())):
        raise InputError(f"{folder} is not empty. Give --out a new folder, or go on with `factbound resume`.")


def _empty(folder: Path, remove: bool) -> None:
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    if remove:
        folder.rmdir()
