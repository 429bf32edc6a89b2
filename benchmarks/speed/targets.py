"""Factbound against the peer, DuckDB, a fresh Python and an empty Typer program."""

import sys
import time
from functools import partial
from pathlib import Path

import recorded
from model_server import ModelServer

from benchmarks import inputs
from benchmarks.speed.measuring import FACTBOUND, Cost, cost, duration, medians, row, table
from benchmarks.speed.workbench import Workbench
from factbound.data import load
from factbound.sandbox import Sandbox

PEER = """import sys, pandas, data_profiling
data_profiling.ProfileReport(pandas.read_csv(sys.argv[1])).to_file("report.html")"""
BARE_LOAD = "import sys, duckdb; duckdb.connect().execute('CREATE TABLE t AS FROM read_csv(?)', [sys.argv[1]])"
EMPTY_TYPER = "import typer; typer.run(lambda: None)"
SCRIPT = "assert table('orders').groupby('region').amount.sum().idxmax() == 'West'"
FRESH = """import sys, duckdb, pandas
table = lambda name: duckdb.connect(sys.argv[1], read_only=True).table(name).df()
"""
LONG = {"orders": inputs.long, "trips": inputs.trips}


def run(bench: Workbench) -> None:
    table("Targets", ("Work", "Factbound", "Against", "Ratio", "Target", "Met"))
    _small_file(bench)
    for name, write in LONG.items():
        _long_files(bench, name, bench.input(write, 10**6), bench.input(write, 10**7))
    _script(bench)
    ours, empty = medians(
        15, partial(cost, *FACTBOUND, "--help"), partial(cost, sys.executable, "-c", EMPTY_TYPER, "--help")
    )
    _at_most("`--help`", ours, "an empty Typer program", empty, 1.5)


def _report(data: Path) -> Cost:
    return cost(*FACTBOUND, "report", data, "--out", "run")


def _peer(bench: Workbench, file: Path) -> Cost:
    return cost(bench.programs / "python", "-c", PEER, file, settings={"YDATA_PROFILING_NO_ANALYTICS": "1"})


def _replayed(bench: Workbench) -> Cost:
    with ModelServer(recorded.playback(bench.recording)) as server:
        options = ("-q", bench.recording["request"], "--model", "openai:recorded", "--yes", "--out", "run")
        return cost(*FACTBOUND, "report", bench.small, *options, settings=server.env)


def _small_file(bench: Workbench) -> None:
    (file,) = bench.small.glob("*.csv")
    works = partial(_report, bench.small), partial(_peer, bench, file), partial(_replayed, bench)
    ours, peer, replayed = medians(5, *works)
    _faster(f"No-model report on `{bench.small.name}`", ours, "the peer", peer, 3)
    _at_most("The team's run on it, with instant replies", replayed, "the no-model report", ours, 3)


def _long_files(bench: Workbench, name: str, million: Path, ten_million: Path) -> None:
    (peer,) = medians(1, partial(_peer, bench, million))
    bare_load = partial(cost, sys.executable, "-c", BARE_LOAD, ten_million)
    ours, ours_on_ten, bare = medians(3, partial(_report, million), partial(_report, ten_million), bare_load)
    _faster(f"1 million {name}", ours, "the peer", peer, 5)
    share = ours.megabytes / peer.megabytes
    row("Its memory", "", "", f"{share:.2f} of the peer's", "at most 0.5", _verdict(share <= 0.5))
    _at_most(f"10 million {name}", ours_on_ten, "DuckDB's load into memory", bare, 5)
    _at_most("The same", ours_on_ten, "1 million", ours, 10)


def _script(bench: Workbench) -> None:
    folder = bench.folder / "script"
    folder.mkdir()
    with load([str(bench.input(inputs.long, 10_000))], folder) as dataset, Sandbox(dataset.database) as sandbox:

        def confined() -> Cost:
            start = time.perf_counter()
            if error := sandbox.run(SCRIPT).error:
                raise RuntimeError(error)
            return Cost(time.perf_counter() - start, 0)

        first = confined()
        ours, fresh = medians(15, confined, partial(cost, sys.executable, "-c", FRESH + SCRIPT, dataset.database))
    _faster(f"A confined script (the first takes {duration(first.seconds)})", ours, "a fresh Python", fresh, 10)


def _faster(work: str, ours: Cost, other: str, theirs: Cost, target: float) -> None:
    ratio = theirs.seconds / ours.seconds
    row(work, ours, f"{other}: {theirs}", f"{ratio:.1f} times faster", f"at least {target}", _verdict(ratio >= target))


def _at_most(work: str, ours: Cost, other: str, theirs: Cost, target: float) -> None:
    ratio = ours.seconds / theirs.seconds
    row(work, ours, f"{other}: {theirs}", f"{ratio:.1f} times as long", f"at most {target}", _verdict(ratio <= target))


def _verdict(met: bool) -> str:
    return "yes" if met else "**no**"
