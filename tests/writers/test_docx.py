import io
import subprocess
from dataclasses import replace

import docx
import openpyxl
import pytest
from lxml import etree
from writers.reading import NAMESPACES, in_body, needs, parts, select, through_libreoffice
from writers.sample import HOSTILE, chart, hostile_report, line, report, series

from factbound.catalogue import entries
from factbound.errors import InputError
from factbound.reports.document import Chart, Heading, Items, KeyFigures, Paragraph, Table, plain
from factbound.reports.writers import write
from factbound.reports.writers.docx.reading import read

REPORT = report("en")
DATA = write(REPORT, "docx")


def only(*blocks):
    return write(replace(REPORT, summary=(), body=blocks), "docx")


def lines_of(block):
    match block:
        case Heading() | Paragraph():
            return [block.text]
        case Items():
            return block.items
        case KeyFigures():
            return [text for figure in block.figures for text in (figure.label, figure.value, figure.note)]
    return [block.caption]


def cited(document):
    blocks = document.summary + document.body + document.appendix
    spans = [span for block in blocks for text in lines_of(block) for span in text]
    return [(span.citation, span.address, span.text) for span in spans if span.citation]


def docx_figures(data):
    content = read(data)
    return [(*address, content.figures[place]) for place, address in enumerate(content.addresses)]


def test_an_unknown_format_is_refused_with_the_choices():
    with pytest.raises(InputError, match="docx, html"):
        write(REPORT, "../odt")


def test_both_languages_have_the_same_words():
    assert entries("en", "writers").keys() == entries("ko", "writers").keys()


def test_a_korean_report_has_korean_properties_and_captions():
    document = report("ko")
    word = docx.Document(io.BytesIO(write(document, "docx")))
    assert (word.core_properties.title, word.core_properties.language) == (plain(document.title), "ko-KR")
    captions = [paragraph.text for paragraph in word.paragraphs if paragraph.style.name == "Caption"]
    assert captions[1] == "그림 2. 일별 주문 수[2]"
    assert "표 2. 매장별 실적[1]" in captions


def test_every_link_and_style_has_its_target():
    assert set(in_body(DATA, "//w:hyperlink/@w:anchor")) <= set(in_body(DATA, "//w:bookmarkStart/@w:name"))
    used = in_body(DATA, "//w:pStyle/@w:val | //w:rStyle/@w:val | //w:tblStyle/@w:val")
    assert set(used) <= set(select(parts(DATA)["word/styles.xml"], "//@w:styleId"))


def test_a_very_short_report_has_no_contents():
    toc = "//w:instrText[contains(., 'TOC')]"
    assert len(in_body(DATA, toc)) == 1
    assert not in_body(only(*REPORT.body[:4]), toc)


def test_each_chart_is_native_and_described_and_its_workbook_holds_its_data():
    charts = [block for block in REPORT.body if isinstance(block, Chart)]
    assert in_body(DATA, "//wp:inline[.//c:chart]/wp:docPr/@descr") == [block.alt_text for block in charts]
    assert len(parts(DATA, "word/media/")) == 1
    spaces, books = parts(DATA, "word/charts/chart").values(), parts(DATA, "word/embeddings/").values()
    for block, space, book in zip(charts, spaces, books, strict=True):
        sheet = openpyxl.load_workbook(io.BytesIO(book)).active
        assert tuple(cell.value for cell in sheet["A"][1:]) == block.categories
        for reference in select(space, "//c:numRef"):
            cells = sheet[reference.findtext("c:f", namespaces=NAMESPACES).split("!")[1].replace("$", "")]
            drawn = [float(value) for value in reference.xpath(".//c:v/text()", namespaces=NAMESPACES)]
            assert [cell.value for (cell,) in cells if cell.value is not None] == drawn


