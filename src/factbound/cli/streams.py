"""Results on standard output; notes, questions and errors on standard error. Either may be closed or full."""

import errno
import io
import os
import re
import sys
from typing import TextIO

from factbound.errors import FactboundError

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_READER_LEFT = (errno.EPIPE, errno.EINVAL)
"""Windows gives the second for a closed pipe."""


def prepare() -> None:
    """A terminal is written in its own encoding. Files and pipes get UTF-8, and a path's bytes as they are."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:
            setattr(sys, name, io.StringIO())
        elif stream.isatty():
            stream.reconfigure(errors="replace")
        else:
            stream.reconfigure(encoding="utf-8", errors="surrogateescape" if name == "stdout" else "replace")


def printable(text: str) -> str:
    """Text from data or a model must not steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def write(text: str) -> None:
    """A reader that has had enough, such as `head`, changes neither the work nor the exit status."""
    if (error := _send(sys.stdout, text)) and error.errno not in _READER_LEFT:
        raise FactboundError(f"Standard output cannot be written ({error.strerror}). Send it somewhere else.")


def show(*lines: str) -> None:
    write(printable("\n".join(lines)) + "\n")


def tell(*lines: str, end: str = "\n") -> None:
    _send(sys.stderr, printable("\n".join(lines)) + end)


def can_ask() -> bool:
    return bool(sys.stdin and sys.stdin.isatty())


def prompt(question: str) -> str | None:
    """The person's answer, or None where there is nobody to ask."""
    if not can_ask():
        return None
    tell(question, end="")
    line = sys.stdin.readline()
    return line.strip() if line else None


def _send(stream: TextIO, text: str) -> OSError | None:
    """A stream that fails is pointed at nothing, so that it fails only once."""
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error
    return None
