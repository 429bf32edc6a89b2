"""`serve` and `worker`."""

import asyncio
import os
import secrets
import socket
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Unpack

import uvicorn

from factbound.api import options as given
from factbound.api.options import Location, Modelling
from factbound.errors import InputError
from factbound.jobs.home import Home
from factbound.jobs.queue import Queue
from factbound.web.app import create_app
from factbound.web.service import Service

DEFAULT_HOME = "~/.factbound"
QUEUE_URL = "FACTBOUND_QUEUE_URL"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_EVERYWHERE = ("0.0.0.0", "::")


def serve(
    *,
    host: str = "127.0.0.1",
    port: int = 8000,
    home: Location = DEFAULT_HOME,
    jobs: int = 2,
    allow_hosts: Sequence[str] = (),
    max_upload_mb: int = 1024,
    announce: Callable[[str], None] = print,
    **options: Unpack[Modelling],
) -> None:
    """Serves the web app until interrupted. `announce` is given the link that opens it."""
    modelling, url = given.settled(options), os.environ.get(QUEUE_URL)
    if not jobs and not url:
        raise InputError(f"With --jobs 0 nothing would do the work. Set {QUEUE_URL}, and start `factbound worker`.")
    chosen = os.environ.get("FACTBOUND_TOKEN")
    token, shared = chosen or secrets.token_urlsafe(24), Home(Path(home))
    with _listen(host, port) as listener:
        queue = Queue(shared, url, f"server-{socket.gethostname()}" if url else "server", jobs)
        service = Service(shared, queue, modelling, max_upload_mb)
        app = create_app(service, token, frozenset(name.lower() for name in (*_LOOPBACK, host, *allow_hosts)))
        shown = "127.0.0.1" if host in _EVERYWHERE else f"[{host}]" if ":" in host else host
        # A token that the user set is a lasting secret, so it stays out of logs.
        announce(f"http://{shown}:{listener.getsockname()[1]}/?token={'YOUR_FACTBOUND_TOKEN' if chosen else token}")
        config = uvicorn.Config(app, ws="none", log_level="warning", access_log=False, timeout_graceful_shutdown=1)
        try:
            # Not Server.run, which would wait at the end for every request's thread, and so for a slow model.
            asyncio.new_event_loop().run_until_complete(uvicorn.Server(config).serve([listener]))
        finally:
            service.conversations.close()


def worker(*, home: Location = DEFAULT_HOME, name: str | None = None, jobs: int = 2) -> None:
    """Works through the shared queue until interrupted. Started again under the same name, it finishes its jobs."""
    if not (url := os.environ.get(QUEUE_URL)):
        raise InputError(f"A worker needs the shared queue. Set {QUEUE_URL} to a postgresql:// address.")
    Queue(Home(Path(home)), url, name or socket.gethostname(), jobs)
    while True:  # The work is done on the queue's threads. On Windows, Ctrl-C ends a sleep but not a wait on a lock.
        time.sleep(3600)


def _listen(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError, TypeError) as error:
        cause = str(getattr(error, "strerror", None) or error).partition(" (while")[0].rstrip(".")
        raise InputError(f"Cannot listen on {host}:{port} ({cause}). Choose another --port or --host.") from error
    # asyncio sets this only on sockets of its own making. Without it, each answer's body waits 40 ms for an ACK.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
