"""A believable report with every kind of block, in English or Korean. Its figures are made up."""

import io
import math
import random
import re
import struct
import zlib
from datetime import date, timedelta
from typing import get_args

import docx
from docx.shared import Pt, RGBColor
from writers.reading import saved

from factbound.reports.document import (
    Calculation,
    Chart,
    ChartKind,
    Document,
    Evidence,
    Heading,
    Items,
    KeyFigure,
    KeyFigures,
    Paragraph,
    Picture,
    Scale,
    Series,
    Span,
    Table,
)


def line(text):
    """Spans from text in which {3:12%} cites evidence 3, {chosen:two} is a chosen number and {b:word} is bold."""
    spans = []
    for index, part in enumerate(re.split(r"\{(.*?)\}", text)):
        kind, _, words = part.partition(":")
        if index % 2 == 0:
            spans += [Span(part)] if part else []
        elif kind.isdigit():
            spans.append(Span(words, citation=int(kind), address=f"fact_{kind}[{len(text)}].cell_{index}"))
        else:
            spans.append(Span(words, bold=True) if kind == "b" else Span(words, mark=kind))
    return tuple(spans)


def series(name, values, form="{:,.1f}", divisor=1):
    labels = ("" if value is None else form.format(value / divisor).replace("-", "−") for value in values)
    return Series(name, tuple(values), tuple(labels))


def chart(kind, caption, categories, *all_series, scale=None, **options):
    return Chart(kind, line(caption), f"{caption}.", tuple(categories), all_series, scale or Scale(), 2, **options)


