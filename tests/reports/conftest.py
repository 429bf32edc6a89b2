import pytest
from shop import record, shop_ledger

from factbound.ledger import Spec
from factbound.reports.compile import Brief, audited_blocks
from factbound.reports.document import plain

PRODUCTS = """SELECT product AS name, sum(amount) AS revenue, sum(amount) / sum(sum(amount)) OVER () AS share,
sum(amount) / sum(spend) AS roas, count(*) AS orders FROM orders GROUP BY 1 ORDER BY 2 DESC"""
WEEKS = """SELECT count(*) FILTER (day > '2025-05-07') / count(*) FILTER (day <= '2025-05-07') - 1 AS orders,
sum(spend) FILTER (day > '2025-05-09') / sum(spend) FILTER (day <= '2025-05-09') - 1 AS spend FROM orders"""
COVER = "SELECT 'Sales doubled' AS note, 'has tripled' AS verb, '매출 두 배' AS memo, count(*) AS n FROM orders"


@pytest.fixture(scope="session")
def ledger(tmp_path_factory):
    with shop_ledger(tmp_path_factory.mktemp("shop")) as ledger:
        record(ledger, "total", "SELECT sum(amount) FROM orders", "Revenue", value="KRW")
        record(ledger, "big", "total * 1000", value="KRW")
        record(ledger, "span", "SELECT min(day) AS first, max(day) AS last, count(*) AS n FROM orders")
        record(ledger, "p", PRODUCTS, revenue="KRW", share="%", roas="x")
        record(ledger, "w", WEEKS, orders="%", spend="%")
        record(ledger, "daily", "SELECT day, sum(amount) AS revenue FROM orders GROUP BY 1", revenue="KRW")
        record(ledger, "mix", "SELECT age, product, sum(qty) AS units FROM orders GROUP BY ALL")
        record(ledger, "pairs", "SELECT id || p.product k, amount * price v FROM orders, products p ORDER BY v")
        record(ledger, "uplift", "assume 0.05", "A modest uplift", value="%")
        record(ledger, "gain", "total * uplift", value="KRW")
        record(ledger, "doubtful", "SELECT sum(qty) FROM orders")
        record(ledger, "built_on_doubt", "doubtful / 2")
        ledger.record(
            Spec(id="cover", description="Typed text", formula=COVER, labels={"n": "Margin soared"}, origin="1")
        )
        ledger.mark({"doubtful": {"rederivation": "disputed"}})
        yield ledger


@pytest.fixture
def build(ledger):
    return lambda draft, **brief: audited_blocks(draft, ledger, Brief(**brief))[0].blocks


@pytest.fixture
def text(build):
    def text(draft, **brief):
        block = build(draft, **brief)[0]
        return plain(block.items[0] if hasattr(block, "items") else block.text).replace("\u00a0", " ")

    return text
