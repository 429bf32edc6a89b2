import json

import pytest
from model_server import Reply
from scripted_team import DRAFT, call, fact, in_turn, ledger_of, requests_of, revenue_facts, team, word_text

import factbound
from factbound import sandbox

MODELS = [
    "openai:gpt-4o",
    "anthropic:claude-sonnet-4-6",
    "bedrock:us.anthropic.claude-sonnet-4-6",
    "ollama:q",
    "llamacpp:q",
]
WRONG = "SELECT sum(amount) AS revenue FROM orders WHERE qty > 1"


@pytest.mark.parametrize("model", MODELS)
def test_report_is_made_and_verifies_on_every_provider(run_team, out, model):
    server = run_team(team(), model=model)
    assert "Revenue was ₩31,000" in word_text(out)
    assert "Soup" in word_text(out)
    assert [request.role.split()[0] for request in server.requests] == [
        *("Coordinator", "Planner", "Supervisor", "Coder", "Validator", "Reporter")
    ]
    citations = json.loads((out / "citations.json").read_bytes())["citations"]
    assert [entry["verification_status"] for entry in citations] == ["rederived", "rederived"]
    assert "[ ]" not in (out / "plan.md").read_text(encoding="utf-8")
    assert factbound.verify(out).ok


def test_small_talk_is_answered_with_no_analysis(model_server, shop, out):
    server = model_server(team(coordinator=Reply("Hello! What shall we look at?")))
    run = factbound.report(shop, "hi", out=out, model="openai:test")
    assert (run.status, run.answer, len(server.requests)) == ("answered", "Hello! What shall we look at?", 1)


def test_planner_sees_the_profile_and_the_supervisors_task_reaches_the_coder(run_team):
    calls = [
        ("coder", {"steps": [1], "task": "Leave out gifts."}),
        ("validator", {}),
        ("reporter", {"task": "Be brief."}),
    ]
    server = run_team(team(supervisor=Reply(calls=calls)))
    assert "amount integer 1000..9300" in requests_of(server, "Planner")[0].text
    assert "Leave out gifts." in requests_of(server, "Coder")[0].text
    assert "Be brief." in requests_of(server, "Reporter")[0].text


def test_each_role_can_have_its_own_model(run_team):
    server = run_team(team(), role_models={"validator": "anthropic:claude-sonnet-4-6"})
    assert {request.role.split()[0] for request in server.requests if request.protocol == "anthropic"} == {"Validator"}


def test_typed_number_is_corrected_before_it_reaches_the_report(run_team, out):
    typed = call("submit", draft=DRAFT.replace("{revenue}", "99,999"))
    server = run_team(team(reporter=in_turn(typed, call("submit", edits=[{"old": "99,999", "new": "{revenue}"}]))))
    assert '"99,999" is a typed number' in requests_of(server, "Reporter")[1].last
    assert "99,999" not in word_text(out)


def test_no_number_of_tries_gets_a_draft_past_the_auditor(run_team, out):
    with pytest.raises(factbound.FactboundError, match="Reporter did not finish"):
        run_team(team(reporter=call("submit", draft="# Report\nRevenue doubled.")))
    assert not list(out.glob("report.[dh]*"))


def test_failed_query_goes_back_to_the_coder_as_a_short_error(run_team, out):
    broken = call("record", facts=revenue_facts("SELECT sum(amont) AS revenue FROM orders"), done=True)
    server = run_team(team(coder=in_turn(broken, call("record", facts=revenue_facts()[:1], done=True))))
    error = requests_of(server, "Coder")[1].last
    assert '"amount"' in error and len(error) < 600
    assert ledger_of(out)["revenue"]["value"] == 31000


def test_validator_sees_neither_formula_nor_value(run_team):
    (request,) = requests_of(run_team(team()), "Validator")
    assert "Total of all order amounts" in request.text
    assert not any(secret in request.text for secret in ("sum(amount)", "31000", "12700"))


def test_wrong_formula_is_caught_and_corrected(run_team, out):
    def coder(request):
        disputed = "# Disputed facts" in request.text
        return call("record", facts=revenue_facts()[:1] if disputed else revenue_facts(WRONG), done=True)

    server = run_team(team(coder=coder))
    assert len(requests_of(server, "Coder")) == 2
    assert "31,000" in word_text(out) and "25,250" not in word_text(out)
    assert ledger_of(out)["revenue"]["rederivation"] == "agreed"


def test_fact_still_disputed_cannot_be_cited(run_team, out):
    reporter = in_turn(
        call("submit", draft=DRAFT), call("submit", edits=[{"old": "Revenue was {revenue}.", "new": ""}])
    )
    server = run_team(team(coder=call("record", facts=revenue_facts(WRONG), done=True), reporter=reporter))
    assert len(requests_of(server, "Coder")) == 2
    assert "revenue is disputed" in requests_of(server, "Reporter")[1].last
    assert "25,250" not in word_text(out)


