"""What a request cannot do, and what an answer does not say."""

import sqlite3
from contextlib import closing

import duckdb
import httpx
import pytest
from customers import orders
from served import served

OUTSIDE = "Marmalade"
JSON = {"Content-Type": "application/json"}


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with served(home, "--max-upload-mb", 3, "--allow-host", "reports.test", FACTBOUND_TOKEN="") as api:
        yield api


@pytest.fixture
def stranger(api):
    with httpx.Client(base_url=api.base_url, trust_env=False) as client:
        yield client


@pytest.fixture
def outside(tmp_path):
    """A file on the server that no client has sent."""
    (tmp_path / "outside.csv").write_text(f"word,amount\n{OUTSIDE},987654\n")
    return tmp_path / "outside.csv"


def test_everything_but_the_health_check_needs_the_token(api, stranger):
    paths = api.do("GET", "openapi.json")["paths"]
    routes = [(method, path) for path, methods in paths.items() for method in methods if path != "/healthz"]
    for method, path in [*routes, *(("GET", path) for path in ("/", "/api/docs", "/static/index.html", "/nowhere"))]:
        assert stranger.request(method, path).status_code == 401, path
    for headers in ({"Authorization": "Bearer wrong"}, {"Authorization": "Bearer"}, {"Cookie": "factbound_token="}):
        assert stranger.get("/api/runs", headers=headers).status_code == 401
    assert stranger.get("/api/runs", params={"token": api.token}).status_code == 401
    assert stranger.get("/healthz", headers={"Host": "any.test"}).json() == {"status": "ok"}


def test_printed_link_is_on_loopback_and_trades_its_token_for_a_cookie(api, stranger):
    assert api.link.startswith("http://127.0.0.1:") and len(api.token) >= 32
    opened = stranger.get(api.link)
    assert opened.headers["location"] == "/" and "HttpOnly" in opened.headers["set-cookie"]
    page = stranger.get("/")
    assert page.status_code == 200 and "default-src 'self'" in page.headers["content-security-policy"]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "other.test"}, 400),
        ({"Host": "127.0.0.1.other.test"}, 400),
        ({"Host": "reports.test", "Origin": "https://reports.test"}, 201),
        ({"Origin": "https://other.test"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_host_and_origin(api, headers, status):
    assert api.post("/api/uploads", headers=headers).status_code == status


def test_too_much_is_refused_whether_or_not_its_length_is_declared(api):
    upload, megabyte = api.upload({"fits.csv": b"1" * 3 * 2**20}), b"1" * 2**20
    for content in (megabyte * 4, iter([megabyte] * 4)):
        assert api.put(f"/api/uploads/{upload}/files/big.csv", content=content).status_code == 413
    for content in (megabyte * 2, iter([megabyte] * 2)):
        assert api.post(f"/api/uploads/{upload}/sql", content=content).status_code == 413
    assert [path.name for path in (api.home / "uploads" / upload).rglob("*.*")] == ["fits.csv"]


def test_request_names_no_path_database_or_model(api, outside):
    upload = api.upload({"orders.csv": orders()})
    url = "postgresql://127.0.0.1:1/shop"
    for name in ("..%2Fchoices.json", "..%5Cx.csv", ".hidden.csv", "c:x.csv", "x%00.csv"):
        assert api.put(f"/api/uploads/{upload}/files/{name}", content="a\n1\n").status_code in (404, 422)
    for fields in (
        *({"upload": named} for named in (str(outside), url, f"../uploads/{upload}")),
        *({name: str(outside)} for name in ("data", "out", "template", "definitions", "columns")),
        *({name: "openai:other"} for name in ("model", "options", "base_url")),
    ):
        assert api.post("/api/runs", json={"upload": upload, **fields}).status_code == 422
    assert api.put(f"/api/uploads/{upload}/choices", json={"columns": str(outside)}).status_code == 422
    for query in (f"FROM '{outside}'", f"FROM read_csv('{outside}')", "SELECT current_setting('temp_directory')"):
        assert api.post(f"/api/uploads/{upload}/sql", json={"sql": query}).status_code == 422
    assert api.get("/static/..%2Fapp.py").status_code == 404
    assert api.do("GET", f"uploads/{upload}")["files"] == ["orders.csv"]


def test_uploaded_database_reads_nothing_else(api, outside, tmp_path):
    with duckdb.connect(tmp_path / "duck.duckdb") as con:
        con.execute(f"CREATE TABLE sales AS SELECT 7 AS amount; CREATE VIEW other AS FROM '{outside}'")
        con.execute(f"CREATE MACRO peek() AS TABLE FROM '{outside}'")
    with closing(sqlite3.connect(tmp_path / "lite.sqlite")) as con:
        con.executescript(
            "CREATE TABLE sales (amount); INSERT INTO sales VALUES (7);"
            f"CREATE VIEW other AS SELECT readfile('{outside}')"
        )
    upload = api.upload({name: (tmp_path / name).read_bytes() for name in ("duck.duckdb", "lite.sqlite")})
    tables = api.do("GET", f"uploads/{upload}/reading")["tables"]
    assert [table["preview"] for table in tables] == [[[7]], [[7]]] and OUTSIDE not in str(tables)
    for query in ("FROM other", "FROM peek()"):
        assert api.post(f"/api/uploads/{upload}/sql", json={"sql": query}).status_code == 422


def test_uploaded_definitions_read_nothing_else(api, outside):
    metric = f"metrics:\n  taken:\n    formula: sum(amount) + (SELECT sum(amount) FROM read_csv('{outside}'))\n"
    run = api.settled(api.start({"orders.csv": orders(), "definitions.yaml": metric}))
    assert run["status"] == "failed" and run["message"].startswith("definitions.yaml: ")
    assert "987" not in run["message"]


@pytest.mark.parametrize(
    ("files", "start"),
    [
        ({"notes.exe": "a"}, "holds no data file"),
        ({"orders.csv": orders(), "column_definitions.json": "{"}, "column_definitions.json does not hold"),
        ({"orders.parquet": "a"}, "orders.parquet is damaged"),
    ],
)
def test_errors_name_files_and_not_where_they_lie(api, files, start):
    upload = api.upload(files)
    problem = api.do("GET", f"uploads/{upload}/reading")["problem"]
    assert start in problem and str(api.home.parent) not in problem and upload not in problem
    assert api.post(f"/api/uploads/{upload}/sql", json={"sql": "SELECT 1"}).json() == {"detail": problem}


def test_reading_follows_each_change_of_files_and_choices(api):
    upload = api.upload({"days.csv": "day,amount\n1/2/2025,5\n"})

    def reading():
        return api.do("GET", f"uploads/{upload}/reading")

    for order, day in (("dmy", "2025-02-01"), ("mdy", "2025-01-02")):
        api.do("PUT", f"uploads/{upload}/choices", {"date_order": order})
        assert reading()["tables"][0]["preview"] == [[day, 5]]
    api.put(f"/api/uploads/{upload}/files/days.csv", content="day,amount\n1/2/2025,6\n")
    assert reading()["tables"][0]["preview"] == [["2025-01-02", 6]]


def test_half_a_character_is_refused(api):
    upload, body = api.upload({"orders.csv": orders()}), r"""{"sql": "SELECT '\ud800'"}"""
    for method, path in (("POST", "sql"), ("PUT", "columns")):
        refusal = api.request(method, f"/api/uploads/{upload}/{path}", content=body, headers=JSON)
        assert refusal.status_code == 422 and "not valid JSON" in refusal.text
