"""The size of `pip install .` in a new environment, with the pinned versions."""

import subprocess
from pathlib import Path

from benchmarks import ROOT
from benchmarks.speed.measuring import row, table
from benchmarks.speed.workbench import Workbench, install

TARGET_MB = 606


def run(bench: Workbench) -> None:
    venv = bench.folder / "install"
    install(venv, "-c", ROOT / "constraints.txt", ROOT)
    subprocess.run([venv / "bin" / "python", "-m", "pip", "uninstall", "-qy", "pip", "setuptools"], check=True)
    (packages,) = venv.glob("lib/*/site-packages")
    table(f"Install: {len(list(packages.glob('*.dist-info')))} packages", ("Counted", "Size", "Target", "Met"))
    counts = {
        "The packages' files, as uv installs them": _megabytes(venv, "--exclude=__pycache__"),
        "With the bytecode that pip adds": _megabytes(venv),
    }
    for name, size in counts.items():
        row(name, f"{size} MB", f"at most {TARGET_MB} MB", "yes" if size <= TARGET_MB else "**no**")
    sizes = {path.name: _megabytes(path) for path in packages.iterdir()}
    largest = sorted(sizes, key=sizes.__getitem__, reverse=True)[:12]
    print("\nLargest, in MB with bytecode:", ", ".join(f"{name} {sizes[name]}" for name in largest))


def _megabytes(path: Path, *options: str) -> int:
    return int(subprocess.check_output(["du", "-sm", *options, path]).split()[0])
