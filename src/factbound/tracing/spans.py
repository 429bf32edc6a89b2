"""A span for each command and each of its stages. The agents' spans, which Strands makes, fall under them."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from opentelemetry import trace

from factbound.tracing.export import start_if_configured
from factbound.tracing.privacy import discreet, withholding

_stage = ContextVar[ExitStack | None]("stage", default=None)


@contextmanager
def traced(command: str) -> Iterator[None]:
    """Also a decorator."""
    start_if_configured()
    with withholding(), _span(f"factbound {command}"), ExitStack() as stage:
        token = _stage.set(stage)
        try:
            yield
        finally:
            _stage.reset(token)


def begin_stage(name: str) -> None:
    if stage := _stage.get():
        stage.close()
        stage.enter_context(_span(name))


def end_stage() -> None:
    if stage := _stage.get():
        stage.close()


def annotate(attributes: dict[str, Any]) -> None:
    """Adds to the span that is under way."""
    if _stage.get():
        trace.get_current_span().set_attributes({key: value for key, value in attributes.items() if value is not None})


@contextmanager
def _span(name: str) -> Iterator[None]:
    with trace.use_span(discreet(trace.get_tracer("factbound")).start_span(name), end_on_exit=True):
        yield
