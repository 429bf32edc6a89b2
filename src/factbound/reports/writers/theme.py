"""The Office theme, so that whatever a reader adds to a document takes the report's colours and fonts."""

from factbound.reports.writers import palette
from factbound.reports.writers.package import DRAWING, OFFICE_TYPE, Package

FONT, EAST_ASIAN_FONT, CODE_FONT = "Calibri", "Malgun Gothic", "Consolas"
TYPEFACES = f'<a:latin typeface="{FONT}"/><a:ea typeface="{EAST_ASIAN_FONT}"/><a:cs typeface="{FONT}"/>'


def add_theme(package: Package, part: str) -> None:
    name = f"{part.partition('/')[0]}/theme/theme1.xml"
    package.add(name, f"{OFFICE_TYPE}.theme+xml", _theme())
    package.link(part, "theme", name)


def _theme() -> str:
    scheme = {
        "dk1": palette.INK,
        "lt1": palette.WHITE,
        "dk2": palette.NAVY,
        "lt2": palette.PANEL,
        **{f"accent{number}": colour for number, colour in enumerate(palette.SERIES[:6], 1)},
        "hlink": palette.ACCENT,
        "folHlink": palette.MUTED,
    }
    colours = "".join(f'<a:{name}><a:srgbClr val="{colour}"/></a:{name}>' for name, colour in scheme.items())
    fill = '<a:solidFill><a:schemeClr val="phClr"/></a:solidFill>'
    # The schema asks for three of each: subtle, moderate and intense.
    formats = {
        "fillStyleLst": fill,
        "lnStyleLst": f'<a:ln w="9525">{fill}</a:ln>',
        "effectStyleLst": "<a:effectStyle><a:effectLst/></a:effectStyle>",
        "bgFillStyleLst": fill,
    }
    lists = "".join(f"<a:{name}>{style * 3}</a:{name}>" for name, style in formats.items())
    return (
        f'<a:theme xmlns:a="{DRAWING}/main" name="Factbound"><a:themeElements>'
        f'<a:clrScheme name="Factbound">{colours}</a:clrScheme><a:fontScheme name="Factbound">'
        f"<a:majorFont>{TYPEFACES}</a:majorFont><a:minorFont>{TYPEFACES}</a:minorFont></a:fontScheme>"
        f'<a:fmtScheme name="Factbound">{lists}</a:fmtScheme></a:themeElements></a:theme>'
    )
