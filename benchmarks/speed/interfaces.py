"""Each feature through each interface. The command line starts cold every time; the others are running already."""

import os
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from unittest.mock import patch

from model_server import ModelServer
from scripted_team import call, fact, team

import factbound
from benchmarks import inputs
from benchmarks.speed.faces import FACES, Job
from benchmarks.speed.measuring import duration, row, table
from benchmarks.speed.workbench import Workbench

WITH_NO_MODEL = ("profile", "sql", "exec", "report", "verify", "render", "refresh")
WITH_A_MODEL = ("report", "ask", "revise")


def run(bench: Workbench) -> None:
    table("Interfaces", ("Input", "Feature", *FACES))
    shapes = {
        f"`{bench.small.name}`": bench.small,
        "1 million rows": bench.input(inputs.long, 10**6),
        "1,000 columns": bench.input(inputs.wide, 1000),
        "200,000 long texts": bench.input(inputs.text_heavy, 200_000),
        "100 files": bench.input(inputs.many_files, 100),
        "A workbook of 200,000 rows": bench.input(inputs.workbook, 200_000),
        "TPC-H at 0.1": bench.input(bench.tpch, 0.1),
    }
    for number, (name, data) in enumerate(shapes.items()):
        first = factbound.profile(data).tables[0].name
        script = bench.folder / "script.py"
        script.write_text(f"print(len(table({first!r})))")
        job = Job(data, f"SELECT count(*) AS n FROM {first}", script, "none", {})
        _print(name, {feature: f"`{feature}`" for feature in WITH_NO_MODEL}, _time(job, WITH_NO_MODEL))
        if number < 2:  # Past reading the data, the team's own work does not depend on its shape.
            with ModelServer(_counting(job.query)) as server, patch.dict(os.environ, server.env):
                taken = _time(job._replace(model="openai:scripted", settings=server.env), WITH_A_MODEL)
            _print(name, {feature: f"`{feature}`, instant model" for feature in WITH_A_MODEL}, taken)


def _counting(query: str):
    """A team whose whole report is one count."""
    facts, draft = [fact("n", query, "Rows in the table")], "# Rows\nThere are {n} rows."
    return team(
        coder=call("record", facts=facts, done=True),
        validator=call("derive", formulas={"n": query}),
        reporter=call("submit", draft=draft),
        analyst=call("answer", facts=[fact("rows", query)], text="There are {rows} rows."),
    )


def _time(job: Job, wanted: Sequence[str]) -> list[dict[str, float]]:
    taken: list[dict[str, float]] = []
    for face in FACES.values():
        taken.append({})
        with tempfile.TemporaryDirectory() as folder, face(job, Path(folder)) as features:
            for feature in (feature for feature in wanted if feature in features):
                start = time.perf_counter()
                features[feature]()
                taken[-1][feature] = time.perf_counter() - start
    return taken


def _print(shape: str, labels: dict[str, str], taken: list[dict[str, float]]) -> None:
    for feature, label in labels.items():
        row(shape, label, *(duration(face[feature]) if feature in face else "" for face in taken))
