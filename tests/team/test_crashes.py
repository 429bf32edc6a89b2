import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from functools import partial
from pathlib import Path

import docx
import duckdb
import pytest
from customers import orders
from scripted_team import call, ledger_of, team, word_text

import factbound
from benchmarks import ROOT
from factbound.data import load
from factbound.reports.writers import FORMATS
from factbound.run.files import append_line
from factbound.run.folder import Record
from factbound.run.versions import new_version


def can_mount():
    command = ["unshare", "--map-root-user", "--mount", "true"]
    return bool(shutil.which("unshare")) and subprocess.run(command, capture_output=True).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark forks and mounts")
def test_recorded_run_comes_back_from_kills_and_a_full_disk():
    counts = ["--kills", "2", "--full", "1" if can_mount() else "0"]
    done = subprocess.run(
        [sys.executable, "-m", "benchmarks.crashes", *counts], cwd=ROOT, capture_output=True, text=True
    )
    assert done.returncode == 0 and "| Killed | report | 2 | 0 | 0 |" in done.stdout, done.stdout + done.stderr


def stopped_before_its_record(out, *names):
    for name in (".starting", *names):
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_text("left")


def test_run_killed_before_its_record_starts_afresh(shop, out):
    stopped_before_its_record(out, "data/profile.json", "data/.1f.partial", "template.docx", "definitions.yaml")
    with pytest.raises(factbound.InputError, match="Run the same command again"):
        factbound.resume(out)
    factbound.report(shop, out=out)
    assert not [path for path in out.rglob("*") if path.is_file() and path.read_bytes() == b"left"]


@pytest.mark.parametrize(
    "own",
    [
        ["data/profile.json", "data/sales.csv"],
        ["data/profile.json", "report.txt"],
        ["template.docx"],
        ["private/diary.txt"],
    ],
)
def test_users_file_in_the_folder_of_a_killed_run_is_never_removed(shop, out, own):
    stopped_before_its_record(out, *own)
    with pytest.raises(factbound.InputError, match="not empty"):
        factbound.report(shop, out=out)
    assert [(out / name).read_text() for name in own] == ["left"] * len(own)


@pytest.mark.parametrize("filters", ["amount > 0", "email <> 'zelda@example.com'"])
def test_every_file_that_comes_before_the_record_is_known_as_the_runs_own(out, tmp_path, monkeypatch, filters):
    """A failure here means that the list in run/folder.py lacks a new file."""
    data, new = tmp_path / "orders.csv", tmp_path / "new"
    data.write_text(orders())
    (tmp_path / "definitions.yaml").write_text(f"metrics:\n  net:\n    formula: sum(amount) FILTER ({filters})\n")
    docx.Document().save(template := tmp_path / "house.docx")
    factbound.report(data, out=out, formats=FORMATS, template=template)

    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Record, "write", stop)
    for command in (partial(factbound.report, data, template=template), partial(factbound.refresh, out, data)):
        with pytest.raises(KeyboardInterrupt):
            command(out=new)
        assert list(new.rglob("*")) == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
def test_ctrl_c_during_a_query_is_recorded_as_an_interruption(shop, out):
    def long_query(event):
        if event.kind == "stage":
            with duckdb.connect(config={"threads": 1}) as engine:
                threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGUSR1]).start()
                engine.execute("SELECT sum(hash(range)) FROM range(1e11::BIGINT)").fetchall()

    usual = signal.signal(signal.SIGUSR1, signal.default_int_handler)
    with pytest.raises((RuntimeError, KeyboardInterrupt)):
        factbound.report(shop, out=out, on_event=long_query)
    signal.signal(signal.SIGUSR1, usual)
    assert Record.read(out).status == "interrupted"


@pytest.mark.skipif(sys.platform == "win32", reason="needs flock")
def test_temporary_folder_of_a_killed_process_is_removed_and_no_other(shop, tmp_path, monkeypatch):
    own = tmp_path / "temporary" / "factbound-notes"
    own.mkdir(parents=True)
    monkeypatch.setenv("TMPDIR", str(own.parent))
    monkeypatch.setattr(tempfile, "tempdir", None)
    script = "from factbound.run.scratch import scratch_folder\nwith scratch_folder(): input('.')"
    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.read(1)
        factbound.profile(shop)
        assert len(list(own.parent.iterdir())) == 2
        other.kill()
    factbound.profile(shop)
    assert list(own.parent.iterdir()) == [own]


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX permissions")
def test_queries_spill_into_a_folder_that_only_the_owner_can_read(shop, out):
    with load([str(shop)], out) as dataset:
        ((spill,),) = dataset._con.execute("SELECT current_setting('temp_directory')").fetchall()
        assert Path(spill).parent.stat().st_mode & 0o077 == 0
    assert not Path(spill).parent.exists()


def test_line_that_was_left_unfinished_gives_way_to_the_next(tmp_path):
    log = tmp_path / "log.jsonl"
    log.write_bytes(b'{"n": 1}\n{"n": ')
    append_line(log, '{"n": 2}')
    assert list(map(json.loads, log.read_bytes().splitlines())) == [{"n": 1}, {"n": 2}]


@pytest.mark.parametrize("edit", ["", "\nA person added this line.\n"])
def test_revision_killed_among_its_documents_is_undone_but_a_later_edit_stays(run_team, out, tmp_path, edit):
    run_team(team())
    draft, killed = (out / "report.md").read_text(encoding="utf-8"), tmp_path / "killed"
    with new_version(out, "# New\n"):
        (out / "report.docx").unlink()
        shutil.copytree(out, killed)
    (killed / "report.final.docx").write_text("The user's own")
    if edit:
        (killed / "report.md").write_text(draft + edit, encoding="utf-8")
    assert killed / "report.docx" in factbound.resume(killed).documents
    assert (killed / "report.md").read_text(encoding="utf-8") == draft + edit
    assert "31,000" in word_text(killed) and not list((killed / "versions").iterdir())
    assert (killed / "report.final.docx").exists()


def test_refresh_does_not_build_on_a_killed_revision(run_team, shop, out, tmp_path):
    run_team(team())
    with new_version(out, "# Unfinished\nIt was {revenue}.\n"):
        shutil.copytree(out, tmp_path / "killed")
    factbound.refresh(tmp_path / "killed", shop, out=tmp_path / "new")
    assert "Shop report" in word_text(tmp_path / "new")


def test_failed_revision_leaves_the_ledger_as_it_was(run_team, model_server, out):
    run_team(team())
    before = ledger_of(out)
    units = {"id": "units", "about": "Units sold", "formula": "SELECT sum(qty) FROM orders"}
    model_server(team(reporter=call("submit", draft="# Sales doubled", facts=[units])))
    with pytest.raises(factbound.FactboundError, match="cap"):
        factbound.revise(out, "Count the units.", max_calls=1)
    assert ledger_of(out) == before
