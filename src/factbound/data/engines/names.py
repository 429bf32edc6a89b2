"""Real values, fetched from the server only for the pseudonyms that a run shows and the texts that it hides."""

import hashlib
import json
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from factbound.data.engines.link import Reader, RemoteTable
from factbound.data.pseudonyms import KEY_FILE, PSEUDONYM, VALUES_FILE, Pseudonyms
from factbound.run.files import write_whole

_SEARCHED_FILE = "searched.txt"
_LOOKUP_SIZE = 2_000
_PUNCTUATION = r"[\s!-/:-@\[-`{-~]"


def _mark(text: str) -> str:
    """Stands for a text that was searched for names, so that checking a report need not search it again."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest() + "\n"


class RemotePseudonyms(Pseudonyms):
    reader: Reader

    def __init__(self, private: Path) -> None:
        super().__init__(private)
        self._lock = threading.Lock()
        self._seen: dict[str, None] = {}
        self._asked: set[str] = set()

    def notice(self, cells: Iterable[object]) -> None:
        """Pseudonyms in results are looked up together, since each look-up is a pass over a table."""
        found = dict.fromkeys(cell for cell in cells if isinstance(cell, str) and PSEUDONYM.fullmatch(cell))
        if len(found) <= _LOOKUP_SIZE:  # A longer result is never cited.
            with self._lock:
                self._seen |= found

    def reveal(self, text: str) -> str:
        with self._lock:
            if needed := self._unknown(PSEUDONYM.findall(text)):
                wanted = needed + self._unknown(self._seen)[-_LOOKUP_SIZE:]
                listed = ", ".join(map(self.reader.server.literal, wanted))
                kinds = {pseudonym.partition("_")[0] for pseudonym in wanted}
                self._fetch(lambda table, column: f"{self.reader.visible(table, column)} IN ({listed})", kinds)
                self._asked.update(wanted)
            return super().reveal(text)

    def hide(self, text: str) -> str:
        searched = self._private / _SEARCHED_FILE
        with self._lock:
            marks = searched.read_text(encoding="ascii") if searched.exists() else ""
            if text.strip() and _mark(text) not in marks:
                self._fetch(lambda table, column: self._is_in(text, table, column))
                self._keep(_SEARCHED_FILE, marks + _mark(text) + _mark(super().hide(text)))
            return super().hide(text)

    def _unknown(self, pseudonyms: Iterable[str]) -> list[str]:
        return [alias for alias in pseudonyms if alias not in self._real and alias not in self._asked]

    def _is_in(self, text: str, table: RemoteTable, column: str) -> str:
        reader = self.reader
        value = reader.stripped(reader.real_text(table, column), _PUNCTUATION)
        letters = reader.stripped(reader.server.literal(text), _PUNCTUATION)
        return f"length({value}) > 1 AND position({value} IN {letters}) > 0"

    def _fetch(self, condition: Callable[[RemoteTable, str], str], kinds: set[str] | None = None) -> None:
        reader = self.reader
        if not (self._private / KEY_FILE).exists():
            return  # The run was handed on without its private folder.
        for table in reader.link.tables.values():
            for column in (column for column, kind in table.personal.items() if kinds is None or kind in kinds):
                cells = f"{reader.visible(table, column)}, {reader.real_text(table, column)}"
                rows = reader.server.rows(
                    f"SELECT DISTINCT {cells} FROM {reader.source(table)} WHERE {condition(table, column)}"
                )
                spellings = sorted(rows, key=lambda row: (row[1] != row[1].lower(), row[1]))
                self._real.update(dict(spellings) | self._real)
        self._keep(VALUES_FILE, json.dumps([{"pseudonym": alias, "value": real} for alias, real in self._real.items()]))

    def _keep(self, name: str, text: str) -> None:
        if self._private.is_dir():
            with suppress(OSError):  # In a read-only run folder, the server is asked again next time.
                write_whole(self._private / name, text)
                (self._private / name).chmod(0o600)
