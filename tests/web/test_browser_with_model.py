"""The web app's seven steps, from dropping a file to deleting the run, with a scripted model."""

import threading

import pytest
from browser import drop, expect, follow, opened, press, report, require_chromium
from model_server import ModelServer
from scripted_team import DRAFT, SECOND_FORMULAS, call, requests_of, revenue_facts, team
from served import served
from shop import ORDERS

RICH_DRAFT = DRAFT.replace("Revenue was {revenue}.", "Revenue was {revenue}.\n@kpi Revenue | {revenue}\n") + (
    "\n{if revenue > 0: The shop is trading.|The shop is idle.}\n"
)
MARKUP = "<img src=x onerror=alert(1)>"


def scripted(gate):
    """The Validator waits at the gate, so that the run can be watched while it works."""

    def planner(request):
        tasks = ["Find revenue.", "Compare the products.", *["Look at ages."] * ("by age" in request.text)]
        return call("plan", steps=[{"task": task, "after": [1] * bool(at)} for at, task in enumerate(tasks)])

    def validator(_):
        gate.wait()
        return call("derive", formulas=SECOND_FORMULAS)

    def reporter(request):
        if "Rename it" in request.text:
            return call("submit", edits=[{"old": "# Shop report", "new": "# Tea house report"}])
        return call("submit", draft=RICH_DRAFT)

    meanings = [{"name": "amount", "meaning": "Order value in won"}]
    return team(
        describer=call("describe", columns=meanings, requests=["How are sales?"], measure="amount", date="day"),
        analyst=call("answer", facts=revenue_facts(), text="@table by_product | Revenue of each product"),
        planner=planner,
        validator=validator,
        reporter=reporter,
    )


@pytest.fixture
def app(tmp_path):
    require_chromium()
    gate = threading.Event()
    with (
        ModelServer(scripted(gate)) as model,
        served(tmp_path / "home", "--model", "openai:test", **model.env) as api,
        opened(api) as page,
    ):
        page.model, page.gate, page.home = model, gate, api.home
        try:
            yield page
        finally:
            gate.set()


def add_data(page):
    drop(page, "orders.csv", ORDERS.replace("250ml", MARKUP))
    expect(page.get_by_text("8 rows · 9 columns")).to_be_visible()
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    page.get_by_label("Personal: orders.size").check()
    expect(page.get_by_text("only pseudonyms for: size.")).to_be_visible()


def write_request(page):
    follow(page, "Continue")
    definitions = page.get_by_label("definitions.yaml")
    expect(definitions).to_have_value('measure: "amount"\ndate: "day"\n')
    definitions.fill("mesure: amount")
    page.get_by_label("qty").fill("Packs in the order")
    expect(page.locator(".warning")).to_contain_text("mesure")
    definitions.fill("measure: amount")
    press(page, "How are sales?")
    page.reload()
    expect(page.get_by_label("Your request")).to_have_value("How are sales?")
    expect(page.get_by_label("amount", exact=True)).to_have_value("Order value in won")
    assert len(requests_of(page.model, "Describer")) == 1


def review_plan(page):
    press(page, "Make a plan")
    page.get_by_label("Or say what to change").fill("Also by age.")
    assert "Packs in the order" in requests_of(page.model, "Planner")[0].text
    assert next(page.home.glob("jobs/*/run/definitions.yaml")).read_text() == "measure: amount"
    press(page, "Ask for changes")
    expect(page.get_by_label("Step 3", exact=True)).to_have_value("Look at ages.")
    press(page, "Remove Step 1")
    page.get_by_label("Step 1", exact=True).fill("Rank the products.")
    press(page, "Remove Step 2")
    page.reload()


def watch_work(page):
    press(page, "Approve and start")
    expect(page.locator(".checklist .done")).to_have_text(["1. Rank the products."])
    press(page, "Cancel the run")
    press(page, "Resume")
    expect(page.locator(".badge")).not_to_have_text("Cancelled")
    page.route("**/events", lambda route: route.abort("internetdisconnected"))
    page.reload()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    page.unroute("**/events")
    expect(page.locator("figure", has_text="Total order amount for each product")).to_contain_text("12,700")
    expect(page.locator(".agent.working", has_text="Validator").first).to_be_visible()
    expect(page.get_by_role("row", name="Planner").get_by_role("cell").nth(1)).to_have_text("2")


