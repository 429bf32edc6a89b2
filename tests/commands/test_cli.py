import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from scripted_team import cli, command, team, word_text
from served import wait_for

import factbound
from factbound import sandbox

RUN_FILES = "report.docx report.html report.md calculation_metadata.json citations.json findings.json events.jsonl"


def test_report_with_no_model_says_that_nothing_read_the_request(shop, out):
    done = cli("report", shop / "orders.csv", "-q", "Top 5 products in 2025?", "--out", out)
    assert (done.returncode, done.stdout.split()) == (0, [str(out / "report.docx"), str(out / "report.html")])
    assert "No model interpreted" in done.stderr and "No model interpreted" in word_text(out)
    assert "31,000" in word_text(out)
    assert {*RUN_FILES.split(), "usage.json", "run.json"} <= {path.name for path in out.iterdir()}
    assert cli("verify", out).returncode == 0


def test_korean_request_gets_a_korean_report_in_any_locale(shop, tmp_path):
    out = tmp_path / "보고서"
    ascii_locale = {**os.environ, "LC_ALL": "C", "PYTHONIOENCODING": "ascii"}
    assert cli("report", shop, "-q", "매출을 분석해 주세요", "--out", out, env=ascii_locale).returncode == 0
    assert "수치를 검증한 방법" in word_text(out)


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_libreoffice_opens_the_report(shop, out, tmp_path):
    factbound.report(shop, out=out, formats=["docx"])
    profile = f"-env:UserInstallation={(tmp_path / 'office').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "txt:Text", "--outdir", tmp_path, out / "report.docx"]
    subprocess.run(convert, check=True, capture_output=True, timeout=120)
    assert "31,000" in (tmp_path / "report.txt").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        ("missing.csv", {}, "missing.csv"),
        ("~missing.csv", {}, "~missing.csv does not exist"),
        ("", {}, "name of the data is empty"),
        ("empty.csv", {}, "empty"),
        ("shop", {"model": "gemini:pro"}, "gemini"),
        ("shop", {"model": "anthropic:claude"}, "ANTHROPIC_API_KEY"),
        ("shop", {"formats": ["odt"]}, "no format 'odt'"),
        ("shop", {"lang": "xx"}, "no language"),
        ("shop", {"max_minutes": float("inf")}, "--max-minutes"),
    ],
)
def test_bad_input_is_refused_before_any_work(shop, out, monkeypatch, data, options, cause):
    monkeypatch.chdir(shop.parent)
    Path("empty.csv").touch()
    with pytest.raises(factbound.InputError, match=cause):
        factbound.report(data, out=out, **options)
    assert not out.exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["report", "a.csv", "--window", "10"], "--window"),
        (["report", "a.csv", "--window", "wide"], "`factbound report --help`"),
        (["sql", "a.csv"], "--query"),
        (["reprot"], "reprot"),
    ],
)
def test_bad_usage_exits_2_with_one_line(arguments, cause):
    refused = cli(*arguments)
    assert (refused.returncode, refused.stdout) == (2, "")
    assert cause in refused.stderr and len(refused.stderr.splitlines()) == 1


def test_help_names_no_python_type_and_loads_no_heavy_library():
    shown = cli("sql", "--help", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    assert "--json" in shown.stdout and "<" not in shown.stdout
    assert "typer" in shown.stderr and not any(name in shown.stderr for name in ("duckdb", "factbound.api", " rich"))


def test_closed_pipe_changes_nothing(shop):
    arguments = command("sql", shop, "-q", "SELECT repeat('x', 100) FROM range(5000)")
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_full_output_is_a_failure_in_one_line(shop):
    with Path("/dev/full").open("wb") as full:
        failed = subprocess.run(command("profile", shop), stdout=full, stderr=subprocess.PIPE, text=True)
    assert failed.returncode == 1 and failed.stderr.startswith("Standard output cannot be written")
    assert len(failed.stderr.splitlines()) == 1


def test_one_long_cell_does_not_pad_every_row(shop):
    shown = cli("sql", shop, "-q", "SELECT if(range = 0, repeat('x', 5000), 'y') AS text, 1 AS n FROM range(3)")
    assert shown.stdout.splitlines()[2:] == ["y\t1", "y\t1"]


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGINT")
def test_ctrl_c_exits_130_though_the_model_never_answers(model_server, shop, out):
    never = threading.Event()
    server = model_server(lambda request: never.wait())
    arguments = command("report", shop, "-q", "Sales?", "--out", out, "--model", "openai:test")
    with subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True) as process:
        wait_for(lambda: server.requests)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()
    assert process.returncode == 130 and "Traceback" not in said and "factbound resume" in said
    assert json.loads((out / "run.json").read_bytes())["status"] == "interrupted"


