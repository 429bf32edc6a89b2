"""`verify` and `render`: work on a finished run, with no model."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from factbound.api.opening import open_ledger, read_draft, read_like, stored_brief
from factbound.api.options import Data, Location, require_formats
from factbound.data import Dataset, Profile
from factbound.ledger import Ledger, replay, store
from factbound.reports.compile import Rejected, compile_draft
from factbound.reports.inspection import differences
from factbound.reports.publish import DRAFT, publish
from factbound.reports.templates import keep_template, read_template
from factbound.run.files import explaining_full_disk
from factbound.run.folder import Record, locked
from factbound.run.scratch import scratch_folder


@dataclass(frozen=True)
class Verification:
    facts: int
    changed_data: list[str]
    """How the tables differ from those that the run read."""
    wrong_facts: dict[str, str]
    """Facts whose formulas no longer give the stored value, each with the difference."""
    wrong_figures: list[str]
    """Where the draft or a document departs from the ledger."""
    not_replayed: list[str]
    """Facts made by scripts, where scripts cannot be confined."""

    @property
    def ok(self) -> bool:
        return not (self.changed_data or self.wrong_facts or self.wrong_figures)


def verify(run: Location, data: Data | None = None) -> Verification:
    """Runs every formula again, on the run's own tables or on `data`, and checks the report against the results."""
    folder = Path(run)
    record, facts = Record.read(folder), store.load(folder)
    with Dataset.open(folder) as own, scratch_folder() as scratch:
        with open_ledger(
            folder, read_like(data, scratch, own, record) if data else Dataset.open(folder), facts
        ) as ledger:
            changed = list(_changes(own.profile, ledger.dataset))
            failures = replay(ledger, facts.values(), recheck=True)
            skipped = [fact.id for fact in ledger.facts.values() if fact.replay == "skipped"]
        with open_ledger(folder, own, facts) as stored:
            return Verification(len(facts), changed, failures, _wrong_figures(stored, record), skipped)


@explaining_full_disk("run the same command again")
def render(run: Location, formats: Sequence[str] | None = None, *, template: Location | None = None) -> list[Path]:
    """Audits report.md, which a person may have edited, and writes the documents again."""
    folder, company_file = Path(run), read_template(template)
    chosen = require_formats(formats) if formats else None
    with replayed(folder) as (ledger, record):
        keep_template(company_file, folder)
        return publish(read_draft(folder), ledger, stored_brief(ledger, record), chosen or record.settings.formats)


@contextmanager
def replayed(folder: Path) -> Iterator[tuple[Ledger, Record]]:
    """A run, locked and ready for its documents to be written again."""
    Record.read(folder)  # Before the lock, which would leave a file in a folder that is no run.
    with locked(folder), open_ledger(folder, Dataset.open(folder), store.load(folder)) as ledger:
        # The ledger is a file that anyone may have edited, so its own word on earlier replays counts for nothing.
        replay(ledger, ledger.facts.values(), recheck=True)
        yield ledger, Record.read(folder)


def _changes(expected: Profile, dataset: Dataset) -> Iterator[str]:
    digests = dataset.digest()
    for table in expected.tables:
        if table.name not in digests:
            yield f"The table {table.name} ({table.source}) is missing."
        elif digests[table.name] != table.digest:
            yield f"The table {table.name} is not what the run read from {table.source}."


def _wrong_figures(ledger: Ledger, record: Record) -> list[str]:
    draft = read_draft(ledger.folder)
    try:
        compiled = compile_draft(draft, ledger, stored_brief(ledger, record))
    except Rejected as rejection:
        return [f"{DRAFT}: {problem}" for problem in rejection.problems]
    return list(differences(draft, compiled, ledger.folder))
