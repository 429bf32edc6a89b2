"""The time and memory of a command, from a cold process."""

import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from served import environment

FACTBOUND = (sys.executable, "-m", "factbound")
# Linux counts a parent's memory in its child's peak, so a small process stands between them.
_LAUNCHER = """import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=sys.stderr, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"""


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return duration(self.seconds) + (f", {self.megabytes:,.0f} MB" if self.megabytes else "")


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 0.995 else f"{seconds:.{2 if seconds < 10 else 1}f} s"


def cost(*command: object, settings: Mapping[str, str] = {}) -> Cost:
    """Runs it in an empty folder. Memory is the peak of its largest process. A command that fails has no cost."""
    with tempfile.TemporaryDirectory() as folder:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, *map(str, command)]
        done = subprocess.run(launch, cwd=folder, env=environment(**settings), capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{command} failed: {done.stderr[-2000:]}")
    return Cost(*map(float, done.stdout.split()))


def medians(rounds: int, *works: Callable[[], Cost]) -> list[Cost]:
    """The works take turns, so that a slow spell of the machine falls on all alike."""
    costs = [[work() for work in works] for _ in range(rounds)]
    return [Cost(*map(statistics.median, zip(*own, strict=True))) for own in zip(*costs, strict=True)]


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def table(title: str, headers: Sequence[str]) -> None:
    print(f"\n## {title}\n")
    row(*headers)
    print("|---" * len(headers) + "|")