def test_validator_cannot_compare_a_fact_with_itself(run_team, out):
    server = run_team(team(validator=call("derive", formulas={"revenue": "revenue", "by_product": "FROM by_product"})))
    assert "no fact 'revenue'" in requests_of(server, "Validator")[1].last
    assert "rederivation" not in ledger_of(out)["revenue"]


def test_reporters_own_fact_is_validated_and_an_assumption_makes_a_scenario(run_team, out):
    facts = [fact("uplift", "assume 0.1", "A trial's uplift", units={"value": "%"}), fact("gain", "revenue * uplift")]
    formulas = {"revenue": "SELECT sum(amount) FROM orders", "gain": "SELECT sum(amount) * $uplift FROM orders"}
    run_team(
        team(
            reporter=call("submit", draft=DRAFT + "A trial could add {gain}.", facts=facts),
            validator=call("derive", formulas=formulas, unclear=["by_product"]),
        )
    )
    assert ledger_of(out)["gain"]["rederivation"] == "agreed"
    assert "Scenario, not a finding. Assumes: A trial's uplift (10.0%)" in word_text(out)


def test_plan_waits_for_review_and_resume_goes_on(run_team, out):
    server = run_team(team(), yes=False)
    assert json.loads((out / "run.json").read_bytes())["status"] == "waiting"
    assert "Find revenue" in (out / "plan.md").read_text(encoding="utf-8")
    assert factbound.resume(out, yes=True).status == "done"
    assert len(requests_of(server, "Planner")) == 1


def test_reviewer_may_ask_for_changes_ten_times(run_team, out):
    proposals = []
    server = run_team(team(), yes=False, review=lambda proposal: proposals.append(proposal) or "Add regions.")
    assert [proposal.changes_left for proposal in proposals] == list(range(10, -1, -1))
    assert "Add regions." in requests_of(server, "Planner")[1].last
    assert not requests_of(server, "Coder")
    assert factbound.resume(out, yes=True).status == "done"
    assert len(requests_of(server, "Planner")) == 11


def test_fact_that_reads_a_refused_one_runs_once_that_is_mended(run_team, out):
    first = [*revenue_facts("SELECT sum(amont) FROM orders"), fact("half", "revenue / 2")]
    coder = in_turn(call("record", facts=first), call("record", facts=revenue_facts()[:1], done=True))
    server = run_team(team(coder=coder, validator=call("derive", unclear=["revenue", "by_product", "half"])))
    assert "will run once the facts they read are stored: half" in requests_of(server, "Coder")[1].last
    assert ledger_of(out)["half"]["value"] == 15500


@pytest.mark.parametrize("reply", [Reply("`hand_off`"), Reply("Revenue was 99,999."), call("analyse")])
def test_coordinator_that_fumbles_real_work_hands_it_on(run_team, out, reply):
    run_team(team(coordinator=reply))
    assert "31,000" in word_text(out)


def test_validator_is_told_composed_labels_but_not_a_winner_from_the_data(run_team):
    pairs = fact("pairs", "SELECT product || ' / ' || size AS pair, count(*) n FROM orders GROUP BY 1")
    best = fact("best", "SELECT product, count(*) n FROM orders GROUP BY 1 ORDER BY 2 DESC LIMIT 2")
    coder = call("record", facts=[*revenue_facts(), pairs, best], done=True)
    server = run_team(team(coder=coder, validator=call("derive", unclear=["revenue", "by_product", "pairs", "best"])))
    brief = requests_of(server, "Validator")[0].text
    assert "labels in pair: Rice / 300g|Soup / 300g|Tea / 250ml|Tea / 500ml" in brief
    assert "labels in product" not in brief


@pytest.mark.skipif(bool(sandbox.unavailable()), reason="scripts cannot be confined here")
def test_facts_of_one_script_are_derived_together_and_its_dispute_is_mended_by_an_edit(run_team, out):
    columns = {"a": "amount.median", "b": "qty.median", "c": "spend.median", "d": "spend.max", "e": "amount.max"}
    source = "o = table('orders')[1:]\n" + "".join(
        f"track_calculation('{name}', o.{column}(), 'A figure', importance='high')\n"
        for name, column in columns.items()
    )
    formulas = {name: "SELECT {1}({0}) FROM orders".format(*column.split(".")) for name, column in columns.items()}

    def coder(request):
        if "# Disputed facts" not in request.text:
            return call("script", source=source, done=True)
        assert request.text.count("table('orders')[1:]") == 1
        return call("script", edits=[{"old": "[1:]", "new": ""}], done=True)

    reporter = call("submit", draft="# Orders\nThe median order was {a}.")
    server = run_team(team(coder=coder, validator=call("derive", formulas=formulas), reporter=reporter))
    assert len(requests_of(server, "Validator")) == 1 and len(requests_of(server, "Coder")) == 2
    assert "2,825" in word_text(out)
