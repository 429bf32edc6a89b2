"""Which facts a report cites, numbered in order of first use."""

from dataclasses import dataclass, field

from factbound.errors import FormulaError
from factbound.ledger import Fact, Ledger
from factbound.ledger.cells import Cells


@dataclass(frozen=True)
class Figure:
    """One figure as it stands in the text."""

    address: str
    text: str
    cells: Cells


@dataclass
class Citation:
    number: int
    fact: Fact
    figures: list[Figure] = field(default_factory=list)


class Citations:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger = ledger
        self._shown: dict[str, Citation] = {}
        self._tested: dict[str, Fact] = {}

    @property
    def by_fact(self) -> dict[str, Citation]:
        """Facts that only conditions read come last, so that the marks that a reader meets count up from 1."""
        unseen = [fact for fact in self._tested.values() if fact.id not in self._shown]
        return self._shown | {fact.id: Citation(at, fact) for at, fact in enumerate(unseen, len(self._shown) + 1)}

    def cite(self, fact: Fact) -> Citation:
        if fact.id not in self._shown:
            self.rely_on(fact)
            self._shown[fact.id] = Citation(len(self._shown) + 1, fact)
        return self._shown[fact.id]

    def rely_on(self, fact: Fact) -> None:
        if fact.id not in self._tested:
            self._check(fact)
            self._tested[fact.id] = fact

    def _check(self, fact: Fact) -> None:
        for part in self._ledger.lineage([fact.id]):
            subject = fact.id if part.id == fact.id else f"{fact.id} rests on {part.id}, which"
            if part.rederivation == "disputed":
                raise FormulaError(f"{subject} is disputed: the Validator got another value. Leave it out.")
            if part.replay == "failed":
                raise FormulaError(f"{subject} failed its replay: its formula gives another value. Leave it out.")
