"""`agentcore`: the entry point for Bedrock AgentCore Runtime. An invocation is one report, and nothing is kept."""

import base64
from collections.abc import AsyncIterator
from contextlib import aclosing
from functools import partial
from typing import Any, Literal, Unpack

from pydantic import Base64Bytes, BaseModel, Field, ValidationError

import factbound
from factbound.api import options as given
from factbound.api.options import Modelling
from factbound.api.running import DEFAULT_FORMATS
from factbound.api.watching import watch
from factbound.errors import FactboundError, InputError
from factbound.jobs.home import Home
from factbound.jobs.uploads import Choices, Upload
from factbound.run.events import Listener
from factbound.run.scratch import scratch_folder

Message = dict[str, Any]


class Invocation(BaseModel, extra="forbid"):
    files: dict[str, Base64Bytes] = Field(min_length=1)
    request: str = ""
    lang: Literal["en", "ko"] | None = None
    formats: list[str] = list(DEFAULT_FORMATS)
    reading: Choices = Choices()


def agentcore(*, host: str = "127.0.0.1", port: int = 8080, **options: Unpack[Modelling]) -> None:
    """Serves /invocations and /ping until interrupted. It has no token: AgentCore checks who calls."""
    try:
        from bedrock_agentcore.runtime import BedrockAgentCoreApp
    except ImportError:
        raise InputError("This needs the AgentCore SDK. Install Factbound with its `agentcore` extra.") from None
    app, modelling = BedrockAgentCoreApp(), given.settled(options)

    async def invoke(payload: object) -> AsyncIterator[Message]:
        # While a task is open, /ping says that the session is busy, so it is not ended as idle.
        task = app.add_async_task("report")
        try:
            async with aclosing(watch(partial(_report, payload, modelling))) as news:
                async for item in news:
                    for message in [{"progress": item}] if isinstance(item, str) else item:
                        yield message
        finally:
            app.complete_async_task(task)

    app.entrypoint(invoke)
    app.run(host=host, port=port, timeout_graceful_shutdown=1)


def _report(payload: object, modelling: dict[str, Any], listener: Listener) -> list[Message]:
    """A message for each document, and then the outcome."""
    with scratch_folder() as scratch:
        home = Home(scratch)
        try:
            return _documents(Invocation.model_validate(payload), home, {"on_event": listener, **modelling})
        except ValidationError as error:
            return [{"status": "failed", "message": given.listed_faults(error.errors())}]
        except (FactboundError, OSError) as error:
            return [{"status": "failed", "message": home.explained(error)}]


def _documents(asked: Invocation, home: Home, options: dict[str, Any]) -> list[Message]:
    upload = Upload.create(home)
    for name, content in asked.files.items():
        upload.path_for(name).write_bytes(content)
    options |= {"lang": asked.lang, "formats": asked.formats, **asked.reading.model_dump()}
    run = factbound.report(upload.files, asked.request, out=home.folder / "run", yes=True, **options)
    documents = [{"file": path.name, "base64": base64.b64encode(path.read_bytes()).decode()} for path in run.documents]
    return [*documents, {"status": run.status, "message": run.answer, "usage": run.usage.total.model_dump()}]
