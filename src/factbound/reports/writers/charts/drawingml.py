"""Fills, lines, text and data labels of a native chart."""

import re
from decimal import ROUND_HALF_UP, Context, Decimal

from factbound.reports.writers.charts.axis import digits_format
from factbound.reports.writers.charts.geometry import TYPE, Label, Trace
from factbound.reports.writers.text import escape
from factbound.reports.writers.theme import TYPEFACES

EMU_PER_POINT = 12700
NO_LINE = "<a:ln><a:noFill/></a:ln>"
UNPAINTED = f"<c:spPr><a:noFill/>{NO_LINE}</c:spPr>"
_UNWRAPPED = '<a:bodyPr wrap="none" lIns="0" tIns="0" rIns="0" bIns="0"/>'
_FIGURE = re.compile(r'([+−-]?)([^\d"+−-]*)(\d[\d,]*(?:\.(\d+))?)(%?)([^\d"]*)')


def settings(**values: object) -> str:
    """Chart elements that have only a value, in the order given."""
    return "".join(f'<c:{name} val="{value}"/>' for name, value in values.items())


def fill(colour: str | None, opacity: float = 1) -> str:
    alpha = f'<a:alpha val="{round(opacity * 100000)}"/>' if opacity < 1 else ""
    return f'<a:solidFill><a:srgbClr val="{colour}">{alpha}</a:srgbClr></a:solidFill>' if colour else "<a:noFill/>"


def area(colour: str | None, opacity: float = 1) -> str:
    return f"<c:spPr>{fill(colour, opacity)}{NO_LINE}</c:spPr>"


def stroke(colour: str | None, weight: float = 0.6) -> str:
    return f'<c:spPr><a:ln w="{round(weight * EMU_PER_POINT)}">{fill(colour)}<a:round/></a:ln></c:spPr>'


def extent(width: float, height: float) -> str:
    return f'cx="{round(width * EMU_PER_POINT)}" cy="{round(height * EMU_PER_POINT)}"'


def enlarged(chart: str, zoom: float) -> str:
    """A chart for a frame that is so many times its layout's size. All but its type is placed by proportion."""
    return chart.replace(_type_size(1), _type_size(zoom))


def _type_size(zoom: float) -> str:
    return f'sz="{round(TYPE * zoom * 2) * 50}"'


def _font(element: str, colour: str, bold: bool) -> str:
    return f'<a:{element} {_type_size(1)} b="{int(bold)}">{fill(colour)}{TYPEFACES}</a:{element}>'


def text_style(colour: str, bold: bool = False, body: str = "<a:bodyPr/>") -> str:
    return f"<c:txPr>{body}<a:lstStyle/><a:p><a:pPr>{_font('defRPr', colour, bold)}</a:pPr></a:p></c:txPr>"


def rich_text(words: str, colour: str, bold: bool = False) -> str:
    run = f"<a:r>{_font('rPr', colour, bold)}<a:t>{escape(words)}</a:t></a:r>"
    paragraph = f"<a:p><a:pPr>{_font('defRPr', colour, bold)}</a:pPr>{run}</a:p>"
    return f"<c:tx><c:rich>{_UNWRAPPED}<a:lstStyle/>{paragraph}</c:rich></c:tx>"


def number_format(code: str) -> str:
    return f'<c:numFmt formatCode="{escape(code)}" sourceLinked="0"/>'


def data_labels(trace: Trace) -> str:
    labels = "".join(_data_label(trace, index, label) for index, label in sorted(trace.labels.items()))
    return labels and f"<c:dLbls>{labels}{UNPAINTED}{text_style('000000', body=_UNWRAPPED)}{_showing()}</c:dLbls>"


def _showing(value: bool = False, name: bool = False) -> str:
    return settings(
        showLegendKey=0, showVal=int(value), showCatName=0, showSerName=int(name), showPercent=0, showBubbleSize=0
    )


def _data_label(trace: Trace, index: int, label: Label) -> str:
    """A label follows its cell when a number format can write it, so that it stays true when the data is edited."""
    is_name = label.text == trace.name
    code = _format_giving(label.text, trace.values[index]) if trace.colour else None
    source = "" if is_name else number_format(code) if code else rich_text(label.text, label.colour, label.bold)
    look = UNPAINTED + text_style(label.colour, label.bold, _UNWRAPPED)
    shown = _showing(value=not is_name, name=is_name)
    return f"<c:dLbl>{settings(idx=index)}{source}{look}{settings(dLblPos=label.place)}{shown}</c:dLbl>"


def _format_giving(words: str, value: float | None) -> str | None:
    """The number format that writes this value as exactly these words, if there is one."""
    match = _FIGURE.fullmatch(words)
    if not match or value is None:
        return None
    sign, prefix, digits, decimals, percent, suffix = match.groups("")
    exact = Decimal(f"{abs(value) * (100 if percent else 1):.15g}")
    rounded = exact.quantize(Decimal(10) ** -len(decimals), ROUND_HALF_UP, Context(prec=400))
    negative = sign not in ("", "+")
    if f"{rounded:,f}" != digits or negative != (value < 0):
        return None
    body = f'{prefix}"{digits_format(len(decimals), bool(percent))}"{suffix}"'
    return f'"{"" if negative else sign}{body};"{sign if negative else "−"}{body}'.replace('""', "")
