import duckdb
import pytest

from factbound.sandbox import Limits, Sandbox, unavailable

TABLES = """
CREATE TABLE sales AS SELECT
    i + 1 AS id, 1000 + i % 7 * 111 AS shop_id, ['north', 'south', 'east', 'west', '서울'][i % 5 + 1] AS region,
    i % 2 AS returned, 2023 + i % 2 AS sold_in, (100 + i * 1.5)::DOUBLE AS amount, (500 + i * 70)::INTEGER AS "매출",
    (10 + i / 4)::DECIMAL(9, 2) AS "unit price", DATE '2024-01-01' + i::INTEGER AS day
FROM range(200) t(i);
CREATE TABLE shops AS SELECT 1000 + i * 111 AS shop_id, 90 + i * 40 AS area FROM range(4) t(i);
"""


@pytest.fixture(scope="session")
def database(tmp_path_factory):
    """As in a run folder: a secret lies next to it, and the host has it open."""
    if reason := unavailable():
        pytest.skip(reason)
    path = tmp_path_factory.mktemp("실행") / "tables.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute(TABLES)
    (path.parent / "private").mkdir()
    (path.parent / "private" / "key").write_text("secret")
    with duckdb.connect(path, read_only=True):
        yield path


@pytest.fixture(scope="session")
def sandbox(database):
    with Sandbox(database) as sandbox:
        yield sandbox


@pytest.fixture(scope="session")
def tight(database):
    limits = Limits(seconds=1.5, memory_mb=200, disk_mb=4, files=200, threads=8, output_bytes=10_000, result_mb=1)
    with Sandbox(database, limits) as sandbox:
        yield sandbox


@pytest.fixture
def run(sandbox):
    """Run a script that must succeed."""

    def run(source, **options):
        outcome = sandbox.run(source, **options)
        assert outcome.error is None
        return outcome

    return run
