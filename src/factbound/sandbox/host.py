"""The sandbox as the rest of the program sees it."""

import threading
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Self

from factbound.errors import FactboundError, InputError
from factbound.sandbox import libraries
from factbound.sandbox.launch import WarmProcess
from factbound.sandbox.records import Job, Limits, Outcome
from factbound.sandbox.support import unavailable

_DEFAULT_LIMITS = Limits()
_TRIES = 3


class Sandbox:
    """Runs scripts over the tables of one DuckDB file, which nobody may have open for writing.

    Nothing starts before `warm` or `run`, and `database` may be set at any time before the first `run`.
    """

    def __init__(self, database: Path = Path(), limits: Limits | None = None) -> None:
        self.database = database
        self.limits = limits or _DEFAULT_LIMITS
        self._lock = threading.Lock()
        self._warm: WarmProcess | None = None
        self._closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def warm(self, source: str = "") -> None:
        """Start loading the libraries that this script needs. It does not wait, or touch the database."""
        with self._lock:
            self._start(source)

    def run(self, source: str, *, views: Mapping[str, str] = {}, shaken: bool = False) -> Outcome:
        """Run one script. Its own failure is the outcome's `error`; a machine that cannot run scripts raises.

        `views` maps names to SELECT statements. With `shaken`, the script sees perturbed tables and views.
        """
        # A script changes nothing outside its own folder, so it can start again if the warm process dies under it.
        for _ in range(_TRIES):
            with self._lock:
                warm = self._start(source)
                child = warm.take(self.database)
            with closing(child):
                if outcome := child.run(Job(source, dict(views), shaken)):
                    return outcome
            with self._lock:
                cause = warm.last_words() or "its process ended"
                if self._warm is warm:
                    self._stop()
        raise FactboundError(f"The script sandbox did not start ({cause}). Check that Factbound is fully installed.")

    def close(self) -> None:
        """End the warm process and any script that is running."""
        with self._lock:
            self._closed = True
            self._stop()

    def _start(self, source: str) -> WarmProcess:
        if reason := unavailable():
            raise InputError(reason)
        if self._closed:
            raise FactboundError("The run ended before its script did. Start it again.")
        self._warm = self._warm or WarmProcess(self.limits)
        self._warm.load(libraries.needed_by(source))
        return self._warm

    def _stop(self) -> None:
        if self._warm:
            self._warm.close()
            self._warm = None
