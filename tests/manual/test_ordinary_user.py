"""The whole product for a user who is not root, whose home is read-only, and whose paths are not ASCII."""

import json
import os
import subprocess

import pytest
import scripted_team
import served
from scripted_team import DRAFT, call, fact, in_turn, revenue_facts, team, word_text
from shop import write_shop

from factbound import sandbox

# Root passes every check of permissions. In a namespace of its own it becomes a user with no such privilege.
UNPRIVILEGED = ["unshare", "--map-user=1000", "--map-group=1000"] if getattr(os, "geteuid", int)() == 0 else []
pytestmark = pytest.mark.skipif(bool(sandbox.unavailable()), reason="scripts cannot be confined here")


@pytest.fixture
def desk(tmp_path, monkeypatch):
    home, desk = tmp_path / "홈 é", tmp_path / "김 대리's 문서 [1]"
    home.mkdir(mode=0o555)
    if subprocess.run([*UNPRIVILEGED, "test", "!", "-w", home]).returncode:
        pytest.skip("root cannot become an ordinary user here")
    write_shop(desk / "자료")
    (desk / "임시").mkdir()
    for variable in [name for name in os.environ if name.startswith(("XDG_", "LC_"))]:
        monkeypatch.delenv(variable)
    for variable, value in {"HOME": home, "TMPDIR": desk / "임시", "LANG": "C"}.items():
        monkeypatch.setenv(variable, str(value))
    monkeypatch.chdir(desk)
    privileged = scripted_team.command
    for module in (scripted_team, served):
        monkeypatch.setattr(module, "command", lambda *arguments: [*UNPRIVILEGED, *privileged(*arguments)])
    yield desk
    assert list((desk / "임시").iterdir()) == []


def output(*arguments):
    done = scripted_team.cli(*arguments)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_every_command(desk, model_server):
    middle = "track_calculation('middle', table('orders').amount.median(), 'Median order amount')"
    formulas = {**scripted_team.SECOND_FORMULAS, "middle": "SELECT median(amount) FROM orders"}
    model_server(
        team(
            coder=in_turn(call("record", facts=revenue_facts()), call("script", source=middle, done=True)),
            validator=call("derive", formulas=formulas),
            reporter=call("submit", draft=DRAFT + "The median order was {middle}."),
            analyst=call("answer", facts=[fact("n", "SELECT count(*) FROM orders")], text="There are {n} orders."),
        )
    )
    model, formats = ("--model", "openai:test"), "docx,html,pdf,pptx,xlsx"
    assert (
        output("report", "자료", "-q", "Sales?", *model, "--yes", "--format", formats, "--out", "보고서").count("\n")
        == 5
    )
    output("verify", "보고서", "--data", "자료")
    output("refresh", "보고서", "자료", "--out", "유월")
    assert "2,825" in word_text(desk / "유월")
    assert "8 orders" in output("ask", "자료", "-q", "How many?", *model)
    assert json.loads(output("sql", "자료", "-q", "SELECT '합계' AS 말, sum(qty) AS n FROM orders", "--json")) == [
        {"말": "합계", "n": 16}
    ]
    (desk / "계산.py").write_text("print('합계', table('orders').qty.sum())", encoding="utf-8")
    assert output("exec", "자료", "--script", "계산.py") == "합계 16\n"


def test_the_server(desk):
    refused = scripted_team.cli("serve", "--port", 0)
    assert refused.returncode == 2 and "--home" in refused.stderr
    with served.served(desk / "서버") as api:
        run = api.start({"매출.csv": (desk / "자료" / "orders.csv").read_bytes()})
        assert api.settled(run)["status"] == "done" and "31,000" in api.page(run)
