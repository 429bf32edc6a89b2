"""Each fault in each wire protocol, from the loopback server through the provider's real client to an agent."""

import json
import time
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from model_server import Cut, Failure, ModelServer, Reply
from shop import shop_ledger

from factbound.errors import FactboundError
from factbound.reports.compile import Brief
from factbound.run.events import Events
from factbound.run.settings import Models
from factbound.run.usage import Usage
from factbound.team import roles
from factbound.team.agents.member import Done, Member
from factbound.team.calls import clients, gateway
from factbound.team.loop import Loop
from factbound.team.workspace import Workspace

MODELS = {
    "openai": "openai:gpt-5",
    "anthropic": "anthropic:claude-sonnet-4-6",
    "bedrock": "bedrock:us.anthropic.claude-sonnet-4-6",
    "ollama": "ollama:qwen3:8b",
    "llamacpp": "llamacpp:local",
}
CLAUDE = ("anthropic", "bedrock")
FINISH = Reply(calls=[("note", {"text": "합계", "last": True})])
TWO_CALLS = Reply(calls=[("note", {"text": "first"}), ("note", {"text": "second"})])


def noting(arguments, **more):
    return Reply(calls=[("note", arguments)], **more)


def throttled(value, **more):
    return Failure(429, "Slow down", {"Retry-After": value, **more})


def retried(wait=1):
    """The same request is sent again after this many seconds, and no tool has run."""
    return {"wait": wait}


def told(words, noted=()):
    """The conversation goes on, and the model's next request ends with these words."""
    return {"told": words, "noted": list(noted)}


def stops(words):
    return {"stops": words}


