"""The user's descriptions of columns."""

from pathlib import Path

from pydantic import BaseModel, TypeAdapter

from factbound.data.encoding import read_text
from factbound.data.sources import DEFINITIONS_FILE
from factbound.errors import InputError


class _Definition(BaseModel):
    column_name: str
    column_desc: str | None = None


class Definitions:
    """Those beside a data file, overridden by those that the user named."""

    def __init__(self, data_file: Path, named: str | None) -> None:
        beside = data_file.with_name(DEFINITIONS_FILE)
        files = ([beside] if beside.is_file() else []) + ([Path(named)] if named else [])
        entries = (entry for file in files for entry in _read(file))
        self._descriptions = {_folded(entry.column_name): entry.column_desc or "" for entry in entries}

    def of(self, column: str) -> str:
        return self._descriptions.get(_folded(column), "")


def _folded(name: str) -> str:
    return " ".join(name.casefold().split())


def _read(file: Path) -> list[_Definition]:
    try:
        return TypeAdapter(list[_Definition]).validate_json(read_text(file))
    except OSError as error:
        raise InputError(f"{file} cannot be read ({error.strerror}). Check the path given to --columns.") from error
    except ValueError as error:
        shape = '[{"column_name": …, "column_desc": …}]'
        raise InputError(f"{file} does not hold column definitions. Write them as JSON: {shape}.") from error
