"""Opens what a command works on: a run's ledger and draft, or other data read like its own."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from factbound.api.options import Data, sources
from factbound.company import files
from factbound.company.applying import apply
from factbound.data import Dataset, ReadOptions, load
from factbound.errors import InputError
from factbound.ledger import Fact, Ledger
from factbound.reports.additions.company import CompanyPages
from factbound.reports.compile import Brief
from factbound.reports.document import plain
from factbound.reports.prose import Prose
from factbound.reports.publish import DRAFT
from factbound.run.events import Events, Notice
from factbound.run.folder import Record
from factbound.sandbox import Sandbox


@contextmanager
def open_ledger(folder: Path, dataset: Dataset, facts: Mapping[str, Fact] = {}) -> Iterator[Ledger]:
    with dataset, Sandbox(dataset.database) as sandbox:
        yield Ledger(folder, dataset, sandbox, facts)


def obey_definitions(ledger: Ledger, brief: Brief, events: Events) -> None:
    """Records the facts of the run's own copy, and tells the user what does not apply or does not reconcile."""
    if file := files.kept(ledger.folder):
        applied = apply(file.definitions, ledger, brief.lang)
        for text in applied.unused_texts("en"):
            events.emit(Notice(text=text))
        for warning in CompanyPages(ledger, Prose(ledger, Brief())).warnings():
            events.emit(Notice(text=ledger.dataset.pseudonyms.hide(plain(warning.text))))


def read_draft(folder: Path) -> str:
    try:
        return (folder / DRAFT).read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise InputError(f"{folder} has no {DRAFT} yet. Finish the run with `factbound resume`.") from None
    except UnicodeError:
        raise InputError(f"{folder / DRAFT} is not UTF-8. Save it again as UTF-8.") from None


def stored_brief(ledger: Ledger, record: Record) -> Brief:
    return Brief(record.settings.lang, ledger.dataset.pseudonyms.hide(record.request), by_person=True)


def read_like(data: Data, folder: Path, own: Dataset, record: Record) -> Dataset:
    """Other data, read as the run read its own: with its options, its table names and its pseudonyms."""
    options = ReadOptions.model_validate(record.settings.reading)
    if options.columns and not Path(options.columns).exists():
        options = options.model_copy(update={"columns": None})
    return load(sources(data), folder, options, key=own.pseudonyms.key, like=own.profile)
