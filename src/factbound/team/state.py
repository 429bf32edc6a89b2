"""What the agents of one run share: the last message, the clues, the plan and a short history."""

from collections import deque
from dataclasses import dataclass, field

from factbound.run.events import StepStatus
from factbound.team.briefs.text import clip, one_line

_BOXES: dict[StepStatus, str] = {"open": " ", "working": " ", "done": "x", "failed": "!"}


@dataclass
class Step:
    number: int
    task: str
    after: list[int]
    status: StepStatus = "open"
    attempts: int = 0
    reason: str = ""
    """Why it failed, as the report will say."""

    @property
    def origin(self) -> str:
        return f"step {self.number}"


@dataclass
class Plan:
    steps: list[Step] = field(default_factory=list)
    validation: StepStatus = "open"
    report: StepStatus = "open"

    @property
    def open_steps(self) -> list[Step]:
        return [step for step in self.steps if step.status in ("open", "working")]

    def leading_to(self, origin: str) -> list[Step]:
        """That step and all that it follows, directly or not."""
        wanted = {step.number for step in self.steps if step.origin == origin}
        for step in reversed(self.steps):
            if step.number in wanted:
                wanted.update(step.after)
        return [step for step in self.steps if step.number in wanted]

    def items(self) -> list[tuple[str, StepStatus]]:
        steps = [(_described(step), step.status) for step in self.steps]
        return [*steps, ("Validate the facts", self.validation), ("Write the report", self.report)]

    def checklist(self, width: int = 10_000) -> str:
        return "\n".join(f"- [{_BOXES[status]}] {one_line(text, width)}" for text, status in self.items())


def _described(step: Step) -> str:
    after = f"(after {', '.join(map(str, step.after))}) " if step.after else ""
    return f"{step.number}. {after}{step.task}" + (f" Failed: {step.reason}" if step.reason else "")


@dataclass
class SharedState:
    last_message: str = ""
    clues: dict[str, str] = field(default_factory=dict)
    plan: Plan = field(default_factory=Plan)
    history: deque[str] = field(default_factory=lambda: deque(maxlen=10))

    def note(self, author: str, reply: str) -> None:
        self.last_message = self.clues[author] = reply
        self.history.append(f"{author}: {one_line(reply.partition(chr(10))[0], 60)}")

    def clues_of(self, authors: list[str], budget: int) -> str:
        """These authors' clues, each cut to its share of the budget."""
        known = [author for author in authors if author in self.clues]
        return "\n".join(f"{author}: {clip(self.clues[author], budget // len(known))}" for author in known)
