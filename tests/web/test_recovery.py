"""Runs that are cut short, alone and on a shared PostgreSQL queue. These are slow, so only .ci/run runs them."""

import os
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest
from customers import orders
from database_servers import postgres
from model_server import Failure
from scripted_team import cli, requests_of, team
from served import PATIENCE, running, served, wait_for

pytestmark = pytest.mark.skipif(not os.environ.get("THOROUGH"), reason="Set THOROUGH=1, as .ci/run does.")
FILES = {"orders.csv": orders()}
RUNS = 20


def test_run_outlives_a_cancel_an_outage_and_a_killed_server(model_server, tmp_path):
    home = tmp_path / "home"
    released, usual = threading.Event(), team()

    def coder(request):
        attempt = len(requests_of(model, "Coder"))
        if attempt in (1, 3):
            released.wait()
        return Failure(401, "The key has expired.") if attempt == 2 else usual(request)

    model, temporary = model_server(team(coder=coder)), tmp_path / "temporary"
    options = ("--model", "openai:test", "--jobs", 1)
    temporary.mkdir()
    with served(home, *options, TMPDIR=str(temporary), **model.env) as api:
        run = api.start(FILES, request="How are sales?", approve_plan=True)
        wait_for(lambda: requests_of(model, "Coder"))
        queued = api.start(FILES)
        assert api.then(queued, "cancel")["status"] == "cancelled"
        assert api.delete(f"/api/runs/{run}").status_code == 409
        assert api.then(run, "cancel")["status"] == "cancelled"
        assert not list(temporary.iterdir())

        failed = api.then(run, "resume")
        assert failed["status"] == "failed" and failed["message"] and str(home) not in str(api.events(run))

        api.do("POST", f"runs/{run}/resume")
        wait_for(lambda: len(requests_of(model, "Coder")) == 3)
        api.process.kill()
    with served(home, *options, **model.env) as api:
        assert api.settled(run)["status"] == "done" and "31,000" in api.page(run)
        assert api.settled(queued)["status"] == "cancelled"
        second = cli("serve", "--port", 0, "--home", home)
        assert second.returncode == 2 and "already working" in second.stderr
    released.set()
    assert len(requests_of(model, "Planner")) == 1 and len(requests_of(model, "Coder")) == 4


def test_twenty_runs_finish_on_two_workers_while_one_is_killed_and_restarted(model_server, tmp_path):
    released, usual = threading.Event(), team()

    def worker_of(request):
        return request.headers["authorization"].removeprefix("Bearer ")

    def answer(request):
        if worker_of(request) == "doomed" and request.role == "Reporter":
            released.wait()
        return usual(request)

    model = model_server(answer)
    with postgres() as database, ExitStack() as processes:
        settings = {**model.env, "FACTBOUND_QUEUE_URL": database.root}

        def worker(name, key):
            """Its key tells the model which process is calling."""
            options = ("--home", tmp_path, "--name", name, "--jobs", 1)
            return processes.enter_context(running("worker", *options, **{**settings, "OPENAI_API_KEY": key}))

        def submit(number):
            return api.start({"orders.csv": orders(1000 + number)}, request="How are sales?", approve_plan=True)

        api = processes.enter_context(served(tmp_path, "--jobs", 0, "--model", "openai:test", **settings))
        doomed, _ = worker("a", "doomed"), worker("b", "steady")
        with ThreadPoolExecutor(RUNS) as pool:
            runs = list(pool.map(submit, range(RUNS)))
        wait_for(lambda: "doomed" in map(worker_of, requests_of(model, "Reporter")))
        assert worker("a", "twin").wait(PATIENCE) == 2
        doomed.kill()
        doomed.wait()
        released.set()
        worker("a", "restarted")

        for number, run in enumerate(runs):
            assert api.settled(run)["status"] == "done"
            assert f"31,{number:03}" in api.page(run)
            assert not any(api.do("POST", f"runs/{run}/verify")[kind] for kind in ("wrong_facts", "wrong_figures"))
    assert set(map(worker_of, model.requests)) == {"doomed", "steady", "restarted"}
    assert (len(requests_of(model, "Coder")), len(requests_of(model, "Reporter"))) == (RUNS, RUNS + 1)
