import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
import time

import pytest
from model_server import Failure, Reply
from strands import tool

from factbound.errors import FactboundError, InputError
from factbound.run.events import Events
from factbound.run.settings import Caps, Models
from factbound.team import roles
from factbound.team.calls.clients import Clients, Wanted
from factbound.team.calls.faults import diagnose
from factbound.team.calls.gateway import Gateway, Request
from factbound.team.calls.prices import Tokens, cost, tokens
from factbound.team.calls.providers import ModelName, check

BEDROCK = "bedrock:us.anthropic.claude-sonnet-4-5-20250929-v1:0"
ANTHROPIC = "anthropic:claude-sonnet-4-5"
OPENAI = "openai:gpt-5"
OLLAMA = "ollama:qwen3:8b"
LLAMACPP = "llamacpp:local"
every_provider = pytest.mark.parametrize("name", [BEDROCK, ANTHROPIC, OPENAI, OLLAMA, LLAMACPP])
SYSTEM = "You are the Plan Reviewer. Be brief."


@tool
def add(left: int, right: int) -> str:
    """Add two numbers."""
    return f"합계 {left + right}"


def model(name, cache=False):
    return Clients().model(Wanted(ModelName.parse(name), max_tokens=321, window=16000, cached=cache))


async def collect(built, text="Hello"):
    messages = [{"role": "user", "content": [{"text": text}]}]
    return [event async for event in built.stream(messages, [add.tool_spec], SYSTEM)]


def call(name, cache=False):
    """The last event of each kind that one call gives."""
    return {kind: value for event in asyncio.run(collect(model(name, cache))) for kind, value in event.items()}


def fault_of(name):
    try:
        call(name)
    except Exception as error:
        return diagnose(error)
    pytest.fail("The call succeeded.")


def test_an_id_may_hold_colons():
    assert ModelName.parse(OLLAMA) == ModelName("ollama", "qwen3:8b")
    assert str(ModelName.parse(BEDROCK)) == BEDROCK


@pytest.mark.parametrize(
    ("name", "unset", "complaint"),
    [
        ("gpt-5", [], "PROVIDER:ID"),
        ("openai:", [], "PROVIDER:ID"),
        ("acme:big", [], "Unknown model provider 'acme'"),
        (ANTHROPIC, ["ANTHROPIC_API_KEY"], "ANTHROPIC_API_KEY"),
        (OPENAI, ["OPENAI_API_KEY", "OPENAI_BASE_URL"], "OPENAI_API_KEY"),
        (BEDROCK, ["AWS_REGION"], "AWS_REGION"),
        (BEDROCK, ["AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"], "AWS credentials"),
        (BEDROCK, ["AWS_SECRET_ACCESS_KEY"], "AWS_SECRET_ACCESS_KEY"),
    ],
)
def test_check_names_what_is_wrong(model_server, monkeypatch, name, unset, complaint):
    model_server(lambda request: Reply())
    for variable in unset:
        monkeypatch.delenv(variable)
    with pytest.raises(InputError, match=complaint):
        check(ModelName.parse(name))


@every_provider
def test_check_calls_no_model(model_server, name):
    server = model_server(lambda request: Reply())
    check(ModelName.parse(name))
    assert server.requests == []


def test_a_compatible_server_needs_no_key(model_server, monkeypatch):
    model_server(lambda request: Reply("Hi"))
    monkeypatch.delenv("OPENAI_API_KEY")
    check(ModelName.parse("openai:qwen3"))
    assert call("openai:qwen3")["messageStop"]["stopReason"] == "end_turn"


@pytest.mark.parametrize(("name", "variable"), [(OLLAMA, "OLLAMA_API_KEY"), (LLAMACPP, "LLAMA_API_KEY")])
def test_a_local_server_gets_its_key(model_server, monkeypatch, name, variable):
    server = model_server(lambda request: Reply("Hi"))
    monkeypatch.setenv(variable, "dummy-bearer")
    call(name)
    assert server.requests[0].headers["authorization"] == "Bearer dummy-bearer"


