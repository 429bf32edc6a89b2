"""The choice between files, which are copied into the run, and a database, which is read where it is."""

from collections.abc import Sequence
from pathlib import Path

from factbound.data import loading
from factbound.data.dataset import Dataset
from factbound.data.engines.address import URL
from factbound.data.options import ReadOptions
from factbound.data.profile import Profile
from factbound.errors import InputError

_DEFAULTS = ReadOptions()


def load(
    sources: Sequence[str],
    folder: Path,
    options: ReadOptions = _DEFAULTS,
    *,
    pseudonymise: bool = True,
    key: bytes | None = None,
    like: Profile | None = None,
) -> Dataset:
    """Make the tables of a run in `folder`, from files and folders or from one database URL."""
    if not any(map(URL.match, sources)):
        return loading.load(sources, folder, options, pseudonymise=pseudonymise, key=key, like=like)
    if len(sources) > 1:
        raise InputError("A database URL cannot be mixed with other data. Give one URL, or only files.")
    from factbound.data.engines.attaching import attach

    return attach(sources[0], folder, options, pseudonymise=pseudonymise, key=key)
