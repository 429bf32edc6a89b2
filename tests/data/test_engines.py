"""The same data gives the same results in DuckDB, on a real PostgreSQL server and on a real Spark Connect server."""

import json
from pathlib import Path

import database_servers as servers
import duckdb
import pytest
from database_servers import PASSWORD, copy_tables, free_port
from scripted_team import call, fact, in_turn, team

import factbound
from factbound.api.opening import open_ledger
from factbound.data import PSEUDONYM, Dataset, ReadOptions, load
from factbound.errors import FormulaError, InputError
from factbound.ledger import Spec, store
from factbound.ledger.compare import same_number
from factbound.reports.compile import Brief
from factbound.reports.publish import publish
from factbound.survey.frames import frames

EXAMPLES = Path(__file__).parents[2] / "examples"
QUERIES = Path(__file__).with_name("engine_queries.sql").read_text(encoding="utf-8").split("\n", 1)[1].split("\n\n")
KEY = b"k" * 32
T = """id,n,z,x,price,day,moment,label,code,flag
1,7,2,2.5,1.25,2024-01-31,2024-03-01 00:10:00,apple,12,true
2,-7,0,-2.625,2.50,2023-12-31,2024-01-01 23:59:59,Banana,x1,false
3,0,0,3.5,10.05,2024-02-29,2023-02-27 12:00:00,éclair,1.5,true
4,,1,,,,,,,
5,12,2,1.005,0.99,2024-12-30,2025-01-06 06:30:00,apple,7b,false
6,3,1,40.125,7.00,2024-03-10,2024-03-10 02:30:00,한글,none such,true
"""
PEOPLE = [("Alice Smith", "alice@example.com"), ("Robert Jones", "rob@example.org"), ("김민준", "mj@example.net")]


@pytest.fixture(scope="module")
def postgres():
    with servers.postgres() as server:
        yield server


@pytest.fixture(scope="module")
def spark():
    with servers.spark() as server:
        yield server


@pytest.fixture(scope="module", params=["postgres", "spark"])
def server(request):
    return request.getfixturevalue(request.param)


@pytest.fixture(scope="module")
def twins(server, tmp_path_factory):
    """The same two tables as files and on the server."""
    folder = tmp_path_factory.mktemp("twins")
    (folder / "t.csv").write_text(T, encoding="utf-8")
    (folder / "u.csv").write_text("label,Unit 수\napple,1\napple,2\nplum,3\nfig,-999\n", encoding="utf-8")
    with load([str(folder)], folder / "local") as local:
        url = copy_tables(local, server, "twins")
        server.put("elsewhere", "secrets", duckdb.sql("SELECT 1 AS code"))
        with load([url], folder / "remote") as remote:
            yield local, remote


@pytest.fixture(scope="module")
def clients(server):
    rows = ", ".join(f"('{name}', '{email}')" for name, email in PEOPLE)
    comment = "if(spend = 10, 'Call Robert Jones back', 'Fine') AS comment"
    people = f"(VALUES {rows}) v(customer_name, email), (VALUES (10), (20)) w(spend)"
    query = f"SELECT customer_name, email, {comment}, spend * length(email) AS spend FROM {people}"
    server.put("people", "clients", duckdb.sql(query))
    return server.url("people")


def assert_same_rows(found, expected, about=""):
    assert len(found) == len(expected), about
    for row, other in zip(found, expected, strict=True):
        differences = [(at, a, b) for at, (a, b) in enumerate(zip(row, other, strict=True)) if not same_number(a, b)]
        assert not differences, about
        assert list(map(type, row)) == list(map(type, other)), about


def contents(folder):
    return b"".join(file.read_bytes() for file in folder.rglob("*") if file.is_file())


@pytest.mark.parametrize("sql", QUERIES, ids=range(len(QUERIES)))
def test_a_query_means_what_it_means_in_duckdb(twins, sql):
    expected, found = (dataset.query(sql) for dataset in twins)
    assert expected.rows
    assert (found.columns, found.types) == (expected.columns, expected.types)
    assert_same_rows(found.rows, expected.rows)


