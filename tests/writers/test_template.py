import io
import shutil

import docx
import openpyxl
import pytest
from docx.shared import Pt
from writers.reading import changed, faults, in_body, parts, select
from writers.sample import LOGO, company_file, report

import factbound
from factbound.errors import InputError
from factbound.reports.templates import read_template
from factbound.reports.writers import write

COMPANY = company_file()


def footer_of(path):
    return docx.Document(path).sections[0].footer.paragraphs[0].text


def test_the_report_takes_styles_header_footer_and_page():
    data = write(report("en"), "docx", company_file(margin=110))
    word = docx.Document(io.BytesIO(data))
    (page,) = word.sections
    assert str(word.styles["Heading 1"].font.color.rgb) == str(word.styles["Key Figure"].font.color.rgb) == "990022"
    assert [part.blob for part in page.header.part.related_parts.values()] == [LOGO]
    assert footer_of(io.BytesIO(data)) == "Acme confidential"
    assert "Sample text" not in [paragraph.text for paragraph in word.paragraphs]
    assert max(shape.width for shape in word.inline_shapes) == page.page_width - 2 * Pt(110)


def test_it_adds_no_fault_to_those_of_the_template(tmp_path):
    found = faults(write(report("ko"), "docx", COMPANY), tmp_path / "report.docx")
    assert set(found) <= set(faults(COMPANY, tmp_path / "company.docx"))


def test_styles_are_matched_by_name_since_word_translates_their_ids():
    korean = changed(
        COMPANY, "word/styles.xml", lambda xml: xml.replace('"Heading1"', '"1&amp;"').replace('"Quote" ', '"Note" ')
    )
    data = write(report("ko"), "docx", korean)
    identities = select(parts(data)["word/styles.xml"], "//@w:styleId")
    assert "1&" in (used := set(in_body(data, "//w:pStyle/@w:val")))
    assert used <= set(identities) and len(identities) == len(set(identities))


@pytest.mark.parametrize(
    "content",
    [
        b"",
        write(report("en"), "xlsx"),
        changed(COMPANY, "word/styles.xml", lambda xml: xml[:-20]),
        changed(COMPANY, "word/_rels/header1.xml.rels", lambda xml: xml.replace("image1", "missing")),
        company_file(margin=250),
        changed(COMPANY, "word/document.xml", lambda xml: xml.replace('w:w="12240"', 'w:w="nan"')),
        changed(COMPANY, "word/document.xml", lambda xml: xml.replace("w:", "x:").replace("xmlns:w=", "xmlns:x=")),
    ],
    ids=["empty", "workbook", "broken styles", "lost logo", "no room", "no width", "other prefix"],
)
def test_a_bad_template_is_refused(content, tmp_path):
    (tmp_path / "bad.docx").write_bytes(content)
    with pytest.raises(InputError, match="The template"):
        read_template(tmp_path / "bad.docx")


def test_a_missing_template_stops_a_run_before_any_work(shop, tmp_path):
    with pytest.raises(InputError, match="cannot be read"):
        factbound.report(shop, out=tmp_path / "run", template=tmp_path / "none.docx")
    assert not (tmp_path / "run").exists()


def test_a_run_keeps_its_template_and_its_workbook_lists_the_whole_ledger(shop, tmp_path):
    template, run, later = tmp_path / "company" / "style.docx", tmp_path / "run", tmp_path / "later"
    template.parent.mkdir()
    template.write_bytes(COMPANY)
    factbound.report(shop, out=run, template=template, formats=["docx", "xlsx"])
    shutil.rmtree(template.parent)
    factbound.refresh(run, shop, out=later)
    assert footer_of(run / "report.docx") == footer_of(later / "report.docx") == "Acme confidential"
    verification = factbound.verify(run)
    assert verification.ok
    assert openpyxl.load_workbook(run / "report.xlsx")["Facts"].max_row - 3 == verification.facts
