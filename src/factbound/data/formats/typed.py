"""Sources that name their columns themselves. Declared types stand, and only text is read further."""

import re

from factbound.data.limits import check_columns
from factbound.data.profile import Note
from factbound.data.sql import column_types, exists, one_row, quoted
from factbound.data.staging import Heading, Origin, Staged, Workspace, listed, note
from factbound.data.tidy import NoTableError
from factbound.data.tidy.cells import cleaned
from factbound.data.tidy.evidence import read_columns
from factbound.data.tidy.layout import usable_names


def read_typed(
    work: Workspace, origin: Origin, relation: str, names: list[str] | None = None, *, in_place: bool = False
) -> Staged:
    """A table of the engine's own, under the given column names or else those that it has."""
    types = column_types(work.con, relation)
    check_columns(origin, len(types))
    if not exists(work.con, f"FROM {relation}"):
        raise NoTableError(origin)
    usable, notes = usable_names(dict(enumerate(" ".join(name.split()) for name in names or types)))
    headings = [Heading(name, origin.definitions.of(name)) for name in usable]
    cells = ", ".join(f"{_simplified(quoted(name), kind)} AS c{p}" for p, (name, kind) in enumerate(types.items()))
    raw = f"(SELECT {cells} FROM {relation})" if in_place else work.table(f"SELECT {cells} FROM {relation}")
    numbered = f"(SELECT {'row_number() OVER ()' if in_place else 'rowid + 1'} AS row, * FROM {raw})"
    texts = {place: headings[place] for place, kind in enumerate(types.values()) if _is_read_as_text(kind)}
    readings = read_columns(work, origin, numbered, texts)
    notes += [found for place, reading in readings.items() for found in reading.all_notes(headings[place].name)]
    notes += _type_notes(work, relation, types)
    changed = ", ".join(f"{r.leniently(f'c{p}')} AS c{p}" for p, r in readings.items() if r.type != "text")
    if not changed:
        return Staged(origin, raw, headings, notes, in_place)
    typed = f"SELECT * REPLACE ({changed}) FROM {raw}"
    return Staged(origin, f"({typed})" if in_place else work.instead_of(raw, typed), headings, notes, in_place)


def _type_notes(work: Workspace, relation: str, types: dict[str, str]) -> list[Note]:
    notes = []
    if zoned := [name for name, kind in types.items() if kind == "TIMESTAMP WITH TIME ZONE"]:
        notes.append(note("utc", columns=listed(zoned)))
    if floats := [name for name, kind in types.items() if kind in ("FLOAT", "DOUBLE")]:
        counts = ", ".join(f"count(*) FILTER (NOT isfinite({quoted(name)}))" for name in floats)
        found = zip(floats, one_row(work.con, f"SELECT {counts} FROM {relation}"), strict=True)
        notes += [note("missing_marks", column=name, marks="NaN, inf", count=n) for name, n in found if n]
    return notes


def _simplified(cell: str, kind: str) -> str:
    """One of the profile's six types. Lists, records and integers too long for 64 bits become text."""
    if kind in ("DATE", "BOOLEAN"):
        return cell
    if re.fullmatch(r"DECIMAL\(\d+,[1-9]\d*\)", kind):
        return f"{cell}::DOUBLE"
    if kind.endswith("]") or kind.startswith(("STRUCT", "MAP")):
        return f"to_json({cell})::VARCHAR"
    if kind.startswith("TIMESTAMP"):
        return f"{cell}::TIMESTAMP"
    if kind.removeprefix("U") in ("TINYINT", "SMALLINT", "INTEGER") or kind == "BIGINT":
        return f"{cell}::BIGINT"
    if kind == "FLOAT":  # Through text, so that 0.1 does not become 0.10000000149.
        return f"CASE WHEN isfinite({cell}) THEN {cell}::VARCHAR::DOUBLE END"
    if kind == "DOUBLE":
        return f"CASE WHEN isfinite({cell}) THEN {cell} END"
    return cleaned(f"{cell}::VARCHAR")


def _is_read_as_text(kind: str) -> bool:
    """Wide integers too: their digits decide between an integer and a long id."""
    return bool(re.fullmatch(r"VARCHAR|UBIGINT|U?HUGEINT|DECIMAL\(\d+,0\)", kind))