def test_the_profile_is_that_of_the_files(twins):
    for local, remote in zip(*(dataset.profile.tables for dataset in twins), strict=True):
        assert (remote.name, remote.rows, remote.columns) == (local.name, local.rows, local.columns)
    assert [note.key for note in remote.notes] == ["missing_code"]


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM t",
        "SELECT 1 FROM t; DROP TABLE t",
        "FROM elsewhere.secrets",
        "SELECT usename FROM t, pg_user",
        "WITH a AS (FROM pg_user), pg_user AS (FROM t) FROM a",
        "SELECT count(*) FROM t, information_schema.tables",
        "SELECT pg_sleep(1) FROM t",
        "SELECT set_config('search_path', 'elsewhere', false) FROM t",
        "SELECT reflect('java.lang.Math', 'abs', n) FROM t",
        "SELECT version(), current_user FROM t",
        "SELECT t.row_to_json FROM t",
        "SELECT random() FROM t",
        "SELECT label::regclass FROM t",
        "SELECT * FROM t USING SAMPLE 2",
        "SUMMARIZE t",
        "FROM t POSITIONAL JOIN u",
    ],
)
def test_only_plain_reading_of_the_runs_tables_reaches_the_server(twins, sql):
    with pytest.raises(FormulaError) as refusal:
        twins[1].query(sql)
    assert "The database could not" not in str(refusal.value)


def test_rows_and_time_are_limited(twins, monkeypatch):
    remote = twins[1]
    result = remote.query("FROM t", max_rows=2)
    assert (len(result.rows), result.truncated) == (2, True)
    with monkeypatch.context() as patch, pytest.raises(FormulaError, match="ran over 2 seconds"):
        patch.setattr("factbound.data.dataset.MAX_SECONDS", 2)
        remote.query("SELECT sum(n * a * b * c) FROM t, range(999) x(a), range(999) y(b), range(999) w(c)")
    assert remote.query("SELECT count(*) FROM t").rows == [(6,)]


@pytest.mark.parametrize("example", ["coffee", "subscriptions"])
def test_the_survey_gives_the_same_facts(server, example, tmp_path, monkeypatch):
    monkeypatch.setattr("secrets.token_bytes", lambda size: KEY[:size])
    files = EXAMPLES / example
    with load([str(files)], tmp_path / "real", pseudonymise=False) as real:
        url = copy_tables(real, server, example)
    factbound.report(files, out=tmp_path / "local", formats=["html"])
    factbound.report(url, out=tmp_path / "remote", formats=["html"], columns=files / "column_definitions.json")
    expected, found = store.load(tmp_path / "local"), store.load(tmp_path / "remote")
    assert list(found) == list(expected)
    assert any(fact.reads for fact in found.values())
    with Dataset.open(tmp_path / "local") as local, Dataset.open(tmp_path / "remote") as remote:
        for name, twin in found.items():
            assert twin.columns == expected[name].columns
            assert_same_rows(revealed(twin, remote), revealed(expected[name], local), twin.formula)


def test_a_large_table_is_screened_on_the_same_sample(server, tmp_path):
    duckdb.sql(
        """SELECT DATE '2024-01-01' + (range % 365)::INT AS day, 'Région ' || range % 7 AS region,
        TIMESTAMP '2024-01-01' + INTERVAL (range * 61) SECOND AS seen, nullif(range % 9, 0) AS seats,
        range % 3 = 0 AS late, sin(range) * 1000 AS change FROM range(45000)"""
    ).write_parquet(str(tmp_path / "large.parquet"))
    with load([str(tmp_path / "large.parquet")], tmp_path / "local") as local:
        url, expected = copy_tables(local, server, "large"), next(frames(local, ""))
    with load([url], tmp_path / "remote") as remote:
        found = next(frames(remote, ""))
    assert 19_000 < found.sampled < 21_000
    assert found.columns[-1].cells == expected.columns[-1].cells


