"""How tables are read: their headers, their joins, many files, and more rows than are screened."""

import numpy as np
import pandas as pd
import pytest
from survey.order_tables import lifted, orders

from factbound.data import load
from factbound.survey.frames import frames
from factbound.survey.sampling import LARGE


def test_tagged_and_run_together_headers_are_read_and_joined(surveyed):
    table = lifted(orders(), "East")
    regions = sorted(set(table.region))
    lines = {
        "l_shipdate": table.order_date,
        "l_storekey": table.region.map(regions.index),
        "l_quantity": np.random.default_rng(1).integers(1, 9, len(table)),
        "l_tax": np.resize([0.02, 0.05, 0.08], len(table)),
        "l_totalprice": table.revenue,
    }
    found = surveyed(lines=lines, stores={"st_storekey": range(4), "st_region": regions, "st_opened": [1, 2, 3, 4]})
    assert found.facts["s_totals"].value[0]["total_price"] == pytest.approx(table.revenue.sum())
    assert "total tax" not in found.text.lower() and "l_" not in found.text
    assert ("East", ["st_region", "l_totalprice"]) in [(c["subject"], c["columns"][:2]) for c in found.claims]
    assert "JOIN" not in found.facts["s_totals"].formula


@pytest.mark.parametrize(("second_id", "rows"), [(300, 600), (100, 300), (5_000, 300)])
def test_files_of_the_same_dates_are_one_table_only_if_their_numbers_carry_on(surveyed, second_id, rows):
    first, second = (
        lifted(orders(start, 300), "East", 2).assign(order_id=range(start, start + 300)) for start in (0, second_id)
    )
    found = surveyed(online=first, shops=second)
    assert found.facts["s_totals"].value[0]["n"] == rows
    assert ("(in shops)" in found.text) == (rows == 300)


def month(number, year=2025):
    days = pd.date_range(f"{year}-{number}-01", periods=28).repeat(2)
    return pd.DataFrame({"invoice_no": range(56), "day": days, "discount": np.resize([0, 2, 5], 56), "amount": 100})


@pytest.mark.parametrize(
    "first",
    [
        month(1).assign(discount=None),
        month(1).iloc[:, ::-1],
        month(1).assign(invoice_no=["C7", *range(55)]),
        month(1).assign(day=lambda table: table.day + pd.Timedelta(hours=9)),
    ],
    ids=["an empty column", "another order", "a lettered id", "times"],
)
def test_a_month_that_is_written_a_little_differently_is_counted(surveyed, first):
    assert surveyed(a=first, b=month(2), c=month(3)).facts["s_totals"].value[0]["n"] == 3 * 56


def test_stacked_files_are_named_and_checked_for_copies_together(surveyed):
    jan, feb, mar = (month(n).assign(amount=np.arange(56) * 7.31 + n, hours=np.arange(56) % 23) for n in (1, 2, 3))
    found = surveyed(jan=jan, feb=feb, mar=pd.concat([mar, mar.head(9)]))
    assert found.facts["s_duplicates"].value[0] == {"n": 9, "share": pytest.approx(9 / 177)}
    assert "Combined files:" in surveyed(jan=month(1), feb=month(2)).text


def test_a_budget_is_not_added_to_the_sales_that_it_follows(surveyed):
    assert surveyed(sales=month(12, 2024), budget_2025=month(1)).facts["s_totals"].value[0]["n"] == 56


def test_a_status_that_tells_only_a_rows_age_is_no_finding(surveyed):
    table = orders()
    assert not surveyed(sales=table.assign(status=np.where(table.order_date > "2024-04-15", "O", "F"))).claims


def test_a_table_of_few_different_rows_is_sampled_in_proportion(tmp_path):
    pd.DataFrame({"colour": np.repeat(["red", "blue", "green"], [15_000, 9_000, 6_000]), "size": 3}).to_csv(
        tmp_path / "beads.csv", index=False
    )
    with load([str(tmp_path / "beads.csv")], tmp_path / "run") as dataset:
        cells = next(frames(dataset, "")).columns[0].cells
    assert [cells.count(colour) for colour in ("red", "blue", "green")] == pytest.approx([10_000, 6_000, 4_000], abs=1)


def test_a_large_table_gets_its_findings_with_figures_from_every_row(surveyed):
    rng, rows = np.random.default_rng(0), LARGE + 1_000
    wait = rng.integers(1, 60, rows)
    table = pd.DataFrame(
        {
            "customer_id": (rows // 4 * rng.random(rows) ** 5).astype(int),
            "region": rng.choice(["North", "South", "East"], rows),
            "wait": wait,
            "revenue": rng.lognormal(5 - wait / 60, 0.5).round(),
        }
    )
    table = lifted(table, "East", 2)
    found = surveyed(sales=table)
    assert {claim["kind"] for claim in found.claims} == {"difference", "relation", "concentration"}
    by_region = {row["name"]: row["value"] for row in found.facts["s_revenue_by_region"].value}
    assert by_region == pytest.approx(table.groupby("region").revenue.mean().to_dict())
    totals, top = table.groupby("customer_id").revenue.sum(), found.facts["s_top_customer"].value[0]
    assert top["share"] == pytest.approx(totals.nlargest(top["members"]).sum() / totals.sum())
