"""What every request passes first: the host, origin, token and size checks, and the headers on its answer."""

import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from pydantic_core import from_json
from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from factbound.errors import InputError

COOKIE = "factbound_token"
MAX_JSON_BYTES = 2_000_000
_OPEN_PATHS = ("/healthz",)
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
}
_TOO_LARGE = "That is larger than this server takes. Send less, or start it with a larger --max-upload-mb."


@dataclass
class Guard:
    app: ASGIApp
    token: str
    hosts: frozenset[str]
    """The names under which the server may be called."""
    max_upload_bytes: int

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self.app(scope, receive, send)
            return
        request = Request(scope)
        limit = self.max_upload_bytes if _is_file(request) else MAX_JSON_BYTES
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > limit:
                raise HTTPException(413, _TOO_LARGE)
            return message

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        own_answer = None if scope["path"] in _OPEN_PATHS else self._own_answer(request, limit)
        await (own_answer or self.app)(scope, counted, with_headers)

    def _own_answer(self, request: Request, limit: int) -> Response | None:
        host = request.headers.get("host", "").lower()
        if _host_name(host) not in self.hosts:
            return _refusal(400, "This server does not answer to that name. Add it with --allow-host.")
        if not _is_same_origin(request, host):
            return _refusal(403, "Requests from other sites are refused.")
        if request.scope["path"] == "/" and self._is_token(request.query_params.get("token")):
            # The token leaves the address bar at once, and scripts never see it.
            response: Response = RedirectResponse("/", 303)
            response.set_cookie(
                COOKIE, self.token, httponly=True, samesite="lax", secure=request.scope["scheme"] == "https"
            )
            return response
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        if not self._is_token(bearer if scheme.lower() == "bearer" else request.cookies.get(COOKIE)):
            response = _refusal(401, "Open the link that the server printed, or send its token as a Bearer header.")
            response.headers["WWW-Authenticate"] = "Bearer"
            return response
        length = request.headers.get("content-length", "")
        return _refusal(413, _TOO_LARGE) if length.isdecimal() and int(length) > limit else None

    def _is_token(self, given: str | None) -> bool:
        return given is not None and secrets.compare_digest(given.encode(errors="replace"), self.token.encode())


async def require_sound_json(request: Request) -> None:
    """Python's own parser admits half a character, such as \\ud800, which no file or query can hold."""
    if not _is_file(request) and (body := await request.body()):
        try:
            from_json(body)
        except ValueError as error:
            raise InputError(f"The body is not valid JSON ({error}). Correct it.") from None


def _is_file(request: Request) -> bool:
    return request.method == "PUT" and "/files/" in request.scope["path"]


def _host_name(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None


def _is_same_origin(request: Request, host: str) -> bool:
    """Cookies ignore ports, so a page on another port of this very machine counts as another site."""
    origin = request.headers.get("origin")
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        return False
    is_opening = request.method == "GET" and request.headers.get("sec-fetch-dest") == "document"
    return is_opening or request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")


def _refusal(status: int, sentence: str) -> Response:
    return JSONResponse({"detail": sentence}, status)
