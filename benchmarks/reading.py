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
from typing import NamedTuple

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


class Seconds(NamedTuple):
    """On a busy machine, only the processor's time repeats from run to run."""

    clock: float
    processor: float

    def __str__(self) -> str:
        return f"{self.clock:.1f} s ({self.processor:.1f} s of processor time)"

    def times(self, other: "Seconds") -> str:
        return f"{self.clock / other.clock:.2f} ({self.processor / other.processor:.2f}) times"


def timed(work: Callable[..., None], *arguments: object) -> Seconds:
    clock, processor = time.perf_counter(), time.process_time()
    work(*arguments)
    return Seconds(time.perf_counter() - clock, time.process_time() - processor)


def seconds(work: Callable[..., None], *arguments: object) -> Seconds:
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
        print(f"DuckDB's load: {to_file} into a database file, {in_memory} into memory")
        for limit in (None, given.memory_limit):
            taken = seconds(read, file, folder / f"run-{limit}", limit)
            ratios = f"{taken.times(to_file)} and {taken.times(in_memory)} those"
            print(f"Read and profiled{f' within {limit}' if limit else ''}: {taken}, {ratios}")
        expected = con.execute(f"SELECT sum(amount) FROM ({orders})").fetchall()[0][0]
        with Dataset.open(folder / f"run-{given.memory_limit}") as dataset:
            found = dataset.query("SELECT sum(amount) FROM orders").rows[0][0]
        print(f"Sum of amounts: {found:,.2f}, off by {found - float(expected):g}")


if __name__ == "__main__":
    main()
