"""The workbook behind a native chart. Text goes in as inline strings, which are never read as formulas."""

from collections.abc import Sequence
from itertools import zip_longest

from factbound.reports.writers.package import OFFICE_TYPE, RELATIONSHIPS, Package
from factbound.reports.writers.text import escape
from factbound.reports.writers.theme import FONT, add_theme

SHEET = "Data"
Cell = str | float | None
_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_STYLES = (
    f'<styleSheet xmlns="{_NAMESPACE}"><fonts><font><sz val="11"/><name val="{FONT}"/></font></fonts>'
    '<fills><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>'
    '<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs><cellXfs><xf xfId="0"/></cellXfs>'
    '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def column_name(index: int) -> str:
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def workbook(columns: Sequence[Sequence[Cell]]) -> bytes:
    package, book, sheet = Package(), "xl/workbook.xml", "xl/worksheets/sheet1.xml"
    rows = "".join(
        f'<row r="{number}">{"".join(_cell(f"{column_name(n)}{number}", value) for n, value in enumerate(row))}</row>'
        for number, row in enumerate(zip_longest(*columns), 1)
    )
    sheets = f'<sheet name="{SHEET}" sheetId="1" r:id="{package.link(book, "worksheet", sheet)}"/>'
    package.link("", "officeDocument", book)
    package.add(
        book,
        f"{OFFICE_TYPE}.spreadsheetml.sheet.main+xml",
        f'<workbook xmlns="{_NAMESPACE}" xmlns:r="{RELATIONSHIPS}"><sheets>{sheets}</sheets></workbook>',
    )
    package.add(
        sheet,
        f"{OFFICE_TYPE}.spreadsheetml.worksheet+xml",
        f'<worksheet xmlns="{_NAMESPACE}"><sheetData>{rows}</sheetData></worksheet>',
    )
    package.add("xl/styles.xml", f"{OFFICE_TYPE}.spreadsheetml.styles+xml", _STYLES)
    package.link(book, "styles", "xl/styles.xml")
    add_theme(package, book)
    return package.to_bytes()


def _cell(address: str, value: Cell) -> str:
    if isinstance(value, str):
        return f'<c r="{address}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    return "" if value is None else f'<c r="{address}"><v>{value}</v></c>'
