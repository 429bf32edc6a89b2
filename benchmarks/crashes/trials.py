"""One trial: a command is harmed, what it left is inspected, and the run is brought back as a user would."""

import json
import re
import shutil
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import recorded
from model_server import ModelServer
from scripted_team import call, fact, team

from benchmarks import ROOT
from benchmarks.crashes import processes
from benchmarks.crashes.processes import Harm, Outcome
from factbound.data import Pseudonyms
from factbound.data.dataset import PRIVATE
from factbound.ledger import Fact, store
from factbound.ledger.compare import same_result

_EXAMPLES = ROOT / "examples"
_RECORDINGS = {name: recorded.load(name) for name in ("coffee", "subscriptions")}
_ADDED = "SELECT count(*) AS orders FROM orders"


class Miss(Exception):
    """The product did not hold up."""


def _require(holds: bool, miss: str) -> None:
    if not holds:
        raise Miss(miss)


@dataclass(frozen=True)
class Result:
    """What a finished run holds. Data that is read again gets other pseudonyms, so the real values stand here."""

    facts: dict[str, Fact]
    draft: str
    versions: int

    @classmethod
    def read(cls, run: Path) -> "Result":
        reveal, facts = Pseudonyms(run / PRIVATE).reveal, store.load(run)
        for stored in facts.values():
            stored.formula = reveal(stored.formula)
            stored.rows = [[reveal(cell) if isinstance(cell, str) else cell for cell in row] for row in stored.rows]
        return cls(facts, _draft(run), len(list(run.glob("versions/[0-9]*"))))

    def require_same(self, other: "Result") -> None:
        _require((self.draft, self.versions) == (other.draft, other.versions), "the report differs")
        _require(self.facts.keys() == other.facts.keys(), f"facts differ: {self.facts.keys() ^ other.facts.keys()}")
        for name, one in self.facts.items():
            twin = other.facts[name]
            same_checks = (one.formula, one.replay, one.rederivation) == (twin.formula, twin.replay, twin.rederivation)
            _require(same_checks and same_result(one, twin), f"the fact {name} differs")


