"""The host's hold on the warm process."""

import json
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
_BOOT = "import sys; sys.path += sys.argv[2:]; from factbound.sandbox.warm import main; main(sys.argv[1])"
# The whole environment of the warm process and of every script. None of it comes from the host.
_ENVIRONMENT = {
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
    "TZ": "UTC",
    "MPLBACKEND": "agg",
    "MPLCONFIGDIR": "matplotlib",
    "MPL_IGNORE_SYSTEM_FONTS": "1",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MALLOC_ARENA_MAX": "1",  # Each further arena would reserve 64 MB of the memory limit.
}


class WarmProcess:
    """It ends when its socket closes, which the kernel sees to if the host is killed."""

    def __init__(self, database: Path, limits: Limits) -> None:
        self._limits = limits
        self._home = Path(tempfile.mkdtemp(prefix="factbound-")).resolve()
        self._socket, far_end = socket.socketpair(type=socket.SOCK_SEQPACKET)
        settings = json.dumps({"database": str(database), "limits": vars(limits)})
        with far_end, (self._home / "log").open("wb") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-s", "-P", "-u", "-c", _BOOT, settings, *package_folders(), str(PACKAGE.parent)],
                stdin=far_end.fileno(),
                stdout=log,
                stderr=log,
                cwd=self._home,
                env=_ENVIRONMENT,
                start_new_session=True,
            )
        self._ready: list[Child] = []

    def take(self) -> Child | None:
        """A confined process that waits for a script, or None if the warm process is gone.

        The next ones get ready meanwhile. None exists before the first call, when the database may be unfinished.
        """
        while len(self._ready) <= _SPARES:
            self._ready.append(Child(self._socket, self._limits))
        return self._ready.pop(0) if self._ready[0].started() and self._process.poll() is None else None

    def last_words(self) -> str:
        log = self._home / "log"
        return log.read_text("utf-8", "replace").strip().rpartition("\n")[2] if log.exists() else ""

    def close(self) -> None:
        self._socket.shutdown(socket.SHUT_RDWR)
        self._socket.close()
        for child in self._ready:
            child.close()
        if self._ready:
            # Let it wait for its children, so that none still holds the database when this returns.
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(_CLOSING_SECONDS)
        self._process.kill()
        self._process.wait()
        scratch.remove(self._home)
