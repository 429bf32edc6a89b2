from concurrent.futures import ThreadPoolExecutor

import pytest

from factbound.data import Dataset, dataset, load
from factbound.errors import FormulaError


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("query")
    (folder / "sales.csv").write_text("day,amount\n2024-01-01,10\n2024-01-02,25\n", encoding="utf-8")
    load([str(folder / "sales.csv")], folder).close()
    return folder


@pytest.fixture(scope="module")
def sales(folder):
    with Dataset.open(folder) as sales:
        yield sales


@pytest.mark.parametrize(
    "sql",
    [
        "",
        "SELECT 1; SELECT 2",
        "DELETE FROM sales",
        "WITH gone AS (DELETE FROM sales RETURNING *) SELECT 1",
        "CREATE TEMP TABLE x AS SELECT 1",
        "COPY sales TO '{folder}/out.csv'",
        "ATTACH '{folder}/out.db'",
        "FROM '{folder}/sales.csv'",
        "FROM read_text('{folder}/private/key')",
        "FROM glob('{folder}/*')",
        "LOAD json",
        "SET memory_limit = '9GB'",
        "PRAGMA database_list",
        "SHOW DATABASES",
        "FROM duckdb_settings()",
        "FROM duckdb_databases",
        "FROM pg_catalog.pg_settings",
        "WITH duckdb_databases AS (FROM duckdb_databases) FROM duckdb_databases",
        "FROM query('FROM duckdb_databases()')",
        "SELECT (SELECT Current_Setting('temp_directory'))",
        "SELECT ('temp_directory').current_setting()",
        "SELECT repeat('x', 10000000)",
        "SELECT repeat('x', 90000) FROM range(2000)",
    ],
)
def test_anything_but_a_bounded_select_is_refused(sales, folder, sql):
    with pytest.raises(FormulaError):
        sales.query(sql.format(folder=folder.as_posix()))
    assert not list(folder.glob("out.*"))
    assert sales.query("SELECT sum(amount) FROM sales").rows == [(35,)]


def test_the_engine_refuses_files_even_without_the_guard(sales, folder, monkeypatch):
    monkeypatch.setattr(dataset.guard, "check", lambda *_: None)
    with pytest.raises(FormulaError, match="disabled"):
        sales.query(f"FROM read_text('{folder.as_posix()}/sales.csv')")


def test_cells_are_plain_values(sales):
    result = sales.query(
        "WITH s AS (FROM sales) SELECT day, 1.50 a, 2::DECIMAL(9, 0) a, 'inf'::DOUBLE, day::TIMESTAMPTZ, [1]"
        " FROM s ORDER BY amount DESC; -- latest first"
    )
    assert result.rows[0] == ("2024-01-02", 1.5, 2, None, "2024-01-02T00:00:00", "[1]")
    assert (result.columns[:3], result.types[0], result.truncated) == (["day", "a", "a"], "DATE", False)


def test_a_huge_result_is_cut_in_the_engine(sales):
    result = sales.query("FROM range(1000000000000)", max_rows=2)
    assert (result.rows, result.truncated) == ([(0,), (1,)], True)


@pytest.mark.parametrize(("sql", "hint"), [("SELECT amout FROM sales", '"amount"'), ("FROM sale", '"sales"')])
def test_an_error_is_one_line_with_a_hint(sales, sql, hint):
    with pytest.raises(FormulaError, match=hint) as error:
        sales.query(sql)
    assert "\n" not in str(error.value) and "LINE" not in str(error.value)


@pytest.mark.parametrize(
    ("limit", "value", "sql", "cause"),
    [
        ("MAX_SECONDS", 0.1, "SELECT sum(hash(range)) FROM range(1000000000000)", "seconds"),
        ("MAX_MEMORY", "20MB", "SELECT len(list(range)) FROM range(100000000)", "memory"),
    ],
)
def test_a_runaway_query_is_stopped(folder, monkeypatch, limit, value, sql, cause):
    monkeypatch.setattr(dataset, limit, value)
    with Dataset.open(folder) as limited, pytest.raises(FormulaError, match=cause):
        limited.query(sql)


def test_threads_and_a_second_dataset_share_the_file(sales, folder):
    with Dataset.open(folder) as second, ThreadPoolExecutor(4) as pool:
        answers = pool.map(lambda n: (sales, second)[n % 2].query(f"SELECT sum(amount) + {n} FROM sales"), range(16))
        assert [answer.rows[0][0] for answer in answers] == list(range(35, 51))
