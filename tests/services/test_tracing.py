import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from customers import PRODUCT, orders
from model_server import Failure, Reply
from opentelemetry import trace
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from scripted_team import call, cli, fact, in_turn, revenue_facts, team
from strands import Agent, tool
from strands.models.openai import OpenAIModel

import factbound
from factbound.tracing import export
from factbound.tracing.privacy import CAPTURE

QUESTION = "How is the Zanzibar branch?"
# Its error quotes a cell, and Strands' own redaction leaves errors as they are.
MISTAKE = call("answer", facts=[fact("oops", "SELECT min(product)::INT FROM orders")])
ANSWER = call("answer", facts=revenue_facts(), text="Revenue was {revenue}.")
CONTENT = ("Zanzibar", PRODUCT, "SELECT", "You are the", "31000", "31,000")


@pytest.fixture
def data(tmp_path):
    (tmp_path / "orders.csv").write_text(orders())
    return tmp_path / "orders.csv"


@pytest.fixture
def host_spans(monkeypatch):
    """A host program that has a tracer of its own."""
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    monkeypatch.setattr(trace, "_TRACER_PROVIDER", provider)
    monkeypatch.setattr("strands.telemetry.tracer._tracer_instance", None)
    return lambda: "".join(span.to_json() for span in exporter.get_finished_spans())


@tool
def today():
    """The host program's own tool."""
    return "Monday"


class Collector(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.batches += ExportTraceServiceRequest.FromString(body).resource_spans
        self.send_response(200)
        self.end_headers()


def test_report_reaches_a_collector_as_one_trace_without_content(model_server, data, out, monkeypatch):
    model = model_server(team())
    with HTTPServer(("127.0.0.1", 0), Collector) as collector:
        collector.batches = []
        threading.Thread(target=collector.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OTEL_EXPORTER_OTLP_ENDPOINT", f"http://127.0.0.1:{collector.server_port}")
        finished = cli("report", data, "-q", QUESTION, "--out", out, "--model", "openai:test", "--yes")
        collector.shutdown()
    assert finished.returncode == 0, finished.stderr
    spans = [span for batch in collector.batches for scope in batch.scope_spans for span in scope.spans]
    named, text = {span.name: span for span in spans}, str(collector.batches)
    assert len({span.trace_id for span in spans}) == 1
    assert named["Planning"].parent_span_id == named["factbound report"].span_id
    assert named["invoke_agent planner"].parent_span_id == named["Planning"].span_id
    assert "factbound.status" in str(named["factbound report"]) and "execute_tool record" in named
    calls = [str(span) for span in spans if span.name == "chat"]
    assert len(calls) == len(model.requests) and all("openai:test" in span and "input_tokens" in span for span in calls)
    assert not [words for words in CONTENT if words in text]


def test_hosts_tracer_gets_no_content_of_ours_and_all_of_its_own(model_server, data, host_spans):
    replies = iter([Reply("Hello"), MISTAKE, ANSWER, Failure(400, "No Zanzibar here"), Reply("Goodbye")])
    model = model_server(lambda request: next(replies))
    own_agent = Agent(model=OpenAIModel(model_id="test"), tools=[today], callback_handler=None)
    own_agent("Hello?")
    factbound.ask(data, QUESTION, model="openai:test")
    with pytest.raises(factbound.FactboundError, match="Zanzibar"):
        factbound.ask(data, QUESTION, model="openai:test")
    own_agent("Goodbye?")
    assert PRODUCT in model.requests[2].last
    assert all(words in host_spans() for words in ("factbound ask", "execute_tool answer", "ERROR", "Goodbye?"))
    assert not [words for words in CONTENT if words in host_spans()]


def test_content_is_traced_when_asked_for(model_server, data, host_spans, monkeypatch):
    monkeypatch.setenv(CAPTURE, "true")
    model_server(team(analyst=in_turn(MISTAKE, ANSWER)))
    factbound.ask(data, QUESTION, model="openai:test")
    assert "Zanzibar" in host_spans() and PRODUCT in host_spans()


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"OTEL_TRACES_EXPORTER": "console", "OTEL_SDK_DISABLED": "true"},
        {"OTEL_TRACES_EXPORTER": "none", "OTEL_EXPORTER_OTLP_ENDPOINT": "http://127.0.0.1:1"},
    ],
)
def test_nothing_is_set_up_unless_configured(settings, monkeypatch):
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    export.start_if_configured()
    assert isinstance(trace.get_tracer_provider(), trace.ProxyTracerProvider)