def _draft(run: Path) -> str:
    return Pseudonyms(run / PRIVATE).reveal((run / "report.md").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Undisturbed:
    result: Result
    steps: int
    calls: int


class Bench:
    """A disk, a model that answers at once, and what each job gives when nothing disturbs it."""

    def __init__(self, disk: Path, shelf: Path, server: ModelServer) -> None:
        self._disk, self._run, self._finished, self._server = disk, disk / "run", shelf / "finished", server
        self._undisturbed: dict[str, Undisturbed] = {}
        self._jobs = {
            "report": [*_replaying("coffee"), "--out", self._run],
            "report with scripts": [*_replaying("subscriptions"), "--out", self._run],
            "report with no model": ["report", _EXAMPLES / "coffee", "--out", self._run],
            "revise": ["revise", self._run, "-q", "Count the orders."],
            "refresh": ["refresh", self._finished, _EXAMPLES / "coffee", "--out", self._run],
        }

    def undisturbed(self, job: str) -> Undisturbed:
        if job not in self._undisturbed:
            self._prepare(job)
            outcome = self._succeed(self._jobs[job])
            self._undisturbed[job] = Undisturbed(Result.read(self._run), outcome.steps, len(self._server.requests))
            if job == "report":
                shutil.copytree(self._run, self._finished)
        return self._undisturbed[job]

    def trial(self, job: str, harms: list[Harm]) -> bool:
        """A second harm falls on the command that was to bring the run back. False if no harm stopped anything."""
        expected = self.undisturbed(job)
        self._prepare(job)
        earlier = _draft(self._run) if job == "revise" else ""
        logged, stopped, command = _finished_calls(self._run), False, self._jobs[job]
        for harm in [*harms, None]:
            finished, sent = _finished_calls(self._run) - logged, _lines(self._run / "sent.jsonl")
            outcome = self._succeed(command) if harm is None else self._harm(command, harm)
            stopped |= outcome.status != 0
            _inspect(self._run, (earlier, expected.result.draft))
            asked = _lines(self._run / "sent.jsonl") - sent
            _require(finished + asked <= expected.calls, f"{asked} calls were made after {finished} had finished")
            command = self._way_back(job)
        Result.read(self._run).require_same(expected.result)
        _require(not list(self._run.rglob("*.partial")), "a partial file was left")
        self._succeed(["verify", self._run])
        for log in self._run.glob("*.jsonl"):
            _require(all(map(_is_json, log.read_bytes().splitlines())), f"{log.name} has a broken line")
        return stopped

    def _way_back(self, job: str) -> list:
        """`resume`, or the same command again if there is no run yet, or if the report has not been revised."""
        has_work = list(self._run.glob("versions/[0-9]*")) if job == "revise" else (self._run / "run.json").exists()
        return ["resume", self._run] if has_work else self._jobs[job]

    def _prepare(self, job: str) -> None:
        if job in ("revise", "refresh"):
            self.undisturbed("report")
        for folder in (self._run, self._disk / "tmp"):
            shutil.rmtree(folder, ignore_errors=True)
        (self._disk / "tmp").mkdir()
        if job == "revise":
            shutil.copytree(self._finished, self._run)
        self._server.requests.clear()

    def _succeed(self, command: list) -> Outcome:
        outcome = processes.run(command, self._disk, self._server.env)
        _require(outcome.status == 0, f"{command[0]} ended with {outcome.status}: {outcome.errors[-600:]}")
        return outcome

    def _harm(self, command: list, harm: Harm) -> Outcome:
        outcome = processes.run(command, self._disk, self._server.env, harm)
        (self._disk / processes.BALLAST).unlink()
        said = f"{command[0]} ended with {outcome.status}: {outcome.errors[-600:]}"
        if harm.pages_left is None:
            _require(outcome.status in (0, -9), said)
        elif outcome.status != 0:
            explained = re.search(r"^The disk is full; .*\.\n\Z", outcome.errors, re.MULTILINE)
            _require(outcome.status == 1 and bool(explained) and "Traceback" not in outcome.errors, said)
        return outcome


def _replaying(name: str) -> list:
    return ["report", _EXAMPLES / name, "-q", _RECORDINGS[name]["request"], "--model", f"openai:{name}", "--yes"]


def _inspect(run: Path, drafts: tuple[str, ...]) -> None:
    for path in run.glob("report.*"):
        match path.suffix:
            case ".md":
                is_whole = _draft(run) in filter(None, drafts)
            case ".html":
                is_whole = path.read_bytes().rstrip().endswith(b"</html>")
            case _:
                is_whole = zipfile.is_zipfile(path) and zipfile.ZipFile(path).testzip() is None
        _require(is_whole, f"{path.name} is not whole")
    for path in run.glob("*.json"):
        _require(_is_json(path.read_bytes()), f"{path.name} is not whole")


def _is_json(content: bytes) -> bool:
    try:
        json.loads(content)
    except ValueError:
        return False
    return True


def _lines(log: Path) -> int:
    return log.read_bytes().count(b"\n") if log.exists() else 0


def _finished_calls(run: Path) -> int:
    """A call is finished once its reply is in the journal, and also if the log merely says so."""
    log = (run / "events.jsonl").read_bytes().splitlines() if (run / "events.jsonl").exists() else []
    logged = sum(event["kind"] == "model_call" for event in map(json.loads, filter(_is_json, log)))
    return max(logged, sum(b'"events": ' in path.read_bytes() for path in run.glob("journal/**/*.json")))


@contextmanager
def model() -> Iterator[ModelServer]:
    """The recordings, and a Reporter that adds a fact when asked to revise. A repeated request gets the same reply."""
    players = {name: recorded.playback(recording) for name, recording in _RECORDINGS.items()}
    replies, lock = {}, threading.Lock()

    def revise(request):
        heading = re.search(r"^# The last draft\n(.*\n)", request.text, re.MULTILINE)[1]
        edit = {"old": heading, "new": f"{heading}The data holds {{all_orders}} orders.\n"}
        return call("submit", edits=[edit], facts=[fact("all_orders", _ADDED, "Number of orders")])

    revising = team(reporter=revise, validator=call("derive", formulas={"all_orders": _ADDED}))

    def answer(request):
        to_derive = request.messages[0][1].partition("# Facts to derive")[2]
        if "# The last draft" in request.text or "all_orders:" in to_derive:
            return revising(request)
        play = players[request.raw["model"]]
        if not to_derive:
            return play(request)
        with lock:
            if (to_derive, request.turn) not in replies:
                replies[to_derive, request.turn] = play(request)
            return replies[to_derive, request.turn]

    with ModelServer(answer) as server:
        yield server
