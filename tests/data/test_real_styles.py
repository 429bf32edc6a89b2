"""Files in the styles of statistics offices, banks and accounting systems."""

import json
import struct
import zipfile

import pytest

from factbound.data.definitions import Definitions
from factbound.data.formats.workbook import _inspect_archive
from factbound.data.staging import Origin

COLUMNS = {
    "flagged": (["1,234p", "56r", "7¹"], [1234, 56, 7]),
    "screen": (["720p", "1080p", "480p"], ["720p", "1080p", "480p"]),
    "pence": (["£1.20", "£2", "50p"], ["£1.20", "£2", "50p"]),
    "statement": (["100.50 CR", "30 DR", "5Dr"], [100.5, -30, -5]),
    "bill": (["100", "30 CR", "5"], [100, -30, 5]),
    "crore": (["12 Cr", "3 Cr", "4 Cr"], ["12 Cr", "3 Cr", "4 Cr"]),
    "change": (["▲120", "▼20", "0"], [120, -20, 0]),
    "no cents": (["15,-", "1.200,-", "3,50"], [15, 1200, 3.5]),
    "signs": (["(-)100", "△ 50", "3"], [-100, -50, 3]),
    "growth": (["(1.0)%", "(2.5%)", "5%"], [-0.01, -0.025, 0.05]),
    "year": (["2009/10", "2010/11", "2011/12"], ["2009/10", "2010/11", "2011/12"]),
    "month": (["Jan-24", "Feb-24", "Mar-24"], ["2024-01-01", "2024-02-01", "2024-03-01"]),
    "기간": (["2024.09", "2024.1", "2024.11"], ["2024-09-01", "2024-10-01", "2024-11-01"]),
    "price": (["2024.09", "2024.1", "2024.11"], [2024.09, 2024.1, 2024.11]),
    "due date": (["45658", "2025-01-05", "45659"], ["2025-01-01", "2025-01-05", "2025-01-02"]),
    "zones": (
        ["2025-01-01T23:00:00Z", "2025-01-02T07:00:00+09:00", "2025-01-01 18:00:00-0530"],
        ["2025-01-01T23:00:00", "2025-01-01T22:00:00", "2025-01-01T23:30:00"],
    ),
    "summer time": (
        ["2025-01-01T23:00:00-05:00", "2025-07-01T23:00:00-04:00", "2025-07-02T01:00:00-04:00"],
        ["2025-01-01T23:00:00", "2025-07-01T23:00:00", "2025-07-02T01:00:00"],
    ),
}
PERSONAL = {
    "성 명": ("홍길동", "독고탁", "김 철수"),
    "결재": ("최영호 부장", "정수진 과장", "남궁민 대리"),
    "Reports To": ("Raj Patel", "Olga Quartz", "Raj Patel"),
    "Name": ("Chidi Adeyemi", "Oksana Bondar", "Thandiwe Dlamini"),
    "First": ("Chidi", "Oksana", "Thandiwe"),
    "Last": ("Adeyemi", "Bondar", "Dlamini"),
    "a": ("john smith", "JONES/MARY", "david lee"),
    "b": ("9001011234567", "9202022234567", "8503031234567"),
    "c": ("378282246310005", "371449635398431", "378734493671000"),
    "d": ("12 Oak Street, Leeds", "7 Mill Rd", "서울 마포구 월드컵로 1"),
    "e": ("07700 900123", "07700 900456", "06 12 34 56 78"),
    "Home Address": ("Hauptstr. 5", "3 rue Haute", "Via Roma 9"),
    "DOB": ("1980-03-14", "1991-07-21", "1975-11-30"),
    "생년월일": ("900101", "850505", "771231"),
    "H.P": ("1012345678", "1022223333", "1099998888"),
    "IP": ("203.0.113.5", "203.0.113.6", "203.0.113.7"),
}
NOT_PERSONAL = {
    "Customer Name": ("Acme Corp", "Globex Ltd", "(주)한빛"),
    "Store Address": ("1 High Street", "2 Low Road", "3 Park Lane"),
    "Brand": ("Paul Smith", "Calvin Klein", "Tom Ford"),
    "code": ("8801234567893", "8801234567909", "8801234567916"),
    "millis": ("1704061200000", "1704061260000", "1704061320000"),
    "Mobile": ("15000000", "25000000", "31000000"),
    "Birthday": ("5", "7", "12"),
    "곳": ("김해시", "김제시", "강남구"),
}


def side_by_side(columns):
    return "\n".join("\t".join(row) for row in [columns, *zip(*columns.values(), strict=True)])


def test_marked_numbers_and_periods_are_read_as_meant(table):
    rows, notes = table(side_by_side({name: cells for name, (cells, _) in COLUMNS.items()}))
    assert {name: values for name, *values in zip(*rows, strict=True)} == {n: v for n, (_, v) in COLUMNS.items()}
    assert notes["utc"].values["columns"] == "zones" and "minus_mark" in notes


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("area,n\nTotal (1),1001\nA,333\nB,334\nC,333\n", [333, 334, 333]),
        ("area,n\n전국 (0000000000),35\n서울 (11),10\n부산 (26),25\n", [10, 25]),
        ("area,n\nA,10\nB,25\nSubtotaal,35\nC,7\nTotal/Average,42\n", [10, 25, 7]),
        ("area,n\nHealth,100\nof which: wards,60\nRoads,80\nTotal,180\n", [100, 80]),
        ("area,n\nof which: wards,60\nof which: clinics,25\n", [60, 25]),
        ("계정,금액\nⅠ.유동자산,35\n현금,10\n예금,25\nⅡ.비유동자산,7\n토지,3\n건물,4\n자산총계,42\n", [10, 25, 3, 4]),
        ("firm,land,n\nShell,NL,100\nBP,UK,200\nTotal,FR,300\nEni,IT,50\n", [100, 200, 300, 50]),
    ],
)
def test_each_amount_is_counted_once(table, text, amounts):
    assert [row[-1] for row in table(text)[0][1:]] == amounts


