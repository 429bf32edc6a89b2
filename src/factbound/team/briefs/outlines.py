"""Tables and facts as a model is shown them: as fully as a budget allows, with the rest left to `look`."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial

from factbound.data import Column, Profile, Table
from factbound.data.sql import quoted
from factbound.ledger import Cell, Fact
from factbound.team.briefs.text import clip, fence, one_line, tokens

OUTLINE_ONLY = "An outline. Use `look` on a table, or on part of a column's name, for details."
_ALL_VALUES = 8
_SAMPLE_VALUES = 3
_DESCRIPTION = 110
_CELL = 40
_ROW_STEPS = (25, 14, 8, 5, 3, 1, 0)


def _first_that_fits(versions: Iterable[Callable[[], str]], budget: int, ending: str) -> str:
    text = ""
    for version in versions:
        if tokens(text := version()) <= budget:
            break
    return fence(clip(text, budget, ending))


def _name(name: str) -> str:
    return name if name.isidentifier() else one_line(quoted(name), 200)


def column_line(column: Column) -> str:
    line = f"{_name(column.name)} {column.type}"
    if column.personal:
        line += f", pseudonyms, {column.distinct} distinct"
    elif column.type == "text":
        shown = column.values if column.distinct <= _ALL_VALUES else column.values[:_SAMPLE_VALUES]
        more = f"|… {column.distinct} in all" if column.distinct > len(shown) else ""
        line += f" {'|'.join(one_line(value, _CELL) for value in shown)}{more}"
    elif column.min is not None:
        line += f" {_cell(column.min)}..{_cell(column.max)}"
    if column.nulls:
        line += f", {column.nulls} null"
    # The values above already serve as examples.
    description = re.sub(r"\s*\((e\.g\.|예:|format:|형식:)[^()]*\)", "", column.description)
    return f"{line} -- {one_line(description, _DESCRIPTION)}" if description else line


def table_head(table: Table) -> str:
    return f"Table {_name(table.name)}, {table.rows} rows"


def tables_outline(profile: Profile, budget: int, about: str = "") -> str:
    """Where not all fits, the tables and columns that `about` names come first."""
    about = about.casefold()
    tables = sorted(profile.tables, key=lambda table: table.name.casefold() not in about)

    def detailed(table: Table) -> str:
        warnings = [note.text() for note in table.notes if note.warning]
        return "\n".join([f"{table_head(table)}:", *map(column_line, table.columns), *warnings])

    def named(table: Table, limit: int) -> str:
        columns = sorted(table.columns, key=lambda column: column.name.casefold() not in about)[:limit]
        more = [f"… {len(table.columns) - limit} more columns"] * (len(table.columns) > limit)
        return f"{table_head(table)}: " + ", ".join([*(f"{_name(c.name)} {c.type}" for c in columns), *more])

    def version(limit: int) -> str:
        if not limit:
            return "\n".join(map(detailed, tables))
        lines = [named(table, limit) for table in tables]
        return "\n".join([OUTLINE_ONLY, *lines])

    return _first_that_fits((partial(version, limit) for limit in (0, 200, 60, 20, 6, 2)), budget, "… more tables")


def _cell(cell: Cell) -> str:
    if isinstance(cell, float):
        return f"{cell:.0f}" if abs(cell) >= 1000 else f"{cell:.4g}"
    if isinstance(cell, str):
        return one_line(cell.removesuffix("T00:00:00"), _CELL)
    return json.dumps(cell)


def row_line(row: Sequence[Cell]) -> str:
    return "|".join(map(_cell, row))


def fact_columns(fact: Fact) -> str:
    return "|".join(f"{name} ({fact.units[name]})" if fact.units.get(name) else name for name in fact.columns)


def fact_text(fact: Fact, rows: int, *, described: bool = True) -> str:
    head = fact.id + (" (scenario)" if fact.assumptions else "")
    head += f": {one_line(fact.description, 600 if rows > 1 else 70)}" if described else ":"
    if fact.picture:
        return f"{head} (a figure)"
    if fact.signature:
        return f"{head}\nA derived table of {fact.value} rows, for formulas only: {fact_columns(fact)}"
    if fact.is_scalar:
        return f"{head} = {_cell(fact.value)}" + (f" ({fact.unit(0)})" if fact.unit(0) else "")
    lines = list(map(row_line, fact.rows if len(fact.rows) <= rows else [*fact.rows[: rows - 1], *fact.rows[-1:]]))
    if len(fact.rows) > rows:
        gap = f"… {len(fact.rows)} rows in all"
        lines = [*lines[:-1], gap, lines[-1]] if rows > 1 else [gap]
    return "\n".join([head, fact_columns(fact), *lines])


def facts_outline(facts: Sequence[Fact], budget: int, *, described: bool = True) -> str:
    def version(rows: int) -> str:
        return "\n".join(fact_text(fact, rows, described=described) for fact in facts)

    def ids() -> str:
        return "Use `look` on an id: " + ", ".join(fact.id for fact in facts)

    versions: list[Callable[[], str]] = [*(partial(version, rows) for rows in _ROW_STEPS), ids]
    return _first_that_fits(versions, budget, "…") if facts else ""
