"""Sets up the export that the standard OTEL variables ask for."""

import logging
import os
import sys
import threading
from typing import TYPE_CHECKING

from opentelemetry import trace

if TYPE_CHECKING:
    from opentelemetry.sdk.trace.export import SpanExporter

_log = logging.getLogger(__name__)
_setting_up = threading.Lock()


def start_if_configured() -> None:
    """A provider that a host program has set is left as it is."""
    with _setting_up:
        if isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider) and (exporter := _exporter()):
            _install(exporter)


def flush() -> None:
    """For a process that may be ended without warning."""
    if force_flush := getattr(trace.get_tracer_provider(), "force_flush", None):
        force_flush()


def _exporter() -> "SpanExporter | None":
    kind = os.environ.get("OTEL_TRACES_EXPORTER") or ("otlp" if _otlp_setting("ENDPOINT") else "none")
    if kind == "none" or os.environ.get("OTEL_SDK_DISABLED", "").lower() == "true":
        return None
    if kind == "console":
        from opentelemetry.sdk.trace.export import ConsoleSpanExporter

        return ConsoleSpanExporter(out=sys.stderr)
    if kind != "otlp" or _otlp_setting("PROTOCOL") not in (None, "http/protobuf"):
        _log.warning("No traces are sent. Set OTEL_TRACES_EXPORTER to console, or to otlp over http/protobuf.")
        return None
    try:
        from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
    except ImportError:
        _log.warning("No traces are sent. Install Factbound with its `otlp` extra.")
        return None
    return OTLPSpanExporter()


def _otlp_setting(name: str) -> str | None:
    return os.environ.get(f"OTEL_EXPORTER_OTLP_TRACES_{name}") or os.environ.get(f"OTEL_EXPORTER_OTLP_{name}") or None


def _install(exporter: "SpanExporter") -> None:
    from opentelemetry.sdk.resources import SERVICE_NAME, OTELResourceDetector, Resource
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import BatchSpanProcessor

    provider = TracerProvider(
        resource=Resource.create({SERVICE_NAME: "factbound"}).merge(OTELResourceDetector().detect())
    )
    provider.add_span_processor(BatchSpanProcessor(exporter))
    trace.set_tracer_provider(provider)
