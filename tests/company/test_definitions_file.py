from datetime import date, timedelta

import duckdb
import pytest

from factbound import InputError
from factbound.catalogue import entries
from factbound.company import parse
from factbound.company.formulas import tree_of
from factbound.company.shapes import shape_of

RATE = "metrics: {m: {formula: sum(a) / sum(b), unit: '%'}}\n"
MISTAKES = [
    ("date: day\ntarget: []", "Line 2: There is no key 'target'. Did you mean targets?"),
    ("date: day\ndate: other", "'date' is given twice"),
    ("- measure", "lines of the form `key: value`"),
    ("metrics:\n  m:\n    formula: sum(a)\n    unit: %", "Line 4: This is not YAML"),
    ("metrics: {m: {unit: USD}}", "metrics > m: Add `formula:`"),
    ("metrics: {m: {formula: sum(a), unit: 1000 won}}", "m > unit: Write a currency code"),
    ("metrics: {m: {formula: sum(a), better: no}}", "m > better: 'no' is not a choice here. Write higher or lower"),
    ("metrics:\n  m: sum(a", "Line 2, metrics > m: 'sum(a' is not a formula"),
    ("metrics:\n  m: sum(a); DROP TABLE t", "is not a formula"),
    ("metrics:\n  m: sum(a) FROM t", "is not a formula"),
    ("metrics:\n  m: summ(a)", "There is no function summ()"),
    ("metrics:\n  m: sum(a) - b", "b is not a metric defined above. For a column: sum(b)"),
    ("metrics:\n  m: 12", "needs an aggregate"),
    ("metrics:\n  m: sum(avg(a))", "with no other inside it"),
    ("metrics:\n  m: sum(a) / (SELECT 1)", "cannot hold SELECT"),
    ("metrics:\n  m: sum(a * random())", "the same result each time"),
    ("metrics:\n  m: count(COLUMNS(*))", "cannot hold SELECT, OVER, COLUMNS"),
    ("metrics:\n  m: sum(" + "(" * 200 + "a" + ")" * 201, "metrics > m: "),
    ('measure: "\\U99999999"', "This is not YAML"),
    ('measure: "\\ud800"', "an escape that is not a character"),
    ("fiscal_year: 2025-04", "fiscal_year: '2025-04' is not a month. Write the month alone"),
    ("targets: [{value: 5}]", "targets 1: Add `metric:`"),
    ("targets: [{metric: m, value: no}]", "targets 1 > value: 'no' is not a number"),
    ("targets: [{metric: m, value: '1,5'}]", "'1,5' is not a number"),
    ("targets: [{metric: m, value: 1,000}]", "a comma ends the value"),
    ("targets: [{metric: m, value: 5%}]", "m is not a rate"),
    (RATE + "targets: [{metric: m, value: 45}]", "with its sign, as in 45%"),
    ("targets: [{metric: m, value: 1, period: 2025-13}]", "'2025-13' is not a period"),
    ("targets: [{metric: m, value: 1, period: 2025-H3}]", "is not a period"),
    ("targets: [{metric: m, value: 1}, {metric: M, value: 2}]", "targets 2: An earlier entry has the same"),
    ("fiscal_year: 4\ntargets: [{metric: m, value: 1, period: 2025-Q1}]", "could be fiscal or calendar"),
    ("fiscal_year: 4\ntargets: [{metric: m, value: 1, period: FY2025}]", "Does FY2025 start or end in 2025?"),
    ("names: {m: {no: Salg}}", "names > m: There is no key 'no'. "),
]


@pytest.mark.parametrize(("text", "message"), MISTAKES, ids=lambda text: text[:40])
def test_a_mistake_is_named_with_its_fix(text, message):
    with pytest.raises(InputError) as error:
        parse(text)
    assert message in str(error.value)


