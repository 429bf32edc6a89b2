"""The colours of every format, as RRGGBB."""

INK = "1F2933"
NAVY = "12355B"
MUTED = "5F6B7A"
RULE = "C9D1DA"
GRID = "E6EAEF"
PANEL = "F2F5F9"
WHITE = "FFFFFF"
ACCENT = "0B63A5"
QUIET = "B4C2D1"
POINT = "6F93B5"
AXIS = "8793A1"
CONTRAST = "C8550A"
QUIET_CONTRAST = "EDC3A4"
WARNING_PANEL = "FDF4EA"

NAMED = {
    "ink": INK,
    "navy": NAVY,
    "muted": MUTED,
    "rule": RULE,
    "grid": GRID,
    "panel": PANEL,
    "accent": ACCENT,
    "contrast": CONTRAST,
    "warning_panel": WARNING_PANEL,
}
"""For the style sheet and the PDF's template."""

# After Okabe and Ito: neighbours differ in lightness as well as hue, so colour-blind readers can tell them apart.
SERIES = (ACCENT, "E69F00", "56B4E9", "00785A", "CC79A7", NAVY, "D9CB3A", CONTRAST, AXIS)
HEAT = ("F4F8FC", "E2EDF7", "CEE1F1", "B7D3EA", "9DC3E2", "80B0D8", "639DCD", "2F76B0", "17609C", "0C4A80")


def heat_step(strength: float) -> int:
    """The place in HEAT of a strength from 0 to 1."""
    return round(min(1, max(0, strength)) * (len(HEAT) - 1))


def _luminance(colour: str) -> float:
    red, green, blue = (float((channel / 255) ** 2.2) for channel in bytes.fromhex(colour))
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


def text_on(fill: str) -> str:
    return WHITE if _luminance(fill) < 0.22 else INK


def paler(colour: str) -> str:
    return bytes(round(channel + (255 - channel) * 0.45) for channel in bytes.fromhex(colour)).hex().upper()


def as_text(colour: str) -> str:
    """A series' colour, darkened where it is too pale to read on white."""
    factor = min(1, (0.17 / _luminance(colour)) ** (1 / 2.2))
    return bytes(round(channel * factor) for channel in bytes.fromhex(colour)).hex().upper()


def heat_colours(strength: float) -> tuple[str, str]:
    """The fill and the ink of a heat map's cell."""
    fill = HEAT[heat_step(strength)]
    return fill, text_on(fill)
