"""Runs a command beside an event loop, and tells how it is getting on."""

import asyncio
import threading
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import Future
from contextlib import suppress
from contextvars import copy_context
from typing import TypeVar

from factbound.errors import FactboundError
from factbound.run.events import AgentTurn, Event, Listener, ModelCall, Stage

T = TypeVar("T")


async def watch(command: Callable[[Listener], T]) -> AsyncGenerator[str | T, None]:
    """Yields lines of progress, which hold no data, and then the result. Closed early, it stops the command."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[str | None]()
    outcome, abandoned = Future[T](), threading.Event()

    def pass_on(line: str | None) -> None:
        with suppress(RuntimeError):  # The loop may have closed.
            loop.call_soon_threadsafe(lines.put_nowait, line)

    def listen(event: Event) -> None:
        if line := _progress(event):
            if abandoned.is_set():
                raise FactboundError("The caller cancelled it.")
            pass_on(line)

    def work() -> None:
        try:
            outcome.set_result(command(listen))
        except BaseException as error:
            outcome.set_exception(error)
        pass_on(None)

    # A daemon, so that a provider's slow reply cannot keep the process alive once its caller has gone.
    threading.Thread(target=copy_context().run, args=[work], daemon=True).start()
    try:
        while line := await lines.get():
            yield line
        yield outcome.result()
    finally:
        abandoned.set()


def _progress(event: Event) -> str | None:
    match event:
        case Stage(name=name):
            return name
        case AgentTurn(agent=agent, working=True):
            return f"{agent}: started"
        case ModelCall(agent=agent, error=error):
            return f"{agent}: {'a call failed' if error else 'replied'}"
    return None
