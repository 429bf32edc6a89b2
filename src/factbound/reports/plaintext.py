"""Blocks as plain text, for a short answer."""

from collections.abc import Iterable, Sequence

from rich.cells import cell_len

from factbound.reports.document import Block, Chart, Items, KeyFigures, Line, Picture, Table, plain


def plain_text(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_block, blocks))


def aligned(rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(cell: str, width: int, right: bool) -> str:
        gap = " " * (width - cell_len(cell))
        return gap + cell if right else cell + gap

    return "\n".join("  ".join(map(padded, row, widths, numeric)).rstrip() for row in rows)


def _cited(line: Line) -> str:
    marks = "".join(f"[{number}]" for number in dict.fromkeys(span.citation for span in line) if number)
    return f"{plain(line)} {marks}".strip()


def _block(block: Block) -> str:
    match block:
        case Items():
            return "\n".join(f"- {_cited(item)}" for item in block.items)
        case KeyFigures():
            return "\n".join(f"{plain(figure.label)}: {_cited(figure.value)}" for figure in block.figures)
        case Table():
            rows, numeric = [block.headers, *block.rows], block.numeric
        case Chart():
            columns = [("", *block.categories), *((series.name, *series.labels) for series in block.series)]
            rows, numeric = list(zip(*columns, strict=True)), (False, *(True for _ in block.series))
        case Picture():
            return _cited(block.caption)
        case _:
            return _cited(block.text)
    unit = block.scale.title if isinstance(block, Chart) else ""
    parts = [f"{plain(block.caption)} [{block.citation}]", unit, aligned(rows, numeric), block.note]
    return "\n".join(filter(None, parts))
