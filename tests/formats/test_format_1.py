"""A run folder of format 1, which every later release must open. Never write `1/run` again: add a migration.

A scripted model made it from `1/source` and revised it once. It has SQL, expression, script and assumed facts, and a
personal column.
"""

import json
import re
import shutil
from pathlib import Path

import pytest
from scripted_team import call, ledger_of, team, word_text

import factbound

KEPT = Path(__file__).parent / "1"
SOURCE = KEPT / "source" / "orders.csv"
SENTENCES = ("₩31,000, on 16 units", "Barnaby Thistlewood spent the most", "The median order was 2,825")


@pytest.fixture
def run(tmp_path):
    return shutil.copytree(KEPT / "run", tmp_path / "run")


def words(run):
    return re.sub(r"\[\d+\]", "", word_text(run))


def change_record(run, **changes):
    record = json.loads((run / "run.json").read_bytes())
    (run / "run.json").write_text(json.dumps(record | changes), encoding="utf-8")


@pytest.mark.parametrize("data", [None, SOURCE])
def test_it_verifies(run, data):
    found = factbound.verify(run, data)
    assert found.ok, found
    assert found.facts == len(ledger_of(run))


def test_it_renders_the_same_figures_and_names(run):
    (run / "report.docx").unlink()
    assert len(factbound.render(run, ["docx", "html", "pdf", "pptx", "xlsx"])) == 5
    assert [sentence for sentence in SENTENCES if sentence not in words(run)] == []


def test_it_refreshes(run, tmp_path):
    june = tmp_path / "june.csv"
    june.write_text(SOURCE.read_text(encoding="utf-8") + "2025-05-13,Zelda Quartermain,Tea,4,20000\n", encoding="utf-8")
    text = words(factbound.refresh(run, june, out=tmp_path / "june").folder)
    assert "₩51,000, on 20 units" in text and "Zelda Quartermain spent the most" in text


def test_it_is_revised_and_keeps_its_versions(run, model_server):
    model_server(team(reporter=call("submit", edits=[{"old": "Shop report", "new": "The shop in brief"}])))
    factbound.revise(run, "Change the title.")
    assert "The shop in brief" in words(run) and "16 units" in words(run / "versions" / "2")
    assert "16 units" not in words(run / "versions" / "1")


def test_it_resumes_from_its_journal(run, model_server):
    change_record(run, status="interrupted")
    server = model_server(team())
    assert factbound.resume(run).status == "done"
    assert server.requests == [] and "The median order was 2,825" in words(run)


def test_its_usage_and_requests_are_read(run):
    assert factbound.resume(run).usage.total.calls == len(list(factbound.sent(run))) > 5


def test_a_newer_format_is_refused_by_name(run):
    change_record(run, format=2, settings="of another shape")
    with pytest.raises(factbound.InputError, match="newer Factbound"):
        factbound.verify(run)
