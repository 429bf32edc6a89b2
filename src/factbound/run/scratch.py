"""Temporary folders. They hold real values, so those that a killed process left are removed by a later one."""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

_PREFIX = "factbound-"
_CLAIM = ".claim"
"""Locked for as long as its folder is in use. The system frees the lock of a process that was killed."""


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with (
        tempfile.TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as name,
        Path(name, _CLAIM).open("wb", buffering=0) as claim,
    ):
        if _lock(claim):
            claim.truncate(1)  # Unlike a write, it works on a full disk.
            _remove_abandoned(Path(name))
        yield Path(name)


def _remove_abandoned(own: Path) -> None:
    """An empty claim is one that its maker has yet to lock."""
    for folder in own.parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):
            if folder != own and folder.lstat().st_uid == own.stat().st_uid and (folder / _CLAIM).stat().st_size:
                with (folder / _CLAIM).open("r+b") as claim:
                    if _lock(claim):
                        shutil.rmtree(folder)


def _lock(claim: BinaryIO) -> bool:
    """False also where there are no such locks, and there nothing is removed."""
    if sys.platform != "win32":
        import fcntl

        with suppress(OSError):
            fcntl.flock(claim, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return True
    return False
