"""What is known about the tables once they are read."""

from typing import Literal

from pydantic import BaseModel

from factbound.catalogue import say

ColumnType = Literal["integer", "number", "date", "datetime", "boolean", "text"]


class Note(BaseModel):
    """A decision made in reading, kept as a catalogue key so that it can be said in any language."""

    key: str
    values: dict[str, str | int | float] = {}
    warning: bool = False
    """The reader must see it on page one, as with a suspected missing-value code."""

    def text(self, lang: str = "en") -> str:
        return say(lang, f"data.{self.key}", **self.values)


class Column(BaseModel):
    name: str
    type: ColumnType
    nulls: int
    distinct: int
    """Exact up to the length of `values`, and approximate beyond that on large tables."""
    min: int | float | str | None = None
    max: int | float | str | None = None
    sum: int | float | None = None
    values: list[str] = []
    """A text column's most common values, at most 50."""
    personal: bool = False
    description: str = ""


class Table(BaseModel):
    name: str
    source: str
    rows: int
    columns: list[Column]
    notes: list[Note] = []
    digest: str = ""
    """A hash of the contents at load, to compare with `Dataset.digest`."""
    in_place: str | None = None
    """The path of a file that is too large to copy, and is read where it lies."""
    long_form_of: str | None = None
    """The table whose periods, spread across columns there, are rows here. Both hold the same figures."""


class Source(BaseModel):
    path: str
    size: int
    fingerprint: str


class Profile(BaseModel):
    tables: list[Table]
    sources: list[Source]
    memory_limit: str | None = None

    def public(self, lang: str = "en") -> dict[str, list[dict[str, object]]]:
        """The form that `profile --json` prints."""
        hidden = {"digest": True, "columns": {"__all__": {"values"}}}
        tables = [
            {**table.model_dump(exclude=hidden, exclude_none=True), "notes": [note.text(lang) for note in table.notes]}  # type: ignore[arg-type]
            for table in self.tables
        ]
        return {"tables": tables}
