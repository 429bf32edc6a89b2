"""Times reading and profiling a clean CSV against DuckDB's bare load of it, and reads it with too little memory.

python benchmarks/reading.py [--rows 10000000] [--memory-limit 300MB]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb

from factbound.data import Dataset, ReadOptions, load
from factbound.data.sql import literal

ORDERS = """
    SELECT i AS id, DATE '2020-01-01' + (hash(i) % 1500)::INTEGER AS day, 'region ' || hash(i, 1) % 12 AS region,
        'product ' || hash(i, 2) % 500 AS product, 1 + hash(i, 3) % 20 AS quantity,
        (hash(i, 4) % 1000000 / 100)::DECIMAL(18, 2) AS amount
    FROM range({rows}) t(i)"""


def bare_load(file: Path, database: str) -> None:
    with duckdb.connect(database) as con:
        con.execute(f"SET enable_progress_bar = false; CREATE TABLE orders AS FROM read_csv({literal(file)})")


def read(file: Path, folder: Path, memory_limit: str | None) -> None:
    load([str(file)], folder, ReadOptions(memory_limit=memory_limit)).close()


def timed(work: Callable[..., None], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def seconds(work: Callable[..., None], *arguments: object) -> float:
    """In a process of its own, so that no run inherits another's warm memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(timed, work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=10_000_000)
    parser.add_argument("--memory-limit", default="300MB")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, duckdb.connect() as con:
        folder, orders = Path(name), ORDERS.format(rows=given.rows)
        file = folder / "orders.csv"
        con.execute(f"SET enable_progress_bar = false; COPY ({orders}) TO {literal(file)}")
        print(f"{given.rows:,} rows, {file.stat().st_size / 1e6:.0f} MB")
        in_memory = seconds(bare_load, file, ":memory:")
        to_file = seconds(bare_load, file, str(folder / "bare.duckdb"))
        print(f"DuckDB's load: {to_file:.1f} s into a database file, {in_memory:.1f} s into memory")
        for limit in (None, given.memory_limit):
            taken = seconds(read, file, folder / f"run-{limit}", limit)
            ratios = f"{taken / to_file:.2f} and {taken / in_memory:.2f} times those"
            print(f"Read and profiled{f' within {limit}' if limit else ''}: {taken:.1f} s, {ratios}")
        expected = con.execute(f"SELECT sum(amount) FROM ({orders})").fetchall()[0][0]
        with Dataset.open(folder / f"run-{given.memory_limit}") as dataset:
            found = dataset.query("SELECT sum(amount) FROM orders").rows[0][0]
        print(f"Sum of amounts: {found:,.2f}, off by {found - float(expected):g}")


if __name__ == "__main__":
    main()
