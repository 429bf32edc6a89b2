"""What happens in a run, as one typed stream for the log and for every display."""

import threading
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from factbound.run.files import append_line
from factbound.tracing import spans

Status = Literal["running", "waiting", "done", "answered", "failed", "interrupted"]
StepStatus = Literal["open", "working", "done", "failed"]


class _Event(BaseModel):
    at: datetime = Field(default_factory=lambda: datetime.now(UTC))


class Stage(_Event):
    kind: Literal["stage"] = "stage"
    name: str


class Notice(_Event):
    kind: Literal["notice"] = "notice"
    text: str


class Checklist(_Event):
    kind: Literal["checklist"] = "checklist"
    items: list[tuple[str, StepStatus]]


class AgentTurn(_Event):
    kind: Literal["agent"] = "agent"
    agent: str
    working: bool


class ModelCall(_Event):
    """One attempt, whether or not it gave a reply."""

    kind: Literal["model_call"] = "model_call"
    agent: str
    role: str
    model: str
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    cost_usd: float | None = 0.0
    error: str | None = None


class ToolCall(_Event):
    kind: Literal["tool_call"] = "tool_call"
    agent: str
    tool: str
    error: str | None = None


class Ended(_Event):
    kind: Literal["ended"] = "ended"
    status: Status
    error: str | None = None


Event = Stage | Notice | Checklist | AgentTurn | ModelCall | ToolCall | Ended
Listener = Callable[[Event], None]


class Events:
    def __init__(self, log: Path, listener: Listener | None = None) -> None:
        self._log = log
        self._listener = listener
        self._lock = threading.Lock()

    def emit(self, event: Event) -> None:
        with self._lock:
            try:
                append_line(self._log, event.model_dump_json())
            except OSError:
                if not isinstance(event, Ended):  # How a command ended must not change because it cannot be logged.
                    raise
            _trace(event)
            if self._listener:
                self._listener(event)


def _trace(event: Event) -> None:
    match event:
        case Stage(name=name):
            spans.begin_stage(name)
        case ModelCall(role=role, model=model, cost_usd=cost):
            spans.annotate({"factbound.role": role, "gen_ai.request.model": model, "factbound.cost_usd": cost})
        case Ended(status=status):
            spans.end_stage()
            spans.annotate({"factbound.status": status})
