"""The host's hold on one script's process: give it the job, collect what it says, and stop it at a limit."""

import io
import json
import os
import selectors
import signal
import socket
import time
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from factbound.sandbox import scratch
from factbound.sandbox.records import MEGABYTE, Job, Limits, Outcome

_CHECK_SECONDS = 0.02
_START_SECONDS = 120
_CHUNK = 1 << 16
_BOOKKEEPING = 32 * MEGABYTE  # The count of blocks written includes the file system's own.


class Child:
    """A process that is forked and confined ahead of its script. Closing this handle ends it."""

    def __init__(self, warm: socket.socket, database: bytes, limits: Limits) -> None:
        self._limits = limits
        self._output, self._reply = bytearray(), bytearray()
        self._life, far_life = socket.socketpair(type=socket.SOCK_SEQPACKET)
        (job, self._job_pipe), (self._output_pipe, output), (self._reply_pipe, answer) = (_pipe() for _ in range(3))
        # If the warm process is gone, `run` says so.
        with far_life, job, output, answer, suppress(ConnectionError):
            socket.send_fds(warm, [database], [end.fileno() for end in (far_life, job, output, answer)])

    def run(self, job: Job) -> Outcome | None:
        """None means that the warm process died or hangs."""
        from factbound.sandbox import reply  # Not at the top: it loads Pydantic and Pillow.

        self._life.settimeout(_START_SECONDS)
        try:
            pid, folder = self._life.recv(_CHUNK).split(b" ", 1)
        except (OSError, ValueError):
            return None
        self._process, self._folder = Path(f"/proc/{int(pid)}"), Path(os.fsdecode(folder))
        limit = self._converse(json.dumps(vars(job)).encode())
        status = self._end()
        if status is None:
            return None
        if limit:
            outcome = Outcome(self._limits.exceeded(limit))
        else:
            outcome = reply.parse(bytes(self._reply)) if self._reply else Outcome(_why_silent(status))
        output = self._output[: self._limits.output_bytes].decode(errors="replace")
        return replace(outcome, output=reply.printable(output))

    def close(self) -> None:
        for end in (self._life, self._job_pipe, self._output_pipe, self._reply_pipe):
            end.close()

    def _converse(self, job: bytes) -> str | None:
        """Go on until the script has said everything, or return the name of the limit that it broke."""
        deadline = time.monotonic() + self._limits.seconds
        unsent, next_check = memoryview(job), 0.0
        os.set_blocking(self._job_pipe.fileno(), False)
        with selectors.DefaultSelector() as pipes:
            pipes.register(self._job_pipe, selectors.EVENT_WRITE)
            pipes.register(self._output_pipe, selectors.EVENT_READ, self._output)
            pipes.register(self._reply_pipe, selectors.EVENT_READ, self._reply)
            while pipes.get_map():
                for pipe, _ in pipes.select(_CHECK_SECONDS):
                    if pipe.data is None:
                        unsent = _send(pipe.fd, unsent)
                        if not unsent:
                            pipes.unregister(pipe.fd)
                            self._job_pipe.close()
                    elif chunk := os.read(pipe.fd, _CHUNK):
                        pipe.data.extend(chunk)
                    else:
                        pipes.unregister(pipe.fd)
                if (now := time.monotonic()) > deadline:
                    return "seconds"
                if now >= next_check:
                    next_check = now + _CHECK_SECONDS
                    if limit := self._broken_limit():
                        return limit
        return self._broken_limit()

    def _broken_limit(self) -> str | None:
        """The limits that the kernel has no way to set for one process, least of all for root."""
        limits = self._limits
        try:
            sizes = list(islice(scratch.sizes(self._folder), limits.files + 1))
        except OSError:  # Nested too deeply to be measured.
            return "files"
        used = {
            "output_bytes": len(self._output),
            "result_mb": len(self._reply) / MEGABYTE,
            "files": len(sizes),
            "disk_mb": max(sum(sizes), self._bytes_written()) / MEGABYTE,
            "threads": self._counter("status", "Threads"),
        }
        return next((name for name, amount in used.items() if amount > getattr(limits, name)), None)

    def _bytes_written(self) -> int:
        """Files that are deleted but still open take up room that the folder does not show."""
        piped = len(self._output) + len(self._reply)
        return max(self._counter("io", "wchar") - piped, self._counter("io", "write_bytes") - _BOOKKEEPING)

    def _counter(self, file: str, name: str) -> int:
        try:
            return int((self._process / file).read_bytes().partition(f"{name}:".encode())[2].split()[0])
        except OSError:  # The process has ended.
            return 0

    def _end(self) -> int | None:
        """Have the process killed and its folder removed, and return its exit status."""
        try:
            self._life.shutdown(socket.SHUT_WR)
            return int(self._life.recv(_CHUNK))
        except (OSError, ValueError):
            return None


def _why_silent(status: int) -> str:
    if status < 0 and status != -signal.SIGKILL:
        cause = signal.strsignal(-status)
        return f"The script's process crashed ({cause}). It may have run out of memory, so work on less data at once."
    cause = f"exit status {status}" if status >= 0 else "it was killed, or closed its pipes"
    return f"The script ended without a result ({cause}). Let it reach its last line, and close only its own files."


def _pipe() -> tuple[io.FileIO, io.FileIO]:
    reading, writing = os.pipe()
    return io.FileIO(reading, "r"), io.FileIO(writing, "w")


def _send(pipe: int, unsent: memoryview) -> memoryview:
    try:
        return unsent[os.write(pipe, unsent) :]
    except BrokenPipeError:  # The process could not be confined, and its reply says why.
        return unsent[:0]
