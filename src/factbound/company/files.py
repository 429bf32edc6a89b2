"""Finds the definitions file, and keeps a run's own copy of it."""

import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from factbound.company.binding import NotApplicable, bind
from factbound.company.definitions import Definitions, parse
from factbound.data import Dataset
from factbound.data.dataset import PRIVATE
from factbound.data.encoding import read_text
from factbound.data.sources import COMPANY_FILE
from factbound.errors import InputError
from factbound.run.files import write_whole


@dataclass(frozen=True)
class DefinitionsFile:
    path: Path
    text: str
    definitions: Definitions

    @classmethod
    def read(cls, path: Path) -> "DefinitionsFile":
        try:
            text = read_text(path)
            return cls(path, text, parse(text))
        except OSError as error:
            raise InputError(f"{path} cannot be read ({error.strerror}). Check the path of the definitions.") from None
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def keep(self, folder: Path, dataset: Dataset) -> None:
        """Copies the file once its formulas are known to run. One that names a person goes with the private files."""
        for metric in self.definitions.metrics.values():
            try:
                with suppress(NotApplicable):
                    bind(metric.name, self.definitions, dataset)
            except InputError as error:
                raise InputError(f"{self.path}: {error}") from None
        is_personal = dataset.pseudonyms.hide(self.text) != self.text
        write_whole((folder / PRIVATE if is_personal else folder) / COMPANY_FILE, self.text)


def find(named: str | os.PathLike[str] | None, sources: Sequence[str]) -> DefinitionsFile | None:
    """The file that the user named, or else the one beside the data."""
    if named is not None:
        return DefinitionsFile.read(Path(named).expanduser())
    paths = [Path(source).expanduser() for source in sources if "://" not in source]
    beside = [(path if path.is_dir() else path.parent) / COMPANY_FILE for path in paths]
    found = {file.text: file for path in beside if path.is_file() for file in [DefinitionsFile.read(path)]}
    if len(found) > 1:
        listed = " and ".join(str(file.path) for file in found.values())
        raise InputError(f"{listed} differ. Name the one to use with --definitions.")
    return next(iter(found.values()), None)


def kept(folder: Path) -> DefinitionsFile | None:
    copies = (folder / COMPANY_FILE, folder / PRIVATE / COMPANY_FILE)
    return next((DefinitionsFile.read(path) for path in copies if path.is_file()), None)


def for_refresh(named: str | os.PathLike[str] | None, sources: Sequence[str], earlier: Path) -> DefinitionsFile | None:
    """A new file, or else the earlier run's. The report's formulas run again as they are, so no metric may change."""
    new, old = find(named, sources), kept(earlier)
    if not (new and old):
        return new or old
    for key, metric in new.definitions.metrics.items():
        if old.definitions.metrics.get(key, metric).formula != metric.formula:
            raise InputError(
                f"{new.path}: The formula of {metric.name} is not the one that the last report used. "
                f"Make a new report, or refresh with --definitions {old.path}."
            )
    return new
