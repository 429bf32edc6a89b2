"""Read what a script's process sent back. The script could have written any of it."""

import datetime as dt
import io
import math
import re
from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pydantic import ConfigDict, RootModel

from factbound.sandbox.libraries import can_draw
from factbound.sandbox.records import IMPORTANCES, MAX_ROWS, Figure, Outcome, Tracked

_MAX_PIXELS = 25_000_000
_MAX_RESULTS, _MAX_FIGURES = 500, 40
_MAX_LABEL_LENGTH, _MAX_ERROR_LENGTH = 2000, 800
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_FITS: dict[str, Callable[[Any], object]] = {
    "BIGINT": lambda cell: type(cell) is int and -(2**63) <= cell < 2**63,
    "DOUBLE": lambda cell: type(cell) is float and math.isfinite(cell),
    "BOOLEAN": lambda cell: type(cell) is bool,
    "VARCHAR": lambda cell: type(cell) is str,
    "DATE": lambda cell: type(cell) is str and dt.date.fromisoformat(cell).isoformat() == cell,
    "TIMESTAMP": lambda cell: type(cell) is str and dt.datetime.fromisoformat(cell).isoformat() == cell,
}


class _Reply(RootModel[Outcome]):
    model_config = ConfigDict(strict=True, val_json_bytes="base64")


def parse(reply: bytes) -> Outcome:
    try:
        outcome = _Reply.model_validate_json(reply).root
    except ValueError:
        return Outcome("The script's results could not be read. Record them with track_calculation and save_figure.")
    if outcome.error is not None:
        return Outcome(printable(outcome.error[:_MAX_ERROR_LENGTH]) or "The script failed.")
    try:
        _require(len(outcome.figures) <= _MAX_FIGURES, f"there are more than {_MAX_FIGURES} figures")
        _check_labels([*outcome.calculations, *outcome.figures])
        for calculation in outcome.calculations:
            _check_table(calculation)
        return replace(outcome, figures=[_redrawn(figure) for figure in outcome.figures])
    except ValueError as error:
        return Outcome(f"The script's results were refused: {error}."[:_MAX_ERROR_LENGTH])


def printable(text: str) -> str:
    """The text without the characters that give orders to a terminal."""
    return _CONTROL_CHARACTERS.sub("", text)


def _require(condition: object, problem: str) -> None:
    if not condition:
        raise ValueError(problem)


def _check_labels(results: list[Tracked | Figure]) -> None:
    _require(len(results) <= _MAX_RESULTS, f"there are more than {_MAX_RESULTS}")
    for result in results:
        _require(result.id.isidentifier() and len(result.id.encode()) <= 200, "an id is not a short name")
        _require(len(result.description) <= _MAX_LABEL_LENGTH, f"the description of {result.id} is too long")


def _check_table(table: Tracked) -> None:
    width = len(table.columns)
    _require(table.importance in IMPORTANCES, f"{table.id} has an unknown importance")
    _require(0 < width == len(set(table.columns)) == len(table.types), f"{table.id} has faulty columns")
    _require(set(table.units) <= set(table.columns), f"{table.id} has a unit for a column that it lacks")
    _require(len(table.rows) <= MAX_ROWS, f"{table.id} has more than {MAX_ROWS:,} rows")
    _require(all(len(row) == width for row in table.rows), f"{table.id} has rows of the wrong length")
    for position, kind in enumerate(table.types):
        _require(kind in _FITS, f"{table.id} has an unknown type")
        cells = (row[position] for row in table.rows if row[position] is not None)
        _require(all(map(_FITS[kind], cells)), f"{table.id} has a cell that is not a {kind}")


def _redrawn(figure: Figure) -> Figure:
    """Keep the pixels alone, so that nothing else travels into a report inside the file."""
    _require(can_draw(), "figures need matplotlib")
    from PIL import Image  # It comes with matplotlib.

    png = io.BytesIO()
    try:
        with Image.open(io.BytesIO(figure.png), formats=["PNG"]) as image:
            _require(image.width * image.height <= _MAX_PIXELS, f"{figure.id} has more than {_MAX_PIXELS:,} pixels")
            pixels = image.convert("RGBA")
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise ValueError(f"{figure.id} is not a sound PNG picture") from error
    pixels.info.clear()
    pixels.save(png, format="PNG")
    return replace(figure, png=png.getvalue())
