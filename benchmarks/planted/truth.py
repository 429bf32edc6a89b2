"""What was planted, and whether an entry of findings.json reports it."""

import re
from dataclasses import dataclass
from typing import Any

Finding = dict[str, Any]
ANY = "*"


@dataclass(frozen=True)
class Effect:
    size: float
    unit: str
    z: float | None = None
    """The expected z of a test that knows where to look. A flaw in the data needs no test."""


@dataclass(frozen=True)
class Truth:
    roles: tuple[str, ...]
    effect: Effect
    subject: str | None = None
    direction: str | None = ANY
    keywords: str = ""
    """A flaw in the data is told by these words in the kind or headline. Any other pattern needs a p-value."""

    def reported_by(self, finding: Finding, roles: set[str]) -> bool:
        """`roles` are those of the finding's columns."""
        if not roles.issuperset(self.roles):
            return False
        if self.keywords:
            return bool(re.search(self.keywords, f"{finding['kind']} {finding['headline']}", re.IGNORECASE))
        return (
            finding["p_value"] is not None
            and self.subject in (ANY, finding["subject"])
            and self.direction in (ANY, finding["direction"])
        )


def direction(sign: int) -> str:
    return "up" if sign > 0 else "down"
