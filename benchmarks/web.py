"""How fast pages and API reads answer while two runs work. It exits 1 if one misses 100 ms at the 95th percentile.

python -m benchmarks.web [ROUNDS]
"""

import os
import statistics
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path

from served import Api, served, wait_for

from benchmarks import ROOT
from factbound.jobs.home import Home
from factbound.jobs.job import new_id

TARGET_MS = 100
HISTORY = 100
PATHS = (
    "/",
    "/healthz",
    "/api/docs",
    "/api/openapi.json",
    "/api/runs",
    "/api/runs/{run}",
    "/api/runs/{run}/events",
    "/api/runs/{run}/report.html",
    "/api/runs/{run}/facts",
    "/api/runs/{run}/draft",
    "/api/uploads/{upload}",
    "/api/uploads/{upload}/reading",
)


def fill_history(home: Home, run: str) -> None:
    """Copies of a finished run's record and of the files that its line in the history reads."""
    job, folder = home.job(run), home.run_folder(run)
    for _ in range(HISTORY - 1):
        copy = job.model_copy(update={"id": new_id()})
        home.add(copy)
        home.run_folder(copy.id).mkdir()
        for file in (folder / "usage.json", *folder.glob("report.*")):
            (home.run_folder(copy.id) / file.name).hardlink_to(file)


def two_are_working(api: Api, upload: str) -> bool:
    """With no model to wait for, a run keeps a processor busy throughout. One more is always queued."""
    statuses = [run["status"] for run in api.do("GET", "runs")]
    if "queued" not in statuses:
        api.do("POST", "runs", {"upload": upload})
    return statuses.count("working") == 2


def measure(api: Api, rounds: int) -> dict[str, list[float]]:
    upload = api.upload({file.name: file.read_bytes() for file in (ROOT / "examples/coffee").iterdir()})
    run = api.do("POST", "runs", {"upload": upload})["id"]
    assert api.settled(run)["status"] == "done"
    fill_history(Home(api.home), run)
    times: dict[str, list[float]] = {path: [] for path in PATHS}
    for _ in range(rounds):
        wait_for(lambda: two_are_working(api, upload))
        for path in PATHS:
            started = time.perf_counter()
            api.get(path.format(run=run, upload=upload)).raise_for_status()
            times[path].append((time.perf_counter() - started) * 1000)
    return times


def percentile_95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20, method="inclusive")[-1]


def main(rounds: str = "100") -> int:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home, served(Path(home)) as api:
        times = measure(api, int(rounds))
    print("| Request | First, ms | Median, ms | 95th percentile, ms |\n|---|--:|--:|--:|")
    for path, taken in {**times, "All": list(chain(*times.values()))}.items():
        print(f"| {path} | {taken[0]:.0f} | {statistics.median(taken):.0f} | {percentile_95(taken):.0f} |")
    load = f", load average {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
    print(f"\n{rounds} rounds, {HISTORY} earlier runs, {os.cpu_count()} cores{load}")
    return int(max(map(percentile_95, times.values())) > TARGET_MS)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
