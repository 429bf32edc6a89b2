"""The blocks of a document, as HTML."""

from typing import assert_never

from factbound.catalogue import say
from factbound.reports.document import (
    Block,
    Chart,
    Evidence,
    Heading,
    Items,
    KeyFigure,
    KeyFigures,
    Paragraph,
    Picture,
    Span,
    Table,
    plain,
)
from factbound.reports.writers.charts.layout import lay_out
from factbound.reports.writers.charts.svg import svg
from factbound.reports.writers.citations import Mark, Marked, marked_at_end, marked_in_place, marked_label
from factbound.reports.writers.outline import Captions, Exhibit, tile_rows
from factbound.reports.writers.palette import heat_step
from factbound.reports.writers.pictures import data_address
from factbound.reports.writers.text import escape

# Each chart is laid out twice, since one that was merely scaled down to a phone could not be read.
_WIDTHS = {"wide": 470, "narrow": 255}


class Composer:
    """Writes blocks in reading order, numbering captions and headings as it goes."""

    def __init__(self, lang: str) -> None:
        self.headings: dict[str, Heading] = {}
        self._lang = lang
        self._captions = Captions(lang)

    def word(self, key: str, **values: object) -> str:
        return escape(say(self._lang, f"writers.{key}", **values))

    def inline(self, parts: Marked) -> str:
        return "".join(self._mark(part) if isinstance(part, Mark) else self._span(part) for part in parts)

    def blocks(self, blocks: tuple[Block, ...]) -> str:
        return "\n".join(map(self._block, blocks))

    def evidence(self, item: Evidence) -> str:
        cited = "".join(
            f"<li>{escape(what and f'{what}:')} <b>{escape(value)}</b></li>" for what, value in item.figures
        )
        details = {
            "figures": cited and f"<ul>{cited}</ul>",
            "formula": f"<pre>{escape(item.formula.strip())}</pre>",
            "source": escape(item.source),
            "checks": escape(item.checks),
        }
        rows = "".join(f"<dt>{self.word(key)}</dt><dd>{value}</dd>" for key, value in details.items() if value)
        return (
            f'<article class="evidence" id="evidence-{item.number}"><p><span class="label">[{item.number}]</span> '
            f"{escape(item.description)} <code>{escape(item.fact_id)}</code></p><dl>{rows}</dl></article>"
        )

    def _block(self, block: Block) -> str:
        match block:
            case Heading():
                anchor, tag = f"section-{len(self.headings) + 1}", f"h{block.level + 1}"
                self.headings[anchor] = block
                return f'<{tag} id="{anchor}">{self.inline(marked_at_end(block.text))}</{tag}>'
            case Paragraph():
                return f'<p class="{block.style}">{self.inline(marked_in_place(block.text))}</p>'
            case Items():
                tag = "ul" if block.style == "bullets" else "ol"
                items = "".join(f"<li>{self.inline(marked_in_place(item))}</li>" for item in block.items)
                return f'<{tag} class="{block.style}">{items}</{tag}>'
            case KeyFigures():
                across = max(map(len, tile_rows(block)), default=0)
                return f'<div class="tiles across-{across}">{"".join(map(self._tile, block.figures))}</div>'
            case Table():
                return self._figure(block, _table(block), block.note)
            case Chart():
                return self._figure(block, self._chart(block), block.note)
            case Picture():
                image = f'<img src="{data_address(block.png)}" alt="{escape(plain(block.caption))}">'
                return self._figure(block, image)
            case _:
                assert_never(block)

    def _chart(self, chart: Chart) -> str:
        return "".join(svg(lay_out(chart, width, self._lang), chart.alt_text, name) for name, width in _WIDTHS.items())

    def _tile(self, figure: KeyFigure) -> str:
        return (
            f'<div><p class="value">{self.inline([*figure.value])}</p><p>{self.inline(marked_label(figure))}</p>'
            f'<p class="note">{self.inline([*figure.note])}</p></div>'
        )

    def _figure(self, exhibit: Exhibit, content: str, note: str = "") -> str:
        heading = ""
        if label := self._captions.label(exhibit):
            word, number = label
            caption = self.inline(marked_at_end(exhibit.caption, exhibit.citation))
            heading = f"<figcaption>{escape(word)} {number}. {caption}</figcaption>"
        footnote = f'<p class="note">{escape(note)}</p>' if note else ""
        return f"<figure>{heading}{content}{footnote}</figure>"

    def _mark(self, mark: Mark) -> str:
        return "".join(
            f'<a class="mark" href="#evidence-{number}" aria-label="{self.word("evidence", number=number)}">'
            f"[{number}]</a>"
            for number in mark.numbers
        )

    def _span(self, span: Span) -> str:
        html = escape(span.text)
        if span.bold:
            html = f"<strong>{html}</strong>"
        if span.italic:
            html = f"<em>{html}</em>"
        if span.mark:
            html = f'<span class="unmeasured" title="{self.word(span.mark)}">{html}</span>'
        if span.citation is not None:
            # The keyboard stops once, at the citation mark that follows, and not at every figure as well.
            html = f'<a class="cited" href="#evidence-{span.citation}" tabindex="-1">{html}</a>'
        return html


def _table(table: Table) -> str:
    head = "".join(
        f'<th scope="col" class="{"number" if numeric else "text"}">{escape(header)}</th>'
        for header, numeric in zip(table.headers, table.numeric, strict=True)
    )
    rows = "".join(
        f"<tr>{''.join(_cell(table, row, column) for column in range(len(values)))}</tr>"
        for row, values in enumerate(table.rows)
    )
    frame = f'class="scroll" tabindex="0" role="group" aria-label="{escape(plain(table.caption))}"'
    content = f"<thead><tr>{head}</tr></thead><tbody>{rows}</tbody>"
    return f'<div {frame}><table class="{"heat" if table.shades else "data"}">{content}</table></div>'


def _cell(table: Table, row: int, column: int) -> str:
    strength = table.shade(row, column)
    shade = "" if strength is None else f" heat-{heat_step(strength)}"
    return f'<td class="{"number" if table.numeric[column] else "text"}{shade}">{escape(table.rows[row][column])}</td>'
