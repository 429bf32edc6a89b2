import json
import re
import threading

import pytest
from model_server import Failure, Reply
from scripted_team import (
    DRAFT,
    SECOND_FORMULAS,
    asked_of_validator,
    call,
    fact,
    in_turn,
    ledger_of,
    requests_of,
    revenue_facts,
    team,
    whole_plan,
    word_text,
)

import factbound
from factbound import sandbox

needs_scripts = pytest.mark.skipif(bool(sandbox.unavailable()), reason="scripts cannot be confined here")
FINISH = call("record", facts=revenue_facts(), done=True)


def long_plan(steps, chained=True):
    def coder(request):
        number = re.search(r"Question (\d+)", request.messages[0][1].partition("# Your task")[2])[1]
        formula = f"SELECT product, sum(amount) AS v FROM orders WHERE id <> {number} GROUP BY 1"
        if request.turn == 0:
            return call("record", facts=[fact(f"q{number}", formula, "Amount by product, without one order")])
        return Reply(f"Status: SUCCESS\nCompleted Tasks: q{number}\nKey Insights: {'Soup leads the others. ' * 15}")

    def validator(request):
        second = "SELECT product, sum(amount) FROM orders WHERE id != {} GROUP BY ALL"
        return call("derive", formulas={name: second.format(name[1:]) for name in asked_of_validator(request)})

    tasks = [
        {"task": f"Question {n}: compare the products' amounts.", "after": [n - 1] * (chained and n > 1)}
        for n in range(1, steps + 1)
    ]
    draft = "# Report\n" + "\n".join(f"@table q{n} | Amounts" for n in range(1, steps + 1))
    return team(
        planner=call("plan", steps=tasks), coder=coder, validator=validator, reporter=call("submit", draft=draft)
    )


def test_thirty_steps_keep_contexts_small_and_input_linear(model_server, shop, tmp_path):
    totals = {}
    for steps in (10, 30):
        server = model_server(long_plan(steps))
        factbound.report(shop, "Go", out=tmp_path / f"run{steps}", model="openai:test", yes=True)
        totals[steps] = sum(request.tokens for request in server.requests)
        assert max(request.tokens for request in server.requests) < 25_000
    assert totals[30] < 3.3 * totals[10]


def test_independent_steps_run_at_once_up_to_the_limit(run_team):
    pair, inner, busy, peak = threading.Barrier(2, timeout=20), long_plan(4, chained=False), [], []

    def answer(request):
        if request.role == "Coder" and request.turn == 0:
            busy.append(request)
            pair.wait()
            peak.append(len(busy))
            pair.wait()
            busy.remove(request)
        return inner(request)

    run_team(answer, parallel=2)
    assert max(peak) == 2


def test_coder_sees_the_steps_that_it_needs_and_no_others(run_team):
    third = [r for r in requests_of(run_team(long_plan(3)), "Coder") if "Question 3" in r.text and r.turn == 0]
    assert "q2:" in third[0].text and "q1" not in third[0].text


def test_supervisor_cannot_pass_an_open_step_and_its_reason_is_in_the_report(run_team, out):
    def coder(request):
        return Reply("Status: SUCCESS") if "Churn" in request.text else FINISH

    def giving_up(reason):
        return Reply(calls=[("tracker", {"step": 2, "reason": reason}), ("validator", {}), ("reporter", {})])

    later = in_turn(None, giving_up("Churn is about 40%."), giving_up("Churn is unknown: the data has no customers."))
    server = run_team(
        team(
            planner=call("plan", steps=[{"task": "Revenue."}, {"task": "Churn."}]),
            coder=coder,
            supervisor=lambda request: later(request) or whole_plan(request),
        )
    )
    _, second, third = requests_of(server, "Supervisor")
    assert "No fact was recorded" in second.last and "Steps still open: 2" in second.last
    assert "typed number" in third.last
    assert "Churn is unknown: the data has no customers." in word_text(out)


def test_tracker_asks_its_model_only_about_a_partial_result(run_team):
    coder = in_turn(call("record", facts=revenue_facts()), Reply("Status: PARTIAL_SUCCESS\nKey Insights: no costs"))
    (request,) = requests_of(run_team(team(coder=coder, tracker=call("verdict", done=True))), "Tracker")
    assert "no costs" in request.text and "by_product" in request.text


def test_overlong_reply_goes_to_a_file(run_team, out):
    essay = "Status: SUCCESS\nKey Insights: " + "More on soup. " * 900 + "The end."
    server = run_team(team(coder=in_turn(call("record", facts=revenue_facts()), Reply(essay))))
    reporter = requests_of(server, "Reporter")[0].text
    assert "notes/coder-1.txt" in reporter and "The end." not in reporter
    assert (out / "notes" / "coder-1.txt").read_text(encoding="utf-8") == essay


@needs_scripts
def test_script_is_patched_not_retyped_and_leaves_the_context_once_it_works(run_team, out):
    source = "special_name = table('orders').amont\nprint('line\\n' * 300, 'LAST')"
    coder = in_turn(
        call("script", source=source),
        call("script", edits=[{"old": "amont", "new": "amount"}]),
        call("look", name="code/coder-1-2.out"),
        FINISH,
    )
    _, failed, worked, paged = requests_of(run_team(team(coder=coder)), "Coder")
    assert "special_name" in failed.messages[1][1] and "line 1" in failed.last
    assert "special_name" not in worked.messages[1][1] and "LAST" not in worked.text
    assert paged.messages[: len(worked.messages)] == worked.messages
    assert "LAST" in paged.last
    assert "amount" in (out / "code" / "coder-1-2.py").read_text(encoding="utf-8")


