"""Everything that came from outside the program: models' replies and a person's decisions.

A resumed run does its work again from the start and takes these from here, so no finished call is repeated.
"""

import hashlib
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from strands.types.session import decode_bytes_values, encode_bytes_values

from factbound.errors import FactboundError
from factbound.run.files import write_whole

T = TypeVar("T")


class Journal:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def has(self, key: str) -> bool:
        return self._path(key).exists()

    def get(self, key: str) -> Any:
        path = self._path(key)
        try:
            return decode_bytes_values(json.loads(path.read_bytes()))
        except ValueError:
            raise FactboundError(f"{path} is damaged; delete it to make that call again.") from None

    def put(self, key: str, value: object) -> None:
        write_whole(self._path(key), json.dumps(encode_bytes_values(value)))

    def remember(self, key: str, decide: Callable[[], T]) -> T:
        """What was decided the first time that the run came here."""
        if not self.has(key):
            self.put(key, decide())
        decided: T = self.get(key)
        return decided

    def _path(self, key: str) -> Path:
        name = key if key.isascii() else hashlib.sha256(key.encode()).hexdigest()[:24]
        return self._folder / f"{name}.json"
