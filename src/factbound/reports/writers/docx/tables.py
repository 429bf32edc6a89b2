"""Data tables, heat maps and key-figure tiles."""

from factbound.reports.document import Table
from factbound.reports.writers import palette, text
from factbound.reports.writers.docx import markup
from factbound.reports.writers.docx.markup import KEEP_NEXT, TEXT_WIDTH, twips
from factbound.reports.writers.docx.pages import Piece
from factbound.reports.writers.docx.styles import CELL_SIDE, CELL_TOP, STYLES

_LONGEST_UNBROKEN = 14
_SMALLEST_TYPE = 6.0
_TEXT = STYLES["TableText"]


def opening(style: str, widths: list[float], caption: str = "") -> str:
    grid = "".join(f'<w:gridCol w:w="{twips(width)}"/>' for width in widths)
    look = '<w:tblLook w:val="0620" w:firstRow="1" w:noHBand="1" w:noVBand="1"/>'
    title = f'<w:tblCaption w:val="{text.escape(caption[:250])}"/>' if caption else ""
    return (
        f'<w:tbl><w:tblPr><w:tblStyle w:val="{style}"/><w:tblW w:w="{twips(sum(widths))}" w:type="dxa"/>'
        f'<w:tblLayout w:type="fixed"/>{look}{title}</w:tblPr><w:tblGrid>{grid}</w:tblGrid>'
    )


def row(cells: list[str], header: bool = False) -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * header}</w:trPr>{''.join(cells)}</w:tr>"


def cell(width: float, content: str, properties: str = "") -> str:
    return f'<w:tc><w:tcPr><w:tcW w:w="{twips(width)}" w:type="dxa"/>{properties}</w:tcPr>{content}</w:tc>'


def table_pieces(table: Table, caption: str) -> list[Piece]:
    """One piece for each row. A short table stays on one page; a long one keeps its first and last rows together."""
    widths, size = _column_widths(table)
    pieces = [Piece(opening("ReportTable", widths, caption), 0, keep_next=True)]
    count = len(table.rows)
    for index, values in enumerate((table.headers, *table.rows)):
        keep = bool(table.note) if index == count else count <= _LONGEST_UNBROKEN or not 2 < index < count - 1
        cells = [_data_cell(table, index, column, widths[column], size, keep) for column in range(len(values))]
        rooms = ((width - 2 * CELL_SIDE) * _TEXT.size / size for width in widths)
        height = max(map(_TEXT.height, values, rooms), default=0) + 2 * CELL_TOP + 0.5
        pieces.append(Piece(row(cells, header=index == 0), height, keep))
    return [*pieces, Piece("</w:tbl>", 0, bool(table.note))]


def _data_cell(table: Table, index: int, column: int, width: float, size: float, keep: bool) -> str:
    words = table.rows[index - 1][column] if index else table.headers[column]
    strength = table.shades[index - 1][column] if index and table.shades else None
    ink = shade = smaller = margins = ""
    if strength is not None:
        fill = palette.HEAT[palette.heat_step(strength)]
        ink, shade = markup.colour(palette.text_on(fill)), markup.shading(fill)
    if size < _TEXT.size:
        sides = "".join(f'<w:{side} w:w="{twips(_margin(size))}" w:type="dxa"/>' for side in ("left", "right"))
        smaller, margins = markup.font_size(size), f"<w:tcMar>{sides}</w:tcMar>"
    style = "TableNumber" if table.numeric[column] else "TableText"
    content = markup.paragraph(style, markup.run(words, properties=ink + smaller), KEEP_NEXT * keep)
    return cell(width, content, shade + margins + ("" if index else '<w:vAlign w:val="bottom"/>'))


def _margin(size: float) -> float:
    return CELL_SIDE if size == _TEXT.size else 2.0


def _column_widths(table: Table) -> tuple[list[float], float]:
    """Widths that fill the page, and the largest type at which no number or word has to break."""
    size = _TEXT.size
    while sum(least := _needs(table, size, wrapped=True)) > TEXT_WIDTH and size > _SMALLEST_TYPE:
        size -= 0.5
    most = _needs(table, size, wrapped=False)
    if sum(least) > TEXT_WIDTH:
        return [width * TEXT_WIDTH / sum(least) for width in least], size
    if sum(most) <= TEXT_WIDTH:
        return [width + (TEXT_WIDTH - sum(most)) / len(most) for width in most], size
    share = (TEXT_WIDTH - sum(least)) / (sum(most) - sum(least))
    return [low + (high - low) * share for low, high in zip(least, most, strict=True)], size


def _needs(table: Table, size: float, wrapped: bool) -> list[float]:
    needs = []
    for numeric, (header, *values) in zip(table.numeric, zip(table.headers, *table.rows, strict=True), strict=True):
        texts = [header, *values]
        if wrapped:
            texts = header.split() + (values if numeric else " ".join(values).split())
        widest = max((text.width(words, size * 1.07) for words in texts), default=0)
        needs.append(min(widest, TEXT_WIDTH / 4 if wrapped else TEXT_WIDTH) + 2 * _margin(size) + 1)
    if table.shades:
        # In a heat map, a wider cell would look like a stronger one.
        return needs[:1] + [max(needs[1:], default=0)] * (len(needs) - 1)
    return needs