def test_a_data_label_follows_its_cell_only_where_a_format_gives_the_same_words():
    values = replace(series("Sales", [1234.5, -0.25, 2.5, 7]), labels=("₩1,234.5", "−25%", "2", "seven"))
    (space,) = parts(only(chart("bar", "Sales", "ABCD", values)), "word/charts/chart").values()
    assert select(space, "//c:dLbl/c:numFmt/@formatCode") == ['"₩"#,##0.0;"−₩"#,##0.0', '#,##0%;"−"#,##0%']
    assert select(space, "//c:dLbl/c:tx//text()") == ["2", "seven"]


def test_a_wide_table_fits_the_page_with_a_repeating_header_and_numbers_on_the_right():
    data = only(
        Table(line("Wide"), ("Store", *"ABCDEFGHIJKL"), (("North", *["1,234,567"] * 12),) * 60, (False, *[True] * 12))
    )
    word = docx.Document(io.BytesIO(data))
    (table,), (page,) = word.tables, word.sections
    room = page.page_width - page.left_margin - page.right_margin
    assert sum(column.width for column in table.columns) == pytest.approx(room, rel=0.002)
    assert len(in_body(data, "//w:tr[1]//w:tblHeader")) == 1
    assert table.cell(1, 1).paragraphs[0].style.paragraph_format.alignment.name == "RIGHT"


def test_hostile_text_stays_text():
    data = write(hostile_report(), "docx")
    for name, content in parts(data).items():
        if name.endswith((".xml", ".rels")):
            assert not etree.fromstring(content).xpath("//*[local-name() = 'script'] | //@TargetMode")
    assert {code.split()[0] for code in in_body(data, "//w:instrText/text()")} == {"SEQ", "TOC", "PAGEREF"}
    assert docx_figures(data)[0] == (1, HOSTILE, HOSTILE.replace("\0", ""))
    for book in parts(data, "word/embeddings/").values():
        sheet = openpyxl.load_workbook(io.BytesIO(book)).active
        assert sheet["A2"].value.startswith("=")
        assert "f" not in {cell.data_type for row in sheet for cell in row}


def test_every_cited_figure_is_read_back_in_order():
    assert docx_figures(DATA) == cited(REPORT)


@needs("soffice", "pdftotext")
def test_the_contents_give_the_pages_that_libreoffice_finds(tmp_path):
    pdf = through_libreoffice(DATA, tmp_path, "pdf")
    pages = subprocess.run(["pdftotext", "-raw", pdf, "-"], check=True, capture_output=True).stdout.decode().split("\f")
    listed = in_body(DATA, "//w:hyperlink[starts-with(@w:anchor, '_Toc')]")
    assert len(listed) == sum(isinstance(block, Heading) for block in REPORT.body + REPORT.appendix)
    for entry in listed:
        title, page = entry.xpath(".//w:t/text()", namespaces=NAMESPACES)
        found = next(number for number, text in enumerate(pages[1:], 2) if title in text)
        assert abs(found - int(page)) <= 1, title


def test_only_a_short_finding_is_kept_with_its_exhibit():
    heading, finding, exhibit = REPORT.body[1:4]
    long = Paragraph(finding.text * 9)
    data = only(heading, finding, finding, exhibit, finding, exhibit, heading, long, exhibit)
    paragraphs = in_body(data, "//w:pPr[w:pStyle/@w:val = 'BodyText']")[:4]
    assert [found.find("w:keepNext", NAMESPACES) is not None for found in paragraphs] == [True, True, False, False]


def test_a_long_formula_shows_its_opening_and_where_the_rest_is():
    evidence = replace(REPORT.evidence[0], formula="SELECT " + "amount + " * 200 + "ending")
    data = write(replace(REPORT, evidence=(evidence,)), "docx")
    opening, pointer = in_body(data, "//w:p[.//w:pStyle/@w:val = 'Formula']//w:t/text()")
    assert evidence.formula.startswith(opening.removesuffix("…")) and "ending" not in opening
    assert "calculation_metadata.json" in pointer
