"""Prints the tables of docs/speed.md. It needs Linux, an idle machine, PyPI, and 10 GB of temporary space."""

import argparse
import compileall
import os
import platform
import tempfile
from pathlib import Path

import recorded

from benchmarks import ROOT
from benchmarks.speed import growth, install, interfaces, targets
from benchmarks.speed.workbench import Workbench
from factbound.run.folder import Record

SECTIONS = {"targets": targets, "growth": growth, "interfaces": interfaces, "install": install}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.speed", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=SECTIONS, default=list(SECTIONS))
    parser.add_argument(
        "--run", type=Path, help="a model's run on one CSV file, to replay; by default, one on examples/coffee"
    )
    given = parser.parse_args()
    small, recording = ROOT / "examples" / "coffee", recorded.load("coffee")
    if given.run:
        small, recording = Path(str(Record.read(given.run).sources[0]["path"])).parent, recorded.capture(given.run)
    compileall.compile_dir(ROOT / "src", quiet=1)
    print(f"Python {platform.python_version()}, {os.cpu_count()} cores, load average {os.getloadavg()[0]:.1f}")
    with tempfile.TemporaryDirectory() as folder:
        bench = Workbench(Path(folder), small, recording)
        for name in given.only:
            SECTIONS[name].run(bench)


if __name__ == "__main__":
    main()