def revealed(fact, dataset):
    rows = [fact.signature or [], *fact.rows]
    return [[dataset.pseudonyms.reveal(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


def test_personal_values_leave_the_server_only_for_the_report(clients, tmp_path):
    with open_ledger(tmp_path, load([clients], tmp_path, key=KEY)) as ledger:
        dataset = ledger.dataset
        assert all(PSEUDONYM.fullmatch(cell) for row in dataset.query("FROM clients").rows for cell in row[:3])
        assert dataset.query("SELECT count(*) FROM clients WHERE customer_name LIKE 'Alice%'").rows == [(0,)]
        with pytest.raises(FormulaError) as failure:
            dataset.query("SELECT email::INTEGER FROM clients")
        assert "example" not in str(failure.value) and KEY.hex() not in str(failure.value)
        assert "person_" in ledger.run_script("print(table('clients').to_csv())", {}).output
        assert b"Robert" not in contents(tmp_path)

        alias = dataset.pseudonyms.hide("How is robert  jones?")[7:-1]
        assert dataset.query(f"SELECT sum(spend) FROM clients WHERE customer_name = '{alias}'").rows == [(450,)]
        formula = "SELECT customer_name AS name, sum(spend) AS spend FROM clients GROUP BY 1"
        ledger.record(Spec(id="best", description="Spend by client", formula=formula, origin="coder"))
        (page,) = publish("# Clients\n\nMeet {best[max spend].name}.", ledger, Brief(), ["html"])
        assert "Alice Smith" in page.read_text(encoding="utf-8")


def test_a_model_gets_no_password_and_no_name_and_its_joins_are_checked(clients, model_server):
    doubled = fact("spent", "SELECT sum(a.spend) AS spend FROM clients a JOIN clients b USING (email)")
    best = fact("best", "SELECT customer_name AS name, sum(spend) AS spend FROM clients GROUP BY 1")
    replies = (
        call("answer", facts=[doubled], text="{spent}."),
        call("answer", facts=[best], text="{best[max spend].name}."),
    )
    model = model_server(team(analyst=in_turn(*replies)))
    assert "Alice Smith" in factbound.ask(clients, "Is it Robert Jones?", model="openai:test").answer
    assert "A join repeats" in model.requests[1].last
    sent = json.dumps([request.raw for request in model.requests], ensure_ascii=False)
    assert [secret for secret in (PASSWORD, *sum(PEOPLE, ())) if secret in sent] == []


def test_the_owner_sees_real_values_and_chooses_tables(clients, server, twins):
    assert factbound.sql(clients, "SELECT min(email) FROM clients").rows == [("alice@example.com",)]
    assert [table.source for table in factbound.profile(server.url("twins", tables="U")).tables] == ["twins.u"]
    with pytest.raises(InputError, match=r'no table "v"\. Choose from: t, u'):
        factbound.profile(server.url("twins", tables="v"))


def test_a_fact_from_a_sample_says_so(server, tmp_path, monkeypatch):
    monkeypatch.setattr("factbound.data.engines.extract.MAX_ROWS", 300)
    server.put("big", "sales", duckdb.sql("SELECT range * 3 AS amount FROM range(1000)"))
    with open_ledger(tmp_path, load([server.url("big")], tmp_path)) as ledger:
        script = "rows = table('sales'); print(len(rows)); track_calculation('typical', rows.amount.mean(), 'Mean')"
        run, facts = ledger.record_script(script, "coder")
        assert run.output.split()[0] == "300"
        assert facts["typical"].value == pytest.approx(1498.5, rel=0.15)
        assert "sample" in facts["typical"].warnings[0]
        ledger.record(Spec(id="total", description="Total", formula="SELECT sum(amount) FROM sales"))
        for cited, is_sampled in (("total", False), ("typical", True)):
            (page,) = publish(f"# Sales\n\nIt came to {{{cited}}}.", ledger, Brief(), ["html"])
            assert ("sample of 300 of the 1,000 rows of sales" in page.read_text(encoding="utf-8")) == is_sampled


def test_verify_tells_changed_data_from_a_wrong_figure(server, out, monkeypatch):
    sales = "SELECT ['North', 'South', 'East'][range % 3 + 1] AS region, range % 17 + {} AS revenue FROM range(90)"
    server.put("changing", "sales", duckdb.sql(sales.format(1)))
    monkeypatch.setenv("PGPASSWORD", PASSWORD)
    factbound.report(server.url("changing"), out=out, formats=["html"])
    assert factbound.verify(out).ok

    stored = (out / store.LEDGER).read_text(encoding="utf-8")
    ledger = json.loads(stored)
    edited = next(entry for entry in ledger["calculations"] if "sum(" in entry["formula"])
    edited["formula"] = edited["formula"].replace("sum(", "max(")
    (out / store.LEDGER).write_text(json.dumps(ledger), encoding="utf-8")
    found = factbound.verify(out)
    assert edited["id"] in found.wrong_facts and not found.changed_data

    (out / store.LEDGER).write_text(stored, encoding="utf-8")
    server.put("changing", "sales", duckdb.sql(sales.format(2)))
    assert factbound.verify(out).changed_data == ["The table sales is not what the run read from changing.sales."]


def test_the_password_is_never_kept_and_can_be_given_again(postgres, out, monkeypatch):
    monkeypatch.delenv("PGPASSWORD", raising=False)
    postgres.put("kept", "sales", duckdb.sql("SELECT range AS revenue, 'Alice Smith' AS customer_name FROM range(50)"))
    url = postgres.url("kept")
    factbound.report(url, "How is Alice Smith?", out=out, formats=["html"])
    assert PASSWORD.encode() not in contents(out)
    with pytest.raises(InputError, match="PGPASSWORD"):
        factbound.verify(out)
    assert factbound.verify(out, url).ok

    record = json.loads((out / "run.json").read_text(encoding="utf-8"))
    (out / "run.json").write_text(json.dumps({**record, "status": "interrupted"}), encoding="utf-8")
    assert factbound.resume(out, data=url).status == "done"
    assert PASSWORD.encode() not in contents(out)


@pytest.mark.parametrize(
    "url",
    [
        "postgresql://analyst:hunter2@127.0.0.1:{port}/postgres",
        "postgresql://analyst@127.0.0.1:{port}/postgres?password=hunter2",
        "postgresql://analyst:hunter2%zz@127.0.0.1:{port}/postgres",
        "postgresql://analyst:a@hunter2@127.0.0.1:{port}/postgres",
        "postgresql://analyst:a/hunter2@127.0.0.1:{port}/postgres",
        "postgresql://analyst:hunter2/postgres",
    ],
)
def test_no_error_repeats_a_password(postgres, url):
    with pytest.raises(InputError) as failure:
        factbound.profile(url.format(port=postgres.port))
    assert "hunter2" not in str(failure.value)
    assert failure.value.__cause__ is None


def test_an_absent_spark_server_is_reported_without_its_token(spark):
    with pytest.raises(InputError, match="no connection") as failure:
        factbound.profile(f"sc://127.0.0.1:{free_port()}/;token=hunter2")
    assert "hunter2" not in str(failure.value)


def test_a_url_is_not_mixed_with_files(shop):
    with pytest.raises(InputError, match="cannot be mixed"):
        factbound.profile([shop, "postgresql://127.0.0.1/db"])


def test_postgres_types_and_one_snapshot_for_a_whole_run(postgres, tmp_path):
    postgres.run("""
        CREATE SCHEMA odd; CREATE TYPE odd.mood AS ENUM ('glad');
        CREATE TABLE odd."Order Lines" AS SELECT 1::smallint AS a, 2.5::numeric AS b, 1.25::numeric(8, 2) AS c,
            '2024-01-01 09:00+09'::timestamptz AS d, 'glad'::odd.mood AS e, '{"who": "Ann"}'::jsonb AS f, ARRAY[1] AS g
    """)
    with load([postgres.url("odd")], tmp_path, ReadOptions(reveal=["g"])) as dataset:
        postgres.run('INSERT INTO odd."Order Lines" (a) VALUES (2)')
        ((*plain, hidden, shown),) = dataset.query("FROM order_lines").rows
    assert plain == [1, 2.5, 1.25, "2024-01-01T00:00:00", "glad"]
    assert PSEUDONYM.fullmatch(hidden) and shown == "{1}"
