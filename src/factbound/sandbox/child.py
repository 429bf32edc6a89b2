"""The life of a script's process: cut loose, confine, wait for the job, run it, reply."""

import base64
import json
import os
import signal
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from factbound.sandbox import libc, script
from factbound.sandbox.confine import confine
from factbound.sandbox.records import Job, Limits, Outcome
from factbound.sandbox.tables import Tables

_JOB, _REPLY = 0, 3


def detach(parent: int, pipes: Sequence[int], folder: Path) -> None:
    """Keep nothing of the warm process but its memory, and die when it does."""
    libc.prctl(libc.PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        raise ProcessLookupError(parent)
    job, output, reply = pipes
    for target, pipe in enumerate((job, output, output, reply)):
        os.dup2(pipe, target)
    os.closerange(_REPLY + 1, max(int(entry.name) for entry in Path("/proc/self/fd").iterdir()) + 1)
    os.chdir(folder)
    os.umask(0o077)
    tempfile.tempdir = str(folder)


def serve(libraries: list[Path], database: Path, folder: Path, limits: Limits) -> None:
    try:
        confine(libraries, database, folder, limits)
        tables = Tables(database, limits)
    except Exception as error:
        outcome = Outcome(f"The script was not run, because its sandbox could not be set up: {error}")
    else:
        with os.fdopen(_JOB, "rb", closefd=False) as pipe:
            job = Job(**json.load(pipe))
        outcome = script.run(job, tables, limits)
    _reply(outcome)


def _reply(outcome: Outcome) -> None:
    for stream in (sys.stdout, sys.stderr):
        with suppress(Exception):  # The script may have closed or replaced it.
            stream.flush()
    with os.fdopen(_REPLY, "wb") as pipe:
        pipe.write(json.dumps(outcome, default=_plain, ensure_ascii=False).encode(errors="replace"))
    # The host waits for the pipes to close, which exiting would do only after freeing all memory.
    os.closerange(0, _REPLY)


def _plain(item: object) -> object:
    return base64.urlsafe_b64encode(item).decode() if isinstance(item, bytes) else vars(item)
