"""A run's log as server-sent events. An event's id is its end in the log, so any server can go on from there."""

import asyncio
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated

from pydantic import Discriminator, TypeAdapter, ValidationError
from starlette.concurrency import run_in_threadpool

from factbound.data import Pseudonyms
from factbound.data.dataset import PRIVATE
from factbound.errors import InputError
from factbound.jobs.home import NotFound
from factbound.jobs.job import BUSY, JobStatus
from factbound.run.events import Checklist, Ended, Event, ModelCall, Notice, ToolCall
from factbound.run.folder import EVENTS
from factbound.web.service import Service
from factbound.web.views import view

_EVENT = TypeAdapter[Event](Annotated[Event, Discriminator("kind")])
_POLL_SECONDS = 0.05
_QUIET_SECONDS = 15
"""Proxies close a connection that is silent for long, and a model can take minutes."""


@dataclass
class Feed:
    service: Service
    run_id: str
    offset: int
    status: JobStatus | None = None

    async def stream(self) -> AsyncIterator[str]:
        spoke = time.monotonic()
        while True:
            try:
                news = await run_in_threadpool(lambda: "".join(self._news()))
            except NotFound:
                return
            if news or time.monotonic() - spoke > _QUIET_SECONDS:
                spoke = time.monotonic()
                yield news or ":\n\n"
            if self.status not in BUSY:
                return
            await asyncio.sleep(_POLL_SECONDS)

    def _news(self) -> Iterator[str]:
        # The job first: once it has ended, its log is whole.
        job, folder = self.service.home.listed(self.run_id), self.service.home.run_folder(self.run_id)
        for line in _lines(folder / EVENTS, self.offset):
            self.offset += len(line)
            yield f"id: {self.offset}\ndata: {self._shown(line)}\n\n"
        if job.status != self.status:
            self.status = job.status
            yield f"event: run\ndata: {view(self.service, job).model_dump_json()}\n\n"

    @cached_property
    def _names(self) -> Pseudonyms:
        return Pseudonyms(self.service.home.run_folder(self.run_id) / PRIVATE)

    def _shown(self, line: bytes) -> str:
        try:
            event = _EVENT.validate_json(line)
        except ValidationError:  # A kill can leave half a line.
            return "{}"
        match event:
            case Checklist(items=items):
                with suppress(InputError):  # If the real values are damaged, the pseudonyms stay.
                    event.items = [(self._names.reveal(text), status) for text, status in items]
            case Notice(text=text):
                event.text = self.service.home.without_paths(text)
            case ModelCall(error=str(error)) | ToolCall(error=str(error)) | Ended(error=str(error)):
                event.error = self.service.home.without_paths(error)
        return event.model_dump_json()


def _lines(log: Path, offset: int) -> list[bytes]:
    try:
        with log.open("rb") as file:
            file.seek(offset)
            return [line for line in file if line.endswith(b"\n")]
    except OSError:
        return []
