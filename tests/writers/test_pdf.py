import re
import subprocess

import pytest
from writers.reading import needs
from writers.sample import hostile_report, report

from factbound.reports.document import Heading, plain
from factbound.reports.writers import write

pytestmark = needs("pdftotext", "pdfimages", "pdffonts")


def shown_by(*command, data):
    return subprocess.run(command, input=data, check=True, capture_output=True).stdout.decode()


def pages_of(data):
    return [
        re.sub(r"[\s\u200b\u2060]", "", page) for page in shown_by("pdftotext", "-raw", "-", "-", data=data).split("\f")
    ]


@pytest.mark.parametrize("lang", ["en", "ko"])
def test_the_contents_give_each_heading_its_true_page(lang):
    document = report(lang)
    pages = pages_of(write(document, "pdf"))
    listing = next(page for page in pages if "....." in page)
    for title in (plain(block.text).replace(" ", "") for block in document.body if isinstance(block, Heading)):
        number = int(re.search(re.escape(title) + r"\.+(\d+)", listing)[1])
        assert re.search(re.escape(title) + r"(?!\.\.)", pages[number - 1]), title


def test_a_short_finding_stays_on_the_page_of_its_exhibit():
    pages = pages_of(write(report("en"), "pdf"))
    assert [page.count("Thegapopened") for page in pages] == [
        len(re.findall(r"(Figure|Table)\d+\.", page)) for page in pages
    ]


def test_charts_are_vectors_fonts_are_the_installs_and_citations_are_links():
    data = write(report("ko"), "pdf")
    assert len(re.findall(r"\d image ", shown_by("pdfimages", "-list", "-", data=data))) == 1
    families = set(re.findall(r"\+([A-Za-z]+)", shown_by("pdffonts", "-", data=data)))
    assert families == {"SourceSansPro", "NotoSansCJKjp", "DejaVuSansMono"}
    assert re.search(rb"/Subtype ?/Link", data)


def test_hostile_text_stays_text():
    data = write(hostile_report(), "pdf")
    assert "#panic()*b*$x$\\http://x.invalid" in pages_of(data)[0]
    assert b"/URI" not in data
