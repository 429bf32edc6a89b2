"""`ask`: short answers that cite facts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Unpack

from factbound.api import options as given
from factbound.api.kept import KeptTables
from factbound.api.masking import keep_pseudonyms
from factbound.api.opening import obey_definitions, open_ledger
from factbound.api.options import Analysing, Data, Location
from factbound.company import files
from factbound.data import load
from factbound.errors import InputError
from factbound.ledger import Fact, Ledger
from factbound.ledger.sql import compile_sql
from factbound.reports.additions.appendix import sample_notes
from factbound.reports.additions.company import CompanyPages
from factbound.reports.compile import Brief, audited_blocks
from factbound.reports.plaintext import plain_text
from factbound.run.events import Events, Listener
from factbound.run.files import explaining_full_disk
from factbound.run.folder import EVENTS
from factbound.run.scratch import scratch_folder
from factbound.run.settings import NO_MODEL
from factbound.tracing.spans import traced

if TYPE_CHECKING:
    from factbound.team.loop import Loop
    from factbound.team.workers.describing import Description
    from factbound.team.workspace import Workspace


@dataclass(frozen=True)
class CitedFact:
    citation: int
    id: str
    description: str
    value: Any
    formula: str
    sql: str | None
    """A query that gives the value by itself, with the facts that it reads written out."""


@dataclass(frozen=True)
class Answer:
    question: str
    answer: str
    facts: list[CitedFact]


def ask(
    data: Data,
    question: str,
    *,
    definitions: Location | None = None,
    real_values: bool = True,
    on_event: Listener | None = None,
    kept: KeptTables | None = None,
    **options: Unpack[Analysing],
) -> Answer:
    """Answers one question."""
    with conversation(
        data, definitions=definitions, real_values=real_values, on_event=on_event, kept=kept, **options
    ) as follow_up:
        return follow_up(question)


@contextmanager
def conversation(
    data: Data,
    *,
    definitions: Location | None = None,
    real_values: bool = True,
    on_event: Listener | None = None,
    kept: KeptTables | None = None,
    **options: Unpack[Analysing],
) -> Iterator[Callable[[str], Answer]]:
    """Gives a function that answers questions, each in the light of those before it.

    Without `real_values`, the answers keep the pseudonyms of personal values. `kept` is as for `report`.
    """
    company = files.find(definitions, given.sources(data))
    with _workspace(data, on_event, kept, options) as (work, loop):
        from factbound.team.workers.answering import Answering

        ledger = work.ledger
        if not real_values:
            keep_pseudonyms(ledger)
        if company:
            company.keep(ledger.folder, ledger.dataset)
        obey_definitions(ledger, work.brief, work.events)
        answering = Answering(work)

        @traced("ask")
        @explaining_full_disk("ask again")
        def answer(question: str) -> Answer:
            if not (question := given.text(question)):
                raise InputError("The question is empty. Give one with -q.")
            work.brief = Brief(given.language(None, question, ""), ledger.dataset.pseudonyms.hide(question))
            return _answer(question, loop.wait(answering.ask(work.brief.request)), ledger, work.brief)

        yield answer


@traced("describe")
def describe(
    data: Data, lang: str = "en", *, kept: KeptTables | None = None, **options: Unpack[Analysing]
) -> "Description":
    """A model's draft of what the columns mean, and requests that suit the data."""
    with _workspace(data, None, kept, options) as (work, loop):
        from factbound.team.workers.describing import describe_data

        work.brief = Brief(lang)
        return loop.wait(describe_data(work))


@contextmanager
def _workspace(
    data: Data, on_event: Listener | None, kept: KeptTables | None, options: Analysing
) -> Iterator[tuple["Workspace", "Loop"]]:
    given.require_known(options, Analysing)
    models = given.models(options)
    if models.default == NO_MODEL:
        raise InputError("A question needs a model. Name one with --model, or query the data with `factbound sql`.")
    from factbound.team.loop import Loop
    from factbound.team.workspace import Workspace

    with explaining_full_disk("run the same command again"), scratch_folder() as folder:
        dataset = (kept.load if kept else load)(given.sources(data), folder, given.read_options(options))
        with open_ledger(folder, dataset) as ledger, Loop() as loop:
            yield Workspace(ledger, Events(folder / EVENTS, on_event), models, Brief()), loop


def _answer(question: str, draft: str, ledger: Ledger, brief: Brief) -> Answer:
    blocks, prose = audited_blocks(draft, ledger, brief)
    text = plain_text([*blocks.blocks, *CompanyPages(ledger, prose).warnings()])
    reveal, cited = ledger.dataset.pseudonyms.reveal, prose.citations.by_fact

    def revealed(value: Any) -> Any:
        if isinstance(value, list):
            return [{column: revealed(cell) for column, cell in row.items()} for row in value]
        return reveal(value) if isinstance(value, str) else value

    def standalone(fact: Fact) -> str | None:
        if fact.kind != "sql":
            return None
        whole = compile_sql(fact.formula, ledger.dataset.profile, ledger.facts, expand=True).sql
        return reveal(whole if fact.uses else fact.formula)

    inputs = [fact for fact in ledger.lineage(cited) if fact.id not in cited]
    facts = [
        CitedFact(
            number, fact.id, reveal(fact.description), revealed(fact.value), reveal(fact.formula), standalone(fact)
        )
        for number, fact in enumerate([*(citation.fact for citation in cited.values()), *inputs], 1)
    ]
    return Answer(question, "\n\n".join([text, *sample_notes(ledger, cited, brief.lang)]), facts)
