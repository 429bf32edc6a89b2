"""Each command's result, as text."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING

from typer import Exit

from factbound.cli.streams import show, tell, write

if TYPE_CHECKING:
    from factbound.api.checking import Verification
    from factbound.api.questions import Answer
    from factbound.api.running import Run
    from factbound.data import Profile, Result
    from factbound.run.events import Event

WAITING = 3
_WIDEST_TABLE = 1_000
"""No screen shows more, and padding every row to one long cell could take gigabytes."""


def show_json(value: object, indent: int | None = 1) -> None:
    write(json.dumps(value, ensure_ascii=False, indent=indent) + "\n")


def _table(rows: list[list[str]], numeric: list[bool]) -> str:
    from factbound.reports.plaintext import aligned

    return aligned(rows, numeric)


def _cell(value: object) -> str:
    return "" if value is None else f"{value:.15g}" if isinstance(value, float) else " ".join(str(value).split())


def notices(event: Event) -> None:
    """For a command that shows no progress."""
    if event.kind == "notice":
        tell(event.text)


def run_result(run: Run) -> None:
    if run.status == "waiting":
        tell(
            f"The plan in {run.folder / 'plan.md'} waits for review. Go on with `factbound resume {run.folder} --yes`."
        )
        raise Exit(WAITING)
    show(*(map(str, run.documents) if run.documents else [run.answer]))


def verification(found: Verification) -> None:
    cause = "Differs on the changed data" if found.changed_data else "Wrong figure"
    lines = [f"Changed data: {change}" for change in found.changed_data]
    lines += [f"{cause}: {fact_id}: {why}." for fact_id, why in found.wrong_facts.items()]
    lines += [f"Wrong figure: {fault}" for fault in found.wrong_figures]
    if found.not_replayed:
        lines.append(f"Not replayed, since scripts cannot be confined here: {', '.join(found.not_replayed)}.")
    if found.ok:
        lines.append(
            f"Verified: {found.facts - len(found.not_replayed)} facts replayed, and the report agrees with them."
        )
    show(*lines)


def answer(found: Answer) -> None:
    show(found.answer, *(f"\n[{fact.citation}] {fact.description}\n    {fact.formula}" for fact in found.facts))


def profile(found: Profile) -> None:
    for table in found.tables:
        rows = [
            list(map(_cell, (c.name, c.type + (", personal" if c.personal else ""), c.nulls, c.min, c.max, c.sum)))
            for c in table.columns
        ]
        grid = _table([["Column", "Type", "Nulls", "Min", "Max", "Sum"], *rows], [False, False, True, True, True, True])
        show(f"{table.name} ({table.source}): {table.rows:,} rows", grid, *(f"- {n.text()}" for n in table.notes), "")


def query_result(result: Result, as_json: bool) -> None:
    if as_json:
        show_json(result.records())
    else:
        rows = [result.columns, *(list(map(_cell, row)) for row in result.rows)]
        numeric = [any(isinstance(row[at], int | float) for row in result.rows) for at in range(len(result.columns))]
        width = sum(max(map(len, column)) for column in zip(*rows, strict=True))
        show(_table(rows, numeric) if width <= _WIDEST_TABLE else "\n".join(map("\t".join, rows)))
    if result.truncated:
        tell(f"Only the first {len(result.rows):,} rows are shown. Aggregate, or add LIMIT and OFFSET.")
