import pytest
from shop import record

from factbound.catalogue import entries, languages
from factbound.reports.audit.words import mentions
from factbound.reports.compile import Rejected

TYPED = [
    "Revenue was 31,000.",
    "## Revenue of 31000",
    "# Sales in 2025",
    "Revenue was ３１０００ won.",
    "About ½ of orders.",
    "Revenue was {total}0.",
    "Week 2 was quiet.",
    "- 45% of orders",
    "@kpi Revenue | 31,000",
    "@kpi Top 3 | {total}",
    "@chart bar p: name, revenue | Soup takes 41%",
    "@table p: name, revenue=Up 12% | Products",
    "Sales were {if total > 0: 99 won}.",
    "A 500 won coupon",
    "@action Spend 500 more.",
    "매출은 3만 원입니다.",
    "주문은 三百건입니다.",
]
SPELLED = [
    "Revenue doubled.",
    "A third of orders were gifts.",
    "Nearly half of revenue is Soup.",
    "Two products pay back.",
    "We saw tw**o** spikes.",
    "We saw tw\u200bo spikes.",
    "Revenue was {total} million.",
    "One in every order has a tag, so one in five does.",
    "A tenfold gain.",
    "Hundreds of orders.",
    "Orders {if w.orders > 0: tripled}.",
    "매출이 두 배가 되었습니다.",
    "주문의 절반이 선물입니다.",
    "삼분의 일이 수프입니다.",
    "매출은 삼만 원입니다.",
    "수백 건의 주문",
    "열 명 중 아홉",
]
ALTERED = ["{span.n}%", "-{total}", "${total}", "{total} dollars", "{span.n}k", "{span.n}{span.n}", "{span.n}만 원"]
UNGUARDED = [
    "Revenue rose in the last week.",
    "Tea is the largest product.",
    "{p[max revenue].name} has the lowest revenue.",
    "Revenue was up {p[Soup].share}.",
    "Every product pays back.",
    "Soup sells more than Tea.",
    "Spend differs by age.",
    "Orders {w.orders: rose|fell} but spend {w.spend: rose|fell}.",
    "Orders {w.orders: rose|fell} and spend fell.",
    "Sales come in December.",
    "매출이 증가했습니다.",
    "Tea가 가장 많이 팔립니다.",
    "Soup이 Tea보다 많습니다.",
]
HARMLESS = [
    "Customers in their 50s buy the 500ml size.",
    "1. First, check the stock.",
    "## 2. What the data cannot answer",
    "Revenue per 100 won of spend is {p[Tea].roas}.",
    "Three strategies follow, and one of them is cheap to try.",
    "The second half of the period and the first quarter are in the data.",
    "We cannot tell whether promotions increased sales.",
    "Orders may be counted twice.",
    "The data has orders but no customers.",
    "{p[max revenue].name} is the largest product.",
    "{p[roas < 2].name} is below the average.",
    "Orders rose by more than half {if w.orders > 0.5}.",
    "@action Run a {~two-week} test with a {~10%} lower price.",
    "@define A large order is one above {~5,000 won}.",
    'You asked: "List the top 5 products of 2025".',
    "Soup makes up {p[Soup].share} of revenue.",
    "{p[min roas].name} had the largest drop.",
    "B2B sales are not in the data.",
    "일부 손실은 만회할 수 있습니다.",
    "1건당 매출은 {total}입니다.",
    "세 가지 전략을 제안합니다. 조건은 천천히 정합니다.",
    "백화점 사원과 만족도는 데이터에 없습니다.",
    "프로모션이 매출을 더 높이는지는 알 수 없습니다.",
]


def faults(build, draft, **brief):
    with pytest.raises(Rejected) as rejection:
        build(draft, **brief)
    return rejection.value.listing


@pytest.mark.parametrize(
    ("draft", "cause"),
    [
        *((draft, "typed number") for draft in TYPED),
        *((draft, "quantity in words") for draft in SPELLED),
        *((draft, "changes a figure") for draft in ALTERED),
        *((draft, "{if ") for draft in UNGUARDED),
        ("{revenue_total}", "no fact 'revenue_total'"),
        ("{p[Coffee].share}", "no row 'Coffee'"),
        ("{p.revenue}", "has 3 rows"),
        ("{total * 2}", "record it as a fact"),
        ("{doubtful}", "disputed"),
        ("{built_on_doubt}", "rests on doubtful"),
        ("It holds {if doubtful > 1}.", "disputed"),
        ("Tea leads {if p[Tea].revenue > p[Soup].revenue}.", "is false"),
        ("Sales rose {if 2 > 1}.", "must compare facts"),
        ("Sales rose {if total == total}.", "must compare facts"),
        ("Spend {w.spend: fell|rose}.", "against the value's sign"),
        ("Tea is the largest, at {p[max revenue].revenue}.", "picked by rank"),
        ("Revenue was {~31,000}.", "only in an @action"),
        ("The market is {author 3 billion}.", "for a person"),
        ('Revenue was {"31,000"}.', "not a name or a value"),
        ("## We gain {gain}", "rests on an assumption"),
        ("See [this](https://example.com).", "no links"),
        ("| a | b |", "Tables are not typed"),
        ("@chart bar p: name, revenue, share | Mixed", "one unit"),
    ],
)
def test_draft_is_turned_back(build, draft, cause):
    assert cause in faults(build, draft)


@pytest.mark.parametrize("draft", HARMLESS)
def test_good_writing_passes(build, draft):
    assert len(build(draft, request="List the top 5 products of 2025")) == 1


def test_unit_that_the_author_writes_must_be_the_facts_own(build, ledger):
    record(ledger, "wait", "SELECT max(day) - min(day) FROM orders", value="days")
    assert build("It ran for {wait} days, a {wait}-day span. 기간은 {wait}일이며 {wait} 초과는 없습니다.")
    assert "unit is days" in faults(build, "It ran for {wait} weeks.")
    assert "unit is days" in faults(build, "기간은 {wait}시간입니다.")


def test_name_from_the_data_does_not_start_a_supposition(build, ledger):
    record(ledger, "staff", "SELECT replace(product, 'Tea', 'Will') AS name FROM products")
    assert "claims something" in faults(build, "Will sold more than Soup.")


@pytest.mark.parametrize("lang", languages())
def test_every_word_list_compiles_and_needs_a_word_to_match(lang):
    """Lists are compiled on first use, so a faulty one could otherwise wait for a rare sentence."""
    lists = [name for name, listed in entries(lang, "audit").items() if isinstance(listed, list)]
    assert [name for name in lists if mentions(entries(lang, "report")["other"], name)] == []


def test_problem_names_its_line(build):
    assert faults(build, "# Title\n\nFine.\n\nRevenue was 12.").startswith("Line 5: ")


def test_person_may_add_an_outside_figure(build):
    spans = build("The market is {author 3 billion won}.", by_person=True)[0].text
    assert [span.text for span in spans if span.mark == "author"] == ["3 billion won"]


def test_condition_may_test_the_row_that_a_later_sentence_names(ledger, text):
    record(ledger, "tests", "SELECT if(qty > 1, '티켓 수', '처리 시간') k, avg(roas) p FROM orders GROUP BY 1")
    draft = "매출은 {total}입니다. 티켓 수에 따른 차이는 뚜렷하지 않습니다 {if tests[티켓 수].p > 0.05}."
    assert "티켓 수에" in text(draft, lang="ko")
