"""A script's own figure, as Office formats show it."""

import struct

TALLEST_ON_A_PAGE = 280.0
_POINTS_PER_PIXEL = 0.75


def fitted_size(png: bytes, width: float, height: float, zoom: float = 1) -> tuple[float, float]:
    """The picture's size in points within that room, never so large that it would blur."""
    across, down = struct.unpack(">II", png[16:24])
    scale = min(width / across, height / down, _POINTS_PER_PIXEL * zoom)
    return across * scale, down * scale


def picture_fill(link: str) -> str:
    return f'<a:blip r:embed="{link}"/><a:stretch><a:fillRect/></a:stretch>'