# What the server sends once; what follows; and the protocols in which something else follows.
FAULTS = {
    "429": (Failure(429, "Slow down"), retried()),
    "429, Retry-After in seconds": (throttled("7"), retried(7)),
    "429, Retry-After as a date": (lambda: throttled(formatdate(time.time() + 55, usegmt=True)), retried(50)),
    "429, retry-after-ms": (throttled("3", **{"retry-after-ms": "2500"}), retried(2.5)),
    "429, Retry-After negative": (throttled("-5"), retried()),
    "429, Retry-After not a number": (throttled("NaN"), retried()),
    "429, Retry-After in the past": (throttled("Thu, 01 Jan 1970 00:00:00 GMT"), retried()),
    "429, Retry-After no date": (throttled("Thu, 01 Jan 99999999999999999999 00:00:00 GMT"), retried()),
    "429, Retry-After of ages": (throttled("9" * 400), stops("limiting requests")),
    "429, no credit": (Failure(429, "You exceeded your current quota"), stops("out of credit")),
    "429, over a minute's allowance": (Failure(429, "Request too large for gpt-5"), stops("account's limit")),
    "500": (Failure(500, "Oops"), retried()),
    "529": (Failure(529, "Overloaded", {"Retry-After": "2"}), retried(2)),
    "401": (Failure(401, "Bad key"), stops("refused the credentials")),
    "404": (Failure(404, "No such model"), stops("does not know this model")),
    "400": (Failure(400, "Tools are not supported"), stops("Tools are not supported")),
    "a web page": (Failure.garbage(), retried()),
    "dropped in text": (Cut(), retried()),
    "dropped in arguments": (Cut(TWO_CALLS), retried()),
    "closed in text": (Cut(ending="closed"), retried()),
    "closed in arguments": (Cut(TWO_CALLS, "closed"), retried()),
    "error in a stream": (Cut(TWO_CALLS, Failure(500, "Oops")), retried()),
    "overload in a stream": (Cut(ending=Failure(529, "Overloaded")), retried()),
    "throttling in a stream": (Cut(ending=Failure(429, "Rate limit reached")), retried()),
    # The llama.cpp client passes over an error in a stream. That server refuses a long request before it streams.
    "overflow in a stream": (Cut(ending=Failure.overflow()), stops("does not fit"), {"llamacpp": retried()}),
    "overflow, with nothing to summarise": (Failure.overflow(), stops("does not fit")),
    "token limit in text": (Reply("Let me", stop="max_tokens"), told("cut off")),
    "token limit in arguments": (noting('{"text": "fir', stop="max_tokens"), told("cut off"), {"ollama": retried()}),
    "token limit in reasoning": (Reply(thinking="Hm", stop="max_tokens"), told("cut off")),
    # Where the client or the server parses the arguments itself, the whole call fails.
    "arguments not JSON": (
        noting('{"text": oops}'),
        told("not valid JSON"),
        {"anthropic": retried(), "ollama": retried()},
    ),
    "arguments unfinished": (noting('{"text": "fir'), told("not valid JSON"), {"ollama": retried()}),
    "arguments not an object": (noting('["first"]'), told("one JSON object"), {"ollama": retried()}),
    "arguments with half a character": (
        noting('{"text": "\\ud83d"}'),
        told("not valid JSON"),
        {"anthropic": retried()},
    ),
    "arguments of a wrong type": (noting({"text": 5}), told("text: Input should be a valid string")),
    "arguments missing": (noting({}), told("text: Missing required")),
    "unknown tool": (Reply(calls=[("jot", {})]), told("jot")),
    "tool name that is no name": (Reply(calls=[("jot it.down", {})]), told("jot it.down")),
    "one id for two calls": (Reply(calls=TWO_CALLS.calls, call_id="call_0"), told("Noted", ["first", "second"])),
    "no id": (Reply(calls=TWO_CALLS.calls, call_id=""), told("Noted", ["first", "second"])),
    "malformed, by its stop reason": (
        noting({"text": "first"}, stop="schema_enforcement_failed"),
        told("Noted", ["first"]),
        dict.fromkeys(CLAUDE, retried()),
    ),
    "empty": (Reply(), retried()),
    "blank": (Reply(" \n"), retried()),
    "only reasoning": (Reply(thinking="Hm"), retried()),
    "blank text before a call": (noting({"text": "first"}, text="\n\n"), told("Noted", ["first"])),
    "half a character in text": (Reply("\ud83d"), told("Call `note`")),
    # The servers of Ollama and llama.cpp have no such ending.
    "refusal": (
        Reply("No.", stop="refusal"),
        stops("refused the request"),
        dict.fromkeys(("ollama", "llamacpp"), told("Call `note`")),
    ),
}
LASTING = {
    "429": (Failure(429, "Slow down"), "limiting requests", [1, 2, 4, 8, 16, 32]),
    "503": (Failure(503, "Down"), "Down|overloaded", [1, 2, 4]),
    "cut": (Cut(), "cut off or unreadable", [1, 2, 4]),
    "empty": (Reply(), "empty", [1, 2, 4]),
}


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """One server, loop and set of clients for the whole table, since making them is most of a case's cost."""
    with shop_ledger(tmp_path_factory.mktemp("faults")) as ledger, ModelServer(None) as server, Loop() as loop:
        yield SimpleNamespace(ledger=ledger, server=server, loop=loop, clients=clients.Clients())


@pytest.fixture(params=MODELS)
def agent(request, shared, monkeypatch, tmp_path):
    """`agent.run(*outcomes)` has the server send these in turn, and then the last one again and again."""
    server, seen = shared.server, SimpleNamespace(protocol=request.param, noted=[], waits=[], folder=tmp_path)
    for variable, value in server.env.items():
        monkeypatch.setenv(variable, value)
    monkeypatch.setattr(shared.ledger, "folder", tmp_path)
    monkeypatch.setattr(gateway, "Clients", lambda: shared.clients)
    server.requests = seen.requests = []

    async def sleep(seconds):
        seen.waits.append(seconds)

    async def note(text: str, last: bool = False, forget: bool = False):
        """Take a note."""
        seen.noted.append(text)
        if forget:  # As when a script has worked at last.
            seen.member.context.saved.update(dict.fromkeys(calls, "code/note.py"))
        calls.append(seen.member.call_id)
        return Done() if last else "Noted."

    def run(*outcomes):
        waiting = list(outcomes)
        server.answer = lambda _: waiting.pop(0) if waiting[1:] else waiting[0]
        work = Workspace(
            shared.ledger, Events(tmp_path / "events.jsonl"), Models(default=MODELS[request.param]), Brief()
        )
        seen.member = Member(work, roles.CODER, "coder").equip([note])
        shared.loop.wait(seen.member.run("Take notes.", insist="Call `note`."))

    calls, seen.run = [], run
    monkeypatch.setattr(gateway, "sleep", sleep)
    yield seen
    errors, server.errors = server.errors, []
    assert not errors


