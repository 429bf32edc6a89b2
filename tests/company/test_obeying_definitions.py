import json
from datetime import date, timedelta
from pathlib import Path

import pytest
from scripted_team import (
    call,
    cli,
    fact,
    in_turn,
    ledger_of,
    requests_of,
    team,
    word_text,
)

import factbound

EXAMPLES = Path(__file__).parents[2] / "examples"
NET = "metrics:\n  net: {formula: sum(amount) / 1.1, unit: KRW}\n"
WRONG_TOTAL = "control_totals: [{metric: amount, value: 32000, source: books}]\n"
MISMATCH = "For all data (books), amount is 31,000"


def define(folder, text):
    (folder / "definitions.yaml").write_text(text, encoding="utf-8")
    return folder / "definitions.yaml"


def write_sales(file, days=range(105)):
    """From 1 January, 110 a day in the North and 220 in the South. Each is booked a month before it is paid."""
    file.parent.mkdir(exist_ok=True)
    paid = [date(2025, 1, 1) + timedelta(day) for day in days]
    rows = [
        f"{day - timedelta(31)},{day},{region},{amount},{7 + day.day % 3}\n"
        for day in paid
        for region, amount in (("North", 110), ("South", 220))
    ]
    file.write_text("booked,paid,region,amount,hours\n" + "".join(rows), encoding="utf-8")
    return file


@pytest.fixture
def sales(tmp_path):
    return write_sales(tmp_path / "sales" / "sales.csv").parent


def rows_of(run, fact_id, *columns):
    return {row["item"]: tuple(row[column] for column in columns) for row in ledger_of(run)[fact_id]["value"]}


def test_targets_are_compared_like_with_like(sales, out):
    targets = """
measure: net
date: paid
fiscal_year: {starts: February, named_by: start}
names: {net: Net sales}
targets:
  - {period: 2025-01, value: 9300}
  - {period: 2025-02, where: {region: south}, value: 7000}
  - {period: FY2025-Q1, value: 30000}
  - {period: 2025-01, metric: effort, value: 8}
"""
    define(sales, NET + "  effort: {formula: avg(hours), better: lower}" + targets)
    factbound.report(sales, out=out)
    assert rows_of(out, "targets_net", "actual", "relative", "status") == {
        "2025-01": (pytest.approx(9300), pytest.approx(0), "met"),
        "2025-02, south": (pytest.approx(5600), pytest.approx(-0.2), "missed"),
        "FY2025-Q1": (pytest.approx(74 * 300), None, "partial"),
    }
    assert rows_of(out, "targets_effort", "status") == {"2025-01": ("met",)}
    text, supplied = word_text(out), ledger_of(out)["supplied_targets_net"]
    assert "Its widest miss was 2025-02, south: ₩5,600" in text and "Partly covered" in text and "Scenario" not in text
    assert supplied["kind"] == "supplied" and "supplied by the company" in supplied["description"]
    # The survey's own key figure and range of dates go by the company's measure and date.
    assert '@kpi {"Net sales"}' in (out / "report.md").read_text(encoding="utf-8")
    assert ledger_of(out)["s_span"]["value"][0]["since"] == "2025-01-01"
    assert factbound.verify(out).ok


def test_entries_that_do_not_fit_the_data_are_listed(sales, out):
    define(
        sales,
        """
date: paid
metrics: {churn: sum(left_us) / count(*)}
names: {colour: Shade}
targets:
  - {metric: amount, period: 2024, value: 5}
  - {metric: amount, where: {region: "x' OR '1'='1 {total} **"}, value: 5}
control_totals: [{metric: amount, where: {branch: A}, value: 5}]
""",
    )
    events = []
    factbound.report(sales, out=out, on_event=events.append)
    notices = " ".join(event.text for event in events if event.kind == "notice")
    for reason in ("no column left_us: churn", "no column colour", "outside the data's dates", "{total} **", "branch"):
        assert reason in notices and reason in word_text(out)
    assert "No control total could be checked" in word_text(out) and "definitions.yaml" not in word_text(out)


