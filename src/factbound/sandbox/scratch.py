"""Measure and remove folders that a script filled. Nothing here recurses, as a script chooses their depth."""

import os
import uuid
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path


def sizes(folder: Path) -> Iterator[int]:
    """The bytes that each file and folder below takes on disk."""
    pending = [str(folder)]
    while pending:
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(pending.pop()) as entries:
            for entry in entries:
                yield entry.stat(follow_symlinks=False).st_blocks * 512
                if entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)


def remove(folder: Path) -> None:
    """Remove the folder level by level, moving what lies deeper up so that no path grows too long."""
    with suppress(FileNotFoundError):
        while entries := list(folder.iterdir()):
            for entry in entries:
                if entry.is_symlink() or not entry.is_dir():
                    entry.unlink()
                    continue
                for inner in list(entry.iterdir()):
                    inner.rename(folder / uuid.uuid4().hex)
                entry.rmdir()
        folder.rmdir()
