"""The durable queue, on DBOS. A turn ends at plan review, so a job that waits holds no worker."""

import logging
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from dbos import DBOS, DBOSConfig, SetWorkflowID
from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError, SQLAlchemyError

from factbound.errors import InputError
from factbound.jobs.home import Conflict, Home
from factbound.jobs.job import BUSY, Job, JobStatus
from factbound.jobs.processes import Processes
from factbound.run.versions import earlier_versions, undo_unfinished

T = TypeVar("T")
_log = logging.getLogger(__name__)
_QUEUE = "factbound"
_FILE = "queue.sqlite"
_VERSION = "1"
"""DBOS recovers a job only under the version that started it, so this changes only if the workflow's steps do."""
_POLL_SECONDS = 0.2
_RESERVE_BYTES = 256_000


class Queue:
    """DBOS keeps one instance in a process, so a process has one of these, which lives as long as it does."""

    def __init__(self, home: Home, url: str | None, worker_name: str, jobs_at_once: int) -> None:
        self._home = home
        self._name = home.claim_name(worker_name) if jobs_at_once else None
        self._processes = Processes(home)
        if jobs_at_once:
            self._processes.prepare()
        own_file = URL.create("sqlite", database=(home.folder / _FILE).as_posix())
        config: DBOSConfig = {
            "name": "factbound",
            "system_database_url": url or own_file.render_as_string(),
            "executor_id": worker_name,
            "application_version": _VERSION,
            "log_level": "CRITICAL",  # Below that, it logs a traceback with each error that it raises.
        }

        @DBOS.workflow(name="turn")
        def turn(job_id: str, number: int) -> None:
            with suppress(InputError):  # The job was deleted, or its record damaged.
                self._work(job_id, number)

        self._turn = turn
        try:
            DBOS(config=config)
            DBOS.listen_queues([_QUEUE] if jobs_at_once else [])
            DBOS.launch()
            self._queue = DBOS.register_queue(
                _QUEUE,
                worker_concurrency=jobs_at_once or 1,
                polling_interval_sec=_POLL_SECONDS,
                on_conflict="always_update" if jobs_at_once else "never_update",
            )
        except SQLAlchemyError as error:
            raise InputError(
                "The queue's database cannot be reached. Check FACTBOUND_QUEUE_URL."
                if url
                else f"{home.folder / _FILE} is damaged or cannot be written. Check the free space, or delete it: "
                "it is made again, and no run is lost."
            ) from error
        logging.getLogger("dbos").setLevel(logging.WARNING)
        # A kill after saving a job, or a lost queue, would strand it. Queueing a turn twice does nothing.
        for job in home.jobs():
            if job.status in BUSY:
                self._enqueue(job)

    def add(self, job: Job) -> Job:
        self._home.add(job)
        return self._enqueue(job)

    def go_on(self, job_id: str, allowed: tuple[JobStatus, ...], **changes: Any) -> Job:
        with self._home.changing(job_id) as job:
            if job.status not in allowed:
                raise Conflict(f"That cannot be done while the run is {job.status}.")
            self._home.cancel_flag(job_id).unlink(missing_ok=True)
            job.update(status="queued", turn=job.turn + 1, message="", **changes)
        return self._enqueue(job)

    def cancel(self, job_id: str) -> Job:
        with self._home.changing(job_id) as job:
            if job.status == "working":
                self._home.cancel_flag(job_id).touch()
            elif job.status in ("queued", "waiting"):
                job.end_turn(status="cancelled")
        return job

    def _enqueue(self, job: Job) -> Job:
        try:
            with SetWorkflowID(f"{job.id}-{job.turn}"):
                self._queue.enqueue(self._turn, job.id, job.turn)
        except DBAPIError as error:
            _log.warning("Job %s could not be queued (%s).", job.id, error.orig)
            with self._home.changing(job.id) as job:
                job.end_turn(status="failed", message="The queue cannot be written. Check the free space, then resume.")
            return job
        if self._name:
            DBOS.wake_queue(_QUEUE)
        return job

    def _work(self, job_id: str, number: int) -> None:
        """Safe to run again after a kill: the job's own record says whether this turn is still wanted."""

        def begin() -> bool:
            with self._home.changing(job_id) as job:
                if is_wanted := job.turn == number and job.status in BUSY:
                    job.status = "working"
            return is_wanted

        def end() -> None:
            folder = self._home.run_folder(job_id)
            with self._home.changing(job_id) as job:
                if job.instruction:
                    undo_unfinished(folder)
                job.end_turn(**outcome, versions=earlier_versions(folder), seconds=job.seconds + seconds)

        if not _once_writable(begin):
            return
        started, scratch = time.monotonic(), self._home.scratch_folder(job_id)
        try:
            scratch.mkdir(exist_ok=True)
            (scratch / "reserve").write_bytes(bytes(_RESERVE_BYTES))  # Room to record that the run filled the disk.
            outcome = self._processes.take_turn(job_id)
        except OSError as error:
            outcome = {"status": "failed", "message": self._home.explained(error)}
        shutil.rmtree(scratch, ignore_errors=True)
        seconds = time.monotonic() - started
        _once_writable(end)


def _once_writable(change: Callable[[], T]) -> T:
    """Giving up would leave the job busy for ever."""
    while True:
        try:
            return change()
        except OSError as error:
            _log.warning("A job's record cannot be written (%s). Trying again.", error.strerror)
            time.sleep(2)
