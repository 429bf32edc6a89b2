"""A home of format 1, which every later release must open, and homes that cannot be used.

Never write `formats/1/home` again. Its server was killed with one run done, one waiting and one still reading its data.
The done run's folder and the waiting one's tables are those of `formats/1/run`, which read the same file.
"""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from scripted_team import cli, requests_of, team
from served import served

from factbound import InputError
from factbound.jobs.home import Home

KEPT = Path(__file__).parents[1] / "formats" / "1"
DONE, WAITING, CUT_SHORT = "b83141674768fc10", "c03cbfe6c01eb0f1", "08bba687750508a5"


@pytest.fixture
def home(tmp_path):
    home = shutil.copytree(KEPT / "home", tmp_path / "home")
    shutil.copytree(KEPT / "run", home / "jobs" / DONE / "run")
    for part in ("data", "private"):
        shutil.copytree(KEPT / "run" / part, home / "jobs" / WAITING / "run" / part)
    with closing(sqlite3.connect(home / "queue.sqlite")) as queue:
        queue.executescript((home / "queue.sql").read_text(encoding="utf-8"))
    return home


def test_home_of_format_1_opens_whole(home, model_server):
    model = model_server(team())
    with served(home, "--model", "openai:test", "--jobs", 1, **model.env) as api:
        assert api.settled(CUT_SHORT)["status"] == "done"
        history = [(run["id"], run["status"]) for run in api.do("GET", "runs")]
        assert history == [(CUT_SHORT, "done"), (WAITING, "waiting"), (DONE, "done")]

        assert "31,000" in api.page(DONE) and "Revenue was" in str(api.do("GET", f"runs/{DONE}/draft"))
        assert not any(api.do("POST", f"runs/{DONE}/verify")[kind] for kind in ("wrong_facts", "wrong_figures"))

        waiting = api.do("GET", f"runs/{WAITING}")
        assert waiting["plan"] == [{"task": "Find revenue, in total and by product.", "after": []}]
        assert api.do("GET", f"uploads/{waiting['upload']}")["choices"]["date_order"] == "ymd"
        assert api.then(WAITING, "review", {})["status"] == "done" and "31,000" in api.page(WAITING)
        assert len(requests_of(model, "Planner")) == 1


def test_newer_formats_are_refused_and_left_alone(home):
    record = home / "jobs" / DONE / "job.json"
    record.write_text('{"format": 2, "status": {"of": "another shape"}}')
    with pytest.raises(InputError, match="newer Factbound"), Home(home).changing(DONE):
        pass
    assert "newer Factbound" in Home(home).listed(DONE).message and "another shape" in record.read_text()

    (home / "home.json").write_text('{"format": 2}')
    with pytest.raises(InputError, match="newer Factbound"):
        Home(home)


def test_home_that_cannot_be_made_is_refused(tmp_path):
    (tmp_path / "file").touch()
    for folder in (tmp_path / "file" / ".factbound", Path("~no-such-user/.factbound")):
        with pytest.raises(InputError, match="Give --home another folder"):
            Home(folder)


def test_damaged_queue_is_named(home):
    (home / "queue.sqlite").write_bytes(b"damaged" * 1000)
    refused = cli("serve", "--port", 0, "--home", home)
    assert refused.returncode == 2 and "queue.sqlite is damaged" in refused.stderr
    assert len(refused.stderr.splitlines()) == 1