def read_report(page):
    page.gate.set()
    report(page).get_by_role("link", name="₩31,000").first.click()
    expect(report(page).locator("dialog")).to_contain_text("sum(amount)")
    for name in ("Word", "PDF", "PowerPoint", "Excel", "HTML"):
        with page.expect_download() as download:
            follow(page, name)
        assert download.value.path().stat().st_size > 1000


def type_a_figure(page):
    follow(page, "Edit")
    page.get_by_role("textbox", name="Paragraph").first.click()
    page.keyboard.press("End")
    page.keyboard.type(" Tea {and|or} more made 9999")
    press(page, "Check and save")
    expect(page.locator(".line", has_text="Revenue was").locator(".problems")).to_contain_text("9999")


def pick_a_figure(page):
    page.reload()
    page.get_by_role("textbox", name="Paragraph").first.click()
    for key in ("End", *["Backspace"] * 4, "Escape", "Tab", "Enter"):
        page.keyboard.press(key)
    page.get_by_label("Search the figures").fill("Total order amount for each")
    expect(page.locator(".picker h3")).to_have_count(1)


def save_words(page):
    page.locator(".picker").get_by_role("row", name="Tea").get_by_role("button").last.click()
    expect(page.locator(".line", has_text="Revenue was").locator(".chip")).to_have_count(2)
    page.keyboard.type(".")
    page.get_by_text("The shop is trading.").fill("The shop is open.")
    press(page, "Check and save")
    expect(report(page)).to_contain_text("Tea {and|or} more made 6,650")
    draft = next(page.home.glob("jobs/*/run/report.md")).read_text()
    assert r"Tea \{and\|or\} more made {by_product[Tea].revenue}." in draft
    assert "@kpi Revenue | {revenue}" in draft
    assert "{if revenue > 0:The shop is open.|The shop is idle.}" in draft


def ask(page):
    follow(page, "Ask")
    page.get_by_label("Ask about this data").fill("Which product sells best?")
    press(page, "Ask")
    answer = page.locator(".card", has_text="Which product sells best?")
    expect(answer.get_by_role("row", name="Soup")).to_contain_text("12,700")
    page.reload()
    expect(answer.locator(".bars")).to_contain_text("12,700")
    answer.get_by_label("SQL").fill("SELECT age, sum(amount) AS revenue FROM orders GROUP BY age")
    press(answer, "Run")
    expect(answer.get_by_role("row", name="30s")).to_contain_text("12,450")


def revise(page):
    follow(page, "Update")
    page.get_by_label("What should change?").fill("Rename it.")
    press(page, "Revise")
    expect(report(page).locator("h1")).to_have_text("Tea house report")
    follow(page, "Update")


def refresh(page):
    drop(page, "orders.csv", ORDERS + "9,2025-05-13,Soup,300g,20s,1,1000,500,2.0\n")
    expect(page.get_by_label("Personal: orders.size")).to_be_checked()
    press(page, "Refresh the report")
    expect(report(page)).to_contain_text("Revenue was ₩32,000")
    follow(page, "History")
    expect(page.locator(".history .badge")).to_have_text(["Done", "Done"])


def delete_all(page):
    for left in (1, 0):
        page.get_by_role("button", name="Delete: ").first.click()
        press(page, "Delete for good")
        expect(page.locator(".history li")).to_have_count(left)


STEPS = (
    *(add_data, write_request, review_plan, watch_work, read_report),
    *(type_a_figure, pick_a_figure, save_words, ask, revise, refresh, delete_all),
)


def test_from_a_dropped_file_to_a_deleted_run(app):
    for step in STEPS:
        step(app)
    assert [*app.home.glob("jobs/*"), *app.home.glob("uploads/*")] == []
    assert app.evaluate("sessionStorage.length") == 0
