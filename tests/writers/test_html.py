import subprocess

from lxml import html
from writers.reading import needs
from writers.sample import HOSTILE, hostile_report, report

from factbound.reports.document import Chart
from factbound.reports.writers import write

CHROMIUM_FLAGS = (
    "--headless --no-sandbox --disable-gpu --disable-background-networking --disable-component-update --disable-sync "
    "--no-first-run --allow-file-access-from-files --dump-dom"
)
# A second page does the clicking, since the report's policy lets no other script into it.
CLICKER = """<iframe src="report.html" onload="
  const page = this.contentDocument;
  page.querySelector('.cited').click();
  const style = this.contentWindow.getComputedStyle(page.querySelector('.tiles'));
  document.body.textContent = style.display + page.querySelector('dialog[open]').textContent;
"></iframe>"""


def page(document):
    return html.fromstring(write(document, "html"))


def test_the_page_is_self_contained_and_every_link_has_its_target():
    tree = page(report("ko"))
    targets = {f"#{identity}" for identity in tree.xpath("//@id")}
    assert all(link in targets or link.startswith("data:") for link in tree.xpath("//@href | //@src"))
    assert tree.xpath("//meta[@http-equiv='Content-Security-Policy']/@content")[0].startswith("default-src 'none'")
    assert (tree.get("lang"), tree.findtext(".//nav/h2")) == ("ko", "목차")


def test_each_chart_is_drawn_and_described_for_wide_and_narrow_screens():
    document = report("en")
    described = [block.alt_text for block in document.body if isinstance(block, Chart)]
    for screen in ("wide", "narrow"):
        assert page(document).xpath(f"//svg[@class='{screen}']/@aria-label") == described


def test_hostile_text_stays_text():
    tree = page(hostile_report())
    assert len(tree.xpath("//script")) == 1
    assert not tree.xpath("//img | //@onerror")
    assert tree.findtext(".//pre") == tree.findtext(".//td") == HOSTILE.replace("\0", "")


@needs("chromium")
def test_a_click_on_a_figure_shows_its_evidence(tmp_path):
    document = report("en")
    (tmp_path / "report.html").write_bytes(write(document, "html"))
    (tmp_path / "click.html").write_text(CLICKER)
    command = ["chromium", *CHROMIUM_FLAGS.split(), f"--user-data-dir={tmp_path / 'profile'}", tmp_path / "click.html"]
    shown = html.fromstring(subprocess.run(command, check=True, capture_output=True, timeout=60).stdout).text_content()
    evidence = document.evidence[0]
    assert shown.startswith("grid")
    assert all(text in shown for text in (evidence.fact_id, evidence.formula, evidence.source, evidence.checks))


def test_the_keyboard_reaches_all_cited_evidence_by_its_marks():
    tree = page(report("en"))
    assert set(tree.xpath("//a[@class='cited']/@href")) <= set(tree.xpath("//a[@class='mark'][not(@tabindex)]/@href"))
    assert all(table.get("tabindex") == "0" and table.get("aria-label") for table in tree.find_class("scroll"))
