"""Data and results for a reader that is a model: pseudonyms stay where the owner would see real values."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Unpack

from factbound.api.opening import open_ledger, read_draft, scratch_folder, stored_brief
from factbound.api.options import Data, Reading, read_options, sources
from factbound.data import Dataset, Pseudonyms, load
from factbound.data.dataset import PRIVATE
from factbound.ledger import Ledger, store
from factbound.reports.compile import audited_blocks
from factbound.reports.document import Chart, Picture, Table
from factbound.reports.plaintext import plain_text
from factbound.run.folder import Record


class _OneWay(Pseudonyms):
    def __init__(self, ledger: Ledger) -> None:
        super().__init__(ledger.folder / PRIVATE)
        self._both_ways = ledger.dataset.pseudonyms

    def hide(self, text: str) -> str:
        return self._both_ways.hide(text)

    def reveal(self, text: str) -> str:
        return text


def keep_pseudonyms(ledger: Ledger) -> None:
    """Nothing that is written from this ledger gets its real values back."""
    ledger.dataset.pseudonyms = _OneWay(ledger)


@contextmanager
def masked_tables(data: Data, key: bytes, **options: Unpack[Reading]) -> Iterator[Dataset]:
    """The tables as agents see them. One key gives the same pseudonyms each time."""
    with scratch_folder() as folder, load(sources(data), folder, read_options(options), key=key) as dataset:
        yield dataset


def masked_text(run: Path, text: str) -> str:
    return Pseudonyms(run / PRIVATE).hide(text)


def masked_report(run: Path) -> str:
    """A finished report's words, without its tables and charts."""
    with open_ledger(run, Dataset.open(run), store.load(run)) as ledger:
        keep_pseudonyms(ledger)
        blocks, _ = audited_blocks(read_draft(run), ledger, stored_brief(ledger, Record.read(run)))
        return plain_text(block for block in blocks.blocks if not isinstance(block, Table | Chart | Picture))
