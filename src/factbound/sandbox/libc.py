"""The Linux calls that Python does not wrap."""

import ctypes
import os

_libc = ctypes.CDLL(None, use_errno=True)

PR_SET_PDEATHSIG = 1
PR_SET_NO_NEW_PRIVS = 38


def call(function: str, *arguments: int | bytes | None) -> int:
    """Call a variadic C function, whose integers must be passed at full width, and raise if it fails."""
    result: int = _libc[function](*(ctypes.c_long(item) if isinstance(item, int) else item for item in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def prctl(option: int, setting: int) -> None:
    call("prctl", option, setting, 0, 0, 0)
