import json
import shutil
import zipfile

import pytest
from scripted_team import cli, team, word_text

import factbound


@pytest.fixture(autouse=True)
def finished(run_team):
    run_team(team())


def edit_fact(out, **changes):
    path = out / "calculation_metadata.json"
    ledger = json.loads(path.read_bytes())
    next(entry for entry in ledger["calculations"] if entry["id"] == "revenue").update(changes)
    path.write_text(json.dumps(ledger))


def edit_draft(out, line):
    with (out / "report.md").open("a", encoding="utf-8") as draft:
        draft.write(f"\n{line}\n")


def test_moved_run_verifies_without_its_sources(shop, out, tmp_path):
    shutil.rmtree(shop)
    assert factbound.verify(out.rename(tmp_path / "elsewhere")).ok


@pytest.mark.parametrize("changes", [{"value": 32000}, {"value": 32000, "formula": "SELECT 32000 AS revenue"}])
def test_edited_ledger_fails_verify_and_cannot_be_rendered(out, changes):
    edit_fact(out, **changes)
    checked = cli("verify", out)
    assert checked.returncode == 1
    assert "Wrong figure: revenue" in checked.stdout and "Changed data" not in checked.stdout
    with pytest.raises(factbound.FactboundError, match="failed its replay"):
        factbound.render(out)
    assert not (out / "report.docx").exists()


def test_changed_data_is_told_apart_from_a_wrong_figure(shop, out):
    renamed = (shop / "orders.csv").rename(shop / "may.csv")
    assert factbound.verify(out, shop).ok
    renamed.write_text(renamed.read_text().replace("9300", "9400"))
    checked = cli("verify", out, "--data", *shop.iterdir())
    assert checked.returncode == 1
    assert "Changed data: The table orders" in checked.stdout and "Wrong figure" not in checked.stdout


def test_figure_changed_in_word_is_named(out):
    with zipfile.ZipFile(out / "report.docx") as docx:
        parts = {name: docx.read(name) for name in docx.namelist()}
    parts["word/document.xml"] = parts["word/document.xml"].replace(b"31,000", b"41,000", 1)
    with zipfile.ZipFile(out / "report.docx", "w") as docx:
        for name, content in parts.items():
            docx.writestr(name, content)
    (fault,) = factbound.verify(out).wrong_figures
    assert "revenue" in fault and "41,000" in fault


def test_person_edits_the_draft_and_renders_again(out):
    edit_draft(out, "The market is {author 2 billion won}.")
    assert cli("render", out).returncode == 0
    assert "supplied by the author, not computed from the data: 2 billion won" in word_text(out)
    assert factbound.verify(out).ok


def test_render_turns_back_a_typed_number(out):
    edit_draft(out, "Revenue was 45,000.")
    refused = cli("render", out)
    assert refused.returncode == 1 and 'Line 6: "45,000" is a typed number' in refused.stderr


def test_figure_changed_in_the_html_is_named(out):
    page = out / "report.html"
    page.write_text(page.read_text(encoding="utf-8").replace("31,000", "41,000"), encoding="utf-8")
    (fault,) = factbound.verify(out).wrong_figures
    assert "report.html" in fault and "41,000" in fault
