"""Files that were sent to the server, with what their owner said about reading them."""

import re
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, Field

from factbound.data.sources import DEFINITIONS_FILE
from factbound.errors import InputError
from factbound.jobs.home import Home, new_id
from factbound.run.files import write_json, write_whole

MAX_FILES = 100
_FILE_NAME = re.compile(r'(?!\.|(?:con|prn|aux|nul|com\d|lpt\d)\.)[^\x00-\x1f/\\:*?"<>|]+\.\w+', re.IGNORECASE)
_LONGEST_NAME = 200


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
        self.folder = home.upload_folder(upload_id)
        self.files = self.folder / "files"
        self._choices = self.folder / "choices.json"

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

    def path_for(self, name: str) -> Path:
        if not _FILE_NAME.fullmatch(name) or not name.isprintable() or len(name.encode()) > _LONGEST_NAME:
            raise InputError("That cannot be a file's name here. Use a plain one, such as sales.csv.")
        if name not in self.names() and len(self.names()) >= MAX_FILES:
            raise InputError(f"A data set holds up to {MAX_FILES} files. Combine some of them.")
        return self.files / name

    def choices(self) -> Choices:
        return Choices.model_validate_json(self._choices.read_bytes()) if self._choices.exists() else Choices()

    def choose(self, choices: Choices) -> None:
        write_whole(self._choices, choices.model_dump_json())

    def options(self) -> dict[str, Any]:
        return self.choices().model_dump(exclude_defaults=True)

    def describe_columns(self, meanings: dict[str, str]) -> None:
        entries = [{"column_name": name, "column_desc": meaning} for name, meaning in meanings.items() if meaning]
        if entries:
            write_json(self.files / DEFINITIONS_FILE, entries)
        else:
            (self.files / DEFINITIONS_FILE).unlink(missing_ok=True)
