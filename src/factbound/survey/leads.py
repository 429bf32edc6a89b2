"""What an analysis hands back: leads, each of which may turn into a finding."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field

from factbound.ledger import Cell, Fact
from factbound.survey.fields import Field, Group, Metric


@dataclass
class Finding:
    wording: str
    """A section of the catalogue, with a headline, a body and so on."""
    words: dict[str, str]
    """Draft source for that section's placeholders."""
    facts: list[Fact]
    chart: str = ""
    holds: str = ""
    """The condition under which the words are true."""
    p: Fact | None = None
    subject: Cell = None
    direction: float = 0
    remarks: list[str] = field(default_factory=list)
    """Further sentences, as draft source."""
    context: list[str] = field(default_factory=list)
    """Sentences without which it would mislead, so they follow it to page one."""
    is_actionable: bool = True

    @property
    def evidence(self) -> list[Fact]:
        return [*self.facts, self.p] if self.p else self.facts


@dataclass
class Lead:
    """Something that the screening saw. `confirm` puts it to the engine, and records the facts."""

    kind: str
    fields: list[Field]
    importance: float
    confirm: Callable[[], Finding | None]
    metric: Metric | None = None
    group: Group | None = None
    p: float = 1
    story: Hashable = None
    """Leads of one metric with the same story are rival accounts. Those of related metrics echo each other."""
    sign: float = 0
    covers: tuple[Metric, ...] = ()
    """Metrics whose course over time this lead tells in full."""
    echoes: list[Metric] = field(default_factory=list)
