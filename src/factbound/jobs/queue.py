"""The durable queue, on DBOS. A turn ends at plan review, so a job that waits holds no worker."""

import json
import logging
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from typing import Any

from dbos import DBOS, DBOSConfig, SetWorkflowID
from sqlalchemy.exc import SQLAlchemyError

from factbound.errors import InputError
from factbound.jobs.home import BUSY, Conflict, Home, Job, JobStatus, NotFound

_log = logging.getLogger(__name__)
_QUEUE = "factbound"
_VERSION = "1"
"""DBOS recovers a job only under the version that started it, so this changes only if the workflow's steps do."""
_POLL_SECONDS = 0.1
_CRASHED = {"status": "failed", "message": "The run's process ended unexpectedly. Resume it to go on."}


class Queue:
    """DBOS keeps one instance in a process, so a process has one of these."""

    def __init__(self, home: Home, url: str | None, worker_name: str, jobs_at_once: int) -> None:
        self._home = home
        self._name = home.claim_name(worker_name) if jobs_at_once else None
        config: DBOSConfig = {
            "name": "factbound",
            "system_database_url": url or f"sqlite:///{(home.folder / 'queue.sqlite').as_posix()}",
            "executor_id": worker_name,
            "application_version": _VERSION,
            "log_level": "WARNING",
        }

        @DBOS.workflow(name="turn")
        def turn(job_id: str, number: int) -> None:
            _work(home, job_id, number)

        self._turn = turn
        try:
            DBOS(config=config)
            DBOS.listen_queues([_QUEUE] if jobs_at_once else [])
            DBOS.launch()
            self._queue = DBOS.register_queue(
                _QUEUE,
                worker_concurrency=jobs_at_once or 1,
                polling_interval_sec=_POLL_SECONDS * 2,
                on_conflict="always_update" if jobs_at_once else "never_update",
            )
        except SQLAlchemyError as error:
            raise InputError("The queue's database cannot be reached. Check FACTBOUND_QUEUE_URL.") from error
        # A kill between saving a job and queueing it would strand the job. Queueing a turn twice does nothing.
        for job in home.jobs():
            if job.status == "queued":
                self._enqueue(job)

    def work_until_interrupted(self) -> None:
        """The work is done on DBOS's threads. This keeps the process, and its claim on its name."""
        threading.Event().wait()

    def add(self, job: Job) -> Job:
        self._home.save(job)
        return self._enqueue(job)

    def go_on(self, job_id: str, allowed: tuple[JobStatus, ...], **changes: Any) -> Job:
        with self._home.changing(job_id) as job:
            if job.status not in allowed:
                raise Conflict(f"That cannot be done while the run is {job.status}.")
            self._home.cancel_flag(job_id).unlink(missing_ok=True)
            _update(job, {"status": "queued", "turn": job.turn + 1, "message": "", **changes})
        return self._enqueue(job)

    def cancel(self, job_id: str) -> Job:
        with self._home.changing(job_id) as job:
            if job.status == "working":
                self._home.cancel_flag(job_id).touch()
            elif job.status in ("queued", "waiting"):
                _end(job, {"status": "cancelled"})
        return job

    def _enqueue(self, job: Job) -> Job:
        with SetWorkflowID(f"{job.id}-{job.turn}"):
            self._queue.enqueue(self._turn, job.id, job.turn)
        return job


def _update(job: Job, changes: dict[str, Any]) -> None:
    for name, value in Job.model_validate({**dict(job), **changes}):
        setattr(job, name, value)


def _end(job: Job, outcome: dict[str, Any]) -> None:
    # A revision that fails or is cancelled leaves the finished report as it was.
    _update(job, outcome | ({"status": "done", "instruction": ""} if job.instruction else {}))


def _work(home: Home, job_id: str, number: int) -> None:
    """Safe to run again after a kill: the job's own record says whether this turn is still wanted."""
    try:
        with home.changing(job_id) as job:
            if job.turn != number or job.status not in BUSY:
                return
            job.status = "working"
    except NotFound:
        return
    started = time.monotonic()
    scratch = home.scratch_folder(job_id)
    try:
        scratch.mkdir(exist_ok=True)
        outcome = _in_a_process(home, job_id)
    except (OSError, ValueError):
        _log.exception("Job %s could not take its turn.", job_id)
        outcome = _CRASHED
    shutil.rmtree(scratch, ignore_errors=True)
    with home.changing(job_id) as job:
        _end(job, {**outcome, "seconds": job.seconds + time.monotonic() - started})


def _in_a_process(home: Home, job_id: str) -> dict[str, Any]:
    command = [sys.executable, "-P", "-m", "factbound.jobs.turn", str(home.folder), job_id]
    environment = {**os.environ, "TMPDIR": str(home.scratch_folder(job_id))}
    # In a session of its own, so that Ctrl-C at the server does not pass for the job's failure.
    with (
        tempfile.TemporaryFile() as printed,
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=printed, env=environment, start_new_session=True
        ) as process,
    ):
        while process.poll() is None:
            if home.cancel_flag(job_id).exists():
                process.kill()
                return {"status": "cancelled"}
            time.sleep(_POLL_SECONDS)
        printed.seek(0)
        outcome: dict[str, Any] = json.loads(printed.read()) if process.returncode == 0 else _CRASHED
        return outcome
