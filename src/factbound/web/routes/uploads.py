"""Data: sending files, and seeing and settling how they are read."""

import json
import uuid
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from factbound.api.preview import Preview, preview
from factbound.api.questions import describe
from factbound.company.definitions import parse
from factbound.data.encoding import read_text
from factbound.data.sources import COMPANY_FILE, DEFINITIONS_FILE
from factbound.errors import InputError
from factbound.jobs.uploads import Choices, Upload
from factbound.web.service import Id, Shared

router = APIRouter(prefix="/api/uploads", tags=["Data"])
Lang = Annotated[str, Query(pattern="^(en|ko)$")]
_BINARY = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


class UploadView(BaseModel):
    id: str
    files: list[str]
    choices: Choices


class ReadingView(BaseModel):
    tables: list[dict[str, Any]] = []
    """As in `profile --json`, each with its first rows as `preview`."""
    requests: list[str] = []
    problem: str | None = None
    """Why the files cannot be read yet. It names the choice that settles it, if one does."""


class DescriptionView(BaseModel):
    columns: dict[str, str]
    measure: str
    date: str
    requests: list[str]


class DefinitionsText(BaseModel, extra="forbid"):
    text: str


class SqlRequest(BaseModel, extra="forbid"):
    sql: str


class Rows(BaseModel):
    columns: list[str]
    rows: list[list[Any]]
    truncated: bool


def _view(upload: Upload) -> UploadView:
    return UploadView(id=upload.id, files=upload.names(), choices=upload.choices())


@router.post("", status_code=201)
def create_upload(service: Shared) -> UploadView:
    """Start an empty data set."""
    return _view(Upload.create(service.home))


@router.get("/{upload_id}")
def get_upload(service: Shared, upload_id: Id) -> UploadView:
    """Its files and reading choices."""
    return _view(Upload(service.home, upload_id))


@router.delete("/{upload_id}", status_code=204)
def delete_upload(service: Shared, upload_id: Id) -> None:
    """Remove a data set that no run reads."""
    service.delete_upload(upload_id)


@router.put("/{upload_id}/files/{name}", openapi_extra=_BINARY)
async def put_file(service: Shared, upload_id: Id, name: str, request: Request) -> UploadView:
    """Add a file. The body is its bytes."""
    upload = Upload(service.home, upload_id)
    path, partial = upload.path_for(name), upload.folder / f"{uuid.uuid4().hex}.partial"
    try:
        with partial.open("wb") as file:
            async for chunk in request.stream():
                await run_in_threadpool(file.write, chunk)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return _view(upload)


@router.delete("/{upload_id}/files/{name}")
def delete_file(service: Shared, upload_id: Id, name: str) -> UploadView:
    """Take a file out."""
    upload = Upload(service.home, upload_id)
    upload.remove(name)
    service.contents.clear()
    return _view(upload)


@router.put("/{upload_id}/choices")
def put_choices(service: Shared, upload_id: Id, choices: Choices) -> UploadView:
    """Settle an ambiguous file, or correct which columns are personal."""
    upload = Upload(service.home, upload_id)
    upload.choose(choices)
    return _view(upload)


@router.get("/{upload_id}/reading")
def get_reading(service: Shared, upload_id: Id, lang: Lang = "en") -> ReadingView:
    """How the files are read, with a preview and suggested requests."""
    upload = Upload(service.home, upload_id)

    def work_out() -> Preview:
        with upload.open() as dataset:
            return preview(dataset, lang)

    try:
        found = service.contents.get((upload_id, lang), upload.contents(), work_out)
    except InputError as error:
        return ReadingView(problem=service.home.explained(error))
    return ReadingView(tables=found.tables, requests=found.requests)


@router.put("/{upload_id}/columns", status_code=204)
def put_columns(service: Shared, upload_id: Id, meanings: dict[str, str]) -> None:
    """Say what each column means."""
    entries = [{"column_name": name, "column_desc": meaning} for name, meaning in meanings.items() if meaning]
    text = json.dumps(entries, ensure_ascii=False, indent=1) if entries else ""
    Upload(service.home, upload_id).write(DEFINITIONS_FILE, text)


@router.get("/{upload_id}/definitions")
def get_definitions(service: Shared, upload_id: Id) -> DefinitionsText:
    """The text of the company's definitions file, which is empty if there is none."""
    path = Upload(service.home, upload_id).files / COMPANY_FILE
    return DefinitionsText(text=read_text(path) if path.exists() else "")


@router.put("/{upload_id}/definitions", status_code=204)
def put_definitions(service: Shared, upload_id: Id, body: DefinitionsText) -> None:
    """Replace the company's definitions. A text with a mistake is refused, and an empty one removes the file."""
    parse(body.text)
    Upload(service.home, upload_id).write(COMPANY_FILE, body.text)


@router.post("/{upload_id}/description")
def draft_description(service: Shared, upload_id: Id, lang: Lang = "en") -> DescriptionView:
    """Have the model draft definitions and requests. Nothing is saved."""
    upload = Upload(service.home, upload_id)
    return DescriptionView(**asdict(describe(upload.files, lang, kept=upload.tables, **service.analysing(upload))))


@router.post("/{upload_id}/sql")
def run_sql(service: Shared, upload_id: Id, body: SqlRequest) -> Rows:
    """One read-only query on the real values."""
    with Upload(service.home, upload_id).open(real_values=True) as dataset:
        result = dataset.query(body.sql)
    return Rows(columns=result.columns, rows=list(map(list, result.rows)), truncated=result.truncated)
