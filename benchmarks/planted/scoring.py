"""Runs the built-in analyst on each table and counts what it finds, misses and makes up."""

import json
import shutil
import traceback
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.planted.cases import Case, noise_case, planted_case
from benchmarks.planted.truth import Finding
from factbound.api.opening import open_ledger
from factbound.data import load
from factbound.reports.compile import Brief, compile_draft
from factbound.run.scratch import scratch_folder
from factbound.survey import survey

FIRST_FINDINGS = 10


@dataclass
class Score:
    planted: Counter[str] = field(default_factory=Counter)
    found: Counter[str] = field(default_factory=Counter)
    noise_tables: int = 0
    fooled: int = 0
    crashes: list[str] = field(default_factory=list)
    mistakes: list[str] = field(default_factory=list)

    @property
    def recall(self) -> float:
        return self.found.total() / self.planted.total()

    def add_planted(self, case: Case, findings: list[Finding]) -> None:
        for name, truth in case.truths.items():
            self.planted[name] += 1
            if any(truth.reported_by(finding, case.roles(finding)) for finding in findings[:FIRST_FINDINGS]):
                self.found[name] += 1
            else:
                columns = [case.sample.headers[role] for role in truth.roles]
                self.mistakes.append(f"MISS {case.name} ({len(case.sample.rows)} rows) {name} {columns} {truth}")

    def add_noise(self, case: Case, findings: list[Finding]) -> None:
        claims = list(filter(case.claims_falsely, findings))
        self.noise_tables += 1
        self.fooled += bool(claims)
        self.mistakes += [f"FALSE {case.name} {c['columns']} p={c['p_value']:.2g} {c['headline']}" for c in claims]


def score(seeds: Iterable[int], keep: Path | None = None) -> Score:
    total = Score()
    for seed in seeds:
        for case, add in ((planted_case(seed), total.add_planted), (noise_case(seed), total.add_noise)):
            try:
                findings = analyse(case, keep)
            except Exception:
                total.crashes.append(f"CRASH {case.name}\n{traceback.format_exc(limit=-4)}")
                findings = []
            add(case, findings)
    return total


def analyse(case: Case, keep: Path | None = None) -> list[Finding]:
    """Raises if the survey fails or the Auditor turns its draft back."""
    with scratch_folder() as scratch:
        source, run, brief = scratch / f"{case.sample.shape.name}.csv", scratch / "run", Brief("en")
        case.sample.table().to_csv(source, index=False)
        run.mkdir()
        try:
            with open_ledger(run, load([str(source)], run)) as ledger:
                draft = survey(ledger, brief).draft
                (run / "report.md").write_text(draft, encoding="utf-8")
                compile_draft(draft, ledger, brief)
            return json.loads((run / "findings.json").read_bytes())
        finally:
            if keep:
                shutil.copytree(scratch, keep / case.name, dirs_exist_ok=True)
