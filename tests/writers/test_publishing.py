import json
import shutil
from itertools import count
from pathlib import Path

import pytest
from shop import write_shop

import factbound
from factbound.reports.writers import FORMATS


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("published")
    return factbound.report(write_shop(folder / "shop"), out=folder / "run", formats=FORMATS).folder


@pytest.fixture
def run(original, out):
    return shutil.copytree(original, out)


def faults_in(run):
    return factbound.verify(run).wrong_figures


def reword(run):
    with (run / "report.md").open("a", encoding="utf-8") as draft:
        draft.write("\nThis sentence came later.\n")


def test_any_change_to_a_document_other_than_word_is_reported(run):
    names = [f"report.{format}" for format in FORMATS if format != "docx"]
    for name in names:
        (run / name).write_bytes((run / name).read_bytes()[:-1])
    assert [fault.partition(" is not the file that was written")[0] for fault in faults_in(run)] == names


def test_a_reworded_draft_is_reported_and_other_line_endings_are_not(run):
    (run / "report.md").write_bytes((run / "report.md").read_bytes().replace(b"\n", b"\r\n"))
    assert faults_in(run) == []
    reword(run)
    (fault,) = faults_in(run)
    assert fault.startswith("report.md has changed")


def test_citations_without_digests_verify_and_damaged_ones_are_reported(run):
    citations = json.loads((run / "citations.json").read_bytes())
    del citations["metadata"]["sha256"]
    (run / "citations.json").write_text(json.dumps(citations))
    assert faults_in(run) == []
    (run / "citations.json").write_text(json.dumps(citations | {"metadata": []}))
    assert faults_in(run) == ["citations.json cannot be read. Write it again with `factbound render`."]


def test_wherever_render_stops_a_stale_document_fails_verify(run, tmp_path, monkeypatch):
    """The folder is copied before each file is removed or put in place, which is how a kill would leave it."""
    numbers, moments = count(), []

    def copying_first(change):
        def changed(path, *arguments, **options):
            if path.parent == run and path.exists():
                moments.append(shutil.copytree(run, tmp_path / f"moment{next(numbers)}"))
            return change(path, *arguments, **options)

        return changed

    reword(run)
    old = {path.read_bytes() for path in run.glob("report.*") if path.suffix != ".md"}
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", copying_first(Path.unlink))
        patch.setattr(Path, "replace", copying_first(Path.replace))
        factbound.render(run, ["docx", "html"])
    new = {path.read_bytes() for path in run.glob("report.*")}
    outcomes = set()
    for moment in moments:
        documents = {path.read_bytes() for path in moment.glob("report.*") if path.suffix != ".md"}
        assert documents <= old or documents <= new
        outcomes.add(is_current := bool(documents & new))
        assert factbound.verify(moment).ok == is_current
    assert outcomes == {False, True}
    littered = next(moment for moment in moments if any(moment.glob(".*.partial")))
    factbound.render(littered, ["html"])
    assert not any(littered.glob(".*.partial"))
