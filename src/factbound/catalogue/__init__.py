"""The product's own words. A language is a folder of TOML files, one file for each part of the product."""

import tomllib
from functools import cache
from pathlib import Path
from typing import Any

_FOLDER = Path(__file__).parent


@cache
def languages() -> tuple[str, ...]:
    return tuple(sorted(file.parent.name for file in _FOLDER.glob("*/report.toml")))


@cache
def entries(lang: str, part: str) -> dict[str, Any]:
    return tomllib.loads((_FOLDER / lang / f"{part}.toml").read_text(encoding="utf-8"))


def say(lang: str, key: str, /, **values: object) -> str:
    """The sentence for a key such as "data.total_row", with its {placeholders} filled in."""
    part, name = key.split(".", 1)
    return str(entries(lang, part)[name]).format(**values)
