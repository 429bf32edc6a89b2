"""The one document model. Every string in it is final, plain text: writers lay it out and never interpret it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Literal


@dataclass(frozen=True)
class Span:
    text: str
    bold: bool = False
    italic: bool = False
    citation: int | None = None
    """The number of the Evidence that this figure comes from."""
    address: str = ""
    """Which cell of that evidence, such as "products[max spend].share"."""
    mark: Literal["", "chosen", "author"] = ""
    """A number that someone chose, or that the author supplied, rather than one that was measured."""


Line = tuple[Span, ...]
ParagraphStyle = Literal["body", "lead", "note", "warning", "scenario", "checks"]
ItemsStyle = Literal["bullets", "numbers", "actions"]


def plain(line: Line) -> str:
    return "".join(span.text for span in line)


def spaced(lines: Iterable[Line]) -> Line:
    """One line, with a space between each and the next."""
    return tuple(span for line in lines for span in (Span(" "), *line))[1:]


@dataclass(frozen=True)
class Heading:
    level: Literal[1, 2]
    text: Line


@dataclass(frozen=True)
class Paragraph:
    text: Line
    style: ParagraphStyle = "body"


@dataclass(frozen=True)
class Items:
    items: tuple[Line, ...]
    style: ItemsStyle = "bullets"


@dataclass(frozen=True)
class KeyFigure:
    label: Line
    value: Line
    note: Line = ()


@dataclass(frozen=True)
class KeyFigures:
    figures: tuple[KeyFigure, ...]


@dataclass(frozen=True)
class Table:
    caption: Line
    headers: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]
    numeric: tuple[bool, ...]
    citation: int | None = None
    shades: tuple[tuple[float | None, ...], ...] = ()
    """For a heat map: each cell's strength from 0 to 1, or None for no shade."""
    note: str = ""

    def shade(self, row: int, column: int) -> float | None:
        return self.shades[row][column] if self.shades else None


@dataclass(frozen=True)
class Scale:
    """How an axis shows values: value / divisor, with the title saying the unit."""

    title: str = ""
    divisor: float = 1
    percent: bool = False
    """Values are fractions, shown as percentages."""


@dataclass(frozen=True)
class Series:
    name: str
    values: tuple[float | None, ...]
    labels: tuple[str, ...]
    """Each value as the reader should see it, on the scale of the axis."""


ChartKind = Literal["bar", "column", "stacked", "line", "scatter", "histogram", "waterfall"]


@dataclass(frozen=True)
class Chart:
    """A bar is horizontal and a column upright; both group several series, and `stacked` piles them up.

    A scatter has two series, x then y, and its categories name the points.
    A waterfall has one series of steps, of which those listed in `totals` stand on the axis.
    """

    kind: ChartKind
    caption: Line
    alt_text: str
    categories: tuple[str, ...]
    series: tuple[Series, ...]
    scale: Scale
    citation: int
    x_scale: Scale = Scale()
    highlight: tuple[int, ...] = ()
    totals: tuple[int, ...] = ()
    note: str = ""


@dataclass(frozen=True)
class Picture:
    """A script's own figure."""

    caption: Line
    png: bytes
    citation: int


Block = Heading | Paragraph | Items | KeyFigures | Table | Chart | Picture


@dataclass(frozen=True)
class Evidence:
    """One cited fact, as the appendix shows it."""

    number: int
    fact_id: str
    description: str
    formula: str
    source: str
    checks: str
    figures: tuple[tuple[str, str], ...]
    """The cited cells: what each is, and its exact value."""


@dataclass(frozen=True)
class Calculation:
    """One fact of the ledger, cited or not, with its values as the ledger holds them."""

    citation: int | None
    fact_id: str
    description: str
    formula: str
    source: str
    checks: str
    headers: tuple[str, ...]
    percent: tuple[bool, ...]
    """Which columns hold fractions that are shown as percentages."""
    rows: tuple[tuple[str | float | datetime | None, ...], ...]


@dataclass(frozen=True)
class Document:
    lang: str
    title: Line
    subtitle: str
    summary: tuple[Block, ...]
    """Page one, which stands alone."""
    body: tuple[Block, ...]
    appendix: tuple[Block, ...]
    """Ends with the heading under which writers list the evidence."""
    evidence: tuple[Evidence, ...]
    calculations: tuple[Calculation, ...] = ()
    """For the evidence workbook."""
