"""Runs that a model answered live, played back through the real provider clients."""

import csv
import json
from pathlib import Path

import pytest
import recorded
from scripted_team import ledger_of, word_text

import factbound
from factbound import sandbox

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.mark.parametrize("model", ["openai:test", "anthropic:claude-sonnet-4-6"])
def test_coffee_run_replays_to_a_verified_report(run_team, out, model):
    recording = recorded.load("coffee")
    run_team(recorded.playback(recording), recording["request"], EXAMPLES / "coffee", model=model)
    with (EXAMPLES / "coffee" / "orders.csv").open(encoding="utf-8") as orders:
        revenue = sum(float(order["revenue"]) for order in csv.DictReader(orders))
    assert f"${revenue:,.0f}" in word_text(out)
    citations = json.loads((out / "citations.json").read_bytes())["citations"]
    assert sum(citation["verification_status"] == "rederived" for citation in citations) >= 5
    assert factbound.verify(out).ok


@pytest.mark.skipif(bool(sandbox.unavailable()), reason="scripts cannot be confined here")
def test_run_with_joins_and_a_python_model_replays_to_a_verified_report(run_team, out):
    recording = recorded.load("subscriptions")
    run_team(recorded.playback(recording), recording["request"], EXAMPLES / "subscriptions")
    with (EXAMPLES / "subscriptions" / "customers.csv").open(encoding="utf-8") as customers:
        active = sum(not customer["churn_date"] for customer in csv.DictReader(customers))
    assert f"of {active}" in word_text(out)
    assert "agreed" in {fact.get("rederivation") for fact in ledger_of(out).values() if fact["kind"] == "script"}
    assert factbound.verify(out).ok
