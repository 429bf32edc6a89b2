"""Which files a process may touch. The numbers are those of the kernel's linux/landlock.h."""

import os
import struct
from collections.abc import Iterable
from pathlib import Path

from factbound.sandbox import libc

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1

_WRITE_FILE, _READ_FILE, _READ_DIR, _REMOVE_DIR, _REMOVE_FILE = (1 << bit for bit in range(1, 6))
_MAKE_DIR, _MAKE_FILE, _REFER, _TRUNCATE = 1 << 7, 1 << 8, 1 << 13, 1 << 14
_READ = _READ_FILE | _READ_DIR
_WRITE = _WRITE_FILE | _REMOVE_DIR | _REMOVE_FILE | _MAKE_DIR | _MAKE_FILE | _REFER | _TRUNCATE
_RIGHTS_OF_A_FILE = _READ_FILE | _WRITE_FILE | _TRUNCATE


def version() -> int:
    """The kernel's version of Landlock, or 0 if it has none."""
    try:
        return libc.call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION)
    except OSError:
        return 0


def restrict(readable: Iterable[Path], writable: Iterable[Path]) -> None:
    """Deny this thread, and those it starts, every other path. Nothing may be executed or made a symlink."""
    known_rights = {1: _REFER - 1, 2: _TRUNCATE - 1}.get(version(), 2 * _TRUNCATE - 1)
    ruleset = libc.call("syscall", _CREATE_RULESET, struct.pack("=Q", known_rights), 8, 0)
    for path in readable:
        _allow(ruleset, path, _READ)
    for path in writable:
        _allow(ruleset, path, (_READ | _WRITE) & known_rights)
    libc.prctl(libc.PR_SET_NO_NEW_PRIVS, 1)
    libc.call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)


def _allow(ruleset: int, path: Path, rights: int) -> None:
    handle = os.open(path, os.O_PATH)
    rule = struct.pack("=Qi", rights if path.is_dir() else rights & _RIGHTS_OF_A_FILE, handle)
    libc.call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, rule, 0)
    os.close(handle)
