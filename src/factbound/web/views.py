"""A run as clients see it."""

from contextlib import suppress
from datetime import datetime
from functools import partial

from pydantic import BaseModel

from factbound.errors import InputError
from factbound.jobs.home import JOB, NotFound
from factbound.jobs.job import Job, JobStatus
from factbound.reports.publish import document_path
from factbound.reports.writers import FORMATS
from factbound.run.review import PlanStep
from factbound.run.usage import Spent, Usage
from factbound.web.service import Service


class RunView(BaseModel):
    id: str
    created: datetime
    name: str
    request: str
    upload: str
    refreshes: str | None
    status: JobStatus
    message: str
    plan: list[PlanStep]
    changes_left: int
    versions: int
    seconds: float
    formats: list[str]
    usage: Usage


def view(service: Service, job: Job) -> RunView:
    folder = service.home.folder / "jobs" / job.id / "run"
    formats = [format for format in FORMATS if document_path(folder, format).exists()]
    try:
        usage = Usage.read(folder)
    except (InputError, OSError):
        usage = Usage(total=Spent(cost_usd=None))
    return RunView(**dict(job), formats=formats, usage=usage)


def history(service: Service, offset: int, limit: int) -> list[RunView]:
    """The newest first. Only the records that have changed are read again."""
    jobs = []
    for folder in service.home.job_folders():
        with suppress(NotFound):
            jobs.append(service.history.get(folder.name, [folder / JOB], partial(service.home.listed, folder.name)))
    jobs.sort(key=lambda job: job.created, reverse=True)
    return [view(service, job) for job in jobs[offset : offset + limit]]
