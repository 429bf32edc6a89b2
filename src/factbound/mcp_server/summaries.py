"""Results cut down to what a model's context should hold."""

import json
from collections.abc import Iterable
from typing import Any, TypeVar

from factbound.api.questions import Answer
from factbound.data import Dataset, Result

MAX_ROWS = 50
_MAX_CELL = 200
_MAX_TEXT = 4_000
_MAX_LIST = 12_000
_LEAST_ROOM = 2_000
"""For one table's columns. Of many tables, a few in full tell more than the names of all."""

T = TypeVar("T")


def clipped(text: str, length: int = _MAX_TEXT) -> str:
    return text if len(text) <= length else text[:length] + "…"


def first(items: Iterable[T], room: int = _MAX_LIST) -> list[T]:
    """As many as fit in that many characters of JSON."""
    kept = []
    for item in items:
        room -= len(json.dumps(item, ensure_ascii=False))
        if room < 0:
            break
        kept.append(item)
    return kept


def of_tables(dataset: Dataset) -> dict[str, Any]:
    tables: list[dict[str, Any]] = dataset.profile.public()["tables"]
    room = max(_MAX_LIST // len(tables), _LEAST_ROOM)
    for table in tables:
        columns = first(table["columns"], room)
        notes = first(map(dataset.pseudonyms.hide, table["notes"]), room // 2)
        table.update(columns_left_out=len(table["columns"]) - len(columns), columns=columns, notes=notes)
    shown = first(tables, 2 * _MAX_LIST)
    return {"tables": shown, "further_tables": first(table["name"] for table in tables[len(shown) :])}


def of_rows(result: Result) -> dict[str, Any]:
    rows = first([clipped(cell, _MAX_CELL) if isinstance(cell, str) else cell for cell in row] for row in result.rows)
    return {"columns": result.columns, "rows": rows, "truncated": result.truncated or len(rows) < len(result.rows)}


def of_answer(answer: Answer) -> dict[str, Any]:
    facts = ({"citation": f.citation, "description": f.description, "formula": f.formula} for f in answer.facts)
    return {"answer": clipped(answer.answer), "facts": first(facts)}
