import pytest
from shop import record, shop_ledger

from factbound.errors import FormulaError
from factbound.ledger import replay, store


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    with shop_ledger(tmp_path_factory.mktemp("shop")) as ledger:
        record(ledger, "total", "SELECT sum(amount) FROM orders")
        record(ledger, "by_product", "SELECT product, sum(amount) AS revenue FROM orders GROUP BY 1")
        record(ledger, "uplift", "assume 0.05", "A modest uplift")
        yield ledger


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ("SELECT sum(amount) / count(*) FROM orders", 3875),
        ("FROM orders SELECT count(DISTINCT product)", 3),
        ("SELECT sum(CASE WHEN amount > 2450 THEN 1 ELSE 0 END) FROM orders", 5),
        ("SELECT avg((amount > 2450)::INT) FROM orders", 0.625),
        ("SELECT round(quantile_cont(amount, 0.25), 2) FROM orders", 2387.5),
        ("SELECT max(day) - 6 FROM orders", "2025-05-06"),
        ("SELECT sum(amount) FROM orders WHERE day > (SELECT max(day) - 7 FROM orders)", 21400),
        ("SELECT date_diff('day', min(day), max(day)) + 1 FROM orders", 12),
        ("SELECT sum(amount) / 1000 FROM orders", 31),
        ("SELECT max(floor(amount / 2500) * 2500) FROM orders", 7500),
        ("SELECT max(revenue) / $total FROM by_product", 12700 / 31000),
        ("SELECT product FROM by_product ORDER BY revenue LIMIT 1", "Tea"),
        ("SELECT product FROM orders GROUP BY 1 ORDER BY count(*) DESC LIMIT 1", "Soup"),
        ("SELECT sum(amount) FROM orders JOIN products USING (product) WHERE line = 'Food'", 24350),
        ("SELECT sum(o.qty * p.price) FROM orders o JOIN products p USING (product)", 29600),
        ("SELECT sum(amount) FROM orders JOIN tags USING (id) WHERE tag = 'promo'", 12800),
        ("SELECT sum(amount) FILTER (tag = 'gift') FROM orders JOIN tags USING (id)", 10300),
        ("WITH t AS (SELECT sum(amount) s FROM orders) SELECT sum(amount / s) FROM orders, t", 1),
        ("SELECT count(*) FROM orders o WHERE EXISTS (FROM tags t WHERE t.id = o.id)", 3),
        ("SELECT n FROM (SELECT * FROM (SELECT count(*) n FROM orders))", 8),
        ("by_product[max revenue].revenue / total - 1", 12700 / 31000 - 1),
        ("sum(by_product[revenue > 10000].revenue)", 24350),
        ("SELECT p_chi2(count(*) / 2, count(DISTINCT product) - 1) AS p FROM orders", 0.135335283),
        ("SELECT count(*) FROM orders WHERE least(1, p_z(qty) * 2) < 0.05", 2),
        ("p_z(total / 1000 / 30)", 0.301447904),
        ("WITH t AS (FROM by_product ORDER BY revenue DESC) SELECT product FROM t LIMIT 1", "Soup"),
        ("SELECT product FROM (SELECT * FROM (FROM by_product ORDER BY revenue)) LIMIT 1", "Tea"),
        ("/* All */ SELECT count(*) FROM orders; -- orders", 8),
        ("total * (1 + uplift)", 32550),
    ],
)
def test_sound_formula_gives_its_value(ledger, formula, value):
    assert record(ledger, "probe", formula).value == pytest.approx(value)


@pytest.mark.parametrize("mean", ["avg(roas)", "avg(amount / spend)"])
def test_mean_of_ratios_gets_a_warning_that_names_the_parts(ledger, mean):
    assert "sum(amount) / sum(spend)" in record(ledger, "probe", f"SELECT {mean} FROM orders").warnings[0]


@pytest.mark.parametrize(
    ("formula", "units", "description", "cause"),
    [
        ("SELECT sum(amount) * random() FROM orders", {}, "", "same result each time"),
        ("SELECT count(*) FROM orders WHERE day < now()", {}, "", "same result each time"),
        ("SELECT 100.0 * sum(spend) / sum(amount) s FROM orders", {"s": "%"}, "", "takes a fraction"),
        ("SELECT sum(amount) s FROM orders", {"s": "million KRW"}, "", "not a unit"),
        ("SELECT sum(amount) s FROM orders", {}, "Revenue, up 23%", "states the figure 23%"),
        ("SELECT sum(amont) FROM orders", {}, "", "amount"),
        ("SELECT 1; SELECT 2", {}, "", "exactly one SELECT"),
        pytest.param("+".join(["total"] * 330), {}, "", "Split it", id="long"),
        ("totl / 2", {}, "", "Nearest: total"),
        ("__import__('os').getcwd()", {}, "", "Cannot read|no fact|may use only"),
    ],
)
def test_error_says_what_to_change(ledger, formula, units, description, cause):
    with pytest.raises(FormulaError, match=cause):
        record(ledger, "wrong", formula, description, **units)