def test_values_are_read_as_a_person_means_them():
    text = "control_totals:\n- metric: m\n  value: 1,200.50\n  period: 2025-04\n  where: {country: NO, shop: 010}"
    (total,) = parse(text).control_totals
    assert (float(total.value), float(total.tolerance)) == (1200.5, 0.005)
    assert (total.period.first, total.period.last) == (date(2025, 4, 1), date(2025, 4, 30))
    assert total.where == {"country": "NO", "shop": "010"}


def period(label, fiscal_year="1"):
    return parse(f"fiscal_year: {fiscal_year}\ntargets: [{{metric: m, value: 1, period: {label}}}]").targets[0].period


@pytest.mark.parametrize(
    ("fiscal_year", "label", "first", "last"),
    [
        ("1", "2025-Q2", "2025-04-01", "2025-06-30"),
        ("{starts: April, named_by: start}", "FY2025-Q4", "2026-01-01", "2026-03-31"),
        ("{starts: 10월, named_by: end}", "FY2025", "2024-10-01", "2025-09-30"),
        ("Jul", "2023-11 to 2024-02", "2023-11-01", "2024-02-29"),
    ],
)
def test_periods_follow_the_fiscal_calendar(fiscal_year, label, first, last):
    found = period(label, fiscal_year)
    assert (str(found.first), str(found.last)) == (first, last)


DAYS = [date(2025, 1, 1) + timedelta(day) for day in range(151)]  # To Saturday 31 May.


@pytest.mark.parametrize(
    ("days", "label", "coverage"),
    [
        (DAYS, "2025-05", "whole"),
        (DAYS[:-1], "2025-05", "partial"),
        (DAYS[1:], "2025-Q1", "partial"),
        (DAYS, "2025-06", "none"),
        ([day for day in DAYS if day.weekday() < 5], "2025-05", "whole"),
        ([day for day in DAYS if day.month != 2], "2025-Q1", "partial"),
        ([day for day in DAYS if day.day == 1], "2025-05", "whole"),
        ([day for day in DAYS if day.day == 1], "2025-Q2", "partial"),
        ([date(2025, month, 1) for month in (1, 4, 7, 10)], "2025-Q4", "whole"),
        ([date(2025, month, 1) for month in (1, 4, 7, 10)], "2025-04", "partial"),
    ],
)
def test_a_period_is_whole_only_if_the_data_covers_it(days, label, coverage):
    assert period(label).coverage(days) == coverage


@pytest.mark.parametrize(
    "formula",
    [
        "sum(a) / 1.1",
        pytest.param("sum(a)" + " - sum(b) + count(*)" * 40, id="81 terms"),
        "sum(a) - 0.5 * sum(b)",
        "1 - sum(b) / nullif(sum(a), 0)",
        "100 * sum(a) FILTER (WHERE g = 'x') / count(b)",
        "count_if(g = 'x') / count(*)",
        "avg(a) FILTER (WHERE g = 'x') + 2",
    ],
)
def test_a_formula_split_into_rows_keeps_its_value_despite_blanks(formula):
    shape = shape_of(tree_of(formula))
    whole = {"amount": "sum({0})", "level": "avg({0})", "ratio": "sum({0}) / sum({1})"}[shape.kind]
    rows = "VALUES (10, 4, 'x'), (NULL, 3, 'x'), (7, NULL, 'y'), (5, 1, NULL)"
    query = f"SELECT {formula}, {whole.format(shape.top, shape.bottom)} FROM ({rows}) t(a, b, g)"
    direct, by_rows = duckdb.connect().execute(tree_of(query).sql("duckdb")).fetchone()
    assert float(by_rows) == pytest.approx(float(direct))


@pytest.mark.parametrize(
    "formula", ["count(DISTINCT a)", "sum(a ORDER BY b)", "median(a)", "sum(a) + 100", "sum(a) * sum(b)"]
)
def test_a_formula_that_cannot_be_split_is_known_as_such(formula):
    assert shape_of(tree_of(formula)) is None


def test_both_languages_have_every_sentence():
    assert entries("en", "company").keys() == entries("ko", "company").keys()
