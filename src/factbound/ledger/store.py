"""The ledger on disk: calculation_metadata.json."""

import json
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from pydantic_core import to_json

from factbound.errors import InputError
from factbound.ledger.facts import Fact, Sources
from factbound.run.files import write_whole

LEDGER = "calculation_metadata.json"


def _rows_file(folder: Path, fact_id: str) -> Path:
    """Where a script's derived table lies. One made by SQL needs no copy."""
    return folder / "data" / "derived" / f"{fact_id}.json"


def save_rows(folder: Path, fact: Fact) -> None:
    write_whole(_rows_file(folder, fact.id), json.dumps(fact.rows, ensure_ascii=False))


def save(folder: Path, facts: Iterable[Fact], sources: Mapping[str, Sources]) -> None:
    calculations = [
        {
            "id": fact.id,
            "value": fact.value,
            "description": fact.description,
            "formula": fact.formula,
            "source_file": ", ".join(sources[fact.id].files),
            "source_columns": sources[fact.id].columns,
            "importance": fact.importance,
            **fact.model_dump(exclude={"rows"}, exclude_defaults=True),
        }
        for fact in facts
    ]
    stamp = datetime.now(UTC).isoformat(timespec="seconds")
    # The standard library indents in Python, which is ten times slower on long tables.
    write_whole(folder / LEDGER, to_json({"generated_at": stamp, "calculations": calculations}, indent=1) + b"\n")


def load(folder: Path) -> dict[str, Fact]:
    try:
        entries = json.loads((folder / LEDGER).read_bytes())["calculations"]
        return {entry["id"]: _fact(folder, entry) for entry in entries}
    except (OSError, ValueError, KeyError, TypeError, AttributeError, IndexError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"{folder / LEDGER} cannot be read ({cause}). Restore it, or run the report again.") from error


def _fact(folder: Path, entry: dict[str, Any]) -> Fact:
    value = entry["value"]
    if not entry["id"].isidentifier() or entry.get("picture") not in (None, f"charts/{entry['id']}.png"):
        raise ValueError(f"{entry['id']!r} names a file outside the run")
    if entry.get("signature"):
        entry["signature"][0] = value
        rows = json.loads(_rows_file(folder, entry["id"]).read_bytes()) if entry["kind"] == "script" else []
    elif entry.get("picture"):
        rows = []
    else:
        rows = [[row[column] for column in entry["columns"]] for row in value] if isinstance(value, list) else [[value]]
    return Fact(**entry, rows=rows)
