"""A job's record, job.json."""

import secrets
from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import AwareDatetime, BaseModel, Field

from factbound.run.review import PlanStep

FORMAT = 1
ID = "[0-9a-f]{16}"
JobStatus = Literal["queued", "working", "waiting", "done", "answered", "failed", "cancelled"]
BUSY = ("queued", "working")


def new_id() -> str:
    return secrets.token_hex(8)


class Versioned(BaseModel):
    """Read first and alone, since a later format may change every other field."""

    format: int = FORMAT


class Decision(BaseModel):
    """A person's answer to the proposal that had this many changes left, and to no other."""

    changes_left: int
    answer: str | list[PlanStep]


class Job(Versioned, validate_assignment=True):
    id: str = Field(default_factory=new_id)
    created: AwareDatetime = Field(default_factory=lambda: datetime.now(UTC))
    upload: str
    name: str
    request: str = ""
    lang: str | None = None
    approve_plan: bool = False
    refreshes: str | None = None
    """The job whose report this one rebuilds."""

    status: JobStatus = "queued"
    turn: int = 0
    """How often it has been queued. Each turn is one workflow."""
    options: dict[str, Any] = {}
    decision: Decision | None = None
    instruction: str = ""
    """Set while a revision is wanted."""
    versions: int = 0

    plan: list[PlanStep] = []
    changes_left: int = 0
    message: str = ""
    """The error, or the answer to small talk."""
    seconds: float = 0

    def update(self, **changes: Any) -> None:
        for name, value in changes.items():
            setattr(self, name, value)

    def end_turn(self, **outcome: Any) -> None:
        self.update(**outcome)
        if self.instruction:  # A revision that fails or is cancelled leaves the finished report as it was.
            self.update(status="done", instruction="")
