"""A run as clients see it."""

from contextlib import suppress
from datetime import datetime
from functools import partial

from pydantic import BaseModel

from factbound.jobs.home import JOB, Job, JobStatus, NotFound
from factbound.reports.publish import document_path
from factbound.reports.writers import FORMATS
from factbound.run.review import PlanStep
from factbound.run.usage import USAGE, Usage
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
    return RunView(**dict(job), formats=formats, usage=Usage.read(folder))


def history(service: Service) -> list[RunView]:
    """The newest first. Only the runs that have changed are read again."""
    views = []
    for folder in service.home.job_folders():
        with suppress(NotFound):
            files = (folder / JOB, folder / "run" / USAGE)
            views.append(service.history.get(folder.name, files, partial(_read, service, folder.name)))
    return sorted(views, key=lambda run: run.created, reverse=True)


def _read(service: Service, job_id: str) -> RunView:
    return view(service, service.home.job(job_id))