def test_a_header_may_name_only_the_numbers(table):
    assert table("Acme\n\n,Amount\nRent,3\nPower,5\n")[0] == [("column_1", "Amount"), ("Rent", 3), ("Power", 5)]


@pytest.mark.parametrize("header", ["2009 [note 1],2010r,2011p", "2009/10,2010/11,2011/12"])
def test_flagged_and_financial_years_become_a_time_series(read, header):
    found = read(f"item,{header}\nTea,4,5,7\n").query("SELECT year(period), value FROM t_by_period")
    assert found.rows == [(2009, 4), (2010, 5), (2011, 7)]


@pytest.mark.parametrize(
    "document",
    [
        {"columns": ["city", "n"], "index": [0, 1], "data": [["Ulm", 3], ["Bonn", 4]]},
        [{"page": 1}, [{"city": "Ulm", "n": 3}, {"city": "Bonn", "n": 4}]],
    ],
)
def test_wrapped_records_are_found(write, open_files, document):
    assert open_files(write(json.dumps(document), "t.json")).query("FROM t").rows == [("Ulm", 3), ("Bonn", 4)]


def test_rows_merged_in_a_binary_workbook_give_a_warning(tmp_path):
    file = tmp_path / "t.xlsb"
    down, across = (b"\xb0\x01\x10" + struct.pack("<4I", *corners) for corners in [(1, 10, 0, 0), (0, 0, 1, 2)])
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("xl/worksheets/sheet1.bin", down + across)
    (found,) = _inspect_archive(Origin(file, Definitions(file, None)))
    assert (found.key, found.values["count"], found.warning) == ("merges_unread", 1, True)


def test_people_are_told_from_things_under_unusual_headers(read):
    dataset = read(side_by_side(PERSONAL | NOT_PERSONAL))
    assert [column.name for column in dataset.profile.tables[0].columns if column.personal] == list(PERSONAL)
    first = dataset.query("FROM t").rows[0]
    assert list(map(str, first[len(PERSONAL) :])) == [cells[0] for cells in NOT_PERSONAL.values()]


def test_names_in_text_are_hidden_without_a_column_of_names(read):
    memos = [
        "Called Mr. Okoro today",
        "정수진 고객님 환불",
        "ZELLE JOHN SMITH",
        "Met with Sarah Quartz",
        "김민수",
        "박지훈",
    ]
    others = ["스타벅스", "서대문 대리점", "Victoria Station"]
    dataset = read("memo,n\n" + "".join(f"{memo},1\n" for memo in memos + others))
    shown = [memo for (memo,) in dataset.query("SELECT memo FROM t").rows]
    assert [memo for memo in shown if "person_" not in memo] == others
    assert list(map(dataset.pseudonyms.reveal, shown)) == memos + others


def test_a_name_is_the_same_person_in_either_order(read):
    dataset = read(
        'Full Name,memo\n"Quartz, Zebulon",ask Oksana Bondar\nOksana Bondar,"Zebulon Quartz; Bondar, Oksana"\n'
    )
    (zebulon, _), (oksana, memo) = dataset.query("FROM t").rows
    assert memo == f"{zebulon}; {oksana}"
    assert dataset.pseudonyms.hide("Zebulon Quartz and Bondar, Oksana") == f"{zebulon} and {oksana}"


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("years", [1, 2])
def test_profits_worked_out_from_other_lines_are_left_out(table, sign, years):
    lines = [
        ("Revenue", 9_100, 9_870),
        ("Cost of sales", sign * 4_020, sign * 4_415),
        ("Gross Profit", 5_080, 5_455),
        ("Wages", sign * 1_730, sign * 1_812),
        ("Rent", sign * 640, sign * 655),
        ("Operating income", 2_710, 2_988),
        ("Net interest received", 37, 41),
        ("Tax", sign * 590, sign * 633),
        ("Net Income", 2_157, 2_396),
    ]
    text = "".join(",".join(map(str, line[: years + 1])) + "\n" for line in [("Line", "Actual", "Plan"), *lines])
    rows, notes = table(text)
    assert [row[0] for row in rows[1:]] == ["Revenue", "Cost of sales", "Wages", "Rent", "Net interest received", "Tax"]
    assert notes["profit_many"].values["rows"] == "4, 7, 10"


@pytest.mark.parametrize("label", ["Non-profit", "Not for profit", "Profit First", "Army Surplus Jacket"])
def test_a_label_that_only_holds_a_word_for_profit_stays(table, label):
    assert (label, 20) in table(f"Name,Count\nNorth,12\nSouth,8\n{label},20\nWest,7\n")[0]


@pytest.mark.parametrize(
    "label", ["Profit/(loss) for the year", "3. Adjusted EBITDA", "Net cash from operations", "Income before tax"]
)
def test_a_profit_is_known_in_a_longer_label(table, label):
    assert len(table(f"Line,Actual\nSales,912\nCosts,408\n{label},504\n")[0]) == 3


def test_rows_of_a_category_called_profit_stay_though_some_add_up(table):
    trades = ["Loss,2", "Loss,1", "Profit,3", "Loss,4", "Profit,90", "Loss,5"]
    assert len(table("\n".join(["Outcome,Points", *trades]))[0]) == 7


def test_a_profit_that_other_lines_do_not_explain_stays(table):
    rows, _ = table("Measure,Value\nRevenue,900\nStaff,12\nNet Income,140\nNet Promoter Score,41\n")
    assert len(rows) == 5
