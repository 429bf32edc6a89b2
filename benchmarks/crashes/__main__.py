"""python -m benchmarks.crashes [--kills 100] [--full 30] [--seed 1]"""

import argparse
import os
import random
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.crashes.processes import Harm
from benchmarks.crashes.trials import Bench, Miss, model

_IN_NAMESPACE = "CRASHES_IN_OWN_NAMESPACE"
_USUAL = ("report", "report", "report twice", "report with no model", "revise", "report", "report with no model")
_ROUND = (*_USUAL, "refresh", *_USUAL, "report twice", "report with scripts")
"""The jobs that trials take in turn. "Twice" also harms the command that goes on with the run."""
_PAGES_LEFT = (0, 0, 1, 4, 16)


def planned(count: int, draw: random.Random) -> Iterator[tuple[str, float, float]]:
    """Each trial's job, and how far into its command, and into the next, the harm falls.

    A job's points are spread evenly: one in each equal stretch of the command.
    """
    jobs = Counter(_ROUND[number % len(_ROUND)] for number in range(count))
    for job, trials in jobs.items():
        yield from ((job, (stretch + draw.random()) / trials, draw.random()) for stretch in range(trials))


def run_trials(bench: Bench, kills: int, full: int, seed: int) -> Counter[tuple[str, str, str]]:
    draw, tally = random.Random(seed), Counter()
    trials = [(*trial, None) for trial in planned(kills, draw)]
    trials += [(*trial, draw.choice(_PAGES_LEFT)) for trial in planned(full, draw)]
    for job, first, second, pages_left in trials:
        command = job.removesuffix(" twice")
        steps = bench.undisturbed(command).steps
        # What is done again is quicker, so the second point is drawn from the first half.
        points = [first, second / 2] if job != command else [first]
        harms = [Harm(int(point * steps), pages_left) for point in points]
        try:
            verdict = "came back" if bench.trial(command, harms) else "finished anyway"
        except Miss as miss:
            verdict = "missed"
            print(f"{job}, {harms} of {steps} steps: {miss}", file=sys.stderr)
        tally["Killed" if pages_left is None else "Disk full", job, verdict] += 1
    return tally


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.crashes")
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--full", type=int, default=30, help="How many times to fill the disk.")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    if given.full and _IN_NAMESPACE not in os.environ:
        # Anyone may mount a small disk in a namespace of their own, and no other process sees it.
        command = ["unshare", "--map-root-user", "--mount", sys.executable, "-m", "benchmarks.crashes", *sys.argv[1:]]
        os.execvpe(command[0], command, {**os.environ, _IN_NAMESPACE: "1"})
    with TemporaryDirectory() as disk, TemporaryDirectory() as shelf, model() as server:
        if given.full:
            subprocess.check_call(["mount", "-t", "tmpfs", "-o", "size=32m", "tmpfs", disk])
        try:
            bench = Bench(Path(disk), Path(shelf), server)
            tally = run_trials(bench, given.kills, given.full, given.seed)
        finally:
            if given.full:
                subprocess.check_call(["umount", "--lazy", disk])
    verdicts = ("came back", "finished anyway", "missed")
    print(f"| Fault | Job | {' | '.join(map(str.capitalize, verdicts))} |\n|---|---|--:|--:|--:|")
    for fault, job in dict.fromkeys(key[:2] for key in tally):
        print(f"| {fault} | {job} | {' | '.join(str(tally[fault, job, verdict]) for verdict in verdicts)} |")
    return int(any(verdict == "missed" for *_, verdict in tally))


if __name__ == "__main__":
    sys.exit(main())
