import json
from dataclasses import dataclass
from itertools import count

import pandas as pd
import pytest

from factbound.api.opening import open_ledger
from factbound.data import load
from factbound.ledger import replay
from factbound.reports.compile import Brief, compile_draft
from factbound.reports.document import Heading, Items, KeyFigures, Paragraph, plain
from factbound.survey import survey


@dataclass
class Surveyed:
    text: str
    findings: list
    facts: dict
    draft: str
    digest: str

    @property
    def claims(self):
        return [finding for finding in self.findings if finding["p_value"] is not None]

    def of_kind(self, kind):
        return [finding for finding in self.findings if finding["kind"] == kind]


def _lines(block):
    if isinstance(block, KeyFigures):
        return [f"{plain(figure.label)}: {plain(figure.value)}" for figure in block.figures]
    if isinstance(block, Items):
        return map(plain, block.items)
    return [plain(block.text)] if isinstance(block, Heading | Paragraph) else []


@pytest.fixture
def surveyed(tmp_path):
    """Surveys tables given as columns. Fails unless every fact replays and the Auditor passes the draft."""
    runs = count()

    def run(lang="en", request="", **tables):
        folder = tmp_path / f"run{next(runs)}"
        (folder / "in").mkdir(parents=True)
        for name, columns in tables.items():
            pd.DataFrame(columns).to_csv(folder / "in" / f"{name}.csv", index=False)
        with open_ledger(folder, load([str(folder / "in")], folder)) as ledger:
            found = survey(ledger, Brief(lang, request))
            assert not replay(ledger, ledger.facts.values())
            document = compile_draft(found.draft, ledger, Brief(lang, request)).document
        lines = [plain(document.title), *(line for b in (*document.summary, *document.body) for line in _lines(b))]
        findings = json.loads((folder / "findings.json").read_bytes())
        return Surveyed("\n".join(lines).replace("\u00a0", " "), findings, ledger.facts, found.draft, found.digest)

    return run
