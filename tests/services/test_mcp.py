import asyncio
import json
import re
import shutil
from pathlib import Path

import pytest
from customers import leaked, orders
from mcp import Client, StdioServerParameters
from scripted_team import DRAFT, call, command, fact, revenue_facts, team, word_text
from served import environment

import factbound
from factbound.api.watching import watch
from factbound.mcp_server.folders import Folders
from factbound.run.events import Stage

BUYERS = fact("buyers", "SELECT customer_name, sum(amount) AS spent FROM orders GROUP BY 1", importance="low")
BEST = "{buyers[max spent].customer_name} spent {buyers[max spent].spent}."


@pytest.fixture
def root(tmp_path):
    for folder in ("root", "root-2"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "orders.csv").write_text(orders())
    return tmp_path / "root"


def test_official_client_completes_a_report_and_never_sees_a_person(model_server, root):
    model = model_server(
        team(
            coder=call("record", facts=[*revenue_facts(), BUYERS], done=True),
            validator=call("derive", formulas={f["id"]: f["formula"] for f in [*revenue_facts(), BUYERS]}),
            reporter=call("submit", draft=f"{DRAFT}{BEST}\n"),
            analyst=call("answer", facts=[BUYERS], text=BEST),
        )
    )
    program, *arguments = command("mcp", root, "--model", "openai:test")
    server = StdioServerParameters(command=program, args=arguments, env=environment(**model.env))
    progress, seen = [], []

    async def note(step, total, message):
        progress.append(message)

    async def session(client):
        async def use(tool, refused=False, **given):
            result = await client.call_tool(tool, {"data": ["orders.csv"], **given}, progress_callback=note)
            seen.append(result.model_dump_json())
            assert result.is_error == refused, result.content
            return result.content[0].text if refused else result.structured_content

        assert {tool.name for tool in (await client.list_tools()).tools} == {
            "profile",
            "sql",
            "ask",
            "report",
            "verify",
        }
        assert (await use("profile"))["tables"][0]["rows"] == 4
        (best,), *_ = (await use("sql", query="SELECT customer_name FROM orders ORDER BY amount DESC"))["rows"]
        assert (await use("sql", query=f"SELECT amount FROM orders WHERE customer_name = '{best}'"))["rows"] == [
            [14000]
        ]
        many = await use("sql", query="FROM range(1000)")
        assert len(many["rows"]) == 50 and many["truncated"]
        assert re.match(r"person_\w+ spent 14,000", (await use("ask", question="Who spent most?"))["answer"])

        report = await use("report", request="How are sales?", out="reports/first")
        assert report["status"] == "done" and re.search(r"(?s)31,000.*person_\w+ spent", report["summary"])
        assert [Path(path).name for path in report["documents"]] == ["report.docx", "report.html"]
        assert (await use("verify", run=report["run"], data=None))["ok"]
        (root / "orders.csv").write_text(orders(first_amount=50_000))
        assert (await use("sql", query="SELECT max(amount) FROM orders"))["rows"] == [[50_000]]
        assert "buyers" in str((await use("verify", run=report["run"]))["problems"])

        assert "outside" in await use("report", refused=True, out="../elsewhere")
        assert "outside" in await use("profile", refused=True, data=["../root-2/orders.csv"])
        private = ["reports/first/private/values.json"]
        assert "belongs to a run" in await use("sql", refused=True, data=private, query="FROM values")
        for choice in ({"reveal": ["email"]}, {"header_row": 2}):
            assert "not permitted" in await use("profile", refused=True, reading=choice)

    async def connect():
        async with Client(server) as client:
            await session(client)

    asyncio.run(connect())
    assert "Philippa Vandersloot spent" in word_text(root / "reports/first")
    assert {"Planning", "reporter: replied", "Writing the documents"} <= set(progress)
    assert not leaked("".join(seen + progress))


@pytest.mark.parametrize(
    ("link", "target", "named"),
    [
        ("other.csv", "orders.csv", "other.csv"),
        ("other.csv", "orders.csv", "."),
        ("door", "", "door/orders.csv"),
        ("door", "", "door/../root-2"),
        ("column_definitions.json", "orders.csv", "orders.csv"),
        ("definitions.yaml", "orders.csv", "orders.csv"),
    ],
)
def test_links_do_not_lead_out(root, link, target, named):
    (root / link).symlink_to(root.with_name("root-2") / target)
    with pytest.raises(factbound.InputError, match="outside"):
        Folders([root]).data([named])


def test_only_the_named_folders_hold_data_and_output(root):
    other, folders = root.with_name("root-2"), Folders([root])
    (root / "door").symlink_to(other)
    for name in ("..", str(other), "door/new", "postgresql://127.0.0.1/shop", "file:///orders.csv"):
        for check in (folders.new_run, folders.run, lambda name: folders.data([name])):
            with pytest.raises(factbound.InputError, match=r"outside|URL"):
                check(name)
    assert folders.new_run(None).parent == root / "runs"
    assert Folders([root, other]).data(["door/orders.csv"]) == [other / "orders.csv"]
    (root / "runs").symlink_to(other)
    with pytest.raises(factbound.InputError, match="outside"):
        folders.new_run(None)


def test_run_that_points_outside_is_not_verified(root):
    outside, folders = root.with_name("root-2") / "orders.csv", Folders([root])
    run = factbound.report(root / "orders.csv", out=root / "run", formats=["html"]).folder
    assert folders.run("run") == run

    def changed(file, change):
        record = json.loads(file.read_bytes())
        change(record)
        file.write_text(json.dumps(record))

    for number, spoil in enumerate(
        [
            lambda run: changed(run / "data/profile.json", lambda p: p["tables"][0].update(in_place=str(outside))),
            lambda run: changed(run / "run.json", lambda r: r["settings"]["reading"].update(columns=str(outside))),
            lambda run: (run / "data/server.json").write_text("{}"),
            lambda run: (run / "report.xlsx").symlink_to(outside),
            lambda run: (run / "code").symlink_to(outside.parent),
        ]
    ):
        spoil(shutil.copytree(run, root / f"copy{number}"))
        with pytest.raises(factbound.InputError, match=r"outside|another folder"):
            folders.run(f"copy{number}")


def test_command_stops_when_its_caller_leaves():
    async def leave():
        stopped, loop = asyncio.Event(), asyncio.get_running_loop()

        def endless(listener):
            with pytest.raises(factbound.FactboundError, match="cancelled"):
                while True:
                    listener(Stage(name="Working"))
            loop.call_soon_threadsafe(stopped.set)

        news = watch(endless)
        assert await anext(news) == "Working"
        await news.aclose()
        assert await asyncio.wait_for(stopped.wait(), 60)

    asyncio.run(leave())


def test_each_command_is_a_function_of_the_package():
    from factbound.cli.commands import app, services

    for registered in (*app.registered_commands, *services.app.registered_commands):
        name = registered.name or registered.callback.__name__
        assert name in factbound.__all__ and callable(getattr(factbound, name))
