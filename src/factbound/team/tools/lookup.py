"""The `look` tool: whatever was left out of a context, a page at a time."""

import asyncio
from pathlib import Path

from factbound.data.sql import quoted
from factbound.errors import FormulaError
from factbound.team.agents.member import Tool
from factbound.team.briefs import outlines
from factbound.team.briefs.text import BYTES_PER_TOKEN, fence
from factbound.team.workspace import NOTES, Workspace

PAGE = 1_200
_SAMPLE_ROWS = 3
_SAMPLE_COLUMNS = 30


def look_tool(work: Workspace, *, tables_only: bool = False) -> Tool:
    async def look(name: str, page: int = 1) -> str:
        """Read a table's details, a fact, a skill or a file, by name."""
        name = name.strip()
        if not tables_only and (skill := _skill(work, name)):
            return _page(skill, page, work.share(PAGE * 2))
        text = None if tables_only else _fact(work, name) or _file(work, name)
        text = text or await asyncio.to_thread(_tables, work, name)
        if not text:
            raise FormulaError(f"Nothing is called {name!r}.")
        return fence(_page(text, page, work.share(PAGE)))

    return look


def _page(text: str, page: int, budget: int) -> str:
    length = max(1, budget * BYTES_PER_TOKEN * len(text) // len(text.encode(errors="replace")))
    pages = -(-len(text) // length)
    if not 1 <= page <= pages:
        raise FormulaError(f"There are {pages} pages.")
    return text[(page - 1) * length : page * length] + (f"\n(page {page} of {pages})" if pages > 1 else "")


def _read_within(folder: Path, name: str) -> str | None:
    root = folder.resolve()
    try:
        path = (root / name).resolve()
        return path.read_text(encoding="utf-8") if path.is_relative_to(root) else None
    except (OSError, ValueError):
        return None


def _skill(work: Workspace, name: str) -> str | None:
    skill_name, _, file = name.partition("/")
    skill = work.skills.get(skill_name)
    return None if skill is None else _read_within(skill.folder, file) if file else skill.body


def _file(work: Workspace, name: str) -> str | None:
    """Only what the team itself wrote. The rest of the run folder holds real names."""
    folder, _, file = name.partition("/")
    if name == NOTES:
        return _read_within(work.folder, name)
    return _read_within(work.folder / folder, file) if folder in ("code", "notes") else None


def _fact(work: Workspace, name: str) -> str | None:
    fact = work.ledger.facts.get(name)
    return None if fact is None else outlines.fact_text(fact, len(fact.rows) + 1)


def _tables(work: Workspace, name: str) -> str:
    dataset, wanted = work.ledger.dataset, name.strip('"').casefold()
    for table in dataset.profile.tables:
        if table.name.casefold() == wanted:
            rows = dataset.query(f"FROM {quoted(table.name)}", _SAMPLE_ROWS).rows
            sample = ["First rows:", *map(outlines.row_line, rows)] if len(table.columns) <= _SAMPLE_COLUMNS else []
            return "\n".join([outlines.table_head(table), *map(outlines.column_line, table.columns), *sample])
    return "\n".join(
        f"{table.name}: {outlines.column_line(column)}"
        for table in dataset.profile.tables
        for column in table.columns
        if wanted in f"{table.name}.{column.name} {column.description}".casefold()
    )
