"""What the routes share, handed to each as a dependency."""

import pathlib
import threading
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Annotated, Any, TypeVar

from fastapi import Depends, Path, Request

import factbound
from factbound.api.questions import Answer
from factbound.jobs.home import ID, Conflict, Home
from factbound.jobs.queue import Queue
from factbound.jobs.uploads import Upload
from factbound.ledger.store import LEDGER
from factbound.reports.publish import DRAFT
from factbound.run.folder import RECORD
from factbound.run.settings import NO_MODEL
from factbound.web.memo import Memo

MAX_CONVERSATIONS = 8
T = TypeVar("T")


@dataclass
class _Conversation:
    closing: ExitStack = field(default_factory=ExitStack)
    turn: threading.Lock = field(default_factory=threading.Lock)
    ask: Callable[[str], Answer] | None = None

    def close(self) -> None:
        with self.turn:
            self.closing.close()
            self.ask = None


@dataclass
class Service:
    home: Home
    queue: Queue
    model: str
    options: dict[str, Any]
    """The choice of models, made when the server started. No request can change it."""
    max_upload_mb: int
    history: Memo = field(default_factory=lambda: Memo(10_000))
    contents: Memo = field(default_factory=lambda: Memo(32))
    _conversations: dict[str, _Conversation] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def require_model(self) -> None:
        if self.model == NO_MODEL:
            raise Conflict("This needs a model. Start the server with --model, or set FACTBOUND_MODEL.")

    def from_report(self, job_id: str, read: Callable[[pathlib.Path], T]) -> T:
        """What `read` makes of a run's ledger and draft."""
        folder = self.home.run_folder(job_id)
        return self.contents.get(
            (job_id, read), (folder / name for name in (LEDGER, DRAFT, RECORD)), lambda: read(folder)
        )

    def delete_run(self, job_id: str) -> None:
        self.forget(job_id)
        self.home.delete_job(job_id)
        self.history.clear()
        self.contents.clear()

    def delete_upload(self, upload_id: str) -> None:
        self.home.delete_upload(upload_id)
        self.contents.clear()

    def ask(self, job_id: str, question: str) -> Answer:
        """Each run has one conversation. The least recently used is forgotten."""
        self.require_model()
        upload = Upload(self.home, self.home.job(job_id).upload)
        with self._lock:
            self._conversations[job_id] = talk = self._conversations.pop(job_id, None) or _Conversation()
            stale = list(self._conversations)[:-MAX_CONVERSATIONS]
        for other in stale:
            self.forget(other)
        with talk.turn:
            try:
                options = upload.options() | self.options
                talk.ask = talk.ask or talk.closing.enter_context(factbound.conversation(upload.files, **options))
                return talk.ask(question)
            except BaseException:
                talk.closing.close()
                talk.ask = None
                raise

    def forget(self, job_id: str) -> None:
        with self._lock:
            talk = self._conversations.pop(job_id, None)
        if talk:
            talk.close()

    def close(self) -> None:
        for job_id in list(self._conversations):
            self.forget(job_id)


def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Shared = Annotated[Service, Depends(_service)]
Id = Annotated[str, Path(pattern=f"^{ID}$")]
