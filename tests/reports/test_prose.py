import pytest
from shop import record

from factbound.reports.document import plain


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("Revenue was {total}.", "Revenue was ₩31,000."),
        ("{big} or {big|full}", "₩31.0 million or ₩31,000,000"),
        ("{p[max revenue].name} took {p[max revenue].share}.", "Soup took 41.0%."),
        ("{p[max revenue 2].name}, {p[min roas].roas}, {p[tea].orders}, {p[#-1].name}", "Rice, 1.05×, 3, Tea"),
        ("{p[max orders].name} had {p[max orders].orders}.", "Soup and Tea had 3."),
        ("{count(p[roas > 2])} products took {sum(p[roas > 2].share)}.", "2 products took 59.0%."),
        ("{p[roas > orders].name}", "Rice"),
        ("{mix[50s, Soup].units} units", "3 units"),
        ("From {span.first|short} to {span.last}", "From 1 May to 12 May 2025"),
        ("Orders {w.orders: rose #|fell #}; spend {w.spend: rose #|fell #}.", "Orders rose 66.7%; spend fell 72.7%."),
        ("{w.orders|+} and {w.spend}", "+66.7% and −72.7%"),
        ("Tea is {if p[Tea].roas > p[Rice].roas: better|no better} than Rice.", "Tea is no better than Rice."),
        ("Every product pays back {if min(p.roas) > 1}. Good.", "Every product pays back. Good."),
        ("Every product pays back. {if min(p.roas) > 1} Good.", "Every product pays back. Good."),
        ("{total} won, {p[Tea].share}% and {p[Tea].roas} times", "₩31,000, 21.5% and 2.02×"),
        (r"A \{brace\} and a \* star", "A {brace} and a * star"),
        ("It could add {gain}.", "It could add ₩1,550. Scenario, not a finding. Assumes: A modest uplift (5.0%)."),
    ],
)
def test_english(text, draft, expected):
    assert text(draft) == expected


@pytest.mark.parametrize(
    ("draft", "expected"),
    [
        ("매출은 {big}원이고 {total}를 넘습니다.", "매출은 3,100만 원이고 31,000원을 넘습니다."),
        ("비중은 {p[Tea].share}으로 {p[Tea].roas}을 기록", "비중은 21.5%로 2.02배를 기록"),
        ("{span.last}로 끝나며 {span.n}가 남고 {p[Tea].orders}와 같다", "2025년 5월 12일로 끝나며 8이 남고 3과 같다"),
        ("{p[#1].name}는 {p[last].name}과 다릅니다", "Soup은 Tea와 다릅니다"),
        ("주문이 {w.orders: # 늘었습니다|# 줄었습니다}.", "주문이 66.7% 늘었습니다."),
        ("{total} 이상, {total} 원인", "31,000원 이상, 31,000원 원인"),
    ],
)
def test_korean(text, draft, expected):
    assert text(draft, lang="ko") == expected


def test_each_figure_carries_its_citation(build):
    spans = build("**{total}** from {span.n} orders, or {total}")[0].text
    assert [(span.citation, span.bold) for span in spans if span.citation] == [(1, True), (2, False), (1, False)]


def test_chart_highlights_the_row_that_its_caption_names(build):
    (chart,) = build("@chart bar p: name, revenue=Sales | {p[min revenue].name} sells the least")
    assert (chart.categories, chart.highlight) == (("Soup", "Rice", "Tea"), (2,))
    assert (chart.series[0].name, chart.series[0].values) == ("Sales", (12700, 11650, 6650))
    assert (chart.scale.title, chart.series[0].labels) == ("KRW, thousands", ("12.7", "11.7", "6.7"))


def test_long_rows_become_series_or_a_heat_map(build):
    stacked, heat = build("@chart stacked mix | Units\n@chart heat mix | Units")
    assert {series.name: series.values for series in stacked.series}["Rice"] == (None, 4, 1)
    assert (heat.headers, heat.rows[1]) == (("Age", "Soup", "Tea", "Rice"), ("30s", "", "2", "4"))


def test_table_shows_picked_rows_and_columns(build):
    (table,) = build("@table p[top 2 roas]: name=Product, roas=ROAS | Returns")
    assert (table.headers, table.rows) == (("Product", "ROAS"), (("Rice", "2.08×"), ("Tea", "2.02×")))


def test_long_bar_chart_keeps_the_longest_bars_or_folds_the_rest(build):
    cut, folded = build("@chart bar pairs | Pairs\n@chart bar pairs; fold | Pairs")
    assert (len(cut.categories), cut.note, max(cut.series[0].values)) == (12, "The largest 12 of 24.", 9300 * 2300)
    assert (folded.categories[-1], sum(folded.series[0].values)) == ("Other", 31000 * 5500)


def test_rates_are_never_folded_into_a_sum(build, ledger):
    record(ledger, "returns", "SELECT id || p.product k, amount / spend v FROM orders, products p", v="x")
    (chart,) = build("@chart bar returns; fold | Returns")
    assert (max(chart.series[0].values), chart.note) == (4.2, "The largest 12 of 24.")


def test_several_assumptions_are_listed_once_and_not_on_page_one(build, ledger):
    record(ledger, "reach", "assume 0.3", "Customers reached", value="%")
    record(ledger, "net", "gain * reach", value="KRW")
    first, _, second, third = build("It adds {net}.\n## Outlook\nIt adds {net}.\n\nIt adds {net}.")
    assert ["Customers reached (30.0%)" in plain(block.text) for block in (first, second, third)] == [
        False,
        True,
        False,
    ]
    assert {block.style for block in (first, second, third)} == {"scenario"}
