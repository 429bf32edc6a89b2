"""The home folder: uploads, and one folder for each job with its run inside. The queue holds only ids."""

import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from filelock import BaseFileLock, FileLock, Timeout
from pydantic import BaseModel, Field

from factbound.errors import InputError
from factbound.run.files import write_whole
from factbound.run.review import PlanStep

ID = "[0-9a-f]{16}"
JOB = "job.json"
JobStatus = Literal["queued", "working", "waiting", "done", "answered", "failed", "cancelled"]
BUSY = ("queued", "working")
_OWN_FOLDER = rf"(?:uploads|jobs|{ID}|files|run|scratch)"


class NotFound(InputError):
    pass


class Conflict(InputError):
    """It cannot be done in the state that things are in."""


def new_id() -> str:
    return secrets.token_hex(8)


class Decision(BaseModel):
    """A person's answer to the proposal that had this many changes left, and to no other."""

    changes_left: int
    answer: str | list[PlanStep]


class Job(BaseModel):
    format: int = 1
    id: str = Field(default_factory=new_id)
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    upload: str
    name: str
    request: str = ""
    lang: str | None = None
    approve_plan: bool = False
    refreshes: str | None = None
    """The job whose report this one rebuilds."""

    status: JobStatus = "queued"
    turn: int = 0
    """How often it has been queued. Each turn is one workflow."""
    options: dict[str, Any] = {}
    decision: Decision | None = None
    instruction: str = ""
    """Set while a revision is wanted."""
    versions: int = 0

    plan: list[PlanStep] = []
    changes_left: int = 0
    message: str = ""
    """The error, or the answer to small talk."""
    seconds: float = 0


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder.expanduser().resolve()
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for name in ("jobs", "uploads", "workers"):
                (self.folder / name).mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder} cannot be written ({error.strerror}). Give --home another folder.") from error

    def without_paths(self, text: str) -> str:
        """A message for a client, which may learn a file's name but not where the server keeps it."""
        home, temporary = re.escape(str(self.folder)), re.escape(tempfile.gettempdir() + os.sep)
        paths = re.compile(rf"(?:{home}|{temporary}(?:factbound-|tmp)\w+)(?:[/\\]{_OWN_FOLDER}(?![\w.-]))*([/\\]?)")
        return paths.sub(lambda path: "" if path[1] else "this folder", text)

    def _existing(self, kind: str, name: str) -> Path:
        if not re.fullmatch(ID, name) or not (self.folder / kind / name).is_dir():
            raise NotFound("There is no such run or data set. It may have been deleted.")
        return self.folder / kind / name

    def upload_folder(self, upload: str) -> Path:
        return self._existing("uploads", upload)

    def job_folder(self, job_id: str) -> Path:
        return self._existing("jobs", job_id)

    def run_folder(self, job_id: str) -> Path:
        return self.job_folder(job_id) / "run"

    def scratch_folder(self, job_id: str) -> Path:
        """A turn's temporary files hold real values, and a killed turn cannot remove them, so they lie with the job."""
        return self.job_folder(job_id) / "scratch"

    def cancel_flag(self, job_id: str) -> Path:
        return self.job_folder(job_id) / "cancel"

    def job(self, job_id: str) -> Job:
        try:
            return Job.model_validate_json((self.job_folder(job_id) / JOB).read_bytes())
        except FileNotFoundError:
            raise NotFound("There is no such run. It may have been deleted.") from None

    def job_folders(self) -> Iterator[Path]:
        return (self.folder / "jobs").iterdir()

    def jobs(self) -> list[Job]:
        """The oldest first."""
        found = []
        for folder in self.job_folders():
            with suppress(NotFound):
                found.append(self.job(folder.name))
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

    def save(self, job: Job) -> None:
        write_whole(self.folder / "jobs" / job.id / JOB, job.model_dump_json(indent=1))

    @contextmanager
    def changing(self, job_id: str) -> Iterator[Job]:
        """The job, saved when the block ends. One process at a time holds it."""
        with FileLock(self.folder / "jobs.lock"):
            job = self.job(job_id)
            yield job
            self.save(job)

    def delete_job(self, job_id: str) -> None:
        """With its upload, unless another job reads that too."""
        with FileLock(self.folder / "jobs.lock"):
            job = self.job(job_id)
            if job.status in BUSY:
                raise Conflict("The run is still working. Cancel it, then delete it.")
            shutil.rmtree(self.job_folder(job_id))
        with suppress(Conflict, NotFound):
            self.delete_upload(job.upload)

    def delete_upload(self, upload: str) -> None:
        if any(job.upload == upload for job in self.jobs()):
            raise Conflict("A run reads this data. Delete the run, and the data goes with it.")
        shutil.rmtree(self.upload_folder(upload))
