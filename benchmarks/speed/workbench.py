"""What the sections share: inputs, written once, and the programs that Factbound is measured against."""

import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from benchmarks import ROOT

OTHERS = ROOT / ".venv" / "benchmark"
PACKAGES = ("fg-data-profiling==4.20.*", "tpchgen-cli==4.*")


def install(venv: Path, *requirements: object) -> None:
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin" / "python", "-m", "pip", "install", "--quiet", *map(str, requirements)], check=True)


@dataclass
class Workbench:
    folder: Path
    small: Path
    """A folder with one CSV file."""
    recording: dict[str, Any]
    """A model's replies in a run on that folder."""
    _written: dict[str, Path] = field(default_factory=dict)

    def input(self, write: Callable[[Path, Any], Path], size: float) -> Path:
        name = f"{write.__name__}-{size}"
        if name not in self._written:
            self._written[name] = write(self.folder / name, size)
        return self._written[name]

    @cached_property
    def programs(self) -> Path:
        """The peer needs older libraries than ours, so it has an environment of its own, which pip compiles."""
        if not (OTHERS / "bin" / "tpchgen-cli").exists():
            install(OTHERS, *PACKAGES)
        return OTHERS / "bin"

    def tpch(self, folder: Path, scale: float) -> Path:
        command = [self.programs / "tpchgen-cli", "csv", "-s", str(scale), f"--output-dir={folder}"]
        subprocess.run(command, check=True, capture_output=True)
        return folder
