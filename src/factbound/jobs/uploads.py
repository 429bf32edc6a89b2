"""Files that were sent to the server, with what their owner said about reading them."""

import os
import re
import unicodedata
from functools import partial
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field, ValidationError

from factbound.api.kept import KeptTables
from factbound.api.options import read_options
from factbound.data import Dataset
from factbound.errors import InputError
from factbound.jobs.home import Conflict, Home, NotFound
from factbound.jobs.job import new_id
from factbound.run.files import write_whole

MAX_FILES = 100
_FILE_NAME = re.compile(r'(?!\.|(?:con|prn|aux|nul|com\d|lpt\d)\.)[^\x00-\x1f/\\:*?"<>|]+\.\w+', re.IGNORECASE)
_LONGEST_NAME = 255


class Choices(BaseModel, extra="forbid"):
    """The reading options that a request may set. None of them is a path."""

    personal: list[str] = []
    reveal: list[str] = []
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal["point", "comma"] | None = None
    header_row: int | None = Field(default=None, ge=0, le=10_000)
    extra_fields: Literal["keep"] | None = None
    stray_cells: Literal["missing"] | None = None


class Upload:
    def __init__(self, home: Home, upload_id: str) -> None:
        self.id = upload_id
        self.folder = home.existing("uploads", upload_id)
        self.files = self.folder / "files"
        self._choices = self.folder / "choices.json"
        self._held = partial(home.holding, "uploads", upload_id)
        # Two readings: one with pseudonyms, and one with the real values.
        self.tables = KeptTables(self.folder / "tables", most=2, lock=self._held)

    @classmethod
    def create(cls, home: Home) -> Self:
        upload_id = new_id()
        (home.folder / "uploads" / upload_id / "files").mkdir(parents=True)
        return cls(home, upload_id)

    def names(self) -> list[str]:
        return sorted(path.name for path in self.files.iterdir() if not path.name.startswith("."))

    def contents(self) -> list[Path]:
        """All that decides how the data is read."""
        return [self._choices, *(self.files / name for name in self.names())]

    def open(self, *, real_values: bool = False) -> Dataset:
        return self.tables.open([str(self.files)], read_options(self.options()), real_values=real_values)

    def path_for(self, name: str) -> Path:
        if not _is_file_name(name):
            raise InputError("That cannot be a file's name here. Use a plain one, such as sales.csv.")
        if not (self.files / name).exists() and len(self.names()) >= MAX_FILES:
            raise InputError(f"A data set holds up to {MAX_FILES} files. Combine some of them.")
        return self.files / name

    def remove(self, name: str) -> None:
        """With every table that was read from it."""
        with self._held():
            if name not in self.names():
                raise NotFound("There is no such file.")
            (self.files / name).unlink()
        self.tables.clear()

    def write(self, name: str, text: str) -> None:
        """An empty text removes the file. The same text again leaves it alone, and so the tables that were read."""
        path = self.files / name
        with self._held():
            if not text.strip():
                path.unlink(missing_ok=True)
            elif not path.exists() or path.read_bytes() != text.encode():
                write_whole(path, text)

    def choices(self) -> Choices:
        try:
            return Choices.model_validate_json(self._choices.read_bytes()) if self._choices.exists() else Choices()
        except ValidationError:
            # The defaults would forget which columns are personal.
            raise Conflict("The reading options of this data are damaged. Send the files again.") from None

    def choose(self, choices: Choices) -> None:
        with self._held():
            write_whole(self._choices, choices.model_dump_json())

    def options(self) -> dict[str, Any]:
        return self.choices().model_dump(exclude_defaults=True)


def _is_file_name(name: str) -> bool:
    """On every system. NFKC lets in the wide and the narrow space, which Korean keyboards and macOS put in names."""
    try:
        fits = len(os.fsencode(name)) <= _LONGEST_NAME
    except UnicodeError:
        return False
    return fits and bool(_FILE_NAME.fullmatch(name)) and unicodedata.normalize("NFKC", name).isprintable()
