"""Plays the model for every role on the small shop. A test replaces only the roles that it is about."""

import html
import json
import re
import subprocess
import sys
import zipfile

from model_server import Reply

REVENUE = "SELECT sum(amount) AS revenue FROM orders"
PRODUCTS = "SELECT product, sum(amount) AS revenue FROM orders GROUP BY product"
SECOND_FORMULAS = {
    "revenue": "SELECT sum(o.amount) FROM orders o",
    "by_product": "FROM orders SELECT product, sum(amount) revenue GROUP BY ALL",
}
DRAFT = """# Shop report
Revenue was {revenue}.
## {by_product[max revenue].product} is the largest product
@chart bar by_product | Revenue by product
"""


def call(name, /, **arguments):
    return Reply(calls=[(name, arguments)])


def fact(id, formula, about="A figure", **more):
    return {"id": id, "about": about, "formula": formula, "importance": "high", **more}


def revenue_facts(formula=REVENUE):
    return [
        fact("revenue", formula, "Total of all order amounts", units={"revenue": "KRW"}),
        fact("by_product", PRODUCTS, "Total order amount for each product"),
    ]


def in_turn(*replies):
    """One reply for each turn of an agent. The last one repeats."""
    return lambda request: replies[min(request.turn, len(replies) - 1)]


def asked_of_validator(request):
    return re.findall(r"^(\w+): ", request.messages[0][1].partition("# Facts to derive")[2], re.MULTILINE)


def whole_plan(request):
    steps = [int(number) for number in re.findall(r"- \[ \] (\d+)\.", request.messages[0][1])]
    return Reply(calls=[("coder", {"steps": steps}), ("validator", {}), ("reporter", {})])


def team(**roles):
    replies = {
        "coordinator": call("hand_off"),
        "planner": call("plan", steps=[{"task": "Find revenue, in total and by product."}]),
        "supervisor": whole_plan,
        "coder": call("record", facts=revenue_facts(), done=True),
        "validator": lambda request: call("derive", formulas=SECOND_FORMULAS),
        "reporter": call("submit", draft=DRAFT),
        **roles,
    }

    def answer(request):
        reply = replies[request.role.split()[0].lower()]
        return reply(request) if callable(reply) else reply

    return answer


def requests_of(server, role):
    return [request for request in server.requests if request.role.startswith(role)]


def word_text(folder):
    with zipfile.ZipFile(folder / "report.docx") as docx:
        return html.unescape(re.sub(r"<[^>]+>", "", docx.read("word/document.xml").decode()))


def ledger_of(folder):
    entries = json.loads((folder / "calculation_metadata.json").read_bytes())["calculations"]
    return {entry["id"]: entry for entry in entries}


def command(*arguments):
    return [sys.executable, "-m", "factbound", *map(str, arguments)]


def cli(*arguments, **options):
    return subprocess.run(
        command(*arguments), capture_output=True, encoding="utf-8", stdin=subprocess.DEVNULL, timeout=120, **options
    )
