"""Find and write the names of tables and columns."""

import re
from collections.abc import Iterable


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def mentioned(names: Iterable[str], text: str) -> list[str]:
    """The names that stand in the text as whole words, in any case."""
    text = text.lower().replace('""', '"')
    return [
        name for name in names if name.lower() in text and re.search(rf"(?<!\w){re.escape(name.lower())}(?!\w)", text)
    ]
