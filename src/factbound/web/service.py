"""What the routes share, handed to each as a dependency."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import Annotated, Any

from fastapi import Depends, Path, Request

from factbound.api.questions import conversation
from factbound.company import files
from factbound.jobs.home import Conflict, Home
from factbound.jobs.job import ID
from factbound.jobs.queue import Queue
from factbound.jobs.uploads import Upload
from factbound.run.folder import RECORD, Record
from factbound.run.settings import NO_MODEL
from factbound.web.conversations import Ask, Conversations
from factbound.web.memo import Memo


@dataclass
class Service:
    home: Home
    queue: Queue
    options: dict[str, Any]
    """The choice of models, made when the server started. No request can change it."""
    max_upload_mb: int
    history: Memo = field(default_factory=lambda: Memo(100_000))
    contents: Memo = field(default_factory=lambda: Memo(32))
    conversations: Conversations = field(default_factory=Conversations)

    @property
    def model(self) -> str | None:
        return None if self.options["model"] == NO_MODEL else str(self.options["model"])

    def require_model(self) -> None:
        if not self.model:
            raise Conflict("This needs a model. Start the server with --model, or set FACTBOUND_MODEL.")

    def analysing(self, upload: Upload) -> dict[str, Any]:
        """The options with which a model works on an upload."""
        self.require_model()
        return {**upload.options(), **self.options}

    def conversation(self, job_id: str) -> AbstractContextManager[Ask]:
        """A refreshed run has reading options and definitions from the earlier run, which its own upload lacks."""
        upload, run = Upload(self.home, self.home.job(job_id).upload), self.home.run_folder(job_id)
        options = {**(Record.read(run).settings.reading if (run / RECORD).exists() else {}), **self.analysing(upload)}
        company = files.find(None, [str(upload.files)]) or files.kept(run)
        return conversation(upload.files, definitions=company.path if company else None, kept=upload.tables, **options)

    def delete_run(self, job_id: str) -> None:
        self.home.delete_job(job_id)
        self.conversations.forget(job_id)
        self.history.forget(job_id)
        self.contents.clear()

    def delete_upload(self, upload_id: str) -> None:
        self.home.delete_upload(upload_id)
        self.contents.clear()


async def _service(request: Request) -> Service:
    service: Service = request.app.state.service
    return service


Shared = Annotated[Service, Depends(_service)]
Id = Annotated[str, Path(pattern=f"^{ID}$")]
