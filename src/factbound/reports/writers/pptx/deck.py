"""Which slides a document makes. No sentence is cut to fit: what is left goes on to another slide."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace

from factbound.catalogue import say
from factbound.reports.document import (
    Block,
    Document,
    Heading,
    Items,
    KeyFigure,
    KeyFigures,
    Line,
    Paragraph,
    ParagraphStyle,
    Span,
    plain,
)
from factbound.reports.writers.outline import Exhibit, running_title, tile_rows
from factbound.reports.writers.package import Package
from factbound.reports.writers.pptx import layouts
from factbound.reports.writers.pptx.exhibits import add_exhibit
from factbound.reports.writers.pptx.layouts import ACTIONS, ANSWER, CAPTION, EXHIBIT, FINDING, FOOTER, TEXT, TILES
from factbound.reports.writers.pptx.points import Point, divided, fits, points, type_size
from factbound.reports.writers.pptx.shapes import page_number, text_body
from factbound.reports.writers.pptx.slide import Slide

_MOST_TILES = 5
_SMALLEST_ON_ITS_OWN = 16
_THIRD_OF_A_SLIDE = replace(TEXT.box, bottom=TEXT.box.top + TEXT.box.height / 3)

Section = tuple[Line, list[Block]]


class Deck:
    def __init__(self, package: Package, document: Document) -> None:
        self.slides: list[Slide] = []
        self._package, self._document = package, document

    def compose(self) -> None:
        document = self._document
        cover = self._new("Title Slide")
        cover.write(layouts.COVER_TITLE, document.title)
        cover.write(layouts.COVER_SUBTITLE, (Span(document.subtitle),))
        cover.save()
        self._summary(document.summary)
        checks = [section for section in _sections(document.appendix, ()) if _styled(section[1], "checks")]
        notes = (Span(say(document.lang, "writers.notes")),)
        for title, blocks in _joined([*_sections(document.body, document.title), *checks], notes):
            self._finding(title, blocks)

    def _new(self, layout: str, title: Line = ()) -> Slide:
        slide = Slide(self._package, len(self.slides) + 1, layout, self._document.lang)
        slide.write(layouts.TITLE, title)
        self.slides.append(slide)
        return slide

    def _summary(self, blocks: Sequence[Block]) -> None:
        """The answer, key figures, actions and warnings share a slide. Other parts of page one follow it."""
        title: Line = (Span(say(self._document.lang, "writers.summary")),)
        if blocks and isinstance(blocks[0], Heading):
            title, blocks = blocks[0].text, blocks[1:]
        advice = _advice(blocks)
        warnings = _styled(blocks, "warning")
        figures = tuple(figure for block in blocks if isinstance(block, KeyFigures) for figure in block.figures)
        (_, opening), *others = _sections([block for block in blocks if block not in (*advice, *warnings)], title)
        if blocks and not self._overview(title, figures, points([*opening, *warnings]), points(advice)):
            others += _sections(advice, title)
        for exhibit in (block for block in opening if isinstance(block, Exhibit)):
            self._finding(exhibit.caption, [exhibit])
        # A list that only announces the slides to come is left out.
        titles = {plain(block.text) for block in self._document.body if isinstance(block, Heading)}
        for heading, content in others:
            if not all(isinstance(block, Items) and set(map(plain, block.items)) <= titles for block in content):
                self._finding(heading, content)

    def _overview(self, title: Line, figures: tuple[KeyFigure, ...], answer: list[Point], actions: list[Point]) -> bool:
        """Returns whether the actions found room beside the answer."""
        slide = self._new("Summary", title)
        right = replace(ACTIONS.box, top=self._tiles(slide, figures))
        left = replace(ANSWER.box, top=right.top)
        shown, rest = divided(answer, left)
        if actions and fits(actions + rest, right):
            beside, rest = actions + rest, []
        else:
            beside, left = [], replace(left, right=right.right)
            shown, rest = divided(answer, left)
        size = min(type_size(shown, left, ANSWER.size), type_size(beside, right, ACTIONS.size))
        slide.write_points(ANSWER, shown, left, size)
        slide.write_points(ACTIONS, beside, right, size)
        self._close(slide, [title, *(figure.value for figure in figures), *(point.line for point in shown + beside)])
        self._text_slides(title, rest, continued=True)
        return bool(beside)

    def _tiles(self, slide: Slide, figures: tuple[KeyFigure, ...]) -> float:
        """Returns where the text below them starts."""
        rows = tile_rows(KeyFigures(figures), _MOST_TILES)[:2]
        pitch = ANSWER.box.top - TILES.top
        for index, row in enumerate(rows):
            slide.add_tiles(row, replace(TILES, top=TILES.top + index * pitch, bottom=TILES.bottom + index * pitch))
        return TILES.top + len(rows) * pitch

    def _finding(self, title: Line, blocks: Sequence[Block]) -> None:
        waiting = points(blocks)
        exhibit = next((block for block in blocks if isinstance(block, Exhibit)), None)
        if exhibit:
            slide = self._new("Finding", title)
            shown, waiting = divided(waiting, FINDING.box)
            slide.write_points(FINDING, shown)
            left = EXHIBIT.box.left if shown else FINDING.box.left
            slide.write(CAPTION, exhibit.caption, None if shown else replace(CAPTION.box, left=left))
            lines = [title, exhibit.caption, (Span("", citation=exhibit.citation),), *(point.line for point in shown)]
            self._close(slide, lines, add_exhibit(slide, exhibit, replace(EXHIBIT.box, left=left)))
        self._text_slides(title, waiting, continued=bool(exhibit))

    def _text_slides(self, title: Line, waiting: list[Point], continued: bool) -> None:
        again = (Span(say(self._document.lang, "writers.continued", title=plain(title))),)
        while waiting:
            slide = self._new("Title and Text", again if continued else title)
            shown = divided(waiting, TEXT.box, _SMALLEST_ON_ITS_OWN)[0] or waiting[:1]
            waiting = waiting[len(shown) :]
            slide.write_points(TEXT, shown)
            self._close(slide, [title, *(point.line for point in shown)])
            continued = True

    def _close(self, slide: Slide, lines: list[Line], note: str = "") -> None:
        """Names the evidence for these lines, and adds the footer."""
        numbers = sorted({span.citation for line in lines for span in line if span.citation})
        listed = " ".join(f"[{number}]" for number in numbers)
        source = listed and say(slide.lang, "writers.slide_evidence", numbers=listed)
        slide.write(layouts.SOURCE, (Span(f"{note} {source}".strip()),))
        slide.write(FOOTER, (Span(running_title(self._document, FOOTER.size, FOOTER.box.width)),))
        slide.tree.placeholder(layouts.NUMBER, text_body(page_number(slide.number)))
        slide.save()


def _styled(blocks: Sequence[Block], style: ParagraphStyle) -> list[Block]:
    return [block for block in blocks if isinstance(block, Paragraph) and block.style == style]


def _advice(blocks: Sequence[Block]) -> list[Block]:
    """The recommended actions, with their heading."""
    advice: list[Block] = []
    for before, block in zip((None, *blocks), blocks, strict=False):
        if isinstance(block, Items) and block.style == "actions":
            advice += [before, block] if isinstance(before, Heading) else [block]
    return advice


def _sections(blocks: Sequence[Block], title: Line) -> Iterator[Section]:
    content: list[Block] = []
    for block in blocks:
        if isinstance(block, Heading):
            yield title, content
            title, content = block.text, []
        else:
            content.append(block)
    yield title, content


def _joined(sections: list[Section], title: Line) -> Iterator[Section]:
    """A few lines would leave a slide nearly empty, so they share one, under `title`, with the text next to them."""
    waiting = deque(section for section in sections if section[1])
    while waiting:
        section = waiting.popleft()
        if waiting and _share_a_slide(section, waiting[0]):
            section = title, _under_headings(section, waiting.popleft())
        yield section


def _share_a_slide(*sections: Section) -> bool:
    together = _under_headings(*sections)
    return (
        not any(isinstance(block, Exhibit) for block in together)
        and any(fits(points(blocks), _THIRD_OF_A_SLIDE, TEXT.size) for _, blocks in sections)
        and fits(points(together), TEXT.box, _SMALLEST_ON_ITS_OWN)
    )


def _under_headings(*sections: Section) -> list[Block]:
    return [block for title, blocks in sections for block in (Heading(2, title), *blocks)]
