"""Statements that a careful reader would find silly or misleading, and the words in their place."""

import numpy as np
import pandas as pd
import pytest
from survey.order_tables import lifted, orders

import factbound

DAYS = pd.date_range("2024-01-01", periods=400)


@pytest.mark.parametrize(("lang", "said"), [("en", "total quantity"), ("ko", "수량 합계")])
def test_headers_are_spoken_in_the_reports_language_and_ids_keep_their_spelling(surveyed, lang, said):
    table = lifted(orders(), "East").rename(columns={"revenue": "qty"})
    found = surveyed(lang, parcels=table)
    assert said in found.text and "qty" not in found.text
    assert "s_qty_by_region" in found.facts


def test_headers_that_would_be_spoken_alike_keep_their_names(surveyed):
    found = surveyed("ko", parcels=orders().assign(sales=orders(1).revenue))
    assert "revenue" in found.text and "sales" in found.text


def test_the_title_is_not_repeated_and_the_evidence_shows_no_internals(surveyed):
    found = surveyed(sales=lifted(orders(), "East"))
    assert found.text.count(found.text.splitlines()[0]) == 1
    assert not [fact.id for fact in found.facts.values() if "s_" in fact.description or "pick" in fact.description]
    period = found.facts["s_period"]
    assert period.label(period.column("before_to")) == "Earlier period, last day (included)"


def test_groups_that_stop_or_start_are_named_beside_the_change(surveyed):
    table = orders(days=14, rows=1_400)
    table.loc[(table.order_date >= "2024-01-08") & (table.region == "West"), "region"] = "Islands"
    text = surveyed(orders=table.drop(columns="channel")).text
    assert "West had orders in the earlier period and none in the later" in text
    assert "Islands had orders in the later period only" in text


@pytest.mark.parametrize("seed", range(3))
def test_a_wandering_series_is_not_called_a_step(surveyed, seed):
    walk = 100 * np.exp(np.random.default_rng(seed).normal(0.002, 0.02, len(DAYS)).cumsum())
    assert not surveyed(quotes={"date": DAYS, "close": walk.round(2)}).of_kind("shift")


def test_a_duration_that_is_still_running_is_not_said_to_fall(surveyed):
    rng = np.random.default_rng(0)
    began = rng.integers(len(DAYS), size=1_500)
    lasted = np.minimum(rng.exponential(200, 1_500).round(), len(DAYS) - began)
    assert not surveyed(leases={"date": DAYS[began], "duration": lasted}).claims


def test_a_trend_says_when_more_is_covered_at_its_end(surveyed):
    rng, months = np.random.default_rng(0), pd.date_range("2020-01-01", periods=48, freq="MS")
    rows = [
        {"month": month, "site": site, "output": round(100 + 3 * place + rng.normal(0, 15))}
        for place, month in enumerate(months)
        for site in ["Leeds", "Porto", "Graz", "Turin"][: 3 + (place > 24)]
    ]
    assert "The first period has 3 records and the last has 4" in surveyed(plants=rows).text


def test_that_larger_amounts_go_together_is_no_finding(surveyed):
    rng = np.random.default_rng(0)
    visits = rng.lognormal(6, 0.6, 300).round()
    found = surveyed(shops={"visits": visits, "revenue": (visits * rng.lognormal(1, 0.3, 300)).round(2)})
    assert not found.of_kind("relation")


def test_a_wide_table_is_read_once_in_its_long_form(surveyed):
    months = {f"2024-{month:02}": [100 + month, 200 + month, 50] for month in range(1, 13)}
    found = surveyed(revenue={"region": ["North", "South", "East"], **months})
    assert found.facts["s_totals"].value[0] == {"n": 36, "revenue": sum(map(sum, months.values()))}
    assert "not examined" not in found.text


def test_a_refresh_drops_the_statement_that_nothing_was_found(tmp_path):
    for name, table in {"then": orders(), "now": lifted(orders(), "East")}.items():
        (tmp_path / name).mkdir()
        table.to_csv(tmp_path / name / "sales.csv", index=False)
    factbound.report(tmp_path / "then", out=tmp_path / "first", formats=["html"])
    factbound.refresh(tmp_path / "first", tmp_path / "now", out=tmp_path / "second")
    pages = [(tmp_path / run / "report.html").read_text(encoding="utf-8") for run in ("first", "second")]
    assert ["found no pattern" in page for page in pages] == [True, False]


def test_chance_does_not_name_a_lowest_day_or_a_leading_group(surveyed):
    table = orders(rows=4_000)
    found = surveyed(sales=table.assign(revenue=table.revenue * np.where(table.order_date.dt.day_of_week == 5, 2, 1)))
    assert found.of_kind("seasonality")[0]["headline"] == "Average revenue is highest on Saturday"
    assert "are close" in found.of_kind("breakdown")[0]["headline"]
    assert "revenue by day of the week: p-value" in found.facts["s_revenue_by_weekday_p"].description
