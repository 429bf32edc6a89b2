"""Data: sending files, and seeing and settling how they are read."""

import uuid
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

import factbound
from factbound.api.questions import describe
from factbound.api.tables import preview
from factbound.company.definitions import parse
from factbound.data.encoding import read_text
from factbound.data.sources import COMPANY_FILE
from factbound.errors import InputError
from factbound.jobs.home import NotFound
from factbound.jobs.uploads import Choices, Upload
from factbound.run.files import write_whole
from factbound.team.workers.describing import Description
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
    if name not in upload.names():
        raise NotFound("There is no such file.")
    (upload.files / name).unlink()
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
    try:
        found = service.contents.get(
            (upload_id, lang), upload.contents(), lambda: preview(upload.files, lang, **upload.options())
        )
    except InputError as error:
        return ReadingView(problem=service.home.without_paths(str(error)))
    return ReadingView(tables=found.tables, requests=found.requests)


@router.put("/{upload_id}/columns", status_code=204)
def put_columns(service: Shared, upload_id: Id, meanings: dict[str, str]) -> None:
    """Say what each column means."""
    Upload(service.home, upload_id).describe_columns(meanings)


@router.get("/{upload_id}/definitions")
def get_definitions(service: Shared, upload_id: Id) -> DefinitionsText:
    """The text of the company's definitions file, which is empty if there is none."""
    path = Upload(service.home, upload_id).files / COMPANY_FILE
    return DefinitionsText(text=read_text(path) if path.exists() else "")


@router.put("/{upload_id}/definitions", status_code=204)
def put_definitions(service: Shared, upload_id: Id, body: DefinitionsText) -> None:
    """Replace the company's definitions. A text with a mistake is refused, and an empty one removes the file."""
    path = Upload(service.home, upload_id).files / COMPANY_FILE
    parse(body.text)
    if body.text.strip():
        write_whole(path, body.text)
    else:
        path.unlink(missing_ok=True)


@router.post("/{upload_id}/description")
def draft_description(service: Shared, upload_id: Id, lang: Lang = "en") -> Description:
    """Have the model draft definitions and requests. Nothing is saved."""
    upload = Upload(service.home, upload_id)
    service.require_model()
    return describe(upload.files, lang, **upload.options(), **service.options)


@router.post("/{upload_id}/sql")
def run_sql(service: Shared, upload_id: Id, body: SqlRequest) -> Rows:
    """One read-only query on the real values."""
    upload = Upload(service.home, upload_id)
    result = factbound.sql(upload.files, body.sql, **upload.options())
    return Rows(columns=result.columns, rows=list(map(list, result.rows)), truncated=result.truncated)