def test_only_the_provider_in_use_is_imported(model_server):
    model_server(lambda request: Reply())
    program = (
        "import sys, factbound.team.teamwork; from factbound.team.calls.clients import *;"
        "Clients().model(Wanted(ModelName('ollama', 'any'), 1, 1, False));"
        "print(*sorted({'anthropic', 'genai_prices', 'ollama', 'openai'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["ollama"]


@every_provider
def test_one_model_serves_concurrent_calls(model_server, name):
    all_arrived = threading.Barrier(4, timeout=20)

    def echo(request):
        all_arrived.wait()
        return Reply(request.last)

    async def together(built):
        return await asyncio.gather(*(collect(built, word) for word in "abcd"))

    model_server(echo)
    replies = asyncio.run(together(model(name)))
    deltas = [event["contentBlockDelta"] for reply in replies for event in reply if "contentBlockDelta" in event]
    assert [delta["delta"]["text"] for delta in deltas] == list("abcd")


@pytest.mark.parametrize(
    ("name", "limits"),
    [
        (BEDROCK, {"inferenceConfig": {"maxTokens": 321}}),
        (ANTHROPIC, {"max_tokens": 321}),
        (OPENAI, {"max_completion_tokens": 321, "max_tokens": None}),
        ("openai:gpt-oss-20b", {"max_completion_tokens": None, "max_tokens": 321}),
        (OLLAMA, {"options": {"num_ctx": 16000, "num_predict": 321}}),
        (LLAMACPP, {"max_tokens": 321}),
    ],
)
def test_limits_are_sent_and_no_temperature(model_server, name, limits):
    server = model_server(lambda request: Reply("Hi", stop="max_tokens"))
    assert call(name)["messageStop"]["stopReason"] == "max_tokens"
    sent = server.requests[0].raw
    assert {key: sent.get(key) for key in limits} == limits
    assert "temperature" not in json.dumps(sent)


@pytest.mark.parametrize(
    ("name", "cache", "marked"),
    [
        (BEDROCK, True, {"system", "toolConfig", "messages"}),
        (ANTHROPIC, True, {"system", "tools", "messages"}),
        (BEDROCK, False, set()),
        (ANTHROPIC, False, set()),
        ("bedrock:meta.llama3-3-70b-instruct-v1:0", True, set()),
        (OPENAI, True, set()),
    ],
)
def test_cache_marks(model_server, name, cache, marked):
    server = model_server(lambda request: Reply("Hi"))
    call(name, cache)
    assert {key for key, part in server.requests[0].raw.items() if "cache" in json.dumps([key, part])} == marked


@every_provider
def test_a_refused_connection_is_transient(model_server, monkeypatch, name):
    server = model_server(lambda request: Reply())
    with socket.socket() as deaf:  # Bound, so that the port stays ours, but not listening.
        deaf.bind(("127.0.0.1", 0))
        for variable, value in server.env.items():
            monkeypatch.setenv(variable, value.replace(str(server.server_port), str(deaf.getsockname()[1])))
        fault = fault_of(name)
    assert fault.kind == "transient"
    assert "cannot be reached" in fault.sentence


def test_a_call_that_the_time_cap_cuts_short_is_not_blamed_on_the_provider(model_server, tmp_path):
    model_server(lambda request: time.sleep(3) or Reply("Too late"))
    model(LLAMACPP)  # The import must not use up the cap.
    seen = []
    models = Models(default=LLAMACPP, caps=Caps(calls=1, minutes=0.01))
    gateway = Gateway(tmp_path, models, Events(tmp_path / "events.jsonl", seen.append))
    request = Request("planner", roles.PLANNER, SYSTEM, [], [{"role": "user", "content": [{"text": "Hello"}]}])
    with pytest.raises(FactboundError, match="--max-minutes") as failure:
        asyncio.run(gateway.call(request, print))
    assert [event.error for event in seen] == [str(failure.value)]


def test_a_sentence_is_one_short_line_without_keys(model_server):
    model_server(lambda request: Failure(401, f"Bad key {os.environ['OPENAI_API_KEY']},\nsk-ab***yz. " + "No! " * 500))
    sentence = fault_of(OPENAI).sentence
    assert "Bad key [hidden], [hidden]" in sentence
    assert len(sentence) < 320


def test_an_error_of_our_own_is_not_retried():
    assert diagnose(KeyError("role")).kind == "fatal"


@every_provider
def test_input_tokens_include_cached_ones(model_server, name):
    server = model_server(lambda request: Reply("Twelve bytes", cache_read=10))
    counted = tokens(ModelName.parse(name), call(name)["metadata"]["usage"])
    assert counted == Tokens(server.requests[0].tokens, 3, 0 if name == OLLAMA else 10, 0)


@pytest.mark.parametrize("name", [BEDROCK, ANTHROPIC, OPENAI])
def test_cached_tokens_cost_less(name):
    name = ModelName.parse(name)
    assert 0 < cost(name, Tokens(10_000, 100, cache_read=9000)) < cost(name, Tokens(10_000, 100)) < 1


@pytest.mark.parametrize(("name", "expected"), [(OLLAMA, 0), (LLAMACPP, 0), ("openai:our-own-model", None)])
def test_local_models_are_free_and_unknown_ones_have_no_price(name, expected):
    assert cost(ModelName.parse(name), Tokens(1000, 100)) == expected
