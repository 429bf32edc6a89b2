"""What a reader gets from the built-in analyst. Recall and false claims at large are measured in test_planted.py."""

from string import Template

import numpy as np
import pandas as pd
import pytest
from survey.order_tables import lifted, orders

import factbound
from factbound.catalogue import entries
from factbound.team.briefs.outlines import facts_outline
from factbound.team.briefs.text import tokens


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_a_real_difference_leads_and_noise_is_listed_as_checked(surveyed, lang):
    found = surveyed(lang, sales=lifted(orders(), "East"))
    (claim,) = found.claims
    assert (claim["subject"], claim["direction"], claim["columns"]) == ("East", "up", ["region", "revenue"])
    assert "East" in found.text.splitlines()[0] and claim["headline"] in found.text
    assert claim["facts"][0] in found.digest
    assert {"en": "channel", "ko": "채널"}[lang] in found.text.split(entries(lang, "survey_words")["flat"]["heading"])[
        1
    ]
    assert "postal" not in found.text
    shown = [fact for fact in found.facts.values() if fact.importance != "low"]
    assert tokens(facts_outline(shown, 10_000)) < 1_800 and tokens(found.digest) <= 500


def test_the_same_data_gives_the_same_draft(surveyed):
    table = lifted(orders(), "East")
    assert surveyed(sales=table).draft == surveyed(sales=table.iloc[::-1]).draft


def test_a_partial_last_day_is_flagged_and_kept_out_of_the_comparison(surveyed):
    days = np.repeat(pd.date_range("2025-05-01", periods=14), [70] * 7 + [55] * 6 + [12])
    size = np.random.default_rng(1).lognormal(3, 0.3, len(days)) * np.where(days >= "2025-05-08", 1.3, 1)
    found = surveyed(orders={"date": days, "amount": size.round(2)})
    assert found.text.startswith("Fewer but larger orders") and "their number fell 21.4%" in found.text
    assert "14 May 2025, looks incomplete" in found.text
    steps = [row["change"] for row in found.facts["s_period_split"].value]
    assert sum(steps[:-1]) == pytest.approx(steps[-1])


def test_a_rate_is_a_ratio_of_sums_and_a_loss_is_the_story(surveyed):
    rng = np.random.default_rng(2)
    product = rng.choice(["Tea", "Soup", "Rice"], 300)
    spend = rng.uniform(50, 100, 300).round() * np.where(product == "Tea", 1, 5)
    revenue = (spend * np.where(product == "Tea", 3, 0.5) * rng.uniform(0.9, 1.1, 300)).round()
    found = surveyed(ads={"product": product, "spend": spend, "revenue": revenue, "ROAS": (revenue / spend).round(2)})
    assert (revenue / spend).mean() > 1
    assert found.text.startswith(f"ROAS is {revenue.sum() / spend.sum():.2f}×, so the result is a loss")
    assert "by product, 1 of 3" in found.text


def test_groups_are_tested_on_their_stores_and_not_on_rows(surveyed):
    rng = np.random.default_rng(3)
    store = rng.integers(12, size=4_000)
    revenue = rng.lognormal(4, 0.3, 4_000) * rng.lognormal(0, 0.4, 12)[store]
    regions = np.array(["North", "South", "East"])[store % 3]
    found = surveyed(sales={"store": [f"Store {s}" for s in store], "region": regions, "revenue": revenue.round(2)})
    assert [claim["columns"][0] for claim in found.claims] == ["store"]
    assert "cannot be separated" in found.text


def test_a_relation_that_a_grouping_reverses_is_reported_as_that(surveyed):
    rng = np.random.default_rng(4)
    level, noise = rng.integers(3, size=400), rng.normal(size=(2, 400))
    table = {"plant": np.array(["Leeds", "Porto", "Graz"])[level], "speed": 20 + 4 * level + noise[0]}
    found = surveyed(runs=table | {"vibration": 30 + 4 * level - noise[0] + noise[1]})
    assert found.of_kind("reversal")[0]["direction"] == "down" and not found.of_kind("relation")


def test_tables_are_joined_only_on_a_unique_key(surveyed):
    table = lifted(orders(), "East").assign(shop_id=lambda t: t.region.str[0] + t.channel.str[0])
    shops = table[["shop_id", "region"]].drop_duplicates()
    sales = table.drop(columns=["region", "channel"])
    assert any(claim["subject"] == "East" for claim in surveyed(sales=sales, shops=shops).claims)
    repeated = surveyed(sales=sales, shops=pd.concat([shops, shops.head(1)]))
    assert repeated.facts["s_totals"].value[0]["revenue"] == pytest.approx(table.revenue.sum())
    assert "not examined, among them shops" in repeated.text


def test_the_request_is_quoted_and_its_columns_come_first(surveyed):
    table = orders().assign(weight=np.random.default_rng(5).lognormal(0, 0.3, 900), revenue=None)
    found = surveyed(request="Top 5 {by} weight | 2025?", parcels=table.assign(price=orders().revenue))
    assert "No model interpreted the request “Top 5 {by} weight | 2025?”" in found.text
    assert found.text.startswith("Parcels: average weight")


@pytest.mark.parametrize(
    "table",
    [
        {"date": ["2025-01-01"], "amount": [5]},
        {"note": [f"A remark of some length, number {n}" for n in range(40)]},
        {"colour": ["red", "blue"] * 20},
        {"date": ["2025-01-01", "2025-01-02", None] * 20, "amount": [0] * 60, "empty": [None] * 60},
        {"date": pd.date_range("2025-01-01", periods=60)},
    ],
)
@pytest.mark.parametrize("lang", ["en", "ko"])
def test_a_table_with_little_in_it_gets_a_short_report_with_no_claims(surveyed, table, lang):
    found = surveyed(lang, data=table)
    assert not found.claims and len(found.text) < 1_500
    assert entries(lang, "survey_words")["limit"]["heading"] in found.text


def test_odd_headers_and_labels_do_not_cost_a_finding(surveyed):
    names = {"East": 'it\'s {half} | "50%"', "West": "first"}
    table = lifted(orders(), "East").replace(names)
    found = surveyed(t_2025=table.rename(columns={"region": "Top 3 {zone} #1: *x*", "revenue": 'Q1 "revenue" rose'}))
    assert found.claims[0]["subject"] == names["East"]


def test_refresh_names_the_new_winner_and_withdraws_a_lapsed_claim(tmp_path):
    tables = {"then": lifted(orders(), "East"), "now": lifted(orders(1, start="2024-02-01"), "West"), "flat": orders(2)}
    for name, table in tables.items():
        (tmp_path / name).mkdir()
        table.to_csv(tmp_path / name / "sales.csv", index=False)
    factbound.report(tmp_path / "then", out=tmp_path / "run", formats=["html"])
    for name, expected in (("now", "is higher for West"), ("flat", "by region: nothing stands out")):
        factbound.refresh(tmp_path / "run", tmp_path / name, out=tmp_path / f"run-{name}")
        page = (tmp_path / f"run-{name}" / "report.html").read_text(encoding="utf-8")
        assert expected in page.split("<title>")[1].split("</title>")[0]


def test_both_languages_have_every_wording():
    english, korean = (entries(lang, "survey_words") for lang in ("en", "ko"))
    assert {name: set(section) for name, section in english.items()} == {n: set(s) for n, s in korean.items()}
    assert all(Template(text).is_valid() for words in (english, korean) for s in words.values() for text in s.values())
