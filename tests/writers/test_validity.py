from dataclasses import replace

import pytest
from writers.reading import faults, parts
from writers.sample import hostile_report, report

from factbound.reports.writers import FORMATS, write

REPORT = replace(report("ko"), calculations=hostile_report().calculations)


@pytest.mark.parametrize("format", ["docx", "pptx", "xlsx"])
def test_an_independent_validator_finds_nothing(format, tmp_path):
    assert faults(write(REPORT, format), tmp_path / f"report.{format}") == []


def test_a_charts_own_workbook_is_valid(tmp_path):
    book, *_ = parts(write(REPORT, "docx"), "word/embeddings/").values()
    assert faults(book, tmp_path / "chart.xlsx") == []


@pytest.mark.parametrize("format", FORMATS)
def test_the_same_document_gives_the_same_bytes(format):
    short = replace(REPORT, body=REPORT.body[:4])
    assert write(short, format) == write(short, format)
