"""Time a confined script against a fresh Python process doing the same: python tests/sandbox/benchmark.py"""

import statistics
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import duckdb

from factbound.sandbox import Sandbox

WORK = "print(table('sales').groupby('shop').amount.sum().max())"
FRESH = (
    "import sys, duckdb, pandas\ntable = lambda name: duckdb.connect(sys.argv[1], read_only=True).table(name).df()\n"
)


def milliseconds(action, expected, repeats=1):
    start = time.perf_counter()
    for _ in range(repeats):
        assert action() == expected
    return (time.perf_counter() - start) * 1000 / repeats


def main(database):
    with duckdb.connect(database) as connection:
        connection.execute("CREATE TABLE sales AS SELECT i % 9 AS shop, i * 7 AS amount FROM range(10000) t(i)")
    fresh = partial(subprocess.check_output, [sys.executable, "-c", FRESH + WORK, database], text=True)
    expected = fresh()
    with Sandbox(database) as sandbox:

        def confined():
            return sandbox.run(WORK).output

        print(f"first script, with the warm process's start: {milliseconds(confined, expected):.0f} ms")
        cases = {
            "fresh process": (fresh, 1),
            "confined": (confined, 1),
            "confined, each of 20 in a row": (confined, 20),
        }
        rounds = [[milliseconds(action, expected, repeats) for action, repeats in cases.values()] for _ in range(9)]
    medians = [statistics.median(times) for times in zip(*rounds, strict=True)]
    for name, median in zip(cases, medians, strict=True):
        print(f"{name}: {median:.0f} ms ({medians[0] / median:.1f}x)")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder) / "tables.duckdb")
