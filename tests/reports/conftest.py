import pytest
from shop import ORDERS, record, shop_ledger, write_shop

from factbound.api.opening import open_ledger
from factbound.data import load
from factbound.ledger import Spec
from factbound.refreshing.recompute import recompute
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


@pytest.fixture(scope="session")
def later_ledger(ledger, tmp_path_factory):
    """The same facts once Tea has overtaken the rest, orders have fallen and spend has risen."""
    folder = tmp_path_factory.mktemp("later")
    added = "".join(f"{9 + day},2025-05-0{day},Tea,500ml,50s,1,9000,100,90\n" for day in range(1, 5))
    (write_shop(folder / "shop") / "orders.csv").write_text(ORDERS.replace("4200,1000", "4200,91000") + added)
    with open_ledger(folder, load([str(folder / "shop")], folder)) as later:
        recompute(ledger.facts.values(), later, same_period=True)
        yield later


@pytest.fixture
def build(ledger):
    return lambda draft, **brief: audited_blocks(draft, ledger, Brief(**brief))[0].blocks


@pytest.fixture
def text(build):
    def text(draft, **brief):
        block = build(draft, **brief)[0]
        return plain(block.items[0] if hasattr(block, "items") else block.text).replace("\u00a0", " ")

    return text
