"""Try, test and lint Factbound. Each command first sets up .venv, unless that is up to date.

python3 dev.py example                 make a report from examples/coffee
python3 dev.py test [pytest options]   run the tests
python3 dev.py lint                    check style, types and the layers
"""

import hashlib
import itertools
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
LINTERS = [("ruff", "check", "."), ("ruff", "format", "--check", "."), ("mypy",), ("lint-imports",)]


def run(program: str, *arguments: str) -> int:
    """Run one of the environment's programs, as if the environment were activated."""
    path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", os.defpath)])
    return subprocess.call([str(PROGRAMS / program), *arguments], cwd=ROOT, env={**os.environ, "PATH": path})


def set_up(*, tools: bool) -> None:
    """Install the project, and its development tools if wanted, unless that was done from these very files."""
    stamp = VENV / ("installed-with-tools" if tools else "installed")
    inputs = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(inputs + os.fsencode(ROOT)).hexdigest()
    if stamp.exists() and stamp.read_text() == digest:
        return
    print("Installing into .venv. The first time, this takes a minute or two.", file=sys.stderr)
    if not any(PROGRAMS.glob("pip*")) and subprocess.call([sys.executable, "-m", "venv", str(VENV)]):
        sys.exit("Could not make .venv. On Debian or Ubuntu, install python3-venv and try again.")
    project = ".[dev]" if tools else "."
    if run("python", "-m", "pip", "install", "--quiet", "-c", "constraints.txt", "--editable", project):
        sys.exit("The install failed. Fix what pip reports above, or delete .venv, and try again.")
    stamp.write_text(digest)


def example(arguments: list[str]) -> int:
    set_up(tools=False)
    folders = (f"runs/coffee-{number}" for number in itertools.count(1))
    fresh = next(folder for folder in folders if not (ROOT / folder).exists())
    return run("factbound", "report", "examples/coffee", "--out", fresh, *arguments)


def test(arguments: list[str]) -> int:
    set_up(tools=True)
    return run("pytest", "-n", "auto", *arguments)


def lint() -> int:
    set_up(tools=True)
    failed = [" ".join(linter) for linter in LINTERS if run(*linter)]
    if failed:
        print(f"Failed: {', '.join(failed)}", file=sys.stderr)
    return 1 if failed else 0


def main(command: str = "", *arguments: str) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - this file runs before pip can check the version.
        sys.exit("Factbound needs Python 3.11 or newer. Run this file with a newer Python.")
    if command == "example":
        return example(list(arguments))
    if command == "test":
        return test(list(arguments))
    if command == "lint" and not arguments:
        return lint()
    print(__doc__, file=sys.stderr)
    return 0 if command in ("-h", "--help") else 2


if __name__ == "__main__":
    try:
        sys.exit(main(*sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
