import json
import signal
import subprocess
import sys
import threading

import pytest
from model_server import Cut, Failure, Reply
from scripted_team import call, cli, command, in_turn, ledger_of, requests_of, revenue_facts, team, word_text

import factbound

LASTING_FAULTS = [
    (Failure(401, "bad key"), 1, "refused the credentials"),
    (Cut(), 4, "cut off or unreadable"),
    (Reply("Lovely weather."), 10, "did not finish"),
    (call("no_such_tool"), 10, "did not finish"),
]


@pytest.mark.parametrize(("fault", "attempts", "cause"), LASTING_FAULTS)
def test_lasting_fault_ends_the_run_and_keeps_the_work(run_team, out, fault, attempts, cause):
    with pytest.raises(factbound.FactboundError, match=cause) as failure:
        run_team(team(reporter=fault))
    assert failure.value.exit_status == 1 and "\n" not in str(failure.value)
    assert len(requests_of(run_team.server, "Reporter")) == attempts
    assert ledger_of(out)["revenue"]["value"] == 31000
    assert json.loads((out / "run.json").read_bytes())["status"] == "failed"
    assert not (out / "report.docx").exists()


def test_passing_faults_are_ridden_out_and_every_attempt_is_counted(run_team, out):
    replies = iter(
        [
            Failure(429, "slow down"),
            Cut(),
            Reply("Let me", stop="max_tokens"),
            Reply(calls=[("record", '{"facts": [')]),
            call("record", facts="none"),
            call("record", facts=revenue_facts(), done=True),
        ]
    )
    server = run_team(team(coder=lambda _: next(replies)))
    assert json.loads((out / "usage.json").read_bytes())["total"]["calls"] == len(server.requests) == 11


@pytest.mark.parametrize(
    ("cap", "calls"), [({"max_calls": 4}, 4), ({"max_tokens": 1}, 1), ({"max_cost": 1e-9}, 1), ({"max_minutes": 0}, 0)]
)
def test_cap_stops_the_run_and_resume_repeats_no_call(run_team, out, cap, calls):
    with pytest.raises(factbound.FactboundError, match="reached its cap"):
        run_team(team(), model="openai:gpt-4o", **cap)
    assert len(run_team.server.requests) == calls
    factbound.resume(out)
    assert len(run_team.server.requests) == 6
    assert "31,000" in word_text(out)


def test_retries_count_toward_the_cap_on_calls(run_team):
    with pytest.raises(factbound.FactboundError, match="cap of 2 model calls"):
        run_team(team(coordinator=Failure(500, "down")), max_calls=2)
    assert len(run_team.server.requests) == 2


def test_agent_that_never_finished_gets_new_turns_on_resume(run_team, out):
    planner = in_turn(*[Reply("Hm.")] * 8, call("plan", steps=[{"task": "Revenue."}]))
    with pytest.raises(factbound.FactboundError, match="Planner did not finish"):
        run_team(team(planner=planner))
    assert factbound.resume(out, yes=True).status == "done"
    assert len(requests_of(run_team.server, "Planner")) == 9


@pytest.mark.skipif(sys.platform == "win32", reason="POSIX signals")
@pytest.mark.parametrize(("stop", "status", "model"), [("SIGINT", 130, "bedrock:test"), ("SIGKILL", -9, "openai:test")])
def test_stopped_process_resumes_with_no_finished_call_repeated(model_server, shop, out, stop, status, model):
    reached, stopped, normal = threading.Event(), threading.Event(), team()

    def answer(request):
        if request.role.startswith("Reporter") and not reached.is_set():
            reached.set()
            stopped.wait(60)
        return normal(request)

    server = model_server(answer)
    arguments = command("report", shop, "-q", "Sales?", "--out", out, "--model", model, "--yes")
    with subprocess.Popen(arguments, stderr=subprocess.DEVNULL) as process:
        assert reached.wait(60)
        assert "Another process" in cli("resume", out).stderr
        process.send_signal(getattr(signal, stop))
        assert process.wait(20) == status
    stopped.set()
    assert cli("resume", out).returncode == 0
    assert [request.role.split()[0] for request in server.requests[5:]] == ["Reporter", "Reporter"]
    assert factbound.verify(out).ok
