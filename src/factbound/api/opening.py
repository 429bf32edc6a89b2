"""Opens what a command works on: a run's ledger, or data in a folder that is removed afterwards."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from factbound.data import Dataset
from factbound.ledger import Fact, Ledger
from factbound.sandbox import Sandbox


@contextmanager
def scratch_folder() -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="factbound-") as name:
        yield Path(name)


@contextmanager
def open_ledger(folder: Path, dataset: Dataset, facts: Mapping[str, Fact] = {}) -> Iterator[Ledger]:
    with dataset, Sandbox(dataset.database) as sandbox:
        yield Ledger(folder, dataset, sandbox, facts)
