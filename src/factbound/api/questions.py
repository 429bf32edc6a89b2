"""`ask`: short answers that cite facts."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, Unpack

from factbound.api import options as given
from factbound.api.opening import open_ledger, scratch_folder
from factbound.api.options import Analysing, Data
from factbound.data import load
from factbound.errors import InputError
from factbound.ledger import Ledger
from factbound.reports.compile import Brief, audited_blocks
from factbound.reports.plaintext import plain_text
from factbound.run.events import Events, Listener
from factbound.run.folder import EVENTS
from factbound.run.settings import NO_MODEL


@dataclass(frozen=True)
class CitedFact:
    citation: int
    id: str
    description: str
    value: Any
    formula: str


@dataclass(frozen=True)
class Answer:
    question: str
    answer: str
    facts: list[CitedFact]


def ask(data: Data, question: str, *, on_event: Listener | None = None, **options: Unpack[Analysing]) -> Answer:
    """Answers one question."""
    with conversation(data, on_event=on_event, **options) as follow_up:
        return follow_up(question)


@contextmanager
def conversation(
    data: Data, *, on_event: Listener | None = None, **options: Unpack[Analysing]
) -> Iterator[Callable[[str], Answer]]:
    """Gives a function that answers questions, each in the light of those before it."""
    given.require_known(options, Analysing)
    models = given.models(options)
    if models.default == NO_MODEL:
        raise InputError("A question needs a model. Name one with --model, or query the data with `factbound sql`.")
    from factbound.team.answering import Answering
    from factbound.team.loop import Loop
    from factbound.team.workspace import Workspace

    with (
        scratch_folder() as folder,
        open_ledger(folder, load(given.sources(data), folder, given.read_options(options))) as ledger,
        Loop() as loop,
    ):
        work = Workspace(ledger, Events(folder / EVENTS, on_event), models, Brief())
        answering = Answering(work)

        def answer(question: str) -> Answer:
            if not question.strip():
                raise InputError("The question is empty. Give one with -q.")
            work.brief = Brief(given.language(None, question, ""), ledger.dataset.pseudonyms.hide(question))
            return _answer(question, loop.wait(answering.ask(work.brief.request)), ledger, work.brief)

        yield answer


def _answer(question: str, draft: str, ledger: Ledger, brief: Brief) -> Answer:
    blocks, prose = audited_blocks(draft, ledger, brief)
    reveal, cited = ledger.dataset.pseudonyms.reveal, prose.citations.by_fact

    def revealed(value: Any) -> Any:
        if isinstance(value, list):
            return [{column: revealed(cell) for column, cell in row.items()} for row in value]
        return reveal(value) if isinstance(value, str) else value

    inputs = [fact for fact in ledger.lineage(cited) if fact.id not in cited]
    facts = [
        CitedFact(number, fact.id, reveal(fact.description), revealed(fact.value), reveal(fact.formula))
        for number, fact in enumerate([*(citation.fact for citation in cited.values()), *inputs], 1)
    ]
    return Answer(question, plain_text(blocks.blocks), facts)
