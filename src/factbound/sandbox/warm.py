"""The warm process: it loads the libraries once and forks a child for each script. It sees no script and no data.

A message from the host is the name of a library to load, or the database's path with four descriptors: a socket that
stands for a new child's life, and that child's job, output and reply pipes. On that socket the host gets the child's
id and folder and, after it shuts its end, the exit status.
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

from factbound.sandbox import child, confine, libraries, scratch, tables
from factbound.sandbox.records import Limits

_LONGEST_PATH = 4096


def main(limits: str) -> None:
    """Serve the host, whose socket is standard input, until it closes that socket or dies."""
    tables.rehearse()
    server = _Server(Limits(**json.loads(limits)))
    server.serve(socket.socket(fileno=os.dup(0)))
    server.close()
    os._exit(0)


class _Server:
    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._home = Path.cwd()
        self._children: dict[socket.socket, tuple[int, Path]] = {}
        self._settle()

    def serve(self, host: socket.socket) -> None:
        while True:
            for ready in select.select([host, *self._children], [], [])[0]:
                if ready is not host:
                    self._end(ready)
                    continue
                message, descriptors, *_ = socket.recv_fds(host, _LONGEST_PATH, 4)
                if descriptors:
                    self._fork(Path(os.fsdecode(message)), *descriptors)
                elif message:
                    libraries.load(message.decode())
                    self._settle()
                else:
                    return

    def close(self) -> None:
        for life in list(self._children):
            self._end(life)
        scratch.remove(self._home)

    def _settle(self) -> None:
        self._libraries = confine.library_paths()
        gc.freeze()  # Or each child's first collection would copy every page that holds an object.

    def _fork(self, database: Path, life_descriptor: int, *pipes: int) -> None:
        folder = Path(tempfile.mkdtemp(dir=self._home))
        parent = os.getpid()
        if not (pid := os.fork()):
            try:
                child.detach(parent, pipes, folder)
                child.serve(self._libraries, database, folder, self._limits)
            finally:
                os._exit(1)
        for pipe in pipes:
            os.close(pipe)
        life = socket.socket(fileno=life_descriptor)
        self._children[life] = pid, folder
        _tell(life, b"%d %b" % (pid, bytes(folder)))

    def _end(self, life: socket.socket) -> None:
        pid, folder = self._children.pop(life)
        os.kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        scratch.remove(folder)
        with life:
            _tell(life, b"%d" % status)


def _tell(life: socket.socket, message: bytes) -> None:
    with suppress(ConnectionError):
        life.send(message)
