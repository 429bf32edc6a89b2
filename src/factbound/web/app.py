"""The application: routes, pages, and errors as sentences."""

import mimetypes
from dataclasses import asdict
from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from factbound.api.options import listed_faults
from factbound.errors import FactboundError
from factbound.jobs.home import Conflict, NotFound
from factbound.reports.compile import Rejected
from factbound.run.files import is_full_disk
from factbound.web.guard import Guard, require_sound_json
from factbound.web.routes import reports, runs, uploads
from factbound.web.service import Service, Shared

STATIC = Path(__file__).parent / "static"
_REFUSALS = (400, 401, 403, 404, 409, 413, 422, 507)


class Refusal(BaseModel):
    detail: str


class ServerView(BaseModel):
    model: str | None
    max_upload_mb: int


def _status(error: FactboundError | OSError) -> int:
    if isinstance(error, OSError) or is_full_disk(error):
        return 507
    return 404 if isinstance(error, NotFound) else 409 if isinstance(error, Conflict) else 422


def create_app(service: Service, token: str, hosts: frozenset[str]) -> FastAPI:
    app = FastAPI(
        title="Factbound",
        description="Send the token as `Authorization: Bearer TOKEN`. Only /healthz is open.",
        openapi_url="/api/openapi.json",
        docs_url=None,  # FastAPI's own pages load scripts from other sites.
        redoc_url=None,
        # Its own telemetry would record the token in the first link, and the text of errors.
        telemetry={"tracing": False, "logs": False, "metrics": False},
        dependencies=[Depends(require_sound_json)],
        responses={status: {"model": Refusal} for status in _REFUSALS},
    )
    app.state.service = service
    app.add_middleware(Guard, token=token, hosts=hosts, max_upload_bytes=service.max_upload_mb * 2**20)
    for routes in (uploads, runs, reports):
        app.include_router(routes.router)
    mimetypes.add_type("text/javascript", ".js")  # The registry of Windows may say text/plain, which browsers refuse.
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/healthz", tags=["Server"])
    async def health() -> dict[str, str]:
        """Whether the server is up."""
        return {"status": "ok"}

    @app.get("/api/server", tags=["Server"])
    def about(shared: Shared) -> ServerView:
        """The model in use, if any, and the limit on a file's size."""
        return ServerView(model=shared.model, max_upload_mb=shared.max_upload_mb)

    @app.get("/", include_in_schema=False)
    def page() -> FileResponse:
        return FileResponse(STATIC / "index.html")

    @app.get("/api/docs", include_in_schema=False)
    def api_page() -> FileResponse:
        return FileResponse(STATIC / "api.html")

    @app.exception_handler(FactboundError)
    @app.exception_handler(OSError)
    async def refuse(_: Request, error: FactboundError | OSError) -> JSONResponse:
        if isinstance(error, FileNotFoundError):  # It was deleted while this request worked on it.
            error = NotFound()
        problems = {"problems": list(map(asdict, error.problems))} if isinstance(error, Rejected) else {}
        return JSONResponse({"detail": service.home.explained(error), **problems}, _status(error))

    @app.exception_handler(ClientDisconnect)
    async def dropped(request: Request, _: ClientDisconnect) -> JSONResponse:
        return await refuse(request, FactboundError("The request was cut short. Send it again."))

    @app.exception_handler(RequestValidationError)
    async def malformed(request: Request, error: RequestValidationError) -> JSONResponse:
        return await refuse(request, FactboundError(listed_faults(error.errors())))

    app.openapi()  # It also prepares every route, which the first request would otherwise wait for.
    return app
