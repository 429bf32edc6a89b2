"""A run's report: its documents, facts and words, and questions about its data."""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, TypeVar

from fastapi import APIRouter, Header, Response
from fastapi.responses import FileResponse
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from factbound.api import editing
from factbound.api.checking import Verification, verify
from factbound.api.opening import read_draft
from factbound.api.questions import Answer
from factbound.jobs.home import Conflict, NotFound
from factbound.ledger.store import LEDGER
from factbound.reports.publish import DRAFT, document_path
from factbound.reports.writers import FORMATS
from factbound.run.files import write_whole
from factbound.run.folder import RECORD
from factbound.web.service import Id, Service, Shared

T = TypeVar("T")
router = APIRouter(prefix="/api/runs/{run_id}", tags=["Reports"])
# The page brings its own policy too. The sandbox gives it an origin of its own, so it cannot call this API.
_REPORT_POLICY = "sandbox allow-scripts; frame-ancestors 'self'"
_ANSWERS_FILE = "answers.json"
_ANSWERS = TypeAdapter(list[Answer])


class Draft(BaseModel, extra="forbid"):
    draft: str


class Question(BaseModel, extra="forbid"):
    question: str = Field(min_length=1, max_length=10_000)


@contextmanager
def _finished(service: Service, run_id: str) -> Iterator[Path]:
    """The run's folder, which no other request changes meanwhile."""
    with service.home.holding("jobs", run_id):
        if service.home.job(run_id).status != "done":
            raise Conflict("The run has no finished report.")
        yield service.home.run_folder(run_id)


def _remembered(service: Service, folder: Path, read: Callable[[Path], T]) -> T:
    files = (folder / name for name in (LEDGER, DRAFT, RECORD))
    return service.contents.get((folder, read), files, lambda: read(folder))


def _edition(folder: Path) -> str:
    return f'"{hashlib.sha256(read_draft(folder).encode()).hexdigest()[:16]}"'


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
    return _remembered(service, service.home.run_folder(run_id), editing.fact_tables)


@router.get("/draft")
def get_draft(service: Shared, run_id: Id, response: Response) -> list[editing.EditableLine]:
    """The draft's lines, as words and locked figures, with an `ETag`."""
    with _finished(service, run_id) as folder:
        response.headers["ETag"] = _edition(folder)
        return _remembered(service, folder, editing.draft_lines)


@router.put("/draft", status_code=204)
def put_draft(service: Shared, run_id: Id, body: Draft, if_match: Annotated[str | None, Header()] = None) -> None:
    """Replace the draft and write the documents again. If the Auditor objects, `problems` names each line.

    With the draft's `ETag` as `If-Match`, it is refused if someone has changed the draft since.
    """
    with _finished(service, run_id) as folder:
        # A proxy that compresses answers marks their tags as weak.
        if if_match and if_match.removeprefix("W/") != _edition(folder):
            raise Conflict("The report has changed since you opened it. Copy your changes, then reload the page.")
        editing.save_draft(folder, body.draft)


@router.post("/verify")
def verify_run(service: Shared, run_id: Id) -> Verification:
    """Run every formula again, and check the report against the results."""
    with _finished(service, run_id) as folder:
        return verify(folder)


@router.get("/questions")
def get_answers(service: Shared, run_id: Id) -> list[Answer]:
    """The questions asked so far with their answers, the oldest first."""
    path = service.home.existing("jobs", run_id) / _ANSWERS_FILE
    try:
        return _ANSWERS.validate_json(path.read_bytes()) if path.exists() else []
    except ValidationError:
        raise Conflict(f"This run's {_ANSWERS_FILE} is damaged. Restore it, or delete that file.") from None


@router.post("/questions")
def ask_question(service: Shared, run_id: Id, body: Question) -> Answer:
    """A short answer on the run's data, in the light of earlier questions."""
    answer = service.conversations.ask(run_id, body.question, service.conversation(run_id))
    with service.home.holding("jobs", run_id) as folder:
        write_whole(folder / _ANSWERS_FILE, _ANSWERS.dump_json([*get_answers(service, run_id), answer]))
    return answer
