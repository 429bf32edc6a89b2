"""The Linux calls that Python does not wrap."""

import ctypes
import os
import struct

_libc = ctypes.CDLL(None, use_errno=True)

PR_SET_PDEATHSIG = 1
PR_SET_NO_NEW_PRIVS = 38
_CAPABILITY_VERSION_3 = 0x20080522
_CAP_DAC_OVERRIDE, _CAP_DAC_READ_SEARCH = 1 << 1, 1 << 2


def call(function: str, *arguments: object) -> int:
    """Call a variadic C function, whose integers must be passed at full width, and raise if it fails."""
    result: int = _libc[function](*(ctypes.c_long(item) if isinstance(item, int) else item for item in arguments))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def prctl(option: int, setting: int) -> None:
    call("prctl", option, setting, 0, 0, 0)


def drop_capabilities() -> None:
    """Give up root's powers, except the two by which it may have to reach another user's Python installation."""
    header, held = struct.pack("=Ii", _CAPABILITY_VERSION_3, 0), (ctypes.c_uint32 * 6)()
    call("capget", header, held)
    kept = held[0] & (_CAP_DAC_OVERRIDE | _CAP_DAC_READ_SEARCH)
    call("capset", header, struct.pack("=6I", kept, kept, 0, 0, 0, 0))
