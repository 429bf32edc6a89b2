"""Keeps prompts and data out of spans.

Strands' own redaction is not enough. It is read once for the whole process, perhaps by a host program's agent before
ours, and it leaves the text of errors in, which quotes queries and cells.
"""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from opentelemetry import trace
from opentelemetry.trace import Span, Status, StatusCode, Tracer

CAPTURE = "OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT"
_HARMLESS = re.compile(
    r"factbound\..+|error\.type|event_loop\..+|gen_ai\.(usage|server|event)\..+"
    r"|gen_ai\.(system|(operation|provider|agent|tool)\.name|request\.model|tool\.status)"
)
_is_ours = ContextVar("is_ours", default=False)


@contextmanager
def withholding() -> Iterator[None]:
    """Marks the spans that start in this block as Factbound's. A host program's own agents are traced as before."""
    token = _is_ours.set(True)
    try:
        yield
    finally:
        _is_ours.reset(token)


def discreet(tracer: Tracer) -> Tracer:
    return tracer if isinstance(tracer, _DiscreetTracer) else _DiscreetTracer(tracer)


class _DiscreetTracer(trace.NoOpTracer):
    def __init__(self, tracer: Tracer) -> None:
        self._tracer = tracer

    def start_span(self, *arguments: Any, **options: Any) -> Span:
        if not _is_ours.get() or os.environ.get(CAPTURE, "").lower() == "true":
            return self._tracer.start_span(*arguments, **options)
        attributes = options.pop("attributes", None) or {}
        span = _DiscreetSpan(self._tracer.start_span(*arguments, **options))
        span.set_attributes(attributes)
        return span


class _DiscreetSpan(trace.NonRecordingSpan):
    """Passes on names, counts and times. Its base drops the rest: events, and exceptions with their messages."""

    def __init__(self, span: Span) -> None:
        super().__init__(span.get_span_context())
        self._span = span

    def is_recording(self) -> bool:
        return self._span.is_recording()

    def set_attribute(self, key: str, value: Any) -> None:
        self.set_attributes({key: value})

    def set_attributes(self, attributes: Mapping[str, Any]) -> None:
        self._span.set_attributes({key: value for key, value in attributes.items() if _HARMLESS.fullmatch(key)})

    def set_status(self, status: Status | StatusCode, description: str | None = None) -> None:
        self._span.set_status(status.status_code if isinstance(status, Status) else status)

    def end(self, end_time: int | None = None) -> None:
        self._span.end(end_time)
