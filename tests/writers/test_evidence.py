import pytest

from factbound.api.opening import open_ledger
from factbound.data import ReadOptions, load
from factbound.ledger import Spec
from factbound.reports.compile import Brief, compile_draft

SPEC = Spec(
    id="p",
    description="Sales by product",
    formula="SELECT product, sales, sales / sum(sales) OVER () AS share FROM sold ORDER BY product",
    units={"share": "%"},
)


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("p[max sales].share", [("Share, Tea", "57.14%")]),
        ("p[max sales].product", [("Sales, highest", "Tea")]),
        ("sum(p[top 2 sales].sales)", [("Sales, total of 2 rows", "60")]),
        ("count(p[sales>15])", [("Rows counted (sales>15)", "2")]),
        ("p[Tea].product", []),
    ],
)
def test_the_evidence_names_a_figure_in_plain_words(address, expected, tmp_path):
    (tmp_path / "sold.csv").write_text("product,sales\nTea,40\nCoffee,20\nCocoa,10\n")
    with open_ledger(tmp_path / "run", load([str(tmp_path / "sold.csv")], tmp_path / "run", ReadOptions())) as ledger:
        ledger.record(SPEC)
        (evidence,) = compile_draft(f"# Sales\nSee {{{address}}}.", ledger, Brief()).document.evidence
    assert list(evidence.figures) == expected