def png(width=600, height=160):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    row = b"\0" + bytes(240 - x * 160 // width for x in range(width))
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    return (
        b"\x89PNG\r\n\x1a\n"
        + chunk(b"IHDR", header)
        + chunk(b"IDAT", zlib.compress(row * height))
        + chunk(b"IEND", b"")
    )


def charts(lang):
    def t(english, korean):
        return korean if lang == "ko" else english

    rng = random.Random(1)
    money = Scale(t("Sales, ₩ million", "매출 (백만 원)"), 1e6)
    share = Scale(t("Share of orders", "주문 비중"), percent=True)
    goods = t("Fruit,Vegetables,Dairy,Ready meals,Seafood,Bakery", "과일,채소,유제품,간편식,수산물,베이커리").split(",")
    months = [t(f"{date(2025, month, 1):%b %Y}", f"2025년 {month}월") for month in range(1, 13)]
    days = [str(date(2025, 1, 1) + timedelta(day)) for day in range(400)]
    daily = [40 + day / 20 + 5 * math.sin(day / 25) + rng.gauss(0, 2) + 22 * (day == 270) for day in range(400)]
    channels = t("App,Web,Phone", "앱,웹,전화").split(",")
    long_name = t(
        "Hand-picked organic highland strawberries in a returnable gift box, family size, with next-morning delivery",
        "산지 직송 유기농 고랭지 딸기 선물 세트 대용량 패밀리 사이즈 다회용 포장 새벽 배송 전용 한정 수량 기획 상품",
    )
    spend = [rng.uniform(5, 90) for _ in range(40)]
    steps = t("Last year,Volume,Price,Mix,Returns,This year", "작년,판매량,가격,상품 구성,반품,올해").split(",")
    return [
        chart(
            "bar",
            t("Sales by category", "카테고리별 매출"),
            goods,
            series("Sales", [48.2e6, 31.5e6, 27.9e6, 22.4e6, 18e6, 9.3e6], divisor=1e6),
            scale=money,
            highlight=(0,),
        ),
        chart(
            "line",
            t("Daily orders", "일별 주문 수"),
            days,
            series("Orders", daily, "{:.0f}"),
            scale=Scale(t("Orders", "주문 수 (건)")),
            highlight=(270,),
            note=t("The last week is incomplete.", "마지막 주는 일부만 집계했습니다."),
        ),
        chart(
            "column",
            t("Sales by month", "월별 매출"),
            months,
            series("Sales", [(10 + n * 0.5 + rng.random()) * 1e6 for n in range(12)], divisor=1e6),
            scale=money,
            highlight=(11,),
        ),
        chart(
            "stacked",
            t("Orders by channel", "채널별 주문"),
            goods,
            *(
                series(name, [base + n * slope for n in range(6)], "{:.0%}")
                for name, base, slope in zip(channels, (0.7, 0.26, 0.04), (-0.06, 0.04, 0.02), strict=True)
            ),
            scale=share,
        ),
        chart(
            "waterfall",
            t("From last year to this", "작년 대비 매출 변동"),
            steps,
            series("Sales", [131.0, 28.4, 9.1, -7.6, -3.6, 157.3]),
            scale=Scale(money.title),
            totals=(0, 5),
        ),
        chart(
            "scatter",
            t("Spend and sales by campaign", "캠페인별 광고비와 매출"),
            [t(f"Campaign {n}", f"캠페인 {n}") for n in range(40)],
            series("Spend", spend),
            series("Sales", [x * 2 + rng.gauss(30, 15) + 110 * (n == 7) for n, x in enumerate(spend)]),
            scale=Scale(money.title),
            x_scale=Scale(t("Spend, ₩ million", "광고비 (백만 원)")),
            highlight=(7,),
        ),
        chart(
            "histogram",
            t("Order sizes", "주문 금액 분포"),
            [f"{n * 5}–{n * 5 + 5}" for n in range(14)],
            series("Orders", [round(900 * n * math.exp(-n / 2)) + 20 for n in range(14)], "{:,.0f}"),
            highlight=(2,),
        ),
        chart(
            "column",
            t("Growth by product", "상품별 성장률"),
            [long_name, *goods],
            series("Growth", [0.31, 0.18, 0.07, 0.01, -0.04, -0.12, -0.22], "{:+.1%}"),
            scale=Scale(t("Change on last year", "전년 대비 증감률"), percent=True),
            highlight=(0, 6),
        ),
        chart(
            "line",
            t("Sales by channel", "채널별 매출"),
            months,
            *(
                series(name, [base + n * slope + rng.random() for n in range(12)])
                for name, base, slope in zip(channels, (5, 6, 3), (0.6, 0, -0.2), strict=True)
            ),
            scale=Scale(money.title),
            highlight=(6,),
        ),
        chart(
            "column",
            t("This year and last", "작년과 올해"),
            goods,
            series(steps[0], [38, 30, 25, 14, 19, 10]),
            series(steps[5], [48, 31, 28, 22, 18, 9]),
            scale=Scale(money.title),
        ),
    ]


def tables(lang):
    korean = lang == "ko"
    days = tuple("월화수목금토일") if korean else ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
    ages = [f"{age}대" if korean else f"{age}s" for age in (20, 30, 40, 50)]
    counts = [[20 + (row * 37 + day * 23) % 80 for day in range(7)] for row in range(4)]
    heat = Table(
        line("연령대와 요일별 주문 수" if korean else "Orders by age and weekday"),
        ("연령대" if korean else "Age", *days),
        tuple((age, *map(str, row)) for age, row in zip(ages, counts, strict=True)),
        (False, *[True] * 7),
        3,
        tuple((None, *((count - 20) / 80 for count in row)) for row in counts),
    )
    stores = Table(
        line("매장별 실적" if korean else "Results by store"),
        ("매장", "매출 (원)", "주문 수", "증감률") if korean else ("Store", "Sales, ₩", "Orders", "Change"),
        tuple(
            (f"{n}호점" if korean else f"Store {n}", f"{91_234_500 // n:,}", f"{4200 // n:,}", f"{9 - n:+.1f}%")
            for n in range(1, 7)
        ),
        (False, True, True, True),
        1,
        note="폐점한 매장은 제외했습니다." if korean else "Closed stores are left out.",
    )
    return [heat, stores]


def awkward_charts():
    """Charts whose names are long, whose points are many or few, and whose values are odd."""
    long = [f"Region {n} with a name that goes on and on well past any sensible width for a label" for n in range(15)]
    months = [f"{date(2023 + n // 12, n % 12 + 1, 1):%b %Y}" for n in range(36)]
    five = list("ABCDE")
    return [
        chart(
            "bar", "Long names", long, series("Sales", [9e9 / (n + 1) for n in range(15)], "{:,.0f}"), highlight=(2,)
        ),
        chart("column", "Many", months, series("Sales", [1000 + n * 317 % 900 for n in range(36)]), highlight=(14,)),
        chart("column", "All negative", five, series("Loss", [-5, -12, None, -0.2, -8])),
        chart("waterfall", "Through zero", five, series("Profit", [20, -50, -10, 70, 30]), totals=(0, 4)),
        chart("waterfall", "Flat", long[:4], series("Profit", [20, -50, -10, -40]), totals=(0, 3), highlight=(1,)),
        chart("stacked", "Long series", long[:3], *(series(long[n], [9, n * 3 - 4, 1]) for n in range(5))),
        chart(
            "line",
            "Gaps",
            months,
            *(series(long[n], [n - m % 5 if m % 9 else None for m in range(36)]) for n in (0, 3)),
        ),
        chart(
            "scatter", "Few", long[:5], series("x", [-2e9, 0, 1e9, 1e9, 4e9]), series("y", [0.01, -0.02, 0.03, 0.03, 0])
        ),
        chart("bar", "Grouped", five[:3], series("Old", [3, -1, 2]), series("New", [4, 2, 0]), highlight=(1,)),
        chart("line", "One point", ["Only"], series("Sales", [5])),
        chart("bar", "Zero", five[:2], series("Sales", [0, 0])),
        chart("line", "Nothing", [], series("Sales", [])),
    ]


def report(lang):
    def t(english, korean):
        return line(korean if lang == "ko" else english)

    finding = Paragraph(
        t(
            "Fruit sold {2:₩48.2 million}, or {2:30.6%} of the total, "
            "against {3:₩31.5 million} for vegetables. The gap "
            "opened in spring and has held in every month since, so it does not come from a single promotion.",
            "과일 매출은 {2:4,820만 원}으로 전체의 {2:30.6%}를 차지했고, "
            "채소는 {3:3,150만 원}이었습니다. 이 격차는 봄에 벌어진 뒤 "
            "매달 이어졌으므로 일회성 프로모션의 효과로 보기 어렵습니다.",
        )
    )
    summary = (
        Paragraph(
            t(
                "Sales reached {1:₩157.3 million}, up {1:20.1%} on last year. "
                "{2:Fruit} brought in the most, and the app now takes {3:55%} of orders.",
                "매출은 {1:1억 5,730만 원}으로 작년보다 {1:20.1%} 늘었습니다. "
                "{2:과일}이 가장 많이 팔렸고, 주문의 {3:55%}가 앱에서 들어옵니다.",
            ),
            "lead",
        ),
        KeyFigures(
            (
                KeyFigure(
                    t("Total sales", "총매출"),
                    t("{1:₩157.3 million}", "{1:1억 5,730만 원}"),
                    t("up {1:20.1%}", "전년 대비 {1:20.1%} 증가"),
                ),
                KeyFigure(t("Orders", "주문 수"), t("{1:8,360}", "{1:8,360건}")),
                KeyFigure(t("Share of orders placed in the app", "앱 주문 비중"), t("{3:55%}", "{3:55%}")),
                KeyFigure(t("Top category", "최대 카테고리"), t("{2:Fruit}", "{2:과일}")),
            )
        ),
        Heading(2, t("What to do", "권고 사항")),
        Items(
            (
                t(
                    "{b:Stock more fruit for weekends.} It makes {2:30.6%} of sales and is the first to sell out.",
                    "{b:주말 과일 재고를 늘리십시오.} 매출의 {2:30.6%}를 차지하며 가장 먼저 품절됩니다.",
                ),
                t(
                    "{b:Test an app-only offer} for {chosen:two weeks} before moving the budget.",
                    "예산을 옮기기 전에 {b:앱 전용 혜택}을 {chosen:2주} 동안 시험하십시오.",
                ),
            ),
            "actions",
        ),
        Paragraph(t("The data covers a single region.", "이 데이터는 한 지역만 다룹니다."), "warning"),
    )
    body = [Heading(1, t("Findings", "주요 발견"))]
    for exhibit in (*charts(lang), *tables(lang), Picture(t("A script's figure", "스크립트로 그린 그림"), png(), 3)):
        name = exhibit.caption[0].text
        body += [Heading(2, t(f"{name}: {{2:fruit}} leads", f"{name}: {{2:과일}}이 앞섭니다")), finding, exhibit]
    body += [
        Heading(1, t("What might happen", "시나리오")),
        Paragraph(
            t(
                "If orders rose by {chosen:5%}, sales would gain {1:₩7.9 million}.",
                "주문이 {chosen:5%} 늘면 매출은 {1:790만 원} 증가합니다.",
            ),
            "scenario",
        ),
        Items(
            (
                t("Costs are not in the data.", "원가는 데이터에 없습니다."),
                t("The market grew {author:4%}.", "시장은 {author:4%} 성장했습니다."),
            )
        ),
        Items(
            (t("Read the file.", "파일을 읽었습니다."), t("Left out the total row.", "합계 행을 제외했습니다.")),
            "numbers",
        ),
    ]
    appendix = (
        Heading(1, t("How this was checked", "검증 방법")),
        Paragraph(t("Every formula was run again on the data.", "모든 계산식을 데이터에 다시 실행했습니다."), "checks"),
        Heading(1, t("Evidence", "근거")),
    )
    evidence = tuple(
        Evidence(
            number,
            f"fact_{number}",
            t("Sales and share by category", "카테고리별 매출과 비중")[0].text,
            "SELECT category, sum(amount) AS sales, "
            "sum(amount) / sum(sum(amount)) OVER () AS share\n"
            "FROM sales WHERE amount > 0\nGROUP BY category ORDER BY sales DESC",
            "sales.csv: category, amount",
            t("Replayed; re-derived", "재실행 일치, 독립 재계산 일치")[0].text,
            (("Fruit, sales", "48,200,000"), ("Fruit, share", "0.3064")),
        )
        for number in (1, 2, 3)
    )
    title = t("Fruit and the app drove a year of growth", "과일과 앱이 한 해의 성장을 이끌었습니다")
    subtitle = t("Sales review, January to December 2025", "2025년 1월~12월 매출 분석")[0].text
    return Document(lang, title, subtitle, summary, tuple(body), appendix, evidence)


HOSTILE = (
    "=1+1 \"'></w:t><script>x</script><img src=x onerror=x> ]]> &amp; { PAGE } #panic() *b* $x$ \\ http://x.invalid\0"
)


def hostile_report():
    """A report in which every string tries to be markup, a field or a formula."""
    text = (Span(HOSTILE, citation=1, address=HOSTILE),)
    values, scale = Series(HOSTILE, (1, 2), (HOSTILE, HOSTILE)), Scale(HOSTILE)
    blocks = (
        *[Heading(1, text)] * 4,
        Paragraph(text),
        Items((text,)),
        KeyFigures((KeyFigure(text, text, text),)),
        Table(text, (HOSTILE,), ((HOSTILE,),), (False,), 1, note=HOSTILE),
        *(
            Chart(kind, text, HOSTILE, (HOSTILE, HOSTILE), (values, values), scale, 1, scale, (0,), note=HOSTILE)
            for kind in get_args(ChartKind)
        ),
    )
    evidence = Evidence(1, *[HOSTILE] * 5, ((HOSTILE, HOSTILE),))
    calculation = Calculation(1, *[HOSTILE] * 5, (HOSTILE,), (False,), ((HOSTILE,),))
    return Document("en", text, HOSTILE, (), blocks, (), (evidence,), (calculation,))


LOGO = png(120, 30)


def company_file(margin=72, basis=None):
    word = docx.Document(basis and io.BytesIO(basis))
    word.add_paragraph("Sample text")
    word.styles["Heading 1"].font.color.rgb = RGBColor(0x99, 0, 0x22)
    page = word.sections[0]
    page.left_margin = page.right_margin = Pt(margin)
    page.header.paragraphs[0].add_run().add_picture(io.BytesIO(LOGO))
    page.footer.paragraphs[0].text = "Acme confidential"
    return saved(word)
