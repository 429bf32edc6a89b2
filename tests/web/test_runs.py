"""A run's life on a real server. Each turn is a process, so one test takes a run a long way."""

import pytest
from customers import PRODUCT, SECRETS, orders
from scripted_team import call, requests_of, team
from served import served

FILES = {"orders.csv": orders()}
EDITED = [{"task": "Add up the amounts.", "after": []}]


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


def traces_of_the_data(folder):
    words = [word.encode() for word in (*SECRETS, PRODUCT, "orders.csv", "How are sales")]
    return [path for path in folder.rglob("*") if path.is_file() and any(w in path.read_bytes() for w in words)]


def test_review_revision_refresh_and_deletion(model_server, home):
    revised = call("submit", edits=[{"old": "Revenue was", "new": "Takings came to"}])
    first = team()
    model = model_server(lambda request: revised if "Say takings" in request.text else first(request))
    with served(home, "--model", "openai:test", "--jobs", 1, **model.env) as api:
        run = api.start(FILES, request="How are sales?")
        proposed = api.settled(run)
        assert (proposed["status"], proposed["changes_left"], len(proposed["plan"])) == ("waiting", 10, 1)
        assert api.post(f"/api/runs/{run}/revise", json={"instruction": "Sooner."}).status_code == 409

        # The only worker is free for another run while this one waits.
        unreadable = api.start({"empty.csv": ""})
        assert api.settled(unreadable)["message"].startswith("empty.csv is empty")

        changed = api.then(run, "review", {"changes": "Look at soup."})
        assert (changed["status"], changed["changes_left"]) == ("waiting", 9)
        assert "Look at soup." in requests_of(model, "Planner")[-1].last
        assert api.post(f"/api/runs/{run}/review", json={"steps": [{"task": "A", "after": [1]}]}).status_code == 422
        done = api.then(run, "review", {"steps": EDITED})
        assert (done["status"], done["plan"], len(done["formats"])) == ("done", EDITED, 5)
        assert EDITED[0]["task"] in requests_of(model, "Coder")[0].text and "31,000" in api.page(run)
        assert done["usage"]["total"]["calls"] == len(model.requests) and len(requests_of(model, "Planner")) == 2
        assert api.post(f"/api/runs/{run}/review", json={}).status_code == 409

        *log, _ = api.events(run)
        assert api.events(run, after=log[4]["id"])[:-1] == log[5:] and log[-1]["data"]["status"] == "done"

        assert "Revenue was" in str(api.do("GET", f"runs/{run}/draft"))
        assert [entry["versions"] for entry in api.do("GET", "runs")] == [0, 0]
        api.then(run, "revise", {"instruction": "Say takings."})
        assert "Takings came to" in str(api.do("GET", f"runs/{run}/draft"))
        assert [entry["versions"] for entry in api.do("GET", "runs")] == [0, 1]
        newer = api.upload({"orders.csv": orders(first_amount=2000)})
        refreshed = api.do("POST", f"runs/{run}/refresh", {"upload": newer})["id"]
        assert api.settled(refreshed)["status"] == "done"
        assert "Takings came to" in api.page(refreshed) and "32,000" in api.page(refreshed)
        assert [entry["id"] for entry in api.do("GET", "runs")] == [refreshed, unreadable, run]

        for path in ("", "/events", "/facts", "/draft", "/report.html"):
            assert str(home) not in api.get(f"/api/runs/{run}{path}").raise_for_status().text
        assert traces_of_the_data(home) and api.delete(f"/api/uploads/{newer}").status_code == 409
        for each in (run, unreadable, refreshed):
            api.do("DELETE", f"runs/{each}")
        assert api.get(f"/api/runs/{run}").status_code == 404
        assert not traces_of_the_data(home) and not [*home.glob("jobs/*"), *home.glob("uploads/*")]


def test_revision_is_made_though_another_was_made_from_the_command_line(model_server, home):
    model = model_server(team())
    with served(home, "--model", "openai:test", "--jobs", 1, **model.env) as api:
        run = api.start(FILES, request="How are sales?", approve_plan=True)
        api.settled(run)
        (home / "jobs" / run / "run" / "versions" / "1").mkdir(parents=True)
        assert api.then(run, "revise", {"instruction": "Shorter."})["versions"] == 2


def test_question_on_a_refreshed_run_keeps_the_earlier_personal_columns_and_definitions(model_server, home):
    model = model_server(team(analyst=call("answer", text="The data does not say.")))
    with served(home, "--model", "openai:test", "--jobs", 1, **model.env) as api:
        upload = api.upload({**FILES, "definitions.yaml": "metrics:\n  takings: {formula: sum(amount) / 1.1}\n"})
        api.do("PUT", f"uploads/{upload}/choices", {"personal": ["product"]})
        run = api.do("POST", "runs", {"upload": upload, "request": "How are sales?", "approve_plan": True})["id"]
        assert api.settled(run)["status"] == "done"
        refreshed = api.do("POST", f"runs/{run}/refresh", {"upload": api.upload(FILES)})["id"]
        assert api.settled(refreshed)["status"] == "done"
        api.do("POST", f"runs/{refreshed}/questions", {"question": "What sells?"})
    (asked,) = requests_of(model, "Analyst")
    assert PRODUCT not in asked.text and "takings" in asked.text