def test_what_rests_on_an_assumption_is_a_scenario(ledger):
    record(ledger, "gain", "total * uplift")
    assert record(ledger, "probe", "SELECT value / 2 FROM gain").assumptions == ["uplift"]
    assert ledger.sources(ledger.facts["probe"]) == (["orders.csv"], ["amount"])


def test_replacing_a_fact_recomputes_those_that_read_it(ledger):
    record(ledger, "part", "SELECT sum(qty) FROM orders")
    record(ledger, "half", "part / 2")
    record(ledger, "part", "SELECT sum(amount) FROM orders")
    assert ledger.facts["half"].value == 15500
    with pytest.raises(FormulaError, match="no fact 'half'"):
        record(ledger, "part", "half * 2")
    with pytest.raises(FormulaError, match="is taken"):
        record(ledger, "part", "total / 2", origin="step 2")


def test_long_result_is_a_derived_table_that_later_formulas_read(ledger):
    record(ledger, "grid", "SELECT a.amount FROM orders a, orders b, orders c, orders d")
    assert ledger.facts["grid"].value == 8**4
    assert record(ledger, "probe", "SELECT max(amount) FROM grid").value == 9300


def test_derived_table_of_residuals_replays_whatever_the_order_of_adding(ledger):
    fact = record(ledger, "residuals", "SELECT sqrt(amount) - avg(sqrt(amount)) OVER () r FROM orders, range(400)")
    reordered = fact.model_copy(update={"signature": [3200, fact.signature[1] + 1e-9]})
    assert replay(ledger, [reordered]) == {}
    assert replay(ledger, [fact.model_copy(update={"signature": [3200, 0.01]})])


def test_chain_of_facts_may_be_long_and_one_of_derived_tables_has_a_limit(ledger, monkeypatch):
    monkeypatch.setattr("factbound.ledger.sql.MAX_NESTED", 3)
    record(ledger, "short0", "SELECT amount FROM orders")
    record(ledger, "long0", "SELECT amount FROM orders, range(400)")
    for place in range(1, 4):
        for kind in ("short", "long"):
            record(ledger, f"{kind}{place}", f"SELECT amount + 1 AS amount FROM {kind}{place - 1}")
    assert record(ledger, "probe", "SELECT sum(amount) FROM short3").value == 31000 + 8 * 3
    with pytest.raises(FormulaError, match="3 derived tables"):
        record(ledger, "probe", "SELECT max(amount) FROM long3")


def test_saved_ledger_reads_back_the_same(ledger):
    ledger.save()
    assert store.load(ledger.folder) == ledger.facts


def test_order_that_the_author_gave_is_kept(ledger):
    record(ledger, "ranked", "WITH t AS (FROM by_product ORDER BY revenue DESC) SELECT product FROM t")
    assert [row["product"] for row in ledger.facts["ranked"].value] == ["Soup", "Rice", "Tea"]
    assert record(ledger, "probe", "(SELECT DISTINCT product FROM orders)").rows == [["Rice"], ["Soup"], ["Tea"]]
    assert record(ledger, "probe", "FROM ranked LIMIT 1").value == "Soup"
    with pytest.raises(FormulaError, match="ORDER BY beside the LIMIT"):
        record(ledger, "probe", "SELECT line FROM ranked JOIN products USING (product) LIMIT 1")


def test_dispute_outlives_sending_the_same_value_again(ledger):
    record(ledger, "contested", "SELECT sum(amount) FROM orders")
    ledger.mark({"contested": {"rederivation": "disputed"}})
    assert record(ledger, "contested", "SELECT sum(o.amount) FROM orders o", "Reworded").rederivation == "disputed"
    assert record(ledger, "contested", "SELECT sum(spend) FROM orders").rederivation == "none"


def test_description_may_give_the_share_of_one_of_several_groups(ledger):
    formula = (
        "SELECT sum(amount) FROM (SELECT amount, ntile(5) OVER (ORDER BY amount DESC, id) k FROM orders) WHERE k = 1"
    )
    assert record(ledger, "top_fifth", formula, "Revenue of the top 20% of orders").rows == [[15400]]
