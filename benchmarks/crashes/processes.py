"""Runs the command line in a process of its own, and harms it when it has got to a given point."""

import errno
import multiprocessing
import os
import signal
import sys
import threading
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

BALLAST = "ballast"
_FILE_EVENTS = {"open", "os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.chmod", "shutil.copyfile"}
_PAGE = 4096
_TIMEOUT = 300

# Hundreds of commands would spend most of their time importing, so each is forked from a process that has done that.
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(
    [__name__, "factbound.cli.commands", "factbound.api.updating", "factbound.team.teamwork", "strands.models.openai"]
)


@dataclass(frozen=True)
class Harm:
    point: int
    """How many steps the command takes first. A step is a file operation on the disk, or a connection to the model."""
    pages_left: int | None = None
    """The disk is filled but for this much. With None, the process is killed instead."""


@dataclass(frozen=True)
class Outcome:
    status: int | None
    errors: str
    steps: int


def run(arguments: list, disk: Path, settings: dict[str, str], harm: Harm | None = None) -> Outcome:
    """The command's temporary files go on `disk` too, as on a machine that has only one."""
    steps = _PROCESSES.RawValue("i")
    with TemporaryDirectory() as scratch:
        errors = Path(scratch, "errors")
        child = _PROCESSES.Process(
            target=_command, args=(list(map(str, arguments)), disk, settings, harm, errors, steps)
        )
        child.start()
        child.join(_TIMEOUT)
        status = child.exitcode
        child.kill()
        return Outcome(status, errors.read_text(encoding="utf-8"), steps.value)


def _command(
    arguments: list[str], disk: Path, settings: dict[str, str], harm: Harm | None, errors: Path, steps
) -> None:
    from factbound.cli import main

    os.environ.update(settings, TMPDIR=str(disk / "tmp"))
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    os.dup2(os.open(errors, os.O_WRONLY | os.O_CREAT), 2)
    ballast = os.open(disk / BALLAST, os.O_WRONLY | os.O_CREAT)
    lock = threading.Lock()

    def watch(event: str, details: tuple) -> None:
        if event == "socket.connect" or (event in _FILE_EVENTS and str(details[0]).startswith(str(disk))):
            with lock:
                if harm and steps.value == harm.point:
                    _inflict(harm, ballast)
                steps.value += 1

    sys.addaudithook(watch)
    sys.argv = ["factbound", *arguments]
    main()


def _inflict(harm: Harm, ballast: int) -> None:
    if harm.pages_left is None:
        os.kill(os.getpid(), signal.SIGKILL)
    try:
        while True:
            os.write(ballast, bytes(256 * _PAGE))
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
    os.ftruncate(ballast, max(0, os.fstat(ballast).st_size - harm.pages_left * _PAGE))