@pytest.mark.parametrize(
    ("text", "message"), [("mesure: x", "Did you mean measure?"), ("metrics: {m: sum(product)}", "metrics > m")]
)
def test_a_mistake_exits_2_and_leaves_nothing(shop, out, tmp_path, text, message):
    done = cli("report", shop, "--out", out, "--definitions", define(tmp_path, text))
    assert (
        (done.returncode, out.exists()) == (2, False) and message in done.stderr and "definitions.yaml" in done.stderr
    )


def test_the_main_measure_stands_though_it_looks_like_a_code(shop, out):
    define(shop, "measure: id")
    factbound.report(shop, out=out)
    assert sum(range(1, 9)) in ledger_of(out)["s_totals"]["value"][0].values()


def test_monthly_files_are_reconciled_together(tmp_path, out):
    write_sales(tmp_path / "months" / "january.csv", range(31))
    folder = write_sales(tmp_path / "months" / "february.csv", range(31, 59)).parent
    define(folder, "date: paid\ncontrol_totals: [{metric: amount, period: 2025-01 to 2025-02, value: 19470}]")
    factbound.report(folder, out=out)
    assert "The data matches the company's control totals." in word_text(out)


def test_numbered_files_are_reconciled_and_surveyed_together(tmp_path, out):
    for shop, start in (("north", 1_000), ("south", 2_000)):
        rows = "".join(f"{start + n},2025-01-{1 + n % 28:02},{10 + n % 2}\n" for n in range(40))
        (tmp_path / "shops").mkdir(exist_ok=True)
        (tmp_path / "shops" / f"sales_{shop}.csv").write_text(f"order_id,day,amount\n{rows}", encoding="utf-8")
    define(tmp_path / "shops", "control_totals: [{metric: amount, value: 840}]")
    factbound.report(tmp_path / "shops", out=out)
    assert "The data matches" in word_text(out) and "Sales: total amount at 840" in word_text(out)


def test_a_mismatch_opens_page_one_whatever_is_written(run_team, model_server, shop, out):
    define(shop, WRONG_TOTAL)
    run_team(team())
    (shop / "definitions.yaml").unlink()
    assert word_text(out).index(MISMATCH) < word_text(out).index("Revenue was")
    (out / "report.md").write_text("# All is well\n", encoding="utf-8")
    factbound.render(out)
    assert MISMATCH in word_text(out) and factbound.verify(out).ok
    model_server(team(reporter=call("submit", draft="# 매출 보고서\n매출은 {revenue}입니다.")))
    factbound.revise(out, "In Korean")
    assert "대사 기준값과 일치하지 않습니다" in word_text(out)


def test_the_team_uses_the_companys_constant_and_no_other(run_team, shop, out):
    define(shop, NET + "targets: [{metric: net, value: 27500}]")
    net = fact("net_by", "SELECT product, sum(amount) / 1.1 AS net FROM orders GROUP BY 1", "Net for each product")
    tricks = [fact("uplift", "SELECT sum(amount) * 1.1 FROM orders"), fact("typed", 'supplied {"market": 9}')]
    server = run_team(
        team(
            coder=in_turn(call("record", facts=tricks), call("record", facts=[net], done=True)),
            validator=call("derive", formulas={"net_by": "FROM orders SELECT product, sum(amount / 1.1) GROUP BY 1"}),
            reporter=call("submit", draft="# Net\n@kpi Rice | {net_by[Rice].net}\nThe target is {targets_net.target}."),
        )
    )
    refusal = requests_of(server, "Coder")[1].last
    assert "The constant 1.1" in refusal and "Only the company's definitions file" in refusal
    assert ledger_of(out)["net_by"]["rederivation"] == "agreed" and "Scenario" not in word_text(out)
    for role in ("Planner", "Coder", "Validator", "Reporter"):
        assert "<data>\nnet (KRW) = sum(amount) / 1.1 FROM orders" in requests_of(server, role)[0].text
    assert "28182" not in requests_of(server, "Validator")[0].text
    assert factbound.verify(out).ok


