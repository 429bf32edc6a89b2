"""The home folder: uploads, and one folder for each job with its run inside. The queue holds only ids."""

import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal
from urllib.parse import quote

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import ValidationError

from factbound.errors import FactboundError, InputError
from factbound.jobs.job import BUSY, FORMAT, ID, Job, Versioned
from factbound.run.files import is_full_disk, write_whole

JOB = "job.json"
Kind = Literal["jobs", "uploads"]
_RECORD = "home.json"
_OWN_FOLDER = rf"(?:uploads|jobs|{ID}|files|run|scratch|tables[/\\]\w+)"
_GONE = "There is no such run or data set. It may have been deleted."


class NotFound(InputError):
    def __init__(self, message: str = _GONE) -> None:
        super().__init__(message)


class Conflict(InputError):
    """It cannot be done in the state that things are in."""


class Home:
    def __init__(self, folder: Path) -> None:
        try:
            self.folder = folder.expanduser().resolve()
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._require_own_format()
            for name in ("jobs", "uploads", "workers", "locks"):
                (self.folder / name).mkdir(mode=0o700, exist_ok=True)
            tempfile.TemporaryFile(dir=self.folder).close()
        except (OSError, RuntimeError) as error:  # The second is what a user with no home folder gets for ~.
            cause = error.strerror if isinstance(error, OSError) else "there is no home folder"
            raise InputError(f"{folder} cannot be written ({cause}). Give --home another folder.") from error

    def _require_own_format(self) -> None:
        """The record speaks for the folder's layout and for the queue. A home without one is of format 1."""
        record = self.folder / _RECORD
        if not record.exists():
            write_whole(record, Versioned().model_dump_json())
        try:
            found = Versioned.model_validate_json(record.read_bytes()).format
        except ValidationError:
            raise InputError(f"{record} is damaged. Restore it, or give --home another folder.") from None
        if found > FORMAT:
            raise InputError(f"{self.folder} was made by a newer Factbound. Upgrade, or give --home another folder.")

    def without_paths(self, text: str) -> str:
        """A message for a client, which may learn a file's name but not where the server keeps it."""
        home, temporary = re.escape(str(self.folder)), re.escape(tempfile.gettempdir() + os.sep)
        paths = re.compile(rf"(?:{home}|{temporary}(?:factbound-|tmp)\w+)(?:[/\\]{_OWN_FOLDER}(?![\w.-]))*([/\\]?)")
        return paths.sub(lambda path: "" if path[1] else "this folder", text)

    def explained(self, error: FactboundError | OSError) -> str:
        """For a client. A failed run's cause stands without the advice to run a command."""
        if is_full_disk(error):
            return "The server's disk is full. Delete some runs or free some space, then try again."
        if isinstance(error, OSError):
            return f"The server cannot use its disk ({error.strerror}). Check its home folder, then try again."
        adds_advice = type(error) is FactboundError and isinstance(error.__cause__, FactboundError)
        return self.without_paths(str(error.__cause__ if adds_advice else error)).encode(errors="replace").decode()

    def existing(self, kind: Kind, name: str) -> Path:
        if not re.fullmatch(ID, name) or not (self.folder / kind / name).is_dir():
            raise NotFound
        return self.folder / kind / name

    @contextmanager
    def holding(self, kind: Kind, name: str) -> Iterator[Path]:
        """A job's or an upload's folder, for one user at a time. Deleting waits for it, so nothing writes it back."""
        self.existing(kind, name)
        with FileLock(self.folder / "locks" / name):
            yield self.existing(kind, name)

    def run_folder(self, job_id: str) -> Path:
        return self.existing("jobs", job_id) / "run"

    def scratch_folder(self, job_id: str) -> Path:
        """A turn's temporary files hold real values, and a killed turn cannot remove them, so they lie with the job."""
        return self.existing("jobs", job_id) / "scratch"

    def cancel_flag(self, job_id: str) -> Path:
        return self.existing("jobs", job_id) / "cancel"

    def job(self, job_id: str) -> Job:
        folder = self.existing("jobs", job_id)
        try:
            stored = (folder / JOB).read_bytes()
            if Versioned.model_validate_json(stored).format > FORMAT:
                raise Conflict("This run was made by a newer Factbound. Upgrade to open it.")
            return Job.model_validate_json(stored).model_copy(update={"id": job_id})
        except (OSError, ValidationError) as error:
            if isinstance(error, FileNotFoundError) and not (folder / "run").exists():
                raise NotFound from None
            raise Conflict("This run's job.json is damaged. Restore it, or delete the run.") from None

    def listed(self, job_id: str) -> Job:
        """The job, or a failed stand-in for one that cannot be read, so that it can be seen and deleted."""
        try:
            return self.job(job_id)
        except Conflict as error:
            folder, upload = self.existing("jobs", job_id), None
            with suppress(OSError):
                upload = re.search(f'"upload": ?"({ID})"', (folder / JOB).read_text("latin-1"))
            created = datetime.fromtimestamp(folder.stat().st_mtime, UTC)
            known = {"id": job_id, "name": job_id, "created": created, "upload": upload[1] if upload else ""}
            return Job.model_validate({**known, "status": "failed", "message": str(error)})

    def job_folders(self) -> Iterator[Path]:
        return (self.folder / "jobs").iterdir()

    def jobs(self) -> list[Job]:
        """The oldest first."""
        found = []
        for folder in self.job_folders():
            with suppress(NotFound):
                found.append(self.listed(folder.name))
        return sorted(found, key=lambda job: job.created)

    def claim_name(self, worker_name: str) -> BaseFileLock:
        """Two processes of one name would each take up the other's jobs as left over from a crash."""
        lock = FileLock(self.folder / "workers" / f"{quote(worker_name, safe='')}.lock", blocking=False)
        try:
            lock.acquire()
        except Timeout:
            raise InputError(
                f"{worker_name!r} is already working in {self.folder}. Stop it, or choose another --home or --name."
            ) from None
        return lock

    def add(self, job: Job) -> None:
        """What the job reads cannot be deleted from here on."""
        with self._records():
            self.existing("uploads", job.upload)
            if job.refreshes and self.job(job.refreshes).status != "done":
                raise Conflict("Only a finished report can be refreshed.")
            try:
                self._save(job)
            except OSError:
                shutil.rmtree(self.folder / "jobs" / job.id, ignore_errors=True)
                raise

    @contextmanager
    def changing(self, job_id: str) -> Iterator[Job]:
        """The job, saved when the block ends if it has changed. One process at a time holds it."""
        with self._records():
            job = self.job(job_id)
            before = job.model_copy()
            yield job
            if job != before:
                self._save(job)

    def delete_job(self, job_id: str) -> None:
        """With its upload, unless another job reads that too."""
        with self.holding("jobs", job_id) as folder, self._records():
            job = self.listed(job_id)
            if job.status in BUSY:
                raise Conflict("The run is still working. Cancel it, then delete it.")
            if any(other.refreshes == job_id and other.status in BUSY for other in self.jobs()):
                raise Conflict("This report is being refreshed. Delete it once that has ended.")
            # The record goes last, so that a run whose deletion was cut short is still listed.
            with suppress(FileNotFoundError):
                shutil.rmtree(folder / "run")
            shutil.rmtree(folder)
        self._drop_lock(job_id)
        with suppress(Conflict, NotFound):
            self.delete_upload(job.upload)

    def delete_upload(self, upload: str) -> None:
        with self.holding("uploads", upload) as folder, self._records():
            if any(job.upload == upload for job in self.jobs()):
                raise Conflict("A run reads this data. Delete the run, and the data goes with it.")
            shutil.rmtree(folder)
        self._drop_lock(upload)

    def _records(self) -> BaseFileLock:
        return FileLock(self.folder / "jobs.lock")

    def _save(self, job: Job) -> None:
        write_whole(self.folder / "jobs" / job.id / JOB, job.model_dump_json(indent=1))

    def _drop_lock(self, name: str) -> None:
        with suppress(OSError):  # Windows keeps a file that another request has open.
            (self.folder / "locks" / name).unlink()
