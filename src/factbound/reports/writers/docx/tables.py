"""Data tables, heat maps and key-figure tiles."""

from factbound.reports.document import Table, plain
from factbound.reports.writers import palette, text
from factbound.reports.writers.columns import Columns, fit_columns
from factbound.reports.writers.docx import markup
from factbound.reports.writers.docx.markup import KEEP_NEXT, twips
from factbound.reports.writers.docx.pages import Piece
from factbound.reports.writers.docx.styles import CELL_TOP, STYLES
from factbound.reports.writers.outline import LONGEST_UNBROKEN_TABLE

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


def table_pieces(table: Table, room: float) -> list[Piece]:
    """One piece for each row. A short table stays on one page; a long one keeps its first and last rows together."""
    columns = fit_columns(table, room, _TEXT.size)
    pieces = [Piece(opening("ReportTable", columns.widths, plain(table.caption)), 0, keep_next=True)]
    count = len(table.rows)
    for index, values in enumerate((table.headers, *table.rows)):
        keep = bool(table.note) if index == count else count <= LONGEST_UNBROKEN_TABLE or not 2 < index < count - 1
        cells = [_data_cell(table, index, column, columns, keep) for column in range(len(values))]
        height = columns.lines(values) * _TEXT.line + 2 * CELL_TOP + 0.5
        pieces.append(Piece(row(cells, header=index == 0), height, keep))
    return [*pieces, Piece("</w:tbl>", 0, bool(table.note))]


def _data_cell(table: Table, index: int, column: int, columns: Columns, keep: bool) -> str:
    words = table.rows[index - 1][column] if index else table.headers[column]
    ink = shade = smaller = margins = ""
    if index and (strength := table.shade(index - 1, column)) is not None:
        fill, colour = palette.heat_colours(strength)
        ink, shade = markup.colour(colour), markup.shading(fill)
    if columns.size < _TEXT.size:
        sides = "".join(f'<w:{side} w:w="{twips(columns.margin)}" w:type="dxa"/>' for side in ("left", "right"))
        smaller, margins = markup.font_size(columns.size), f"<w:tcMar>{sides}</w:tcMar>"
    style = "TableNumber" if table.numeric[column] else "TableText"
    content = markup.paragraph(style, markup.run(words, properties=ink + smaller), KEEP_NEXT * keep)
    return cell(columns.widths[column], content, shade + margins + ("" if index else '<w:vAlign w:val="bottom"/>'))
