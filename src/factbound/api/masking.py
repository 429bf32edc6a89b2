"""Data and results for a reader that is a model: pseudonyms stay where the owner would see real values."""

from pathlib import Path

from factbound.api.opening import open_ledger, read_draft, stored_brief
from factbound.data import Dataset, Pseudonyms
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


def masked_text(run: Path, text: str) -> str:
    return Pseudonyms(run / PRIVATE).hide(text)


def masked_report(run: Path) -> str:
    """A finished report's words, without its tables and charts."""
    with open_ledger(run, Dataset.open(run), store.load(run)) as ledger:
        keep_pseudonyms(ledger)
        blocks, _ = audited_blocks(read_draft(run), ledger, stored_brief(ledger, Record.read(run)))
        return plain_text(block for block in blocks.blocks if not isinstance(block, Table | Chart | Picture))
