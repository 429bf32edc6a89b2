"""Benchmarks. They play the model with the tests' loopback server, so the tests' folder goes on the path."""

import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path.insert(0, str(ROOT / "tests"))
