"""A person's say on the plan."""

from collections.abc import Callable
from dataclasses import dataclass

MAX_CHANGES = 10


@dataclass(frozen=True)
class Proposal:
    steps: list[str]
    changes_left: int


Reviewer = Callable[[Proposal], str | None]
"""Returns "" to approve the plan, the changes wanted, or None to leave the run waiting."""


class WaitingForReview(Exception):
    """Nobody has approved the plan yet."""
