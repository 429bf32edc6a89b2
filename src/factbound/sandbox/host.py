"""The sandbox as the rest of the program sees it."""

import threading
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from types import MappingProxyType
from typing import TYPE_CHECKING, Self

from factbound.errors import FactboundError, InputError
from factbound.sandbox.records import Job, Limits, Outcome
from factbound.sandbox.support import unavailable

if TYPE_CHECKING:
    from factbound.sandbox.launch import WarmProcess
    from factbound.sandbox.watch import Child

_DEFAULT_LIMITS = Limits()


class Sandbox:
    """Runs scripts over the tables of one DuckDB file, which nobody may have open for writing."""

    def __init__(self, database: Path, limits: Limits = _DEFAULT_LIMITS) -> None:
        self._database = database.resolve()
        self._limits = limits
        self._lock = threading.Lock()
        self._warm: WarmProcess | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self) -> None:
        """Start loading the libraries, if scripts can run here. It does not wait, or touch the database."""
        if not unavailable():
            with self._lock:
                self._start()

    def run(self, source: str, *, views: Mapping[str, str] = MappingProxyType({}), shaken: bool = False) -> Outcome:
        """Run one script. Its own failure is the outcome's `error`; a machine that cannot run scripts raises.

        `views` maps names to SELECT statements. With `shaken`, the script sees perturbed tables and views.
        """
        if reason := unavailable():
            raise InputError(reason)
        with self._lock:
            child = self._take()
        with closing(child):
            return child.run(Job(source, dict(views), shaken))

    def close(self) -> None:
        """End the warm process and any script that is running."""
        with self._lock:
            self._stop()

    def _take(self) -> "Child":
        for _ in range(2):
            warm = self._start()
            if child := warm.take():
                return child
            cause = warm.last_words() or "its process ended"
            self._stop()
        raise FactboundError(f"The script sandbox did not start ({cause}). Check that Factbound is fully installed.")

    def _start(self) -> "WarmProcess":
        from factbound.sandbox.launch import WarmProcess  # Not at the top: it loads Pydantic and Pillow.

        self._warm = self._warm or WarmProcess(self._database, self._limits)
        return self._warm

    def _stop(self) -> None:
        if self._warm:
            self._warm.close()
            self._warm = None
