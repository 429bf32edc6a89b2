"""The processes that take jobs' turns. There a turn can be cancelled at once, and never slows the server's answers."""

import json
import subprocess
import sys
import threading
import time
from contextlib import suppress
from queue import Empty, LifoQueue
from typing import Any

from factbound.jobs.home import Home

_POLL_SECONDS = 0.1
_LONG_TURN_SECONDS = 20
_CRASHED = {"status": "failed", "message": "The run's process ended unexpectedly. Resume it to go on."}

Process = subprocess.Popen[bytes]


class Processes:
    """Loading the libraries takes longer than a small report, so a process starts ahead of its turn and takes many."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._idle = LifoQueue[Process]()

    def prepare(self) -> None:
        self._idle.put(self._start())

    def take_turn(self, job_id: str) -> dict[str, Any]:
        cancel_flag = self._home.cancel_flag(job_id)
        process, started, ended = self._take(), time.monotonic(), threading.Event()

        def kill_if_cancelled() -> None:
            while not cancel_flag.exists():
                if ended.wait(_POLL_SECONDS):
                    return
            process.kill()

        watcher = threading.Thread(target=kill_if_cancelled, daemon=True)
        watcher.start()
        outcome = _ask(process, job_id)
        ended.set()
        watcher.join()
        is_cancelled, was_long = cancel_flag.exists(), time.monotonic() - started > _LONG_TURN_SECONDS
        # A long turn may leave much memory behind, and a failed one anything at all.
        if outcome and outcome["status"] != "failed" and not (is_cancelled or was_long):
            self._idle.put(process)
        else:
            _end(process)
            if self._idle.empty():
                with suppress(OSError):
                    self.prepare()
        return outcome or ({"status": "cancelled"} if is_cancelled else _CRASHED)

    def _take(self) -> Process:
        with suppress(Empty):
            while (process := self._idle.get_nowait()).poll() is not None:
                _end(process)
            return process
        return self._start()

    def _start(self) -> Process:
        # In a session or group of its own, so that Ctrl-C at the server does not pass for the job's failure.
        return subprocess.Popen(
            [sys.executable, "-P", "-m", "factbound.jobs.turn", str(self._home.folder)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


def _ask(process: Process, job_id: str) -> dict[str, Any] | None:
    """The turn's outcome, or None if the process ended first."""
    assert process.stdin and process.stdout
    try:
        process.stdin.write(f"{job_id}\n".encode())
        process.stdin.flush()
        outcome: dict[str, Any] = json.loads(process.stdout.readline())
    except (OSError, ValueError):
        return None
    return outcome


def _end(process: Process) -> None:
    with suppress(OSError), process:
        process.kill()
