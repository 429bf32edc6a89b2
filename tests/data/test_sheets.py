"""Sheets as statistics offices, banks and ERP systems lay them out."""

import random
from itertools import product

import pytest


def tables(dataset):
    return {table.name: dataset.query(f"FROM {table.name}").rows for table in dataset.profile.tables}


def test_a_statistics_sheet_keeps_only_its_smallest_areas(read):
    dataset = read(
        "Table 3: Population by area, 2020 to 2022\n\nArea,2020,2021,2022 [p]\n"
        "Mainland,9261,9423,9595\nUplands,6111,6233,6355\nNorth,2701,2763,2805\nSouth,3410,3470,3550 [r]\n"
        "Coast,3150,3190,3240\nIsles,[x],12,14\n\nSource: census\n"
    )
    found = tables(dataset)
    assert [row[0] for row in found["t"]] == ["North", "South", "Coast", "Isles"]
    assert found["t_by_period"][3:6] == [("South", f"{2020 + n}-01-01", v) for n, v in enumerate([3410, 3470, 3550])]
    assert dataset.profile.tables[1].long_form_of == "t"


def test_total_as_a_category_is_left_out_in_any_order(read):
    draw = random.Random(1)
    people = {key: draw.randrange(100, 999) for key in product("ABC", "MF", (2021, 2022))}
    lines = [
        f"{area},{sex},{year},"
        f"{sum(n for (a, s, y), n in people.items() if area in ('전국', a) and sex in ('Total', s) and y == year)}"
        for area, sex, year in product(["전국", *"ABC"], ["Total", *"MF"], (2021, 2022))
    ]
    draw.shuffle(lines)
    found = tables(read("\n".join(["Area,Sex,Year,People", *lines])))["t"]
    assert {row[:3]: row[3] for row in found} == people


@pytest.mark.parametrize(
    ("text", "amounts"),
    [
        ("시도,인구\n전국,6011\n서울,3000\n부산,2000\n세종,1010\n", [3000, 2000, 1010]),
        (
            "부서,품목,금액\n영업,a,100\n영업,b,250\n영업부계,,350\n관리,a,70\n소    계,,70\n합    계,,420\n",
            [100, 250, 70],
        ),
        (
            "날짜,적요,금액\n2024-01-03,매출,10\n2024-01-09,매출,3\n,[월 계],13\n,[누 계],13\n"
            "2024-02-03,매출,20\n2024-02-05,매출,1\n,[월 계],21\n,[누   계],34\n",
            [10, 3, 20, 1],
        ),
        ("품목,금액\n볼펜,10\n공책,20\n시계,30\n가방,7\n", [10, 20, 30, 7]),
        (
            "brand,year,sales\nTotal,2021,5\nBP,2021,3\nEni,2021,9\nTotal,2022,6\nBP,2022,4\nEni,2022,8\n",
            [5, 3, 9, 6, 4, 8],
        ),
        ("shop,qty,cost\na,1234,8638\nb,2111,14777\nc,3345,23415\nd,5,35\n", [8638, 14777, 23415, 35]),
        (
            "Account,Main\nNumber,12345678\nFrom,2024-03-01\n\nDate,Details,Paid\n"
            "13/03/2024,TOTAL FITNESS,30.00\n16/03/2024,Shop,12.45\n,Totals,42.45\n",
            [30, 12.45],
        ),
        ("Sales\nshop,qty\na,1\nb,2\n\nSales\nshop,qty\nc,7\nd,4\n", [1, 2, 7, 4]),
    ],
)
def test_each_amount_is_counted_once(read, text, amounts):
    (rows,) = tables(read(text)).values()
    assert [row[-1] for row in rows] == amounts


@pytest.mark.parametrize(
    "text",
    [
        "Sales\nRegion,Revenue\nEast,10\nWest,20\nNorth,40\nTotal,70\n\nSource: till\n\nItem,Cost\nRent,5\nPower,6\n",
        "Item,Cost\nRent,5\nPower,6\n\n\nSales\nRegion,Revenue\nEast,10\nWest,20\nNorth,40\n",
        "2023\nName,Sum paid\nEast,10\nWest,20\nNorth,40\n\n2024\nName,Sum paid\nRent,5\nPower,6\n",
        "Region,Revenue,,Item,Cost\nEast,10,,Rent,5\nWest,20,,Power,6\nNorth,40,,,\n",
    ],
)
def test_tables_on_one_sheet_are_read_apart(read, text):
    assert tables(read(text)) == {"t": [("East", 10), ("West", 20), ("North", 40)], "t_2": [("Rent", 5), ("Power", 6)]}


def test_an_empty_column_or_row_does_not_split_one_table(read):
    text = "Region,Units,,Manager code,Cost\nEast,10,,a,5\n\nWest,20,,b,6\nNorth,1,,c,3\n"
    assert list(tables(read(text))) == ["t"]


def test_labels_of_a_pivot_table_reach_down_their_groups(table):
    rows, notes = table("Region,City,Sales\nEast,A,10\n,B,20\n,C,5\nWest,D,7\n,E,8\nGrand Total,,50\n")
    assert [row[0] for row in rows[1:]] == ["East", "East", "East", "West", "West"]
    assert "outline" in notes
    assert table("Region,City,Sales\nEast,A,10\n,B,20\nEast,C,5\n,D,7\n")[0][2][0] is None


@pytest.mark.parametrize(
    ("header", "periods"),
    [
        ("2021,2022,2023", ["2021-01-01", "2022-01-01", "2023-01-01"]),
        ("Q3 2023,Q4 2023,Q1 2024", ["2023-07-01", "2023-10-01", "2024-01-01"]),
        ("Nov-23,Dec-23,Jan-24", ["2023-11-01", "2023-12-01", "2024-01-01"]),
        ("2024년 1월,2024년 2월,2024년 10월", ["2024-01-01", "2024-02-01", "2024-10-01"]),
        ("2024.08,2024.09,2024.10", ["2024-08-01", "2024-09-01", "2024-10-01"]),
        ("1/2/24,1/9/24,1/16/24", ["2024-01-02", "2024-01-09", "2024-01-16"]),
        ("2/1/24,9/1/24,16/1/24", ["2024-01-02", "2024-01-09", "2024-01-16"]),
        ("1/1/24,2/1/24,3/1/24", ["2024-01-01", "2024-02-01", "2024-03-01"]),
        ("01/01/2024,01/02/2024,01/03/2024", ["2024-01-01", "2024-02-01", "2024-03-01"]),
        ("Jan,Feb,March", [1, 2, 3]),
    ],
)
def test_periods_across_columns_become_a_time_series(read, header, periods):
    found = tables(read(f"item,{header},Total\nTea,4,5,7,16\n"))
    assert found["t_by_period"] == [("Tea", period, n) for period, n in zip(periods, [4, 5, 7], strict=True)]


def test_each_measure_of_a_period_has_its_column_and_people_stay_hidden(read):
    dataset = read("Email,2021,,2022,,2023,\n,In,Out,In,Out,In,Out\nann@example.com,1,2,3,4,5,6\n")
    result = dataset.query("FROM t_by_period")
    assert result.columns == ["Email", "period", "In", "Out"]
    assert [row[2:] for row in result.rows] == [(1, 2), (3, 4), (5, 6)]
    assert "@" not in result.rows[0][0] and dataset.profile.tables[1].columns[0].personal


def test_a_table_with_every_other_row_empty_is_one_table(read):
    dataset = read("item,qty,shop\n\n" + "".join(f"Tea,{qty},East\n\n" for qty in (5, 7, 2024, 9, 4)))
    assert [table.rows for table in dataset.profile.tables] == [5]
