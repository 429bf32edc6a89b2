"""A whole report at two sizes, the second ten times the first."""

import re
from functools import partial
from pathlib import Path

from model_server import ModelServer
from scripted_team import asked_of_validator, call, fact, team

from benchmarks import inputs
from benchmarks.speed.measuring import FACTBOUND, Cost, cost, row, table
from benchmarks.speed.workbench import Workbench

FORMULA = "SELECT region, sum(amount) AS amount FROM orders WHERE order_id != {} GROUP BY region"


def run(bench: Workbench) -> None:
    table("Growth", ("What grows", "From", "To", "Before", "After", "Time", "Memory"))
    orders = bench.input(inputs.long, 10_000)
    works = {
        "Rows": (100_000, partial(_report, bench, inputs.long)),
        "Columns": (100, partial(_report, bench, inputs.wide)),
        "Rows of long text": (20_000, partial(_report, bench, inputs.text_heavy)),
        "Files": (10, partial(_report, bench, inputs.many_files)),
        "Rows of a workbook": (20_000, partial(_report, bench, inputs.workbook)),
        "TPC-H's scale factor": (0.1, partial(_report, bench, bench.tpch)),
        "Facts, all cited and re-derived": (40, lambda facts: _team(orders, 4, facts // 4)),
        "Plan steps": (4, lambda steps: _team(orders, steps, 2)),
    }
    for name, (size, work) in works.items():
        before, after = work(size), work(size * 10)
        ratios = (f"{later / earlier:.1f} times" for earlier, later in zip(before, after, strict=True))
        row(name, f"{size:,}", f"{round(size * 10):,}", before, after, *ratios)


def _report(bench: Workbench, write, size: float) -> Cost:
    return cost(*FACTBOUND, "report", bench.input(write, size), "--out", "run")


def _team(orders: Path, steps: int, facts_a_step: int) -> Cost:
    def numbers(step: int) -> range:
        return range(step * facts_a_step, (step + 1) * facts_a_step)

    def coder(request):
        step = int(re.findall(r"Question (\d+)", request.messages[0][1])[-1])
        facts = [fact(f"q{n}", FORMULA.format(n), "Amount by region") for n in numbers(step)]
        return call("record", facts=facts, done=True)

    def validator(request):
        return call("derive", formulas={name: FORMULA.format(name[1:]) for name in asked_of_validator(request)})

    lines = (f"West brought {{q{n}[West].amount}}." for step in range(steps) for n in numbers(step))
    replies = team(
        planner=call("plan", steps=[{"task": f"Question {step}: add up the amounts."} for step in range(steps)]),
        coder=coder,
        validator=validator,
        reporter=call("submit", draft="\n\n".join(["# Regions", *lines])),
    )
    with ModelServer(replies) as server:
        options = ("-q", "Compare the regions.", "--model", "openai:scripted", "--yes", "--max-calls", 1000)
        return cost(*FACTBOUND, "report", orders, *options, "--out", "run", settings=server.env)
