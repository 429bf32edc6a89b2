import json
import random
import re
from datetime import date, timedelta

import pytest
from scripted_team import call, cli, fact, in_turn, ledger_of, requests_of, revenue_facts, team, word_text

import factbound

TREND = """SELECT sum(amount) FILTER (day > '2025-05-07') / sum(amount) FILTER (day <= '2025-05-07') - 1 AS sales,
sum(spend) FILTER (day > '2025-05-09') / sum(spend) FILTER (day <= '2025-05-09') - 1 AS spend FROM orders"""
DRAFT = """# Soup carries a growing shop
Revenue was {revenue}. Sales {trend.sales: rose #|fell #} but spend {trend.spend: rose|fell} \
{if trend.sales > 0 and trend.spend < 0}.
@kpi Revenue | {revenue}
@action **Stock more {by_product[max revenue].product}.** It brings {by_product[max revenue].revenue}.
@action Keep the books tidy: they add up to {revenue}.
## {by_product[max revenue].product} is the largest product
Tea made {by_product[Tea].revenue}, and it sells less than Soup \
{if by_product[Tea].revenue < by_product[Soup].revenue}. \
Hearty food wins here.
Rice made {by_product[Rice].revenue}{if by_product[Rice].revenue > by_product[Tea].revenue: , ahead of Tea}.
@chart bar by_product | Revenue by product
## Demand is building {if trend.sales > 0}
Sales {trend.sales: rose #|fell #}.
## What the data cannot answer
It has no costs.
"""
STALE = [
    "Soup carries",
    "but spend",
    "less than Soup",
    "Hearty food",
    "ahead of Tea",
    "Demand is building",
    "Sales rose",
]


@pytest.fixture
def server(run_team):
    formulas = {"revenue": "SELECT sum(o.amount) FROM orders o", "trend": TREND}
    return run_team(
        team(
            coder=call("record", facts=[*revenue_facts(), fact("trend", TREND, units={"sales": "%"})], done=True),
            validator=call("derive", formulas=formulas, unclear=["by_product"]),
            reporter=call("submit", draft=DRAFT),
        )
    )


def change(shop, old, new):
    orders = shop / "orders.csv"
    orders.write_text(orders.read_text().replace(old, new))


def standing_text(folder):
    """The report without its list of what was taken out."""
    text = word_text(folder)
    for statement in json.loads((folder / "changes.json").read_bytes())["taken_out"]:
        assert f"“{statement}”" in text
        text = text.replace(f"“{statement}”", "")
    return text


def test_refresh_leaves_no_false_sentence_when_winner_and_trend_flip(server, shop, out, tmp_path):
    assert all(claim in word_text(out) for claim in STALE)
    change(shop, "1,1000,400", "1,41000,400")
    calls, new = len(server.requests), tmp_path / "june"
    assert cli("refresh", out, shop, "--out", new).returncode == 0
    text = standing_text(new)
    assert [claim for claim in STALE if claim in text] == []
    for true in ("Revenue was ₩71,000", "Tea[3] is the largest product", "Tea made 46,650", "Rice made 11,650"):
        assert true.replace("[3]", "") in text.replace("[3]", "")
    assert "Sales fell 56.9%" in text and "and spend fell" in text and "It has no costs." in text
    assert "For review: the evidence has changed. Stock more Tea" in text and text.count("For review") == 1
    changes = json.loads((new / "changes.json").read_bytes())
    assert changes["key_figures"] == [["Revenue", "₩31,000", "₩71,000"]]
    assert changes["restated"] == [["May 2025: orders, amount", "26,800", "66,800"]]
    assert ledger_of(new)["revenue"]["rederivation"] == "agreed"
    assert len(server.requests) == calls and factbound.verify(new).ok


def test_refresh_on_the_same_data_keeps_every_sentence(server, shop, out, tmp_path):
    factbound.refresh(out, shop, out=tmp_path / "same")
    assert all(claim in standing_text(tmp_path / "same") for claim in STALE)


def test_refresh_names_both_winners_of_a_tie(server, shop, out, tmp_path):
    change(shop, "4,9300", "4,10350")
    factbound.refresh(out, shop, out=tmp_path / "tie")
    assert "Stock more Rice and Soup" in standing_text(tmp_path / "tie")


def test_refresh_names_a_missing_column(server, shop, out, tmp_path):
    change(shop, "spend", "budget")
    refused = cli("refresh", out, shop, "--out", tmp_path / "new")
    assert refused.returncode == 2 and "orders.spend" in refused.stderr
    assert not (tmp_path / "new").exists()


def test_refresh_lays_no_personal_column_open_unless_told_to(shop, out, tmp_path):
    factbound.report(shop, out=out, personal=["age"])
    with pytest.raises(factbound.InputError, match='treated "age" as personal'):
        factbound.refresh(out, shop, out=tmp_path / "new", personal=["size"])
    assert factbound.refresh(out, shop, out=tmp_path / "new", personal=["size"], reveal=["age"]).status == "done"


