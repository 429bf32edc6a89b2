"""`refresh` and `revise`: a finished report, on new data or with changes."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from factbound.api import options as given
from factbound.api.opening import obey_definitions, open_ledger, read_draft, read_like, stored_brief
from factbound.api.options import Data, Location, Modelling, Reading
from factbound.api.running import Run
from factbound.company import files
from factbound.data import Dataset, ReadOptions
from factbound.data.privacy.detection import is_named
from factbound.errors import InputError
from factbound.ledger import store
from factbound.refreshing.rebuild import rebuild
from factbound.reports.publish import DRAFT, publish
from factbound.reports.templates import keep_template, kept_template
from factbound.run.events import Ended, Events, Listener, Stage
from factbound.run.files import explaining_full_disk, write_whole
from factbound.run.folder import EVENTS, Record, claimed, locked
from factbound.run.settings import NO_MODEL
from factbound.run.usage import Usage
from factbound.run.versions import earlier_versions, is_being_replaced, new_version
from factbound.tracing.spans import traced


def _finished(folder: Path) -> Record:
    record = Record.read(folder)
    if is_being_replaced(folder):
        with locked(folder):  # Taking the lock undoes a revision that was killed.
            record = Record.read(folder)
    if record.status != "done":
        raise InputError(f"{folder} holds no finished report. Finish it with `factbound resume`.")
    return record


def _require_still_hidden(personal: Sequence[str], revealed: Sequence[str], dataset: Dataset) -> None:
    """A new --personal replaces the earlier one, which must not lay a column open unnoticed."""
    for table in dataset.profile.tables:
        for name in (column.name for column in table.columns if not column.personal):
            if is_named(personal, table.name, name) and not is_named(revealed, table.name, name):
                raise InputError(f'The last report treated "{name}" as personal. Name it with --personal or --reveal.')


@traced("refresh")
@explaining_full_disk("run the same command again")
def refresh(
    run: Location,
    data: Data,
    *,
    out: Location,
    definitions: Location | None = None,
    on_event: Listener | None = None,
    **options: Unpack[Reading],
) -> Run:
    """The same report on new data, with a section on what changed. It calls no model."""
    earlier, folder = Path(run), Path(out)
    given.require_known(options, Reading)
    record, last_draft = _finished(earlier), read_draft(earlier)
    company = files.for_refresh(definitions, given.sources(data), earlier)
    last_reading = ReadOptions.model_validate(record.settings.reading)
    reading = {**record.settings.reading, **given.read_options(options).model_dump(exclude_defaults=True)}
    record.settings = record.settings.model_copy(update={"reading": reading})
    with (
        open_ledger(earlier, Dataset.open(earlier), store.load(earlier)) as old,
        claimed(folder),
        open_ledger(folder, read_like(data, folder, old.dataset, record)) as ledger,
    ):
        _require_still_hidden(last_reading.personal, options.get("reveal") or (), ledger.dataset)
        events, brief = Events(folder / EVENTS, on_event), stored_brief(ledger, record)
        events.emit(Stage(name="Running the formulas on the new data"))
        if company:
            company.keep(folder, ledger.dataset)
        obey_definitions(ledger, brief, events)
        draft = rebuild(last_draft, old, ledger, brief)
        write_whole(folder / DRAFT, draft)
        keep_template(kept_template(earlier), folder)
        documents = publish(draft, ledger, brief, record.settings.formats)
        Usage().write(folder)
        record.sources = [dict(source) for source in ledger.dataset.profile.sources]
        record.write(folder)
        events.emit(Ended(status="done"))
        return Run(folder, "done", documents)


@traced("revise")
@explaining_full_disk("run the same command again")
def revise(run: Location, instruction: str, *, on_event: Listener | None = None, **options: Unpack[Modelling]) -> Run:
    """Has the Reporter change a finished report. The earlier version is kept, and stays in place if this fails."""
    given.require_known(options, Modelling)
    folder = Path(run)
    earlier = _finished(folder).settings.models
    models = given.models(options, earlier if earlier.default != NO_MODEL else None)
    if models.default == NO_MODEL or not instruction.strip():
        raise InputError("A revision needs an instruction (-q) and a model (--model). Or edit report.md and render.")
    from factbound.team.teamwork import revise_draft

    with locked(folder), open_ledger(folder, Dataset.open(folder), store.load(folder)) as ledger:
        record, events = Record.read(folder), Events(folder / EVENTS, on_event)
        brief, number = stored_brief(ledger, record), earlier_versions(folder) + 1
        draft = revise_draft(ledger, events, models, brief, read_draft(folder), given.text(instruction), number)
        lang = given.language(None, re.sub(r"\{[^{}]*\}|@\w+[^|\n]*\|", " ", draft), "")
        record.settings = record.settings.model_copy(update={"lang": lang})
        with new_version(folder, draft):
            record.write(folder)
            documents = publish(draft, ledger, replace(brief, lang=lang), record.settings.formats)
        events.emit(Ended(status="done"))
        return Run(folder, "done", documents)