def test_folder_that_is_not_empty_is_refused_and_left_alone(shop):
    before = sorted(shop.iterdir())
    refused = cli("report", shop, "--out", shop)
    assert refused.returncode == 2 and "not empty" in refused.stderr
    assert sorted(shop.iterdir()) == before


def test_piped_run_waits_with_exit_3_then_ends_with_usage_for_each_role(model_server, shop, out):
    model_server(team())
    waiting = cli("report", shop, "-q", "Sales?", "--out", out, "--model", "openai:test")
    assert waiting.returncode == 3 and "factbound resume" in waiting.stderr
    resumed = cli("resume", out, "--yes")
    assert resumed.returncode == 0 and "\x1b" not in resumed.stderr
    assert "[done] 1. Find revenue" in resumed.stderr
    assert resumed.stderr.splitlines()[-1].split()[::6] == ["All", "unknown"]
    assert "dummy" not in (out / "run.json").read_text(encoding="utf-8")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_person_at_a_terminal_changes_then_approves_the_plan(model_server, shop, out):
    server = model_server(team())
    keyboard, terminal = os.openpty()
    arguments = command("report", shop, "-q", "Sales?", "--out", out, "--model", "openai:test")
    environment = {**os.environ, "TERM": "xterm"}
    with subprocess.Popen(arguments, stdin=terminal, stdout=terminal, stderr=terminal, env=environment) as process:
        os.close(terminal)
        os.write(keyboard, b"Add regions\n\n")
        screen = b""
        while b"report.html" not in screen:
            screen += os.read(keyboard, 65536)
        assert process.wait(20) == 0
    os.close(keyboard)
    assert "Add regions" in server.requests[2].last
    assert "●" in screen.decode(errors="ignore")


def test_profile_and_sql_print_json(shop):
    (table,) = json.loads(cli("profile", shop / "orders.csv", "--json").stdout)["tables"]
    amount = next(column for column in table["columns"] if column["name"] == "amount")
    assert (table["name"], table["source"], table["rows"], table["notes"]) == ("orders", "orders.csv", 8, [])
    assert {"type": "integer", "nulls": 0, "min": 1000, "sum": 31000, "personal": False}.items() <= amount.items()
    assert json.loads(cli("sql", shop, "-q", "SELECT count(*) n FROM tags", "--json").stdout) == [{"n": 5}]
    assert cli("sql", shop, "-q", f"FROM '{shop / 'tags.csv'}'").returncode == 1


@pytest.mark.skipif(bool(sandbox.unavailable()), reason="scripts cannot be confined here")
def test_exec_prints_the_output_and_fails_on_a_denied_call(shop, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"print(table('orders').amount.sum())\nopen({str(shop / 'tags.csv')!r})")
    result = cli("exec", shop, "--script", script)
    assert (result.returncode, result.stdout) == (1, "31000\n")
    assert "PermissionError" in result.stderr


def test_ask_needs_a_model(shop):
    assert cli("ask", shop, "-q", "Revenue?").returncode == 2


def test_folder_of_a_run_killed_while_reading_can_be_used_again(shop, out):
    (out / "data").mkdir(parents=True)
    (out / ".starting").touch()
    assert cli("report", shop, "--out", out).returncode == 0
    assert cli("report", shop, "--out", out).returncode == 2
    assert (out / "report.docx").exists() and not (out / ".starting").exists()
