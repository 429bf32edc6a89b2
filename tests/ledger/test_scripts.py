import pytest
from shop import record, shop_ledger

from factbound import sandbox
from factbound.errors import FormulaError
from factbound.ledger import replay

pytestmark = pytest.mark.skipif(bool(sandbox.unavailable()), reason="scripts cannot be confined here")


@pytest.fixture(scope="module")
def ledger(tmp_path_factory):
    with shop_ledger(tmp_path_factory.mktemp("shop")) as ledger:
        yield ledger


def test_script_facts_are_stored_read_by_sql_and_replayed(ledger):
    record(ledger, "total", "SELECT sum(amount) FROM orders")
    source = """
orders = table("orders")
track_calculation("shares", orders.groupby("product").amount.sum() / value("total"), "Share of revenue")
track_calculation("kinds", orders["product"].nunique(), "Number of products")
plt.plot(orders.amount); save_figure("amounts", "Each order's amount")
"""
    _, made = ledger.record_script(source, "step 1")
    assert made["kinds"].value == 3
    assert made["shares"].uses == ["total"]
    assert (ledger.folder / made["amounts"].picture).read_bytes().startswith(b"\x89PNG")
    assert record(ledger, "top", "SELECT max(amount) FROM shares").value == pytest.approx(12700 / 31000)
    assert replay(ledger, ledger.facts.values()) == {}


@pytest.mark.parametrize(
    "source",
    [
        'track_calculation("x", 1234, "Revenue")',
        'rate = 0.05; gain = table("orders").amount.sum() * rate; track_calculation("x", round(gain), "Gain")',
        'table("orders"); plt.bar(["a"], [5]); save_figure("x", "Revenue")',
        'plt.plot(table("orders").amount); plt.title("Revenue up 45%"); save_figure("x", "Revenue")',
    ],
)
def test_script_cannot_pass_off_a_literal(ledger, source):
    _, made = ledger.record_script(source, "step 1")
    assert isinstance(made["x"], FormulaError)
    assert "x" not in ledger.facts


def test_refused_change_leaves_the_pictures_of_dependents_alone(ledger):
    record(ledger, "sizes", "SELECT id, amount, amount AS same FROM orders")
    _, made = ledger.record_script("plt.plot(table('sizes').amount); save_figure('drawn', 'Sizes')", "step 1")
    record(ledger, "largest", "SELECT max(same) FROM sizes")
    picture = ledger.folder / made["drawn"].picture
    before = picture.read_bytes()
    with pytest.raises(FormulaError, match="would break largest"):
        record(ledger, "sizes", "SELECT id, spend AS amount FROM orders")
    assert picture.read_bytes() == before
