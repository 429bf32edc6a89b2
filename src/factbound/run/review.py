"""A person's say on the plan."""

from collections.abc import Callable
from dataclasses import dataclass, field

from factbound.errors import FormulaError

MAX_CHANGES = 10
MAX_STEPS = 40


@dataclass(frozen=True)
class PlanStep:
    task: str
    after: list[int] = field(default_factory=list)


@dataclass(frozen=True)
class Proposal:
    steps: list[str]
    """The checklist, to be read."""
    changes_left: int
    plan: list[PlanStep]


Reviewer = Callable[[Proposal], str | list[PlanStep] | None]
"""Returns "" to approve the plan, the changes wanted, an edited plan to go on with, or None to keep waiting."""


def require_sound(steps: list[PlanStep]) -> list[PlanStep]:
    if len(steps) > MAX_STEPS:
        raise FormulaError(f"A plan has at most {MAX_STEPS} steps.")
    for number, step in enumerate(steps, 1):
        if not step.task.strip() or any(not 1 <= earlier < number for earlier in step.after):
            raise FormulaError(f"Step {number} needs a task, and its `after` may list only earlier steps.")
    return steps


class WaitingForReview(Exception):
    """Nobody has approved the plan yet."""
