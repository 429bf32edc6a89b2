"""A run's report: its documents, facts and words, and questions about its data."""

import threading
from pathlib import Path

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field, TypeAdapter

import factbound
from factbound.api import editing
from factbound.api.checking import Verification
from factbound.api.questions import Answer
from factbound.jobs.home import Conflict, NotFound
from factbound.reports.publish import document_path
from factbound.reports.writers import FORMATS
from factbound.run.files import write_whole
from factbound.web.service import Id, Service, Shared

router = APIRouter(prefix="/api/runs/{run_id}", tags=["Reports"])
# The page brings its own policy too. The sandbox gives it an origin of its own, so it cannot call this API.
_REPORT_POLICY = "sandbox allow-scripts; frame-ancestors 'self'"
_ANSWERS_FILE = "answers.json"
_ANSWERS = TypeAdapter(list[Answer])
_KEEPING_ANSWER = threading.Lock()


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
    return service.from_report(run_id, editing.fact_tables)


@router.get("/draft")
def get_draft(service: Shared, run_id: Id) -> list[editing.EditableLine]:
    """The draft's lines, as words and locked figures."""
    _finished(service, run_id)
    return service.from_report(run_id, editing.draft_lines)


@router.put("/draft", status_code=204)
def put_draft(service: Shared, run_id: Id, body: Draft) -> None:
    """Replace the draft and write the documents again. If the Auditor objects, `problems` names each line."""
    editing.save_draft(_finished(service, run_id), body.draft)


@router.post("/verify")
def verify_run(service: Shared, run_id: Id) -> Verification:
    """Run every formula again, and check the report against the results."""
    return factbound.verify(_finished(service, run_id))


@router.get("/questions")
def get_answers(service: Shared, run_id: Id) -> list[Answer]:
    """The questions asked so far with their answers, the oldest first."""
    path = service.home.job_folder(run_id) / _ANSWERS_FILE
    return _ANSWERS.validate_json(path.read_bytes()) if path.exists() else []


@router.post("/questions")
def ask_question(service: Shared, run_id: Id, body: Question) -> Answer:
    """A short answer on the run's data, in the light of earlier questions."""
    answer = service.ask(run_id, body.question)
    with _KEEPING_ANSWER:
        answers = [*get_answers(service, run_id), answer]
        write_whole(service.home.job_folder(run_id) / _ANSWERS_FILE, _ANSWERS.dump_json(answers).decode())
    return answer
