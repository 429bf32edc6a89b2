"""`report` and `resume`: the main job, from data to documents."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Unpack

from factbound import sandbox
from factbound.api import options as given
from factbound.api.kept import KeptTables
from factbound.api.opening import obey_definitions, open_ledger
from factbound.api.options import Analysing, Data, Location, Modelling
from factbound.catalogue import say
from factbound.company import files
from factbound.data import Dataset, load
from factbound.errors import FactboundError, InputError, causes
from factbound.ledger import Ledger
from factbound.reports.compile import Brief
from factbound.reports.publish import DRAFT, document_path, publish
from factbound.reports.templates import keep_template, read_template
from factbound.run.events import Ended, Events, Listener, Notice, Stage, Status
from factbound.run.files import explaining_full_disk, write_whole
from factbound.run.folder import EVENTS, SENT, Record, claimed, fresh_folder, locked
from factbound.run.review import Reviewer, WaitingForReview
from factbound.run.settings import NO_MODEL, Settings
from factbound.run.usage import Usage
from factbound.survey import survey
from factbound.tracing.spans import traced

DEFAULT_FORMATS = ("docx", "html")
DEFAULT_PARENT = Path("runs")


@dataclass(frozen=True)
class Run:
    folder: Path
    status: Status
    """done; waiting, for plan review; or answered, where the request was only small talk."""
    documents: list[Path] = field(default_factory=list)
    answer: str = ""

    @property
    def usage(self) -> Usage:
        return Usage.read(self.folder)


@traced("report")
def report(
    data: Data,
    request: str = "",
    *,
    out: Location | None = None,
    lang: str | None = None,
    formats: Sequence[str] = DEFAULT_FORMATS,
    template: Location | None = None,
    definitions: Location | None = None,
    yes: bool = False,
    review: Reviewer | None = None,
    on_event: Listener | None = None,
    kept: KeptTables | None = None,
    **options: Unpack[Analysing],
) -> Run:
    """Analyses the data and writes the report. With a model, the plan needs `yes` or a `review` function.

    A server passes `kept`, so that files which it has read before are not read again.
    """
    given.require_known(options, Analysing)
    formats, company_file = given.require_formats(formats), read_template(template)
    models, reading, request = given.models(options), given.read_options(options), given.text(request)
    given.language(lang, request, "")
    company = files.find(definitions, given.sources(data))
    folder = Path(out) if out else fresh_folder(DEFAULT_PARENT)
    with (
        explaining_full_disk("run the same command again"),
        claimed(folder),
        (kept.load if kept else load)(given.sources(data), folder, reading) as dataset,
    ):
        keep_template(company_file, folder)
        if company:
            company.keep(folder, dataset)
        headers = " ".join(column.name for table in dataset.profile.tables for column in table.columns)
        settings = Settings(
            lang=given.language(lang, request, headers),
            formats=formats,
            models=models,
            approve_plan=yes,
            reading=reading.model_dump(),
        )
        request = dataset.pseudonyms.hide(request)
        record = Record(request=request, settings=settings, sources=[dict(s) for s in dataset.profile.sources])
        record.write(folder)
        return _carry_out(folder, record, dataset, review, on_event)


@traced("resume")
@explaining_full_disk("run the same command again")
def resume(
    run: Location,
    *,
    data: str | None = None,
    yes: bool = False,
    review: Reviewer | None = None,
    on_event: Listener | None = None,
    **options: Unpack[Modelling],
) -> Run:
    """Goes on with a stopped run, repeating no finished model call. `data` is its database's URL, with a password."""
    given.require_known(options, Modelling)
    folder = Path(run)
    Record.read(folder)
    with locked(folder):
        record = Record.read(folder)
        if record.status == "done":
            documents = [document_path(folder, format) for format in record.settings.formats]
            return Run(folder, "done", [path for path in documents if path.exists()])
        earlier = record.settings
        changes = {"models": given.models(options, earlier.models), "approve_plan": yes or earlier.approve_plan}
        record.settings = earlier.model_copy(update=changes)
        if record.settings.models.default == NO_MODEL != earlier.models.default:
            raise InputError("This run's work was done with a model. For a report with none, start a new run.")
        with Dataset.open(folder) as dataset:
            if data:
                dataset.reconnect(data)
            record.status, record.error = "running", None
            record.write(folder)
            return _carry_out(folder, record, dataset, review, on_event)


def sent(run: Location) -> Iterator[dict[str, Any]]:
    """Every request that the run sent to a model, in order, failed attempts included."""
    folder = Path(run)
    Record.read(folder)
    if (folder / SENT).exists():
        with (folder / SENT).open(encoding="utf-8") as log:
            # A kill can cut the last line short, before its request went out.
            yield from (json.loads(line) for line in log if line.endswith("\n"))


def _carry_out(
    folder: Path, record: Record, dataset: Dataset, review: Reviewer | None, listener: Listener | None
) -> Run:
    reviewer: Reviewer = (lambda _: "") if record.settings.approve_plan else review or (lambda _: None)
    events = Events(folder / EVENTS, listener)

    def end(status: Status, error: str | None = None) -> None:
        record.status, record.error = status, error
        record.write(folder)
        events.emit(Ended(status=status, error=error))

    go_on = f"`factbound resume {folder}`"
    with explaining_full_disk(f"go on with {go_on}"), open_ledger(folder, dataset) as ledger:
        try:
            Usage.read(folder).write(folder)
            run = _analyse(ledger, record, events, reviewer)
        except WaitingForReview:
            run = Run(folder, "waiting")
        except (Exception, KeyboardInterrupt) as error:
            with suppress(OSError):  # A record that still says "running" can be resumed as well.
                end(*_ending(error))
            if isinstance(error, FactboundError):
                raise FactboundError(f"{str(error).rstrip('.')} (the work so far is kept: {go_on}).") from error
            raise
        end(run.status)
        return run


def _ending(error: BaseException) -> tuple[Status, str | None]:
    # A library may turn Ctrl-C into an error of its own. DuckDB's keeps no trace of it but its words.
    if any(isinstance(cause, KeyboardInterrupt) or str(cause) == "Query interrupted" for cause in causes(error)):
        return "interrupted", None
    return "failed", str(error) if isinstance(error, FactboundError) else f"{type(error).__name__}: {error}"


def _analyse(ledger: Ledger, record: Record, events: Events, reviewer: Reviewer) -> Run:
    settings, folder = record.settings, ledger.folder
    has_model = settings.models.default != NO_MODEL
    brief = Brief(settings.lang, record.request)
    if has_model and (reason := sandbox.unavailable()):
        events.emit(Notice(text=f"Scripts cannot be confined here ({reason.rstrip('.')}), so the team works in SQL."))
    elif record.request and not has_model:
        events.emit(Notice(text=say("en", "team.not_interpreted")))
    for note in (note for table in ledger.dataset.profile.tables for note in table.notes if note.warning):
        events.emit(Notice(text=note.text()))
    events.emit(Stage(name="Surveying the data"))
    obey_definitions(ledger, brief, events)
    found = survey(ledger, brief)
    draft = found.draft
    if has_model:
        from factbound.team.teamwork import SmallTalk, draft_report

        outcome = draft_report(ledger, events, settings.models, brief, found.digest, reviewer)
        if isinstance(outcome, SmallTalk):
            return Run(folder, "answered", answer=outcome.answer)
        draft = outcome
    events.emit(Stage(name="Writing the documents"))
    write_whole(folder / DRAFT, draft)
    return Run(folder, "done", publish(draft, ledger, brief, settings.formats))