@pytest.mark.parametrize(("files", "columns"), [(1, 1000), (50, 20)])
def test_wide_or_many_tables_reach_the_planner_as_an_outline(run_team, shop, files, columns):
    header = ",".join(f"reading_{n}" for n in range(columns))
    for number in range(files):
        (shop / f"wide{number}.csv").write_text(f"{header}\n" + (",".join(["7"] * columns) + "\n") * 2)
    planner = in_turn(call("look", name=f"wide0.reading_{columns - 1}"), call("plan", steps=[{"task": "Revenue."}]))
    first, second = requests_of(run_team(team(planner=planner)), "Planner")
    assert first.tokens < 3_500
    assert f"reading_{columns - 1} integer 7..7" in second.last


def wandering(turns):
    steps = [
        call("record", facts=[fact(f"f{n}", "FROM orders", f"Orders, {'again and ' * 150}")]) for n in range(turns)
    ]
    replies = iter([*steps, FINISH])
    return lambda _: next(replies)


def test_oldest_half_is_summarised_before_the_window_is_full(run_team):
    validator = call("derive", formulas=SECOND_FORMULAS, unclear=[f"f{n}" for n in range(11)])
    server = run_team(team(coder=wandering(11), validator=validator, summariser=Reply("I read orders.")), window=10_000)
    last = requests_of(server, "Coder")[-1]
    assert max(request.tokens for request in server.requests) < 7_500
    assert "I read orders." in last.text and "Find revenue" in last.text and '"f0"' not in last.text
    assert all(f'"f{n}"' in last.text for n in range(6, 11))


def test_overflow_error_is_met_by_summarising(run_team, out):
    coder = wandering(6)
    server = run_team(
        team(
            coder=lambda request: Failure.overflow() if request.tokens > 3_500 else coder(request),
            validator=call("derive", formulas=SECOND_FORMULAS, unclear=[f"f{n}" for n in range(6)]),
            summariser=Reply("I read orders."),
        )
    )
    assert requests_of(server, "Summariser")
    assert "31,000" in word_text(out)


def test_plan_and_clues_outlive_the_supervisors_summary(run_team):
    replies = iter([call("coder", steps=[1]), call("validator"), Failure.overflow(), call("reporter")])
    server = run_team(team(supervisor=lambda _: next(replies), summariser=Reply("Work went on.")))
    last = requests_of(server, "Supervisor")[-1].messages[0][1]
    assert "- [x] 1. Find revenue" in last and "Completed Tasks: recorded revenue, by_product" in last


@pytest.mark.parametrize(
    ("model", "mark"),
    [("anthropic:claude-sonnet-4-6", "cache_control"), ("bedrock:us.anthropic.claude-sonnet-4-6", "cachePoint")],
)
def test_caching_is_marked_for_three_roles_and_reads_are_metered(run_team, out, model, mark):
    server = run_team(team(reporter=Reply(calls=[("submit", {"draft": DRAFT})], cache_read=300)), model=model)
    marks = {request.role.split()[0]: json.dumps(request.raw).count(mark) for request in server.requests}
    assert marks == {"Coordinator": 0, "Planner": 0, "Supervisor": 3, "Coder": 3, "Validator": 0, "Reporter": 3}
    reporter = json.loads((out / "usage.json").read_bytes())["roles"]["reporter"]
    assert reporter["cache_read_tokens"] == 300 and reporter["cost_usd"] > 0


def test_cited_fact_outside_the_first_scope_gets_a_later_pass(run_team, out):
    minor = [fact(f"m{n}", "SELECT max(qty) FROM orders", importance="low") for n in range(7)]
    second = SECOND_FORMULAS | {f"m{n}": "SELECT max(o.qty) FROM orders o" for n in range(7)}
    run_team(
        team(
            coder=call("record", facts=revenue_facts() + minor, done=True),
            validator=call("derive", formulas=second),
            reporter=call("submit", draft=DRAFT + "An order has up to {m6|full} units {if m6 > 0}."),
        )
    )
    assert [name for name in second if "rederivation" not in ledger_of(out)[name]] == ["m5"]


def test_step_cannot_read_the_facts_of_a_step_that_it_does_not_follow(run_team):
    def coder(request):
        peeking = in_turn(call("record", facts=[fact("half", "revenue / 2")]), Reply("Status: ERROR"))
        return peeking(request) if "Halve" in request.text else FINISH

    later = Reply(calls=[("tracker", {"step": 2, "reason": "Left out."}), ("validator", {}), ("reporter", {})])
    server = run_team(
        team(
            planner=call("plan", steps=[{"task": "Revenue."}, {"task": "Halve it."}]),
            supervisor=in_turn(call("coder", steps=[1]), call("coder", steps=[2]), later),
            coder=coder,
        )
    )
    assert "no fact 'revenue'" in requests_of(server, "Coder")[-1].last


def test_resume_with_fewer_agents_at_once_repeats_no_call(run_team, out):
    with pytest.raises(factbound.FactboundError, match="cap"):
        run_team(long_plan(5, chained=False), max_calls=15)
    assert len(requests_of(run_team.server, "Validator")) == 2
    factbound.resume(out, parallel=1)
    assert [request.role for request in run_team.server.requests[15:]] == ["Reporter"]
