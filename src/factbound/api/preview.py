"""Data as its owner first sees it: how it was read, its first rows, and requests that suit it."""

from dataclasses import dataclass
from typing import Any

from factbound.data import Dataset, Table
from factbound.data.sql import quoted
from factbound.survey.suggestions import suggested_requests

_ROWS = 8
_CELL_LENGTH = 300


@dataclass(frozen=True)
class Preview:
    tables: list[dict[str, Any]]
    requests: list[str]


def preview(dataset: Dataset, lang: str) -> Preview:
    """The tables are those that a run would get. Their cells are shown with the real values put back."""
    tables: list[dict[str, Any]] = dataset.profile.public(lang)["tables"]
    reveal = dataset.pseudonyms.reveal
    for table, shown in zip(dataset.profile.tables, tables, strict=True):
        shown.pop("in_place", None)  # A path on the server.
        # Which columns are personal is marked on the columns themselves.
        shown["notes"] = [reveal(note.text(lang)) for note in table.notes if note.key != "personal"]
        shown["columns"] = [column | {"name": reveal(column["name"])} for column in shown["columns"]]
        shown["preview"] = _first_rows(dataset, table)
    return Preview(tables, list(map(reveal, suggested_requests(dataset, lang))))


def _first_rows(dataset: Dataset, table: Table) -> list[list[Any]]:
    def shown(cell: Any) -> Any:
        if not isinstance(cell, str):
            return cell
        return dataset.pseudonyms.reveal(cell[:_CELL_LENGTH]) + "…" * (len(cell) > _CELL_LENGTH)

    cells = (
        f"left({quoted(c.name)}, {_CELL_LENGTH + 1})" if c.type == "text" else quoted(c.name) for c in table.columns
    )
    found = dataset.query(f"SELECT {', '.join(cells)} FROM {quoted(table.name)}", _ROWS)
    return [list(map(shown, row)) for row in found.rows]
