"""The warm process: it loads the libraries once and forks a child for each script. It sees no script and no data.

The host asks for a child by sending four descriptors: a socket that stands for the child's life, and the child's job,
output and reply pipes. On that socket it gets the child's id and folder and, after it shuts its end, the exit status.
"""

import gc
import json
import os
import select
import signal
import socket
import tempfile
from contextlib import suppress
from pathlib import Path

from factbound.sandbox import child, confine, libraries, scratch
from factbound.sandbox.records import Limits


def main(settings: str) -> None:
    """Serve the host, whose socket is standard input, until it closes that socket or dies."""
    given = json.loads(settings)
    libraries.load()
    server = _Server(Path(given["database"]), Limits(**given["limits"]))
    gc.freeze()  # Or each child's first collection would copy every page that holds an object.
    try:
        server.serve(socket.socket(fileno=os.dup(0)))
    finally:
        server.close()
    os._exit(0)


class _Server:
    def __init__(self, database: Path, limits: Limits) -> None:
        self._database = database
        self._limits = limits
        self._libraries = confine.library_paths()
        self._home = Path.cwd()
        self._children: dict[socket.socket, tuple[int, Path]] = {}

    def serve(self, host: socket.socket) -> None:
        while True:
            for ready in select.select([host, *self._children], [], [])[0]:
                if ready is not host:
                    self._end(ready)
                elif descriptors := socket.recv_fds(host, 1, 4)[1]:
                    self._fork(*descriptors)
                else:
                    return

    def close(self) -> None:
        for life in list(self._children):
            self._end(life)
        scratch.remove(self._home)

    def _fork(self, life_descriptor: int, *pipes: int) -> None:
        folder = Path(tempfile.mkdtemp(dir=self._home))
        parent = os.getpid()
        if not (pid := os.fork()):
            try:
                child.detach(parent, pipes, folder)
                child.serve(self._libraries, self._database, folder, self._limits)
            finally:
                os._exit(1)
        for pipe in pipes:
            os.close(pipe)
        life = socket.socket(fileno=life_descriptor)
        self._children[life] = pid, folder
        _tell(life, [pid, str(folder)])

    def _end(self, life: socket.socket) -> None:
        pid, folder = self._children.pop(life)
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        scratch.remove(folder)
        with life:
            _tell(life, status)


def _tell(life: socket.socket, message: object) -> None:
    with suppress(ConnectionError):
        life.send(json.dumps(message).encode())
