"""Answers that are slow to work out, kept in memory while the files that they come from stay the same."""

import threading
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any, TypeVar

from factbound.api.kept import stamp

T = TypeVar("T")


class Memo:
    def __init__(self, size: int) -> None:
        self._size = size
        self._kept: dict[Hashable, tuple[object, Any]] = {}
        self._lock = threading.Lock()

    def get(self, key: Hashable, files: Iterable[Path], work_out: Callable[[], T]) -> T:
        """The least recently used is forgotten."""
        state = [(file.name, stamp(file)) for file in files]
        found = self._kept.get(key)
        answer: T = found[1] if found and found[0] == state else work_out()
        with self._lock:
            self._kept.pop(key, None)
            self._kept[key] = (state, answer)
            if len(self._kept) > self._size:
                del self._kept[next(iter(self._kept))]
        return answer

    def forget(self, key: Hashable) -> None:
        with self._lock:
            self._kept.pop(key, None)

    def clear(self) -> None:
        with self._lock:
            self._kept.clear()
