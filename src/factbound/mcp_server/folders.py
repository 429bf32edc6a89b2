"""The folders that a client may use. Every path that it names passes through here."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from factbound.api.kept import read_with
from factbound.api.options import Location, expanded
from factbound.api.running import DEFAULT_PARENT
from factbound.data import Profile
from factbound.data.dataset import LINK, PROFILE
from factbound.errors import InputError
from factbound.run.folder import Record, fresh_folder


class Folders:
    def __init__(self, named: Sequence[Location]) -> None:
        self.roots = [expanded(folder).resolve() for folder in named or ["."]]
        if missing := [root for root in self.roots if not root.is_dir()]:
            raise InputError(f"{missing[0]} is not a folder. Name the folders that hold the data.")

    def data(self, names: Sequence[str]) -> list[Path]:
        paths = [self._inside(name) for name in names]
        for file in (self._inside(file) for path in paths for file in (path, *read_with(path))):
            # Its documents, findings and private folder hold the real personal values.
            if any((folder / PROFILE).exists() for folder in (file, *file.parents)):
                raise InputError(f"{file} belongs to a run, and is not data. Name the files that the run read.")
        return paths

    def new_run(self, name: str | None) -> Path:
        return self._inside(name or fresh_folder(DEFAULT_PARENT))

    def run(self, name: str) -> Path:
        """A run's folder, if all that it holds and points at is inside too."""
        folder = self._inside(name)
        for path in _contents(folder):
            self._inside(path)
        named_columns = Record.read(folder).settings.reading.get("columns")
        if (folder / LINK).exists():
            raise InputError("That run reads a database, which is outside the folders. Use `factbound verify`.")
        for source in filter(None, [named_columns, *_read_in_place(folder)]):
            self._inside(Path(str(source)).absolute())
        return folder

    def _inside(self, name: Location) -> Path:
        """With links and `..` resolved. A relative path starts at the first folder."""
        text = os.fspath(name)
        if "://" in text or "\0" in text:
            raise InputError("Only files and folders can be named here, not a URL.")
        path = Path(os.path.realpath(self.roots[0] / text))
        if not any(path.is_relative_to(root) for root in self.roots):
            raise InputError(f"{text} leads outside the folders of this server: {', '.join(map(str, self.roots))}.")
        return path


def _contents(folder: Path) -> Iterable[Path]:
    for path in folder.rglob("*"):
        if path.is_symlink() and path.is_dir():
            raise InputError(f"{path} links to another folder. Name a run that holds its own files.")
        yield path


def _read_in_place(run: Path) -> list[str | None]:
    try:
        return [table.in_place for table in Profile.model_validate_json((run / PROFILE).read_bytes()).tables]
    except (OSError, ValueError) as error:
        raise InputError(f"{run} holds no readable tables. Name the folder of an earlier run.") from error
