import json

import pytest
from model_server import Failure
from scripted_team import call, cli, fact, in_turn, revenue_facts, team

import factbound

ANSWER = call("answer", facts=revenue_facts(), text="Revenue was {revenue}.")


def test_answer_takes_one_call_and_comes_with_its_formula(model_server, shop):
    server = model_server(team(analyst=ANSWER))
    answer = json.loads(cli("ask", shop, "-q", "Revenue?", "--model", "openai:test", "--json").stdout)
    assert answer["answer"] == "Revenue was ₩31,000. [1]"
    assert [(fact["value"], fact["formula"][:18]) for fact in answer["facts"]] == [(31000, "SELECT sum(amount)")]
    assert len(server.requests) == 1


def test_typed_answer_is_turned_back(model_server, shop):
    server = model_server(team(analyst=in_turn(call("answer", text="About 30,000."), ANSWER)))
    assert "31,000" in factbound.ask(shop, "Revenue?", model="openai:test").answer
    assert "typed number" in server.requests[1].last


def test_follow_up_builds_on_earlier_facts_and_may_say_that_the_data_cannot_answer(model_server, shop):
    replies = iter(
        [ANSWER, call("answer", text="@table by_product | Products"), call("answer", text="No returns here.")]
    )
    server = model_server(team(analyst=lambda _: next(replies)))
    with factbound.conversation(shop, model="openai:test") as ask:
        answers = [ask(question) for question in ("Revenue?", "By product?", "And returns?")]
    assert "Soup      12,700" in answers[1].answer
    assert (answers[2].answer, answers[2].facts) == ("No returns here.", [])
    assert "Revenue?" in server.requests[2].text


def test_warning_holds_the_answer_back_once(model_server, shop):
    mean = call("answer", facts=[fact("mean", "SELECT avg(amount / spend) FROM orders")], text="The mean is {mean}.")
    server = model_server(team(analyst=mean))
    assert "The mean is" in factbound.ask(shop, "Mean of the ratios?", model="openai:test").answer
    assert len(server.requests) == 2 and "Warning on mean" in server.requests[1].last


def test_fact_left_waiting_for_a_refused_one_does_not_hold_up_the_answer(model_server, shop):
    first = call("answer", facts=[fact("total", "SELECT sum(amont) FROM orders"), fact("half", "total / 2")])
    server = model_server(team(analyst=in_turn(first, ANSWER)))
    assert "31,000" in factbound.ask(shop, "Revenue?", model="openai:test").answer
    assert len(server.requests) == 2


def test_conversation_goes_on_after_a_failed_question(model_server, shop):
    replies = iter([Failure(400, "Not now"), ANSWER])
    model_server(team(analyst=lambda _: next(replies)))
    with factbound.conversation(shop, model="openai:test") as ask:
        with pytest.raises(factbound.FactboundError, match="Not now"):
            ask("Revenue?")
        assert "31,000" in ask("Revenue, please?").answer
