"""The formulas in cases/, each of which the ledger must turn back or accept."""

from pathlib import Path

import duckdb
import pytest
from shop import record, shop_ledger

from factbound.data import load
from factbound.errors import FormulaError
from factbound.ledger import Fact, Ledger, replay
from factbound.sandbox import Sandbox, unavailable

CASES = Path(__file__).parent / "cases"
TPCH = (CASES / "tpch.sql").read_text(encoding="utf-8").split(";")
TPCH_TABLES = {
    "region": (2, "i r_regionkey, ['ASIA', 'EUROPE'][i + 1] r_name"),
    "nation": (3, "i n_nationkey, ['CHINA', 'JAPAN', 'FRANCE'][i + 1] n_name, i // 2 n_regionkey"),
    "supplier": (8, "i s_suppkey, i % 3 s_nationkey, pick(i, 900) s_acctbal"),
    "customer": (40, "i c_custkey, i % 3 c_nationkey, i * 9 c_acctbal, ['BUILDING', 'TOYS'][i % 2 + 1] c_mktsegment"),
    "part": (20, "i p_partkey, i + 1 p_size, ['PROMO TIN', 'SMALL TIN', 'LARGE STEEL'][i % 3 + 1] p_type"),
    "partsupp": (160, "i // 8 ps_partkey, i % 8 ps_suppkey, pick(i, 91) ps_supplycost, pick(i, 907) ps_availqty"),
    "orders": (
        150,
        "i o_orderkey, i % 30 o_custkey, DATE '1995-01-01' + i::INT o_orderdate, pick(i, 9001) o_totalprice, "
        "['1-URGENT', '2-HIGH', '5-LOW'][i % 3 + 1] o_orderpriority",
    ),
    "lineitem": (
        600,
        "i // 4 l_orderkey, pick(i, 20) l_partkey, i % 8 l_suppkey, 1 + pick(-i, 50) l_quantity, "
        "pick(i, 997) l_extendedprice, i % 11 / 100 l_discount, i % 9 / 100 l_tax, ['R', 'A'][i % 2 + 1] l_returnflag, "
        "DATE '1995-02-01' + i::INT l_shipdate, l_shipdate + 9 l_commitdate, l_shipdate + pick(i, 13) l_receiptdate",
    ),
}


def cases(name):
    lines = (CASES / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return pytest.mark.parametrize("formula", [line for line in lines if line and not line.startswith("#")], ids=str)


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    with shop_ledger(tmp_path_factory.mktemp("shop")) as ledger:
        record(ledger, "total", "SELECT sum(amount) FROM orders")
        record(ledger, "by_product", "SELECT product, sum(amount) AS revenue FROM orders GROUP BY 1")
        record(ledger, "tagged", "SELECT tag, amount FROM orders JOIN tags USING (id)")
        record(ledger, "uplift", "assume 0.05", "A modest uplift")
        yield ledger


@pytest.fixture(scope="module")
def tpch(tmp_path_factory):
    data, run = tmp_path_factory.mktemp("tpch"), tmp_path_factory.mktemp("run")
    with duckdb.connect() as engine:
        engine.execute("CREATE MACRO pick(i, n) AS (hash(i) % n)::INT")
        for name, (rows, columns) in TPCH_TABLES.items():
            engine.sql(f"SELECT {columns} FROM range({rows}) t(i)").write_parquet(str(data / f"{name}.parquet"))
    with load([str(data)], run) as dataset:
        yield Ledger(run, dataset, Sandbox(dataset.database))


@cases("typed")
def test_typed_number_is_turned_back(ledger, formula):
    with pytest.raises(FormulaError, match=r"assume|states the figure|exactly one SELECT"):
        record(ledger, "wrong", formula)


@cases("multiplied")
def test_sum_multiplied_by_a_join_is_turned_back(ledger, formula):
    with pytest.raises(FormulaError, match=r"join repeats the rows|drops rows"):
        record(ledger, "wrong", formula)


@cases("unrepeatable")
def test_result_that_could_change_is_turned_back(ledger, formula):
    with pytest.raises(FormulaError, match=r"same result each time|needs a seed"):
        record(ledger, "wrong", formula)


@cases("sound")
def test_sound_formula_is_accepted_and_replays(ledger, formula):
    assert replay(ledger, [record(ledger, "probe", formula, "Orders of May 2025")]) == {}


def track(ledger, value):
    if reason := unavailable():
        pytest.skip(reason)
    return ledger.try_script(f"o = table('orders'); track_calculation('x', {value}, 'A figure')", "step 1", {})[1]["x"]


@cases("tracked_wrongly")
def test_script_that_types_its_result_is_turned_back(ledger, formula):
    assert isinstance(track(ledger, formula), FormulaError)


@cases("tracked_soundly")
def test_sound_script_is_accepted(ledger, formula):
    assert isinstance(track(ledger, formula), Fact)


@pytest.mark.parametrize("number", range(1, 23))
def test_tpch_query_is_accepted_and_keeps_its_rows(tpch, number):
    fact = record(tpch, "probe", TPCH[number - 1])
    assert len(fact.rows) == len(tpch.dataset.query(fact.formula).rows) > 0
