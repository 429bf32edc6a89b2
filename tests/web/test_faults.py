"""The server under faults and races, in a home whose path is awkward."""

import shutil
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from urllib.parse import quote

import pytest
from customers import NAMES, leaked, orders
from served import served, wait_for

import factbound
from factbound.jobs.job import new_id

FILE = "주문\u3000내역 é.csv"


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    with served(tmp_path_factory.mktemp("faults") / "집 100%25 #1's", "--jobs", 1) as api:
        api.first = api.start({quote(FILE): orders()})
        assert api.settled(api.first)["status"] == "done"
        yield api


@pytest.fixture
def run(api):
    """A finished run that a test may spoil."""
    copy = new_id()
    shutil.copytree(api.home / "jobs" / api.first, api.home / "jobs" / copy)
    yield copy
    assert api.delete(f"/api/runs/{copy}").status_code in (204, 404)
    assert not (api.home / "jobs" / copy).exists()


def folder_of(api, run):
    return api.home / "jobs" / run / "run"


def edit(api, run, words, **headers):
    draft = (folder_of(api, api.first) / "report.md").read_text(encoding="utf-8")
    return api.put(f"/api/runs/{run}/draft", json={"draft": f"{draft}\n{words}\n"}, headers=headers)


def at_once(*calls):
    with ThreadPoolExecutor(len(calls)) as pool:
        return [future.result().status_code for future in list(map(pool.submit, calls))]


@contextmanager
def files_limited_to(size, api):
    import resource

    earlier = resource.prlimit(api.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(api.process.pid, resource.RLIMIT_FSIZE, (size, earlier[1]))
    try:
        yield
    finally:
        resource.prlimit(api.process.pid, resource.RLIMIT_FSIZE, earlier)


def test_files_are_read_once_and_a_run_gets_only_pseudonyms(api):
    upload = api.do("GET", f"runs/{api.first}")["upload"]
    kept = api.home / "uploads" / upload / "tables"
    (reading,) = kept.iterdir()
    (table,) = api.do("GET", f"uploads/{upload}/reading")["tables"]
    assert (table["source"], table["preview"][0][0]) == (FILE, NAMES[0]) and list(kept.iterdir()) == [reading]

    query = {"sql": f"SELECT amount FROM {table['name']} WHERE customer_name LIKE 'Zelda%'"}
    assert api.do("POST", f"uploads/{upload}/sql", query)["rows"] == [[1000]]
    assert not leaked((folder_of(api, api.first) / "data" / "tables.duckdb").read_text("latin-1"))

    (reading / "data" / "tables.duckdb").write_text("damaged")
    assert api.do("POST", f"uploads/{upload}/sql", query)["rows"] == [[1000]]


def test_removed_file_takes_its_tables_with_it(api):
    upload = api.upload({"orders.csv": orders()})
    api.do("GET", f"uploads/{upload}/reading")
    api.do("DELETE", f"uploads/{upload}/files/orders.csv")
    assert not [path for path in (api.home / "uploads" / upload).rglob("*") if path.is_file()]


def test_client_that_drops_in_mid_upload_leaves_the_earlier_file(api):
    upload = api.upload({"orders.csv": orders()})
    folder = api.home / "uploads" / upload
    with socket.create_connection((api.base_url.host, api.base_url.port)) as client:
        head = f"Host: localhost\r\nAuthorization: Bearer {api.token}\r\nContent-Length: 9999"
        client.sendall(f"PUT /api/uploads/{upload}/files/orders.csv HTTP/1.1\r\n{head}\r\n\r\na,b\n1,".encode())
        wait_for(lambda: list(folder.glob("*.partial")))
    wait_for(lambda: not list(folder.glob("*.partial")))
    assert (folder / "files" / "orders.csv").read_text() == orders()


@pytest.mark.skipif(sys.platform != "linux", reason="needs prlimit")
def test_disk_that_takes_no_more_loses_nothing(api, run):
    upload, page = api.upload({"orders.csv": orders()}), api.page(run)
    with files_limited_to(100, api):
        refusals = [
            api.put(f"/api/uploads/{upload}/files/orders.csv", content=orders() * 9999),
            api.post("/api/runs", json={"upload": upload}),
            edit(api, run, "More words."),
        ]
    assert {refusal.status_code for refusal in refusals} == {507} and "disk" in refusals[0].json()["detail"]
    assert (api.home / "uploads" / upload / "files" / "orders.csv").read_text() == orders() and api.page(run) == page

    with files_limited_to(2000, api):  # Room for the job's record, but not for the queue.
        failed = api.do("POST", "runs", {"upload": upload})
    assert failed["status"] == "failed" and api.then(failed["id"], "resume")["status"] == "done"


def test_second_of_two_edits_is_refused(api, run):
    tag = {"If-Match": api.get(f"/api/runs/{run}/draft").headers["ETag"]}
    statuses = at_once(lambda: edit(api, run, "Apples.", **tag), lambda: edit(api, run, "Pears.", **tag))
    assert sorted(statuses) == [204, 409]
    assert [word in api.page(run) for word in ("Apples", "Pears")] == [status == 204 for status in statuses]


def test_deletion_waits_for_an_edit(api, run):
    def delete():
        wait_for((folder_of(api, run) / "versions").exists)
        return api.delete(f"/api/runs/{run}")

    assert at_once(lambda: edit(api, run, "Apples."), delete) == [204, 204]


@pytest.mark.parametrize("damage", ["[1]\n", '{"upload": "'])
@pytest.mark.parametrize(
    "name",
    [
        *("job.json", "answers.json", "run/run.json", "run/usage.json", "run/events.jsonl"),
        *("run/calculation_metadata.json", "run/data/tables.duckdb", "run/private/values.json"),
    ],
)
def test_damaged_run_is_listed_and_can_be_deleted(api, run, name, damage):
    (api.home / "jobs" / run / name).write_text(damage)
    assert {run, api.first} <= {entry["id"] for entry in api.do("GET", "runs")}
    assert api.settled(run)["status"] == ("failed" if name == "job.json" else "done")
    for path in ("", "/facts", "/draft", "/questions", "/report.html"):
        answer = api.get(f"/api/runs/{run}{path}")
        assert answer.status_code in (200, 409, 422) and str(api.home) not in answer.text, path


def test_history_comes_in_pages(api, run):
    everything = api.do("GET", "runs")
    assert len(everything) > 1 and api.do("GET", "runs?offset=1&limit=1") == everything[1:2]


def test_port_in_use_is_refused(api, tmp_path):
    with pytest.raises(factbound.InputError, match="Choose another --port"):
        factbound.serve(port=api.base_url.port, home=tmp_path)
