"""What refresh makes of a line, once Tea has overtaken Soup, orders have fallen and spend has risen."""

import pytest

from factbound.refreshing.rewriting import Rewriter
from factbound.reports.compile import Brief


@pytest.mark.parametrize(
    ("lang", "draft", "refreshed"),
    [
        ("en", "It took {total}, and orders rose {if w.orders > 0}.", "It took {total}."),
        (
            "en",
            "It took {total}. Soup wins with {p[Soup].share}. {if p[Soup].share > p[Tea].share}",
            "It took {total}.",
        ),
        ("en", "Orders rose {if w.orders > 0}. @shop took {total}.", r"\@shop took {total}."),
        ("en", "It took {total}. Orders saw an increase of {w.orders|abs}.", "It took {total}."),
        ("ko", "매출은 {total}이고, 주문은 늘었습니다 {if w.orders > 0}.", "매출은 {total}입니다."),
        ("ko", "매출은 {total}였고 주문은 늘었습니다 {if w.orders > 0}.", "매출은 {total}였습니다."),
        ("ko", "주문이 늘었습니다 {if w.orders > 0}.", ""),
    ],
)
def test_false_part_of_a_line_is_taken_out(ledger, later_ledger, lang, draft, refreshed):
    rewriter = Rewriter(ledger, later_ledger, Brief(lang))
    assert rewriter.rewrite(draft).strip() == refreshed
    assert len(rewriter.changes.taken_out) == 1


def test_key_figure_named_for_a_rank_does_not_count_as_a_change(ledger):
    draft = "@kpi Highest share | {p[Soup].share}\n\nHearty food wins here.\n"
    assert Rewriter(ledger, ledger, Brief()).rewrite(draft) == draft
