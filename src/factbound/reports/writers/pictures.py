"""A script's own figure, as each format shows it."""

import struct
from base64 import b64encode

TALLEST_ON_A_PAGE = 280.0
_POINTS_PER_PIXEL = 0.75


def fitted_size(png: bytes, width: float, height: float, zoom: float = 1) -> tuple[float, float]:
    """The picture's size in points within that room, never so large that it would blur."""
    across, down = struct.unpack(">II", png[16:24])
    scale = min(width / across, height / down, _POINTS_PER_PIXEL * zoom)
    return across * scale, down * scale


def data_address(png: bytes) -> str:
    return f"data:image/png;base64,{b64encode(png).decode()}"


def picture_fill(link: str) -> str:
    return f'<a:blip r:embed="{link}"/><a:stretch><a:fillRect/></a:stretch>'
