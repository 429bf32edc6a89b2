"""A loopback server on which a plain function plays the model, in every provider's wire protocol."""

import json
import re
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from wire_protocols import flatten, protocol_named, signature

DUMMY_AWS_KEYS = {
    "AWS_EC2_METADATA_DISABLED": "true",
    "AWS_ACCESS_KEY_ID": "dummy-aws-id",
    "AWS_SECRET_ACCESS_KEY": "dummy-aws-secret",
}


@dataclass(frozen=True)
class Request:
    protocol: str  # The provider's name.
    system: str
    tools: list[str]
    messages: list[tuple[str, str]]  # Roles are "user" (tool results too) and "assistant", and they alternate.
    tokens: int
    raw: dict = field(repr=False)
    headers: dict = field(repr=False)

    @property
    def role(self):
        found = re.search(r"You are the ([\w ]+)", self.system)
        return found[1].strip() if found else ""

    @property
    def text(self):
        return "\n".join([self.system, *(text for _, text in self.messages)])

    @property
    def last(self):
        return self.messages[-1][1]

    @property
    def turn(self):
        return sum(role == "assistant" for role, _ in self.messages)


@dataclass(frozen=True)
class Reply:
    text: str = ""
    calls: list[tuple[str, dict | str]] = field(default_factory=list)  # A string goes out as it is, valid or not.
    stop: str | None = None  # In Anthropic's words, such as "max_tokens" or "refusal".
    cache_read: int = 0
    thinking: str = ""
    call_id: str | None = None  # For every call. By default each has its own.


@dataclass(frozen=True)
class Cut:
    """A reply that breaks off before its last text or arguments are whole."""

    reply: Reply = Reply("This reply breaks off in the middle")
    ending: "str | Failure" = "dropped"  # Or "closed" in good order, as by a proxy; "stalled"; or an error event.


@dataclass(frozen=True)
class Failure:
    status: int
    message: str
    headers: dict = field(default_factory=dict)
    kind: str = "error"

    @classmethod
    def overflow(cls):
        return cls(400, "", kind="overflow")

    @classmethod
    def garbage(cls):
        return cls(200, "<html><body>Please sign in to this network.</body></html>\n", kind="garbage")


class ModelServer(ThreadingHTTPServer):
    """Serves `answer(request) -> Reply | Cut | Failure`. What `answer` raises is raised again when the block ends."""

    request_queue_size = 64

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.answer = answer
        self.requests = []
        self.errors = []
        url = f"http://127.0.0.1:{self.server_port}"
        self.env = {
            **DUMMY_AWS_KEYS,
            "AWS_REGION": "us-east-1",
            "AWS_ENDPOINT_URL_BEDROCK_RUNTIME": f"{url}/bedrock",
            "ANTHROPIC_API_KEY": "dummy-anthropic-key",
            "ANTHROPIC_BASE_URL": f"{url}/anthropic",
            "OPENAI_API_KEY": "dummy-openai-key",
            "OPENAI_BASE_URL": f"{url}/openai/v1",
            "OLLAMA_HOST": f"{url}/ollama",
            "LLAMACPP_BASE_URL": f"{url}/llamacpp",
            "NO_PROXY": "127.0.0.1",
            "no_proxy": "127.0.0.1",
        }

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        if self.errors:
            raise self.errors[0]

    def respond_to(self, request):
        self.requests.append(request)
        try:
            protocol_named(request.protocol).require_acceptable(request.raw)
            if _replays_stale_thinking(request.raw):
                return Failure(400, "Invalid `signature`. The block is bound to a different conversation.")
            return self.answer(request)
        except Exception as error:
            self.errors.append(error)
            return Failure(400, f"The test's answer function raised {error!r}")


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        protocol = protocol_named(self.path.split("/")[1])
        raw = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        request = _read(protocol, raw, {name.lower(): value for name, value in self.headers.items()})
        outcome = self.server.respond_to(request)
        with suppress(ConnectionError):  # The client may have given up.
            if isinstance(outcome, Reply):
                self._send(200, protocol.content_type, list(protocol.stream(outcome, request)))
            elif isinstance(outcome, Cut):
                self._cut(protocol, outcome, request)
            else:
                self._fail(protocol, outcome)

    def _cut(self, protocol, cut, request):
        events = list(protocol.stream(cut.reply, request))[: -protocol.closing_events - 1]
        if isinstance(cut.ending, Failure):
            events.append(protocol.stream_error(cut.ending.status, _message(protocol, cut.ending)))
        self._send(200, protocol.content_type, events, finish=cut.ending not in ("dropped", "stalled"))
        if cut.ending == "stalled":
            self.rfile.read()  # Until the client hangs up.

    def _fail(self, protocol, failure):
        if failure.kind == "garbage":
            self._send(200, "text/html", [failure.message.encode()])
        else:
            headers, body = protocol.error(failure.status, _message(protocol, failure))
            self._send(failure.status, "application/json", [json.dumps(body).encode()], headers | failure.headers)

    def _send(self, status, content_type, chunks, headers=None, finish=True):
        framing = {"Content-Type": content_type, "Transfer-Encoding": "chunked", "Connection": "close"}
        self.send_response(status)
        for name, value in (framing | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()
        for chunk in [*chunks, b""] if finish else chunks:
            self.wfile.write(b"%x\r\n%s\r\n" % (len(chunk), chunk))

    def log_message(self, *_):
        pass


def _message(protocol, failure):
    return protocol.overflow if failure.kind == "overflow" else failure.message


def _replays_stale_thinking(raw):
    """Claude's reasoning is bound to all that came before it, unless the request has stale blocks dropped."""
    messages = raw["messages"]
    return "drop_block" not in json.dumps(raw) and any(
        found != signature(messages[:at])
        for at, message in enumerate(messages)
        for found in re.findall(r'"signature": "(\w+)"', json.dumps(message))
    )


def _read(protocol, raw, headers):
    system = flatten([raw.get("system"), *(message for message in raw["messages"] if message["role"] == "system")])
    messages = _turns(message for message in raw["messages"] if message["role"] != "system")
    tools = protocol.tools(raw)
    schemas = [json.dumps(tool, ensure_ascii=False) for tool in tools]
    size = len("".join([system, *schemas, *(text for _, text in messages)]).encode())
    return Request(protocol.name, system, [tool["name"] for tool in tools], messages, size // 4, raw, headers)


def _turns(messages):
    """Some protocols split a turn into a message for each block: join them, so that all read alike."""
    turns = []
    for message in messages:
        role, text = "assistant" if message["role"] == "assistant" else "user", flatten(message)
        if turns and turns[-1][0] == role:
            text = flatten([turns.pop()[1], text])
        turns.append((role, text))
    return turns
