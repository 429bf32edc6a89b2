"""Times reading and profiling CSV files of several styles against DuckDB's bare load of each into memory.

python -m benchmarks.reading [--rows 1000000] [--memory-limit 300MB]
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb

from benchmarks.inputs import ORDERS, write
from factbound.data import ReadOptions, load
from factbound.data.sql import literal

_MOMENT = "order_date + to_seconds((hash(order_id) % 86400)::INTEGER)"
_WORD = (
    "string_split('late parcel broken great the was and refund quick box support size', ' ')[1 + ({} % 12)::INTEGER]"
)
_COMMENT = " || ' ' || ".join(_WORD.format(f"hash(order_id, {place})") for place in range(14))
_NAME = "'Anna K' || translate(customer_id[2:], '0123456789', 'aeioulmnrs')"
STYLES = {
    "plain": "*",
    "M/D/Y, $1,234.50": "* REPLACE (strftime(order_date, '%-m/%-d/%Y') AS order_date,"
    " format('${:,.2f}', amount::DOUBLE * 30) AS amount)",
    "times, N/A": f"* REPLACE (strftime({_MOMENT}, '%m/%d/%Y %I:%M %p') AS order_date,"
    " if(order_id % 50 = 0, 'N/A', quantity::VARCHAR) AS quantity)",
    "free text": f"* EXCLUDE (returned), {_COMMENT} AS comment",
    "personal columns": f"* EXCLUDE (returned, customer_id), {_NAME} AS full_name, customer_id || '@x.org' AS email",
    "a stray cell": "* REPLACE (if(order_id = 100007, 'pending', quantity::VARCHAR) AS quantity)",
}


def bare_load(file: Path) -> None:
    with duckdb.connect() as con:
        con.execute(f"SET enable_progress_bar = false; CREATE TABLE orders AS FROM read_csv({literal(file)})")


def read(file: Path, memory_limit: str | None) -> None:
    load([str(file)], file.with_name("run"), ReadOptions(memory_limit=memory_limit)).close()


def timed(work: Callable[..., None], *arguments: object) -> tuple[float, float]:
    """Seconds by the clock and of the processor. On a busy machine, only the second repeats from run to run."""
    clock, processor = time.perf_counter(), time.process_time()
    work(*arguments)
    return time.perf_counter() - clock, time.process_time() - processor


def seconds(work: Callable[..., None], *arguments: object) -> tuple[float, float]:
    """In a process of its own, so that no run inherits another's warm memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(timed, work, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000)
    parser.add_argument("--memory-limit")
    given = parser.parse_args()
    orders = ORDERS.format(first=0, rows=given.rows)
    print("| Style | Bare load, s | Read, s | Times as long | Times the processor time |\n|---|--:|--:|--:|--:|")
    for style, cells in STYLES.items():
        with tempfile.TemporaryDirectory() as folder:
            file = write(f"SELECT {cells} FROM ({orders})", Path(folder, "orders.csv"))
            bare, ours = seconds(bare_load, file), seconds(read, file, given.memory_limit)
        print(f"| {style} | {bare[0]:.1f} | {ours[0]:.1f} | {ours[0] / bare[0]:.1f} | {ours[1] / bare[1]:.1f} |")


if __name__ == "__main__":
    main()
