"""The command line: options in, one call of the Python API, results out."""

import errno
import gc
import os
import signal
import sys
from contextlib import suppress

from factbound.cli import streams
from factbound.errors import FactboundError, InputError

INTERRUPTED = 130


def main() -> None:
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    # Imports and parse trees make many objects and little garbage, so the default searches far too often.
    gc.set_threshold(100_000)
    # The arrays here are small, and the idle threads of NumPy and SciPy would spin beside DuckDB's.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGINT, interrupt)
    signal.signal(signal.SIGTERM, interrupt)
    try:
        streams.prepare()
        status = _run()
    except BaseException as error:
        # A library may turn Ctrl-C into an error of its own, so the signal decides, and not the error's type.
        status = INTERRUPTED if interrupted else _explain(error)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if status == INTERRUPTED:
        can_resume = sys.argv[1:2] in (["report"], ["resume"])
        streams.tell("Interrupted. If the data was read, go on with `factbound resume`." if can_resume else "Stopped.")
        # A provider's client may sit in a read that would hold up an ordinary exit for minutes.
        os._exit(INTERRUPTED)
    with suppress(FactboundError):
        streams.write("")  # Drops what could not be written, which Python would try again and complain of.
    gc.freeze()  # Spares the exit a search through every library's objects.
    sys.exit(status)


def _run() -> int:
    """Typer is imported here, where Ctrl-C is already handled."""
    from typer import TyperException

    from factbound.cli.commands import app

    try:
        return app(prog_name="factbound", standalone_mode=False) or 0
    except TyperException as error:
        context = getattr(error, "ctx", None)
        said, command = error.format_message(), context.command_path if context else "factbound"
        # With no arguments, the message is the help itself.
        streams.tell(f"{said.rstrip('.')}. See `{command} --help`." if sys.argv[1:] else said)
        return error.exit_code


def _explain(error: BaseException) -> int:
    """Says what went wrong, and gives the exit status. A fault of the program's own keeps its traceback."""
    match error:
        case FactboundError():
            streams.tell(str(error))
            return error.exit_status
        case OSError(errno=errno.ENAMETOOLONG | errno.ELOOP):
            return _explain(InputError(f"{error.filename} cannot be a path here ({error.strerror}). Give another."))
        case OSError(filename=name, strerror=cause):
            streams.tell(f"{name or 'A file'} cannot be used ({cause or error}). Check the path and the free space.")
        case MemoryError():
            streams.tell("The memory ran out. Close other programs, or set a lower --memory-limit.")
        case _:
            raise error
    return 1
