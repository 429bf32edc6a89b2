"""Workbooks. Text goes in as shared strings, which are never read as formulas."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from factbound.reports.writers import palette
from factbound.reports.writers.package import OFFICE_TYPE, RELATIONSHIPS, Package
from factbound.reports.writers.text import escape
from factbound.reports.writers.theme import FONT, add_theme

Value = str | float | datetime | None
_NAMESPACE = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
_BOOK = "xl/workbook.xml"
_LONGEST_TEXT = 32_767
_FIRST_OWN_FORMAT = 164
_DAY_ZERO, _FIRST_TRUE_DAY = datetime(1899, 12, 30), datetime(1900, 3, 1)


@dataclass(frozen=True)
class Look:
    number_format: str = "General"
    colour: str = palette.INK
    bold: bool = False
    size: int = 11
    fill: str = ""
    wrap: bool = False
    align: str = "general"


@dataclass(frozen=True)
class Cell:
    value: Value
    look: Look = Look()
    link: str = ""
    """A place in the same workbook."""


@dataclass
class Sheet:
    name: str
    rows: list[list[Cell]]
    widths: Sequence[float] = ()
    frozen_rows: int = 0
    heights: dict[int, float] = field(default_factory=dict)


def column_name(index: int) -> str:
    return (column_name(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def workbook(sheets: Sequence[Sheet]) -> Package:
    package, listed = Package(), ""
    looks = {Look(): 0}
    strings: dict[str, int] = {}
    for number, sheet in enumerate(sheets, 1):
        name = f"xl/worksheets/sheet{number}.xml"
        package.add(name, f"{OFFICE_TYPE}.spreadsheetml.worksheet+xml", _sheet(sheet, looks, strings))
        link = package.link(_BOOK, "worksheet", name)
        listed += f'<sheet name="{escape(sheet.name)}" sheetId="{number}" r:id="{link}"/>'
    content = f"<bookViews><workbookView/></bookViews><sheets>{listed}</sheets>"
    xml = f'<workbook xmlns="{_NAMESPACE}" xmlns:r="{RELATIONSHIPS}">{content}</workbook>'
    package.add(_BOOK, f"{OFFICE_TYPE}.spreadsheetml.sheet.main+xml", xml)
    package.link("", "officeDocument", _BOOK)
    for kind, part in {"styles": _styles(list(looks)), "sharedStrings": _strings(list(strings))}.items():
        package.add(f"xl/{kind}.xml", f"{OFFICE_TYPE}.spreadsheetml.{kind}+xml", part)
        package.link(_BOOK, kind, f"xl/{kind}.xml")
    add_theme(package, _BOOK)
    return package


def _sheet(sheet: Sheet, looks: dict[Look, int], strings: dict[str, int]) -> str:
    rows, links = [], []
    for number, row in enumerate(sheet.rows, 1):
        cells = {f"{column_name(column)}{number}": cell for column, cell in enumerate(row)}
        content = "".join(
            _cell(at, cell.value, looks.setdefault(cell.look, len(looks)), strings) for at, cell in cells.items()
        )
        height = f' ht="{sheet.heights[number]}" customHeight="1"' if number in sheet.heights else ""
        rows.append(f'<row r="{number}"{height}>{content}</row>')
        links += [f'<hyperlink ref="{at}" location="{escape(cell.link)}"/>' for at, cell in cells.items() if cell.link]
    columns = [f'<col min="{n}" max="{n}" width="{w}" customWidth="1"/>' for n, w in enumerate(sheet.widths, 1)]
    frozen = sheet.frozen_rows
    pane = f'<pane ySplit="{frozen}" topLeftCell="A{frozen + 1}" activePane="bottomLeft" state="frozen"/>'
    return (
        f'<worksheet xmlns="{_NAMESPACE}"><sheetViews><sheetView workbookViewId="0">{pane if frozen else ""}'
        f"</sheetView></sheetViews>{_listed('cols', columns)}<sheetData>{''.join(rows)}</sheetData>"
        f"{_listed('hyperlinks', links)}</worksheet>"
    )


def _listed(element: str, items: list[str]) -> str:
    return f"<{element}>{''.join(items)}</{element}>" if items else ""


def _cell(address: str, value: Value, look: int, strings: dict[str, int]) -> str:
    opening = f'<c r="{address}" s="{look}"'
    if isinstance(value, datetime):
        value = (value - _DAY_ZERO) / timedelta(days=1) if value >= _FIRST_TRUE_DAY else value.isoformat()
    if isinstance(value, str):
        return f'{opening} t="s"><v>{strings.setdefault(value[:_LONGEST_TEXT], len(strings))}</v></c>'
    if isinstance(value, bool):
        return f'{opening} t="b"><v>{int(value)}</v></c>'
    return f"{opening}><v>{value}</v></c>" if value is not None and math.isfinite(value) else f"{opening}/>"


def _strings(strings: list[str]) -> str:
    # Excel would read _x0041_ as the letter A.
    texts = (re.sub("_(?=x[0-9A-Fa-f]{4}_)", "_x005F_", escape(text)) for text in strings)
    items = "".join(f'<si><t xml:space="preserve">{text}</t></si>' for text in texts)
    return f'<sst xmlns="{_NAMESPACE}">{items}</sst>'


def _styles(looks: list[Look]) -> str:
    """Each look has a format, a font and a fill of its own, so that one index finds them all."""
    formats, fonts, fills, styles = [], [], [], []
    for index, look in enumerate(looks):
        code = 0 if look.number_format == "General" else _FIRST_OWN_FORMAT + index
        formats += [f'<numFmt numFmtId="{code}" formatCode="{escape(look.number_format)}"/>'] if code else []
        fonts.append(
            f'<font>{"<b/>" * look.bold}<sz val="{look.size}"/><color rgb="FF{look.colour}"/>'
            f'<name val="{FONT}"/></font>'
        )
        solid = f'<patternFill patternType="solid"><fgColor rgb="FF{look.fill or palette.WHITE}"/></patternFill>'
        fills.append(f"<fill>{solid}</fill>")
        styles.append(
            f'<xf numFmtId="{code}" fontId="{index}" fillId="{index + 2 if look.fill else 0}" borderId="0" xfId="0" '
            'applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1">'
            f'<alignment horizontal="{look.align}" vertical="top" wrapText="{int(look.wrap)}"/></xf>'
        )
    reserved = [f'<fill><patternFill patternType="{kind}"/></fill>' for kind in ("none", "gray125")]
    return (
        f'<styleSheet xmlns="{_NAMESPACE}">{_listed("numFmts", formats)}{_listed("fonts", fonts)}'
        f"{_listed('fills', reserved + fills)}<borders><border/></borders><cellStyleXfs><xf/></cellStyleXfs>"
        f"{_listed('cellXfs', styles)}"
        '<cellStyles><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    )
