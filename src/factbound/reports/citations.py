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
        self.by_fact: dict[str, Citation] = {}

    def cite(self, fact: Fact) -> Citation:
        if fact.id not in self.by_fact:
            self._check(fact)
            self.by_fact[fact.id] = Citation(len(self.by_fact) + 1, fact)
        return self.by_fact[fact.id]

    def _check(self, fact: Fact) -> None:
        for part in self._ledger.lineage([fact.id]):
            subject = fact.id if part.id == fact.id else f"{fact.id} rests on {part.id}, which"
            if part.rederivation == "disputed":
                raise FormulaError(f"{subject} is disputed: the Validator got another value. Leave it out.")
            if part.replay == "failed":
                raise FormulaError(f"{subject} failed its replay: its formula gives another value. Leave it out.")
