"""Each shipped skill's examples run with every check on, and agents get a skill only when they ask for it."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import stats
from scripted_team import call, cli, in_turn, requests_of, revenue_facts, team
from shop import record

import factbound
from factbound import sandbox
from factbound.api.opening import open_ledger
from factbound.data import load
from factbound.errors import InputError
from factbound.reports.compile import Brief, compile_draft
from factbound.reports.document import plain
from factbound.team import skill_library
from factbound.team.briefs.text import tokens

SHIPPED_FOLDER = Path(skill_library.__file__).parent / "skills"
SHIPPED = {skill.name: skill for skill in factbound.skills([]) if skill.folder.parent == SHIPPED_FOLDER}
EXAMPLE = re.compile(r"^```(\w+) ?(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
UNITS = {
    "ab": {"a": "%", "b": "%", "lift": "pp", "low": "pp", "high": "pp"},
    "channels": {"roas": "x", "spend_share": "%"},
    "nps": {"nps": "pp", "margin": "pp"},
}
BODY_TOKENS = 480


def draw_orders(rng):
    """Three growing years and some days. One customer in four buys in bulk. Cake is new in the last whole month."""
    month = np.repeat(np.arange(37), [round(200 * 1.01**month) for month in range(37)])
    size = len(month)
    day = (np.datetime64("2022-01") + month).astype("datetime64[D]") + rng.integers(np.where(month == 36, 10, 28))
    customer = 20 * month + rng.integers(80, size=size)
    product = np.where((month >= 35) & (rng.random(size) < 0.1), "Cake", rng.choice(["Tea", "Rice"], size))
    qty = rng.integers(1, 3, size) + 10 * (customer % 4 == 0)
    price = np.where((product == "Tea") & (month >= 35), 11, 10)
    labels = {"age_band": rng.choice(["20s", "30s"], size), "campaign": rng.choice(["c1", "c2", "c3"], size)}
    return pd.DataFrame(
        {"day": day, "customer_id": customer, "product": product, "qty": qty, "amount": qty * price, **labels}
    )


@pytest.fixture(scope="module")
def tables():
    rng = np.random.default_rng(0)
    users = pd.DataFrame({"user_id": range(2000), "arm": rng.choice(["A", "B"], 2000)})
    users["converted"] = (rng.random(2000) < np.where(users.arm == "B", 0.16, 0.1)).astype(int)
    campaigns = {"campaign": ["c1", "c2", "c3", "c4"], "channel": ["Search", "Search", "Video", "Video"]}
    return {
        "orders": draw_orders(rng),
        "trial": pd.concat([users, users[:500].assign(converted=0)]),
        "campaigns": pd.DataFrame({**campaigns, "spend": [2e4, 4e4, 9e4, 7e4], "clicks": [3e4, 5e4, 6e4, 2e4]}),
        "answers": pd.DataFrame({"plan": rng.choice(["Free", "Pro"], 300), "score": rng.choice([*range(11), 99], 300)}),
    }


@pytest.fixture(scope="module")
def ledger(tables, tmp_path_factory):
    data, run = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("run")
    for name, table in tables.items():
        table.to_csv(data / f"{name}.csv", index=False)
    with open_ledger(run, load([str(data)], run)) as ledger:
        yield ledger


def run_examples(ledger, name):
    """Records a skill's formulas and scripts as a Coder's, and gives the facts as data frames."""
    facts = {}
    for language, fact_id, code in EXAMPLE.findall(SHIPPED[name].body):
        if language != "python":
            facts[fact_id] = record(ledger, fact_id, code, **UNITS.get(fact_id, {}))
        elif reason := sandbox.unavailable():
            pytest.skip(reason)
        else:
            run, tracked = ledger.record_script(code, "step 1")
            assert run.error is None
            facts |= tracked
    assert not [fact for fact in facts.values() if isinstance(fact, Exception) or fact.warnings]
    return {name: pd.DataFrame(fact.rows, columns=fact.columns) for name, fact in facts.items()}


def in_month(orders, month):
    return orders[orders.day.dt.to_period("M") == month]


def test_period_drivers_add_up_and_leave_out_the_partial_month(ledger, tables):
    drivers = run_examples(ledger, "period-drivers")["drivers"].set_index("product")
    before, after = (in_month(tables["orders"], month) for month in ("2024-11", "2024-12"))
    assert drivers.change.sum() == after.amount.sum() - before.amount.sum()
    assert list(drivers.volume + drivers.mix + drivers.price) == approx(list(drivers.change))
    assert drivers.volume.sum() == approx(10 * (after.qty.sum() - before.qty.sum()))
    assert dict(drivers.price) == approx({"Tea": after.qty[after["product"] == "Tea"].sum(), "Rice": 0, "Cake": 0})


def test_cohorts_keep_true_zeros_and_leave_out_the_edges(ledger, tables):
    retention = run_examples(ledger, "cohorts")["retention"]
    retention = retention.set_index([retention.cohort.str[:7], "age"])
    orders = tables["orders"]
    joined = in_month(orders.groupby("customer_id")[["day"]].min(), "2023-03").index
    returned = joined.isin(in_month(orders, "2023-05").customer_id)
    assert list(retention.loc[("2023-03", 2), ["size", "retained"]]) == approx([len(joined), returned.mean()])
    assert retention.retained["2023-03", 12] == 0
    assert (retention.index[0], retention.index[-1]) == (("2022-02", 1), ("2024-11", 1))


def test_segmentation_finds_the_bulk_buyers(ledger, tables):
    facts, orders = run_examples(ledger, "segmentation"), tables["orders"]
    bulk = orders.customer_id.drop_duplicates() % 4 == 0
    assert list(facts["segments"].n) == [sum(~bulk), sum(bulk)]
    assert facts["separation"].iloc[0, 0] > 0.25
    bands, amounts = facts["order_segments"].set_index("age_band"), orders.groupby("age_band").amount
    assert dict(bands.share) == approx(dict(amounts.sum() / orders.amount.sum()))
    assert dict(bands.std_error) == approx(dict(amounts.sem()))


def test_ab_test_counts_users_once_and_agrees_with_welch(ledger, tables):
    facts = run_examples(ledger, "ab-tests")
    users, ab = tables["trial"].groupby(["arm", "user_id"]).converted.max(), facts["ab"].iloc[0]
    welch = stats.ttest_ind(users["B"], users["A"], equal_var=False)
    assert (ab.n_a, ab.n_b) == (len(users["A"]), len(users["B"]))
    assert (ab.low, ab.high) == approx(tuple(welch.confidence_interval()), abs=1e-4)
    assert facts["ab_p"].iloc[0, 0] == approx(welch.pvalue, rel=0.1)


def test_forecast_matches_the_closed_form_and_beats_last_year(ledger, tables):
    facts, orders = run_examples(ledger, "forecasting"), tables["orders"]
    forecast, backtest = facts["forecast"], facts["backtest"].iloc[0]
    # With three whole years, the regression and a new month's leverage of 1/3 + 1/6 can be worked out by hand.
    years = np.log(orders.groupby(orders.day.dt.to_period("M")).amount.sum().to_numpy()[:36]).reshape(3, 12)
    growth = (years[2] - years[0]).mean() / 2
    residuals = years - years.mean(axis=0) - growth * np.array([[-1], [0], [1]])
    width = stats.t.ppf(0.9, 23) * np.sqrt((residuals**2).sum() / 23 * 1.5)
    centre = years.mean(axis=0)[:3] + 2 * growth
    assert list(forecast.month.str[:7]) == ["2025-01", "2025-02", "2025-03"]
    assert np.log(forecast[["low", "sales", "high"]].to_numpy()) == approx(np.add.outer(centre, [-width, 0, width]))
    assert backtest.model < backtest.last_year


def test_marketing_counts_spend_once_and_keeps_a_campaign_with_no_sales(ledger, tables):
    channels = run_examples(ledger, "marketing-efficiency")["channels"].set_index("channel")
    sold = tables["orders"].groupby("campaign").amount.sum()
    assert dict(channels.roas) == approx({"Search": (sold.c1 + sold.c2) / 6e4, "Video": sold.c3 / 16e4})
    assert list(channels.conversion * channels.order_value / channels.cost_per_click) == approx(list(channels.roas))


def test_nps_leaves_out_the_code_for_no_answer(ledger, tables):
    pro = run_examples(ledger, "surveys")["nps"].set_index("plan").loc["Pro"]
    scores = tables["answers"].query("plan == 'Pro' and score != 99").score
    promoters, detractors = (scores >= 9).mean(), (scores <= 6).mean()
    variance = (promoters + detractors - (promoters - detractors) ** 2) / (len(scores) - 1)
    assert list(pro) == approx([len(scores), promoters - detractors, 1.96 * variance**0.5])


@pytest.mark.parametrize(
    ("name", "lang", "opening"),
    [("executive-writing", "en", "Search returns {:.2f}"), ("executive-writing-ko", "ko", "광고비의 {:.2f}배를")],
)
def test_example_drafts_pass_the_auditor(ledger, name, lang, opening):
    best = run_examples(ledger, "marketing-efficiency")["channels"].roas.max()
    [(_, _, draft)] = EXAMPLE.findall(SHIPPED[name].body)
    document = compile_draft(draft, ledger, Brief(lang)).document
    assert opening.format(best) in plain(document.summary[0].text)
    assert plain(document.body[0].text).startswith("Video")


@pytest.mark.parametrize("folder", sorted(SHIPPED_FOLDER.iterdir()), ids=lambda folder: folder.name)
def test_shipped_skills_are_short_and_follow_the_format(folder):
    skill = SHIPPED[folder.name]
    assert re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", skill.name)
    assert len(skill.description.split()) <= 12
    assert skill.roles in (("coder",), ("reporter",))
    assert tokens(skill.body) <= BODY_TOKENS


def write_skill(parent, name, description, body="Count net of refunds."):
    (parent / name).mkdir(parents=True)
    (parent / name / "SKILL.md").write_text(f"---\nname: {name}\ndescription: {description}\n---\n{body}\n")
    return parent / name


def test_the_command_lists_every_source_and_later_ones_win(tmp_path):
    write_skill(skill_library.user_folder(), "cohorts", "Our cohorts.")
    write_skill(skill_library.user_folder(), "margin", "The old margin.")
    write_skill(tmp_path, "margin", "The new margin.")
    listed = dict(line.split(": ", 1) for line in cli("skills", "--skills", tmp_path).stdout.splitlines())
    shipped = {name: skill.description for name, skill in SHIPPED.items()}
    assert listed == {**shipped, "cohorts": "Our cohorts.", "margin": "The new margin."}


def test_a_missing_folder_or_a_broken_skill_is_named(tmp_path):
    with pytest.raises(InputError, match="absent does not exist"):
        factbound.skills([str(tmp_path / "absent")])
    (tmp_path / "SKILL.md").write_text("No front matter.")
    with pytest.raises(InputError, match=r"SKILL\.md is not a skill"):
        factbound.skills([str(tmp_path)])


def test_an_agent_sees_a_line_for_each_of_its_skills_until_it_looks(run_team, tmp_path):
    folder = write_skill(tmp_path / "skills", "margin", "Our margin.", "Deduct freight. See margin/rates.md.")
    (folder / "rates.md").write_text("Freight is in the ledger.")
    looks = [call("look", name=name) for name in ("cohorts", "margin", "margin/rates.md")]
    coder = in_turn(*looks, call("record", facts=revenue_facts(), done=True))
    server = run_team(team(coder=coder), skills=[str(folder.parent)])
    first, *later = requests_of(server, "Coder")
    reporter = requests_of(server, "Reporter")[0]
    for skill in SHIPPED.values():
        line = f"- {skill.name}: {skill.description}"
        assert (line in first.text, line in reporter.text) == ("coder" in skill.roles, "reporter" in skill.roles)
        assert skill.body.splitlines()[0] not in first.text + reporter.text
    assert "- margin: Our margin." in first.text and "Deduct freight" not in first.text
    bodies = [SHIPPED["cohorts"].body, "Deduct freight", "Freight is in the ledger"]
    assert all(body in request.last for body, request in zip(bodies, later, strict=True))
