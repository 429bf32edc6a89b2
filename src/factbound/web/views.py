"""A run as clients see it."""

from datetime import datetime

from pydantic import BaseModel

from factbound.jobs.home import Job, JobStatus
from factbound.reports.publish import document_path
from factbound.reports.writers import FORMATS
from factbound.run.review import PlanStep
from factbound.run.usage import Usage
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
