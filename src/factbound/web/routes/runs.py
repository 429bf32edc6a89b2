"""Runs: starting, steering, watching and deleting them."""

from typing import Annotated, Literal

from fastapi import APIRouter, Header, Query
from fastapi.responses import StreamingResponse
from pydantic import BaseModel, Field

from factbound.data.sources import COMPANY_FILE, DEFINITIONS_FILE
from factbound.errors import InputError
from factbound.jobs.home import Conflict
from factbound.jobs.job import ID, Decision, Job
from factbound.jobs.uploads import Upload
from factbound.run.review import PlanStep, require_sound
from factbound.run.versions import earlier_versions
from factbound.web.feed import Feed
from factbound.web.service import Id, Service, Shared
from factbound.web.views import RunView, history, view

router = APIRouter(prefix="/api/runs", tags=["Runs"])
Words = Annotated[str, Field(max_length=10_000)]
UploadId = Annotated[str, Field(pattern=f"^{ID}$")]


class NewRun(BaseModel, extra="forbid"):
    upload: UploadId
    request: Words = ""
    lang: Literal["en", "ko"] | None = None
    approve_plan: bool = False


class Review(BaseModel, extra="forbid"):
    """With neither field, the plan is approved as it stands."""

    changes: Words = ""
    steps: list[PlanStep] | None = None
    """An edited plan, which is thereby approved."""


class Revision(BaseModel, extra="forbid"):
    instruction: Annotated[str, Field(min_length=1, max_length=10_000)]


class Refresh(BaseModel, extra="forbid"):
    upload: UploadId


def _start(service: Service, upload_id: str, **fields: object) -> RunView:
    if not (names := Upload(service.home, upload_id).names()):
        raise InputError("The data set is empty. Add a file to it.")
    name = ", ".join(name for name in names if name not in (DEFINITIONS_FILE, COMPANY_FILE))
    job = Job.model_validate({"upload": upload_id, "name": name, "options": service.options, **fields})
    return view(service, service.queue.add(job))


@router.get("")
def list_runs(
    service: Shared, offset: Annotated[int, Query(ge=0)] = 0, limit: Annotated[int, Query(ge=1, le=1000)] = 100
) -> list[RunView]:
    """The runs, the newest first."""
    return history(service, offset, limit)


@router.post("", status_code=201)
def start_run(service: Shared, new: NewRun) -> RunView:
    """Queue a report."""
    return _start(service, new.upload, **new.model_dump(exclude={"upload"}))


@router.get("/{run_id}")
def get_run(service: Shared, run_id: Id) -> RunView:
    """Its status, plan, documents and cost."""
    return view(service, service.home.listed(run_id))


@router.delete("/{run_id}", status_code=204)
def delete_run(service: Shared, run_id: Id) -> None:
    """Remove the run, and its data unless another run reads that too."""
    service.delete_run(run_id)


@router.post("/{run_id}/review")
def review_plan(service: Shared, run_id: Id, review: Review) -> RunView:
    """Approve the plan, ask for changes, or approve an edited one."""
    job = service.home.job(run_id)
    if review.changes.strip() and not job.changes_left:
        raise Conflict("No more changes can be asked for. Edit the plan, or approve it.")
    answer = review.changes.strip() if review.steps is None else require_sound(review.steps)
    decision = Decision(changes_left=job.changes_left, answer=answer)
    return view(service, service.queue.go_on(run_id, ("waiting",), decision=decision, options=service.options))


@router.post("/{run_id}/cancel")
def cancel_run(service: Shared, run_id: Id) -> RunView:
    """Stop it. The work so far is kept."""
    return view(service, service.queue.cancel(run_id))


@router.post("/{run_id}/resume")
def resume_run(service: Shared, run_id: Id) -> RunView:
    """Go on with a run that failed or was cancelled."""
    return view(service, service.queue.go_on(run_id, ("failed", "cancelled"), options=service.options))


@router.post("/{run_id}/revise")
def revise_run(service: Shared, run_id: Id, revision: Revision) -> RunView:
    """Have the finished report changed."""
    service.require_model()
    with service.home.holding("jobs", run_id):  # An edit that is being saved ends first.
        # A turn that finds a later version than this takes the revision as made.
        changes = {"instruction": revision.instruction, "versions": earlier_versions(service.home.run_folder(run_id))}
        job = service.queue.go_on(run_id, ("done",), options=service.options, **changes)
    return view(service, job)


@router.post("/{run_id}/refresh", status_code=201)
def refresh_run(service: Shared, run_id: Id, refresh: Refresh) -> RunView:
    """Queue a new run that rebuilds this report on other data."""
    return _start(service, refresh.upload, refreshes=run_id, request=service.home.job(run_id).request)


@router.get(
    "/{run_id}/events", response_class=StreamingResponse, responses={200: {"content": {"text/event-stream": {}}}}
)
def stream_events(
    service: Shared, run_id: Id, last_event_id: Annotated[int, Header(ge=0, le=2**48)] = 0
) -> StreamingResponse:
    """The run's events from the start or from Last-Event-ID, and a `run` event whenever its status changes.

    The stream ends when the run is neither queued nor working.
    """
    feed = Feed(service, service.home.listed(run_id).id, last_event_id)
    return StreamingResponse(feed.stream(), media_type="text/event-stream", headers={"X-Accel-Buffering": "no"})
