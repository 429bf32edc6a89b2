"""The manual's examples run as they are written, its options exist, and its links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import docx
import openpyxl
import pytest
import typer
from scripted_team import call, cli, fact, team
from served import TOKEN, running, served
from shop import ORDERS

import factbound
from factbound import sandbox
from factbound.cli.commands import app

ROOT = Path(__file__).parents[2]
PAGES = {page.name: page for page in (ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md")))}
COMMANDS = typer.main.get_command(app).commands
BLOCK = re.compile(r"^```(.*)\n((?s:.*?))^```", re.MULTILINE)
SETS_UP = ("pip ", "python3 dev.py ", "export ")
OTHER_MACHINES = re.compile(r"example\.com|/shared/")


def text_of(name):
    return PAGES[name].read_text(encoding="utf-8")


def examples(*kinds):
    found = [(name, kind, text) for name in PAGES for kind, text in BLOCK.findall(text_of(name)) if kind in kinds]
    assert found
    return [pytest.param(text, id=name) for name, _, text in found]


def count_the_rows(request):
    """A team whose whole report is the number of rows, in whichever table the example reads."""
    table = "sales" if re.search(r"\bsales\b.* rows", request.text) else "orders"
    query = f"SELECT count(*) FROM {table}"
    name = f"n{request.turn}"
    return team(
        coder=call("record", facts=[fact("n", query)], done=True),
        validator=call("derive", formulas={"n": query}),
        reporter=call("submit", draft="# Rows\nThere are {n} rows."),
        analyst=call("answer", facts=[fact(name, query)], text=f"There are {{{name}}} rows."),
    )(request)


@pytest.fixture
def desk(tmp_path, monkeypatch, model_server):
    """A folder with the files that the examples name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    shutil.copytree(ROOT / "examples", "examples")
    for name in ("sales", "orders", "june"):
        Path(f"{name}.csv").write_text(ORDERS.replace("size", "region"), encoding="utf-8")
    book = openpyxl.Workbook()
    for cells in (("id", "town"), (1, "Busan"), (2, "Leeds")):
        book.active.append(cells)
    book.save("customers.xlsx")
    docx.Document().save("letterhead.docx")
    skill = Path("our-skills/net-revenue/SKILL.md")
    skill.parent.mkdir(parents=True)
    skill.write_text(dict(BLOCK.findall(text_of("skills.md")))["markdown"], encoding="utf-8")
    model_server(count_the_rows)
    return tmp_path


def run_line(line):
    program, name, *arguments = shlex.split(line, comments=True)
    if program == "python" and name == "-m":
        # The benchmarks take minutes, so here they only show that they start and know their options.
        usage = subprocess.check_output([sys.executable, name, arguments[0], "--help"], cwd=ROOT, text=True)
        assert [word for word in arguments if word.startswith("--") and word not in usage] == []
        return
    assert program == "factbound", line
    if OTHER_MACHINES.search(line):
        COMMANDS[name].make_context(name, arguments)
    elif name == "serve":
        with running(name, *arguments, "--port", 0, **os.environ) as server:
            assert "?token=" in server.stdout.readline()
    else:
        if arguments[:1] == ["runs/may"] and not Path("runs/may").exists():
            factbound.report("sales.csv", "How many?", out="runs/may", model="openai:test", yes=True)
        done = cli(name, *arguments, *["--yes"] * (name == "report"))
        assert done.returncode == 0 and done.stdout, f"{line}\n{done.stderr}"


@pytest.mark.parametrize("block", examples("sh"))
def test_commands(desk, block):
    for line in block.splitlines():
        if line and not line.startswith(SETS_UP):
            run_line(line)


@pytest.mark.skipif(not all(map(shutil.which, ("bash", "curl", "jq"))), reason="it needs bash, curl and jq")
@pytest.mark.parametrize("block", examples("bash"))
def test_calls_of_the_http_api(desk, block):
    with served(desk / "home") as api:
        script = block.replace("http://127.0.0.1:8000", str(api.base_url).rstrip("/"))
        subprocess.run(["bash", "-eu", "-c", script], env={**os.environ, "FACTBOUND_TOKEN": TOKEN}, check=True)
    assert "31,000" in "".join(docx.Document("report.docx").element.itertext())


@pytest.mark.parametrize("block", examples("python"))
def test_programs(desk, block):
    subprocess.run([sys.executable, "-c", block], input=b"\n", check=True)
    assert list(desk.glob("runs/*/report.docx"))


@pytest.mark.skipif(bool(sandbox.unavailable()), reason="scripts cannot be confined here")
@pytest.mark.parametrize("block", examples("python script"))
def test_scripts(desk, block):
    Path("script.py").write_text(block, encoding="utf-8")
    assert factbound.exec("sales.csv", "script.py").error is None


@pytest.mark.parametrize("name", PAGES)
def test_options_exist(name):
    known = {option for command in COMMANDS.values() for parameter in command.params for option in parameter.opts}
    named = re.findall(r"`(?:factbound [^`]*?)?(--[a-z-]+)", BLOCK.sub("", text_of(name)))
    assert set(named) - known - {"--help"} == set()


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text_of(name))):
        page = PAGES[name].parent / target if target else PAGES[name]
        assert page.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", page.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
