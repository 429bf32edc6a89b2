"""The host's hold on the warm process."""

import json
import os
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from factbound.sandbox import scratch
from factbound.sandbox.installation import PACKAGE, package_folders
from factbound.sandbox.records import Limits
from factbound.sandbox.watch import Child

_SPARES = 2  # Getting ready takes twice as long as a small script.
_CLOSING_SECONDS = 10
# It runs the host's own copy of Factbound, even where another is installed.
_BOOT = """
import sys
_, limits, source, *packages = sys.argv
usual, sys.path = sys.path, [source, *sys.path]
import factbound
sys.path = usual + packages
from factbound.sandbox.warm import main
main(limits)
"""
# The whole environment of the warm process and of every script, but for the host's path to shared libraries.
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TZ": "UTC",
    "MPLBACKEND": "agg",
    "MPLCONFIGDIR": "matplotlib",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",  # Or a package that uses joblib warns that it cannot start processes.
    "MALLOC_ARENA_MAX": "1",  # Each further arena would reserve 64 MB of the memory limit.
}
_INHERITED = ("LD_LIBRARY_PATH",)  # Some builds of Python do not start without it.


class WarmProcess:
    """It ends when its socket closes, which the kernel sees to if the host is killed."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._home = Path(tempfile.mkdtemp(prefix="factbound-")).resolve()
        self._socket, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = json.dumps(vars(limits))
        with far_end, (self._home / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-s", "-P", "-u", "-c", _BOOT, settings, PACKAGE.parent, *package_folders()],
                stdin=far_end.fileno(),
                stdout=log,
                stderr=log,
                cwd=self._home,
                env=_ENVIRONMENT | {name: os.environ[name] for name in _INHERITED if name in os.environ},
                start_new_session=True,
            )
        self._loaded: set[str] = set()
        self._spares: list[Child] = []

    def load(self, libraries: set[str]) -> None:
        """Have these loaded for every child that is taken from now on."""
        for library in sorted(libraries - self._loaded):
            self._loaded.add(library)
            self._drop_spares()
            with suppress(ConnectionError):  # The next child says so.
                self._socket.send(library.encode())

    def take(self, database: Path) -> Child:
        """A confined process that waits for a script.

        The next ones get ready meanwhile. None exists before the first call, when the database may be unfinished.
        """
        while len(self._spares) <= _SPARES:
            self._spares.append(Child(self._socket, os.fsencode(database.resolve()), self._limits))
        return self._spares.pop(0)

    def last_words(self) -> str:
        log = self._home / "log"
        return log.read_text("utf-8", "replace").strip().rpartition("\n")[2] if log.exists() else ""

    def close(self) -> None:
        self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        if self._spares:
            # Let it wait for its children, so that none still holds the database when this returns.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_CLOSING_SECONDS)
        self._drop_spares()
        self._process.kill()
        self._process.wait()
        scratch.remove(self._home)

    def _drop_spares(self) -> None:
        while self._spares:
            self._spares.pop().close()