def test_revise_goes_on_counting_after_an_earlier_version_was_deleted(server, model_server, out):
    (out / "versions" / "2").mkdir(parents=True)
    (out / "versions" / "2" / "report.md").write_text("The second")
    model_server(team(reporter=call("submit", draft="# Sales\nRevenue was {revenue}.")))
    factbound.revise(out, "Shorter.")
    assert sorted(path.name for path in (out / "versions").iterdir()) == ["2", "3"]


def test_revise_reuses_the_ledger_and_keeps_the_earlier_version(server, model_server, out):
    units = "SELECT sum(qty) FROM orders"
    edits = [{"old": "It has no costs.", "new": "It counts {units} units and no costs."}]
    reviser = model_server(
        team(
            reporter=call("submit", edits=edits, facts=[fact("units", units)]),
            validator=call("derive", formulas={"units": units}, unclear=["by_product"]),
        )
    )
    assert cli("revise", out, "-q", "Add the units.").returncode == 0
    assert [request.role for request in reviser.requests] == ["Reporter", "Validator"]
    assert "It counts 16" in word_text(out) and "It has no costs." in word_text(out / "versions" / "1")
    assert factbound.verify(out).ok


def test_revision_into_korean_changes_the_products_own_words_too(server, model_server, out):
    model_server(team(reporter=call("submit", draft="# 매출 보고서\n매출은 {revenue}입니다.")))
    factbound.revise(out, "in Korean")
    assert "31,000원" in word_text(out) and "수치를 검증한 방법" in word_text(out)


def test_failed_revision_leaves_the_report_as_it_was(server, model_server, out):
    before = {path.name: path.read_bytes() for path in out.glob("report.*")}
    invented = in_turn(call("submit", draft="# Report\nThe market is {author 5 billion}."))
    reviser = model_server(team(reporter=invented))
    with pytest.raises(factbound.FactboundError, match="cap"):
        factbound.revise(out, "Add the market's size.", max_calls=2)
    assert "for a person" in requests_of(reviser, "Reporter")[1].last
    assert {path.name: path.read_bytes() for path in out.glob("report.*")} == before


def test_refresh_takes_out_what_a_change_of_rank_or_period_made_stale(run_team, shop, out, tmp_path):
    week = fact("week", "SELECT sum(amount) FROM orders WHERE day BETWEEN '2025-05-06' AND '2025-05-12'")
    draft = """# Shop
@kpi Latest week | {week}
@action Back Soup. It brought {by_product[Soup].revenue}.
## Soup carries the shop
Soup, at {by_product[Soup].revenue}, towers over Tea, at {by_product[Tea].revenue}.
@chart bar by_product | Soup on the podium
"""
    coder = call("record", facts=[*revenue_facts(), week], done=True)
    validator = call("derive", unclear=["revenue", "by_product", "week"])
    run_team(team(coder=coder, validator=validator, reporter=call("submit", draft=draft)))
    change(shop, "2025-05-10,Tea,500ml,30s,2,3150", "2025-06-20,Tea,500ml,30s,2,93150")
    factbound.refresh(out, shop, out=tmp_path / "june")
    text = standing_text(tmp_path / "june")
    assert [claim for claim in ("Latest week", "carries", "towers", "podium") if claim in text] == []
    assert "For review: the evidence has changed. Back Soup" in text


def write_sales(path, growth, leader):
    draw = random.Random(7)
    lines = ["date,region,revenue"]
    for day in range(240):
        for _ in range(6):
            region = draw.choices([leader, "North", "South", "Central"], [5, 1, 1, 1])[0]
            revenue = draw.lognormvariate(4, 0.3) * (1 + growth * day / 240)
            lines.append(f"{date(2025, 1, 1) + timedelta(day)},{region},{revenue:.2f}")
    path.write_text("\n".join(lines))
    return path


def test_refreshed_survey_follows_a_flipped_trend_and_leader_and_can_be_refreshed_again(out, tmp_path):
    factbound.report(write_sales(tmp_path / "sales.csv", 1.0, "North"), out=out)
    second = factbound.refresh(out, write_sales(tmp_path / "later.csv", -0.5, "South"), out=tmp_path / "second").folder
    before, after = word_text(out), standing_text(second).partition("Data and checks")[0]
    assert re.search(r"North[^.]{0,20} (accounts|comes first)", before)
    assert not re.search(r"North[^.]{0,20} (accounts|comes first)", after)
    assert re.search(r"\b(rose|rising|grew|growing)\b", before) and not re.search(r"\b(rising|grew|growing)\b", after)
    assert "New in this data" not in after and factbound.verify(second).ok
    rows = (tmp_path / "later.csv").read_text().splitlines()
    (tmp_path / "later.csv").write_text("\n".join(row for row in rows if not row.startswith("2025-04")))
    third = factbound.refresh(second, tmp_path / "later.csv", out=tmp_path / "third").folder
    assert "New in this data" in word_text(third)
    assert ["Apr 2025: sales, rows", "180", "0"] in json.loads((third / "changes.json").read_bytes())["restated"]
