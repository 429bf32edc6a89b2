"""An event loop on a thread of its own, so that the team also runs where the caller has one, as in a notebook."""

import asyncio
import threading
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Self, TypeVar

_THREADS = 64
"""Each query and each call to Bedrock holds one, so the default, which follows the cores, would undo `--parallel`."""

T = TypeVar("T")


class Loop:
    def __enter__(self) -> Self:
        ready = threading.Event()

        async def serve() -> None:
            self._loop, self._closing = asyncio.get_running_loop(), asyncio.Event()
            self._loop.set_default_executor(ThreadPoolExecutor(_THREADS))
            ready.set()
            await self._closing.wait()

        self._thread = threading.Thread(target=lambda: asyncio.run(serve()), daemon=True)
        self._thread.start()
        ready.wait()
        return self

    def wait(self, job: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(job, self._loop).result()

    def __exit__(self, *_: object) -> None:
        self._loop.call_soon_threadsafe(self._closing.set)
        # After an interrupt, a provider's client may sit in a read that nothing can cancel.
        self._thread.join(timeout=1)
