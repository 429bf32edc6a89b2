import io
from dataclasses import replace

import pptx
from writers.reading import parts
from writers.sample import HOSTILE, awkward_charts, hostile_report, line, report

from factbound.reports.document import Chart, Heading, Items, Paragraph, Table, plain
from factbound.reports.writers import write

REPORT = report("en")


def slides(document):
    return list(pptx.Presentation(io.BytesIO(write(document, "pptx"))).slides)


def words(*shown):
    return "\n".join(shape.text_frame.text for slide in shown for shape in slide.shapes if shape.has_text_frame)


def only(*blocks):
    return slides(replace(REPORT, summary=(), body=(Heading(1, line("Finding")), *blocks), appendix=()))[1:]


def test_the_deck_has_a_cover_a_summary_a_slide_for_each_finding_and_the_checks():
    cover, summary, *rest = slides(REPORT)
    assert cover.shapes.title.text == plain(REPORT.title)
    assert "Stock more fruit" in words(summary)
    findings = [plain(block.text) for block in REPORT.body if isinstance(block, Heading) and block.level == 2]
    assert [slide.shapes.title.text for slide in rest if slide.slide_layout.name == "Finding"] == findings
    assert "Every formula was run again" in words(rest[-1])


def test_charts_are_native_and_fill_a_placeholder():
    frames = [shape for slide in slides(REPORT) for shape in slide.placeholders if shape.has_chart]
    charts = [block for block in REPORT.body if isinstance(block, Chart)]
    assert len(frames) == len(charts)
    first = charts[0]
    assert list(frames[0].chart.series[0].values) == [value / first.scale.divisor for value in first.series[0].values]


def test_long_text_goes_on_to_further_slides_and_loses_nothing():
    sentences = [f"Sentence {number} says rather a lot about the U.S. market, at some length." for number in range(30)]
    shown = only(Paragraph(line(" ".join(sentences))), awkward_charts()[0])
    assert [text for text in words(*shown).split("\n") if "market" in text] == sentences
    assert shown[1].shapes.title.text == "Finding (continued)"


def test_numbering_carries_on_over_slides():
    first, second, *_ = only(Items((line("Do this."),) * 20, "actions"))
    before = len(first.element.xpath("//a:buAutoNum"))
    assert set(second.element.xpath("//a:buAutoNum/@startAt")) == {str(before + 1)}


def test_every_exhibit_stays_above_the_footer_and_a_cut_table_says_so():
    long = Table(line("Long"), ("Store", "Sales"), (("North", "1"),) * 30, (False, True), 1)
    for exhibit in (*awkward_charts(), long):
        (slide,) = only(exhibit)
        frame, source = slide.placeholders[2], slide.placeholders[4]
        assert frame.top + frame.height <= source.top
    assert f"room for {len(frame.table.rows) - 1} of" in source.text


def test_short_sections_share_a_slide_under_their_own_headings():
    (slide,) = only(Paragraph(line("Costs are missing.")), Heading(1, line("Next")), Paragraph(line("Ask for them.")))
    assert slide.placeholders[1].text.split("\n") == ["Finding", "Costs are missing.", "Next", "Ask for them."]


def test_an_answer_too_long_for_its_column_ends_beside_it_and_not_on_a_slide_of_its_own():
    answer = Paragraph(line(" ".join(["Sales rose in every region, and most of all in the north."] * 10)), "lead")
    _, summary = slides(replace(REPORT, summary=(answer, *REPORT.summary[1:]), body=(), appendix=()))
    assert summary.placeholders[2].text.endswith("The data covers a single region.")
    assert words(summary).count("Sales rose") == 10


def test_hostile_text_stays_text():
    assert slides(hostile_report())[0].shapes.title.text == HOSTILE.replace("\0", "")
    content = b"".join(parts(write(hostile_report(), "pptx"), "ppt/slides/").values())
    assert b"<script" not in content and b"hlinkClick" not in content and b"TargetMode" not in content
