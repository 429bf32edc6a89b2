"""A run's report: its documents, facts and words, and questions about its data."""

from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field

import factbound
from factbound.api import editing
from factbound.api.checking import Verification
from factbound.api.questions import Answer
from factbound.jobs.home import Conflict, NotFound
from factbound.reports.publish import document_path
from factbound.reports.writers import FORMATS
from factbound.web.service import Id, Service, Shared

router = APIRouter(prefix="/api/runs/{run_id}", tags=["Reports"])
# The page brings its own policy too. The sandbox gives it an origin of its own, so it cannot call this API.
_REPORT_POLICY = "sandbox allow-scripts; frame-ancestors 'self'"


class Draft(BaseModel, extra="forbid"):
    draft: str


class Question(BaseModel, extra="forbid"):
    question: str = Field(min_length=1, max_length=10_000)


def _finished(service: Service, run_id: str) -> Path:
    if service.home.job(run_id).status != "done":
        raise Conflict("The run has no finished report.")
    return service.home.run_folder(run_id)


@router.get("/report.{format}", response_class=FileResponse, responses={200: {"content": {"*/*": {}}}})
def get_document(service: Shared, run_id: Id, format: str, inline: bool = False) -> FileResponse:
    """Download the report. With `inline`, the HTML is shown instead."""
    path = document_path(service.home.run_folder(run_id), format) if format in FORMATS else None
    if not path or not path.exists():
        raise NotFound("The run has no such document.")
    shown = "inline" if inline and format == "html" else "attachment"
    return FileResponse(
        path, filename=path.name, content_disposition_type=shown, headers={"Content-Security-Policy": _REPORT_POLICY}
    )


@router.get("/facts")
def get_facts(service: Shared, run_id: Id) -> list[editing.FactTable]:
    """The facts so far, each cell with the words that cite it."""
    return editing.fact_tables(service.home.run_folder(run_id))


@router.get("/draft")
def get_draft(service: Shared, run_id: Id) -> list[editing.EditableLine]:
    """The draft's lines, as words and locked figures."""
    return editing.draft_lines(_finished(service, run_id))


@router.put("/draft", status_code=204)
def put_draft(service: Shared, run_id: Id, body: Draft) -> None:
    """Replace the draft and write the documents again. If the Auditor objects, `problems` names each line."""
    editing.save_draft(_finished(service, run_id), body.draft)


@router.post("/verify")
def verify_run(service: Shared, run_id: Id) -> Verification:
    """Run every formula again, and check the report against the results."""
    return factbound.verify(_finished(service, run_id))


@router.post("/questions")
def ask_question(service: Shared, run_id: Id, body: Question) -> Answer:
    """A short answer on the run's data, in the light of earlier questions."""
    return service.ask(run_id, body.question)