def test_with_no_file_nothing_is_added(run_team, out):
    server = run_team(team())
    assert not any(
        "company definitions" in text.lower() for text in [word_text(out), *(r.text for r in server.requests)]
    )


def test_resume_obeys_the_runs_own_copy(run_team, shop, out):
    file = define(shop, WRONG_TOTAL)
    run_team(team(), yes=False)
    file.write_text("broken: [", encoding="utf-8")
    factbound.resume(out, yes=True)
    assert MISMATCH in word_text(out)


def test_refresh_takes_new_totals_but_no_new_formula(shop, out, tmp_path):
    define(shop, NET + "control_totals: [{metric: amount, value: 31000}]")
    factbound.report(shop, out=out)
    (shop / "definitions.yaml").unlink()
    factbound.refresh(out, shop, out=tmp_path / "same")
    assert "The data matches" in word_text(tmp_path / "same")
    factbound.refresh(out, shop, out=tmp_path / "new", definitions=define(tmp_path, NET + WRONG_TOTAL))
    assert MISMATCH in word_text(tmp_path / "new") and factbound.verify(tmp_path / "new").ok
    with pytest.raises(factbound.InputError, match="formula of net is not the one"):
        factbound.refresh(out, shop, out=tmp_path / "other", definitions=define(tmp_path, NET.replace("1.1", "1.2")))


def test_an_answer_carries_the_mismatch(model_server, shop, tmp_path):
    server = model_server(team(analyst=call("answer", text="Net is {metric_net}.")))
    answer = factbound.ask(shop, "Net?", model="openai:test", definitions=define(tmp_path, NET + WRONG_TOTAL))
    assert answer.answer.startswith("Net is ₩28,182.") and MISMATCH in answer.answer
    assert "[metric_net]" in server.requests[0].text


def test_an_altered_total_fails_verification(shop, out):
    define(shop, WRONG_TOTAL)
    factbound.report(shop, out=out)
    file = out / "calculation_metadata.json"
    file.write_text(file.read_text(encoding="utf-8").replace('"differs"', '"matches"'), encoding="utf-8")
    assert list(factbound.verify(out).wrong_facts) == ["controls_amount"]
    with pytest.raises(factbound.FactboundError, match="failed its replay"):
        factbound.render(out)


def test_a_person_named_in_the_file_reaches_no_model(run_team, shop, out):
    (shop / "staff.csv").write_text("rep,deals\nMinji Kim,4\nOmar Haddad,9\nMinji Kim,2\n", encoding="utf-8")
    metric = "metrics:\n  hers: sum(deals) FILTER (WHERE rep = 'Minji Kim')\n"
    define(shop, metric + "targets: [{metric: deals, where: {rep: Omar Haddad}, value: 10}]")
    sent = json.dumps([request.text for request in run_team(team(), personal=["rep"]).requests])
    assert "Minji" not in sent and "Omar" not in sent and not (out / "definitions.yaml").exists()
    assert ledger_of(out)["metric_hers"]["value"] == 6 and "For Omar Haddad, deals was 9" in word_text(out)


def test_the_example_works_in_korean(out):
    factbound.report(EXAMPLES / "coffee", out=out, lang="ko", definitions=EXAMPLES / "coffee-definitions.yaml")
    headlines = " ".join(finding["headline"] for finding in json.loads((out / "findings.json").read_bytes()))
    assert "반품률" in headlines and "순매출" in headlines and "revenue" not in headlines
    assert [row["status"] for row in ledger_of(out)["controls_gross_sales"]["value"]] == ["matches", "differs"]
    totals = ledger_of(out)["s_totals"]["value"][0]
    for name, metric in (("순매출", "metric_net_sales"), ("매출총이익률", "metric_gross_margin")):
        assert totals[name] == pytest.approx(ledger_of(out)[metric]["value"])
