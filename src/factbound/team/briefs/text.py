"""Sizes and fences for text that goes to a model."""

import re

BYTES_PER_TOKEN = 4


def tokens(text: str) -> int:
    """An estimate, for the product's own budgets."""
    return len(text.encode(errors="replace")) // BYTES_PER_TOKEN


def clip(text: str, budget: int, ending: str = "…") -> str:
    if tokens(text) <= budget:
        return text
    kept = max(0, budget * BYTES_PER_TOKEN - len(ending.encode()))
    return text.encode(errors="replace")[:kept].decode(errors="ignore") + ending


def one_line(text: object, length: int) -> str:
    line = " ".join(str(text).split())
    return line if len(line) <= length else line[: length - 1] + "…"


def fence(text: str) -> str:
    """Marks text that came from the data, which cannot close its own fence."""
    return "<data>\n" + re.sub(r"<(?=\s*/?\s*data)", "‹", text, flags=re.IGNORECASE) + "\n</data>"


def sections(**parts: str) -> str:
    """A brief: each part that has text, under its name."""
    return "\n\n".join(f"# {name.replace('_', ' ').capitalize()}\n{text}" for name, text in parts.items() if text)
