import io
import re
from dataclasses import replace

import docx
import pytest
from writers.reading import NAMESPACES, changed, needs, parts, saved, through_libreoffice
from writers.sample import chart, line, report, series

from factbound.errors import InputError
from factbound.reports.document import Paragraph, Table
from factbound.reports.edits import changes
from factbound.reports.writers import write
from factbound.reports.writers.docx.reading import read

ROWS = (("North", "1,200", "60%"), ("South", "500", "25%"), ("West", "300", "15%"))
BODY = (
    Paragraph(line("Sales in the three regions came to {1:2,000} units over the whole year.")),
    Paragraph(line("The weakest region sold {1:300} units, which is {1:15%} of all that was sold.")),
    Table(line("Regions"), ("Region", "Sales", "Share"), ROWS, (False, True, True), 1),
    chart("bar", "Orders", ("Tea", "Coffee"), series("Orders", [41, 77])),
    chart("waterfall", "Bridge", "ABC", series("Profit", [20, -5, 15]), totals=(0, 2)),
)
DOCUMENT = replace(report("en"), summary=(), body=BODY)
DATA = write(DOCUMENT, "docx")


def found_in(data, original=DATA):
    return list(changes(read(original), read(data)))


def replaced(old, new, part="word/document.xml", data=DATA):
    edited = changed(data, part, lambda xml: xml.replace(old, new, 1))
    assert read(edited) != read(data)
    return edited


def without(path):
    word = docx.Document(io.BytesIO(DATA))
    for node in word.element.xpath(path) or pytest.fail(f"Nothing matches {path}"):
        node.getparent().remove(node)
    return saved(word)


def retyped(words):
    word = docx.Document(io.BytesIO(DATA))
    next(paragraph for paragraph in word.paragraphs if "weakest" in paragraph.text).text = words
    return saved(word)


def test_a_changed_figure_is_named_even_without_its_tag():
    for data in (DATA, without("//w:tag")):
        (fault,) = found_in(replaced(">2,000<", ">2,500<", data=data))
        assert re.fullmatch(r"the figure fact_1\S+ \[1\] reads '2,500', and should read '2,000'.", fault)


def test_a_figure_typed_anew_is_named_only_if_it_differs():
    assert found_in(retyped("Our weakest region sold 300 units, or 15% of all that was sold.")) == []
    (fault,) = found_in(retyped("Our weakest region sold 900 units, or 15% of all that was sold."))
    assert fault.endswith("reads '900', and should read '300'.")


def test_a_changed_cell_is_named_though_a_row_above_it_is_gone():
    data = replaced(">500<", ">550<", data=without("//w:tr[.//w:t = 'North']"))
    assert found_in(data) == ["in “Table 1. Regions”, Sales, South reads '550', and should read '500'."]


def test_an_added_row_is_named():
    word = docx.Document(io.BytesIO(DATA))
    for cell, words in zip(word.tables[0].add_row().cells, ("East", "9", "1%"), strict=True):
        cell.text = words
    assert found_in(saved(word)) == ["in “Table 1. Regions”, the row 'East | 9 | 1%' is not the report's."]


def test_changed_chart_values_and_labels_are_named():
    first, second = parts(DATA, "word/charts/chart")
    data = replaced("<a:t>−5.0<", "<a:t>−3.0<", second, replaced("<c:v>77.0<", "<c:v>99<", first))
    assert found_in(data) == [
        "in “Figure 1. Orders”, Orders, Coffee reads '99', and should read '77'.",
        "in “Figure 2. Bridge”, the label '−3.0' is not the report's.",
    ]


@pytest.mark.parametrize(
    "path",
    ["//w:p[contains(., 'weakest')]", "(//w:sdt)[2]", "//w:tbl", "//w:tr/w:tc[2]", "(//w:p[.//w:drawing])[1]"],
    ids=["paragraph", "figure", "table", "column", "chart"],
)
def test_deleting_passes(path):
    assert found_in(without(path)) == []


def test_rewording_passes():
    assert found_in(replaced(">Share<", ">Part<", data=replaced("the whole year", "2025"))) == []


def test_figures_are_checked_after_the_hidden_list_is_removed():
    data = changed(replaced(">2,000<", ">2,500<"), "customXml/item1.xml", lambda _: "<other/>")
    assert len(found_in(data)) == 1


def test_a_file_from_another_draft_says_what_differs():
    (fault,) = found_in(write(replace(DOCUMENT, body=BODY[1:]), "docx"))
    assert f"lacks {BODY[0].text[1].address}." in fault


def test_a_damaged_file_is_refused():
    with pytest.raises(InputError, match="Render the report again"):
        read(b"not a zip")


@needs("soffice")
def test_a_save_in_libreoffice_passes_and_hides_no_change(tmp_path):
    original = write(report("ko"), "docx")
    word = docx.Document(io.BytesIO(original))
    word.element.xpath("//w:sdt")[0].find(".//w:t", NAMESPACES).text = "123"
    word.tables[-1].cell(1, 1).text = "456"
    data = through_libreoffice(saved(word), tmp_path, "docx").read_bytes()
    assert len(read(data).charts) == len(read(original).charts)
    assert [re.search("reads '(.*?)'|$", fault)[1] or fault for fault in found_in(data, original)] == ["123", "456"]
