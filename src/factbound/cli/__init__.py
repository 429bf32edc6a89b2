"""The command line: options in, one call of the Python API, results out."""

import os
import signal
import sys

from factbound.cli import services
from factbound.cli.commands import app
from factbound.cli.output import tell
from factbound.errors import FactboundError

app.add_typer(services.app)

INTERRUPTED = 130


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(encoding="utf-8", errors="replace")  # type: ignore[union-attr]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app()
    except FactboundError as error:
        tell(str(error))
        sys.exit(error.exit_status)
    except OSError as error:
        tell(f"{error.filename or 'A file'} cannot be used ({error.strerror}). Check the path and the free space.")
        sys.exit(1)
    except SystemExit as stop:
        if stop.code != INTERRUPTED:
            raise
        can_resume = sys.argv[1:2] in (["report"], ["resume"])
        tell("Interrupted. Go on with `factbound resume`." if can_resume else "Stopped.")
        sys.stdout.flush()
        # A provider's client may sit in a read that would hold up an ordinary exit for minutes.
        os._exit(INTERRUPTED)
