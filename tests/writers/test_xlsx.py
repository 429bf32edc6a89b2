import io
from dataclasses import replace
from datetime import datetime

import openpyxl
from writers.sample import HOSTILE, hostile_report, report

from factbound.reports.document import Calculation, Chart
from factbound.reports.writers import write

ROWS = ((datetime(2025, 5, 1), "007", 0.214512345), (datetime(2025, 5, 2), "=A1", None))
CALCULATIONS = (
    Calculation(1, "total", "All sales", "SELECT 1", "sales.csv", "Replayed", ("Total",), (False,), ((1234.5,),)),
    Calculation(None, "days", "By day", "SELECT 2", "", "", ("Day", "Code", "Share"), (False, False, True), ROWS),
)
REPORT = replace(report("en"), calculations=CALCULATIONS)


def opened(document):
    return openpyxl.load_workbook(io.BytesIO(write(document, "xlsx")))


def test_each_fact_is_listed_with_its_value_or_a_link_to_its_values():
    book = opened(REPORT)
    total, days = book["Facts"][4:5]
    assert [cell.value for cell in total] == ["[1]", "total", "All sales", 1234.5, "SELECT 1", "sales.csv", "Replayed"]
    start = book["Values"][days[3].hyperlink.location.partition("!")[2]]
    assert start.value == "days"
    assert tuple(book["Values"].iter_rows(min_row=start.row + 3, max_row=start.row + 4, values_only=True)) == ROWS
    assert start.offset(3, 2).number_format.endswith("%")


def test_each_charts_data_is_there_unscaled():
    rows = [tuple(value for value in row if value is not None) for row in opened(REPORT)["Charts"].values]
    for chart in (block for block in REPORT.body if isinstance(block, Chart)):
        assert (chart.categories[0], *(series.values[0] for series in chart.series)) in rows


def test_hostile_text_stays_text():
    book = opened(hostile_report())
    assert book["Facts"]["E4"].value == HOSTILE.replace("\0", "")
    assert "f" not in {cell.data_type for sheet in book for row in sheet for cell in row}
