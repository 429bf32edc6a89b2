import csv
import io
import json

import pytest

from factbound.errors import InputError

COLUMNS = {
    "money": (["$1,200.50", "-$3"], [1200.5, -3]),
    "won": (["₩12,000", "₩500"], [12000, 500]),
    "accounts": (["(1,030)", "25-"], [-1030, -25]),
    "european": (["1.234,5", "2\u00a0000,25"], [1234.5, 2000.25]),
    "share": (["12%", "5.5 %"], [0.12, 0.055]),
    "whole": (["12.0", "1e3"], [12, 1000]),
    "wide digits": (["１２．５", "3"], [12.5, 3]),
    "zip": (["00123", "45678"], ["00123", "45678"]),
    "long id": (["12345678901234567890", "1"], ["12345678901234567890", "1"]),
    "size": (["500ml", "250ml"], ["500ml", "250ml"]),
    "currencies": (["$5", "€6"], ["$5", "€6"]),
    "version": (["1.2.10", "1.3.11"], ["1.2.10", "1.3.11"]),
    "gaps": (["n/a", "4"], [None, 4]),
    "region": (["NA", "#N/A"], ["NA", None]),
    "withheld": (["[c]", "4"], [None, 4]),
    "provisional": (["1,204 p", "7*"], [1204, 7]),
    "formula": (['="007"', '="120"'], ["007", "120"]),
    "flag": (["TRUE", "false"], [True, False]),
    "us": (["1/2/25", "1/13/25"], ["2025-01-02", "2025-01-13"]),
    "uk": (["01/02/2025", "13/02/2025"], ["2025-02-01", "2025-02-13"]),
    "named": (["September 1st, 2024", "5-Jan-24"], ["2024-09-01", "2024-01-05"]),
    "korean": (["2025. 5. 1. 오후 3:05", "2025년 5월 2일 (금)"], ["2025-05-01T15:05:00", "2025-05-02T00:00:00"]),
    "zoned": (["2024-01-05T10:00:00+09:00", "2024-01-05 12:30 AM"], ["2024-01-05T10:00:00", "2024-01-05T00:30:00"]),
    "midnight": (["2024-01-05 00:00:00", "2024-01-06"], ["2024-01-05", "2024-01-06"]),
    "month": (["2024-01", "Feb 2024"], ["2024-01-01", "2024-02-01"]),
    "order date": (["45292", "45293"], ["2024-01-01", "2024-01-02"]),
    "ship_date": (["20240105", "20241231"], ["2024-01-05", "2024-12-31"]),
    "bad date": (["20240231", "20240105"], [20240231, 20240105]),
    "bad time": (["2024-01-05 25:61:00", "2024-01-06"], ["2024-01-05 25:61:00", "2024-01-06"]),
    "sales to date": (["45292", "45293"], [45292, 45293]),
}


def as_csv(rows, **style):
    text = io.StringIO()
    csv.writer(text, **style).writerows(rows)
    return text.getvalue()


def test_each_column_is_read_as_its_author_meant(table):
    rows, _ = table(as_csv([COLUMNS, *zip(*(cells for cells, _ in COLUMNS.values()), strict=True)]))
    found = {name: values for name, *values in zip(*rows, strict=True)}
    assert found == {name: values for name, (_, values) in COLUMNS.items()}


def test_an_ambiguous_date_needs_evidence_or_the_option(table, write):
    text = "day,qty\n1/2/2024,1\n3/4/2024,5\n"
    with pytest.raises(InputError, match=r"1/2/2024 in row 2.*--date-order"):
        table(text)
    assert table(text, date_order="dmy")[0][1][0] == "2024-02-01"
    assert table("day,due\n1/2/2024,1/20/2024\n")[0][1][0] == "2024-01-02"
    write(json.dumps([{"column_name": "Day", "column_desc": "Ordered (M/D/YYYY)"}]), "column_definitions.json")
    assert table(text)[0][1][0] == "2024-01-02"


def test_short_korean_dates_have_the_year_first(table):
    assert table("주문일,수량\n25.05.01,1\n25.05.13,2\n")[0][2][0] == "2025-05-13"


def test_dates_in_two_orders_are_refused(table):
    with pytest.raises(InputError, match="13/2/2024 in row 2 and 3/14/2024 in row 3"):
        table("day\n13/2/2024\n3/14/2024\n")


def test_an_ambiguous_decimal_mark_needs_evidence_or_the_option(table):
    with pytest.raises(InputError, match=r"1\.234 in row 2.*--decimal"):
        table("a;b\nx;1.234\n")
    assert table("a;b\nx;1.234\n", decimal="comma")[0][1] == ("x", 1234)
    assert table("a;b\n2,5;1.234\n")[0][1] == (2.5, 1234)


def test_a_remark_among_numbers_and_a_missing_code_are_warnings(table):
    rows, notes = table("name,qty\n" + "a,2\n" * 30 + "b,pending\nc,-999\n")
    assert rows[-2:] == [("b", None), ("c", -999)]
    assert notes["strays"].warning and notes["strays"].values["row"] == 32
    assert notes["missing_code"].warning and "-999" in notes["missing_code"].text()


def test_a_rare_lettered_code_keeps_the_column_as_text(table):
    assert table("invoice,qty\n" + "536365,1\n" * 40 + "C536379,2\n")[0][-1] == ("C536379", 2)


def test_labels_merge_but_ids_keep_their_case(table):
    rows, _ = table("city,video_id\nSeoul,aB\nSEOUL ,Ab\nSeoul,ab\nseoul.,AB\n")
    assert rows[1:] == [("Seoul", "aB"), ("Seoul", "Ab"), ("Seoul", "ab"), ("Seoul", "AB")]


def test_a_stray_amount_is_never_dropped_unless_the_user_says_so(table):
    text = "name,qty\n" + "a,2\n" * 30 + "b,1.2M\n"
    rows, notes = table(text)
    assert rows[-1] == ("b", "1.2M")
    assert notes["mixed"].warning and notes["mixed"].values["row"] == 32
    assert table(text, stray_cells="missing")[0][-2:] == [("a", 2), ("b", None)]


def test_money_keeps_its_cents(read):
    dataset = read("name,amount\nbig,9000000000000.01\n" + "a,0.07\nb,0.08\n" * 500)
    found = dataset.query("SELECT sum(amount), median(amount) FILTER (name <> 'big'), max(amount * amount) FROM t")
    assert found.rows == [(9000000000075.01, 0.075, pytest.approx(8.1e25))]
