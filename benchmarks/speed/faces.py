"""The four interfaces, each doing the same features. A face lacks the features that it does not offer."""

import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters
from served import environment, served

import factbound
from benchmarks.speed.measuring import FACTBOUND

Features = dict[str, Callable[[], object]]
REQUEST, CHANGE = "How many rows are there?", "Change the title."


class Job(NamedTuple):
    data: Path
    query: str
    script: Path
    model: str
    settings: dict[str, str]
    """The variables that point the model's client at its server."""

    @property
    def request(self) -> str:
        return "" if self.model == "none" else REQUEST


@contextmanager
def command_line(job: Job, folder: Path) -> Iterator[Features]:
    def command(*arguments: object) -> Callable[[], object]:
        words, env = [*FACTBOUND, *map(str, arguments)], environment(FACTBOUND_MODEL=job.model, **job.settings)
        return lambda: subprocess.run(words, env=env, check=True, capture_output=True, stdin=subprocess.DEVNULL)

    run = folder / "run"
    yield {
        "profile": command("profile", job.data),
        "sql": command("sql", job.data, "-q", job.query),
        "exec": command("exec", job.data, "--script", job.script),
        "report": command("report", job.data, "-q", job.request, "--yes", "--out", run),
        "verify": command("verify", run),
        "render": command("render", run),
        "refresh": command("refresh", run, job.data, "--out", folder / "new"),
        "ask": command("ask", job.data, "-q", REQUEST),
        "revise": command("revise", run, "-q", CHANGE),
    }


@contextmanager
def python(job: Job, folder: Path) -> Iterator[Features]:
    run = folder / "run"
    yield {
        "profile": lambda: factbound.profile(job.data),
        "sql": lambda: factbound.sql(job.data, job.query),
        "exec": lambda: _require(not factbound.exec(job.data, job.script).error),
        "report": lambda: factbound.report(job.data, job.request, out=run, model=job.model, yes=True),
        "verify": lambda: _require(factbound.verify(run).ok),
        "render": lambda: factbound.render(run),
        "refresh": lambda: factbound.refresh(run, job.data, out=folder / "new"),
        "ask": lambda: factbound.ask(job.data, REQUEST, model=job.model),
        "revise": lambda: factbound.revise(run, CHANGE),
    }


@contextmanager
def web(job: Job, folder: Path) -> Iterator[Features]:
    """As in the browser, the data is uploaded and previewed once, and a refresh uploads it again."""
    files = sorted(job.data.iterdir()) if job.data.is_dir() else [job.data]
    made: dict[str, str] = {}

    def upload() -> str:
        return api.upload({file.name: file.read_bytes() for file in files})

    def profile() -> None:
        made["upload"] = upload()
        _require(api.do("GET", f"uploads/{made['upload']}/reading")["tables"])

    def finish(path: str, **body: object) -> str:
        run = api.do("POST", path, body)["id"]
        ended = api.settled(run)
        _require(ended["status"] == "done" and not ended.get("error"))
        return f"runs/{run}"

    def report() -> None:
        made["run"] = finish("runs", upload=made.get("upload") or upload(), request=job.request, approve_plan=True)

    def render() -> None:
        draft = next(folder.glob("jobs/*/run/report.md")).read_text(encoding="utf-8")
        api.do("PUT", f"{made['run']}/draft", {"draft": draft})

    with served(folder, "--model", job.model, **job.settings) as api:
        yield {
            "profile": profile,
            "sql": lambda: api.do("POST", f"uploads/{made['upload']}/sql", {"sql": job.query}),
            "report": report,
            "verify": lambda: _require(not api.do("POST", f"{made['run']}/verify")["wrong_facts"]),
            "render": render,
            "refresh": lambda: finish(f"{made['run']}/refresh", upload=upload()),
            "ask": lambda: api.do("POST", f"{made['run']}/questions", {"question": REQUEST}),
            "revise": lambda: finish(f"{made['run']}/revise", instruction=CHANGE),
        }


@contextmanager
def mcp(job: Job, folder: Path) -> Iterator[Features]:
    program, *arguments = map(str, (*FACTBOUND, "mcp", folder, job.data.parent, "--model", job.model))
    server = StdioServerParameters(command=program, args=arguments, env=environment(**job.settings))
    data = [str(job.data)]

    def use(tool: str, **arguments: object) -> Any:
        result = portal.call(client.call_tool, tool, arguments)
        _require(not result.is_error)
        return result.structured_content

    with start_blocking_portal() as portal, portal.wrap_async_context_manager(Client(server)) as client:
        yield {
            "profile": lambda: use("profile", data=data),
            "sql": lambda: use("sql", data=data, query=job.query),
            "report": lambda: use("report", data=data, request=job.request, out="run"),
            "verify": lambda: _require(use("verify", run="run")["ok"]),
            "ask": lambda: use("ask", data=data, question=REQUEST),
        }


FACES = {"Command line": command_line, "Python": python, "Web API": web, "MCP": mcp}


def _require(condition: object) -> None:
    if not condition:
        raise RuntimeError("The feature failed, so it has no time.")