@pytest.mark.parametrize("name", FAULTS)
def test_fault(agent, name):
    fault, usual, *others = FAULTS[name]
    fault, expected = fault() if callable(fault) else fault, dict(*others).get(agent.protocol, usual)
    if "stops" in expected:
        with pytest.raises(FactboundError, match=expected["stops"]) as failure:
            agent.run(fault, FINISH)
        assert len(agent.requests) == 1 and "\n" not in str(failure.value)
        return
    agent.run(fault, FINISH)
    first, second = agent.requests
    assert agent.noted == [*expected.get("noted", []), "합계"]
    assert Usage.read(agent.folder).total.calls == 2
    if "wait" in expected:
        assert second.raw == first.raw and agent.waits == [pytest.approx(expected["wait"], rel=0.2)]
    else:
        assert expected["told"] in second.last and not agent.waits


@pytest.mark.parametrize("name", LASTING)
def test_lasting_fault_is_given_up_after_longer_and_longer_waits(agent, name):
    fault, words, waits = LASTING[name]
    with pytest.raises(FactboundError, match=words):
        agent.run(fault)
    assert (agent.waits, len(agent.requests)) == (waits, len(waits) + 1)


def test_stalled_stream_is_given_up(agent, monkeypatch):
    monkeypatch.setattr(gateway, "Clients", clients.Clients)
    for limit in ("READ_SECONDS", "HOSTED_READ_SECONDS"):
        monkeypatch.setattr(clients, limit, 0.05)
    with pytest.raises(FactboundError, match="did not answer in time"):
        agent.run(Cut(TWO_CALLS, "stalled"))
    assert (agent.waits, agent.noted) == ([1, 2, 4], [])


def test_overflow_is_met_by_a_summary(agent):
    agent.run(
        noting({"text": "old " * 99}), noting({"text": "new"}), Failure.overflow(), Reply("I took notes."), FINISH
    )
    *_, summarising, last = agent.requests
    assert (summarising.role, summarising.tools) == ("Summariser", [])
    assert "I took notes." in last.text and '"old ' not in last.text and '"new"' in last.text


def test_id_of_an_earlier_turn_does_not_make_a_later_call_leave_the_context(agent):
    notes = [{"text": "old"}, {"text": "new", "forget": True}]
    agent.run(*(noting(arguments, call_id="call_0") for arguments in notes), FINISH)
    assert '"old"' not in agent.requests[-1].text and '"new"' in agent.requests[-1].text


def test_reasoning_goes_back_to_claude_and_survives_a_call_leaving_the_context(agent):
    notes = [{"text": "old"}, {"text": "new", "forget": True}, {"text": "next"}]
    agent.run(*(noting(arguments, thinking="Let me see") for arguments in notes), FINISH)
    assert agent.noted == ["old", "new", "next", "합계"]
    sent = [json.dumps(request.raw) for request in agent.requests]
    if agent.protocol in CLAUDE:
        # The third request is refused for its stale block. From then on, the provider is asked to drop that block.
        assert [text.count('"signature"') for text in sent] == [0, 1, 2, 2, 3]
        assert ["drop_block" in text for text in sent] == [False, False, False, True, True]
    else:
        assert len(sent) == 4 and "Let me see" not in sent[-1]
