"""Which files to read, and what to call their tables."""

import hashlib
import re
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from factbound.data.profile import Source
from factbound.data.sql import path_text
from factbound.errors import InputError

DEFINITIONS_FILE = "column_definitions.json"
COMPANY_FILE = "definitions.yaml"
_NOT_DATA = (DEFINITIONS_FILE, "datapackage.json", "dataset-metadata.json", "metadata.json", "Thumbs.db")


def find_files(sources: Sequence[str], suffixes: Collection[str], definitions: str | None = None) -> list[Path]:
    files = {file.resolve(): file for source in sources for file in _files_of(source, suffixes)}
    files.pop(Path(definitions or "").resolve(), None)
    if not (wanted := [file for file in files.values() if file.name != DEFINITIONS_FILE]):
        raise InputError("No data was given. Name a file or a folder.")
    return wanted


def _files_of(source: str, suffixes: Collection[str]) -> list[Path]:
    kinds = ", ".join(sorted(suffixes))
    if url := re.match(r"(\w\w+)://", source):  # The rest may hold a password.
        raise InputError(f"A {url[1]}:// address cannot be read. Export the data to a file: {kinds}.")
    path = Path(source).expanduser()
    if not path.exists():
        raise InputError(f"{source} does not exist. Check the path.")
    if not path.is_dir():
        if path.suffix.lower() not in suffixes:
            raise InputError(f"{source} is not a kind of file that can be read. Save it as one of: {kinds}.")
        return [path]
    if not (files := data_files(_visible_files(path), suffixes)):
        raise InputError(f"The folder {source} holds no data file ({kinds}). Name the folder that does.")
    return files


def data_files(files: list[Path], suffixes: Collection[str]) -> list[Path]:
    """Beside other data, a .txt file is usually a README, and a .zip file what the data came in."""
    files = [file for file in files if file.suffix.lower() in suffixes and file.name not in _NOT_DATA]
    return [file for file in files if file.suffix.lower() not in (".txt", ".zip")] or files


def is_visible(file: Path) -> bool:
    """Not hidden, and not the lock file that Excel leaves beside an open workbook."""
    return file.is_file() and not file.name.startswith((".", "~$"))


def _visible_files(folder: Path) -> list[Path]:
    return sorted(filter(is_visible, folder.iterdir()), key=lambda file: file.name)


def unread_files(sources: Sequence[str], read: Collection[Path]) -> list[str]:
    """The files in the named folders that gave no table."""
    folders = [path for source in sources if (path := Path(source).expanduser()).is_dir()]
    known = {file.resolve() for file in read}
    files = (file for folder in folders for file in _visible_files(folder))
    unread = (file.name for file in files if file.resolve() not in known)
    return [path_text(name) for name in unread if name not in (DEFINITIONS_FILE, COMPANY_FILE)]


def describe(file: Path) -> Source:
    with file.open("rb") as stream:
        fingerprint = hashlib.file_digest(stream, "sha256").hexdigest()
    return Source(path=path_text(file.absolute()), size=file.stat().st_size, fingerprint=fingerprint)


def identifier(text: str, reserved: Collection[str]) -> str:
    """A name that SQL takes without quotes. macOS spells Korean file names in separate letters, hence NFC."""
    name = re.sub(r"\W+", "_", unicodedata.normalize("NFC", text))
    name = name if name == text else name.strip("_") or "data"
    return f"t_{name}" if name[0].isdigit() else f"{name}_data" if name.lower() in reserved else name


def distinct_names(names: Iterable[str]) -> list[str]:
    """Number the repeats, never taking a name that is already in use. SQL ignores case."""
    wanted = list(names)
    taken = {name.lower() for name in wanted}
    given: dict[str, str] = {}
    for name in wanted:
        unique, number = name, 1
        while unique.lower() in given or (number > 1 and unique.lower() in taken):
            number += 1
            unique = f"{name}_{number}"
        given[unique.lower()] = unique
    return list(given.values())
