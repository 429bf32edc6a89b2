"""Parquet. Its declared types stand, and only its text is read further."""

import re

import duckdb

from factbound.data.sql import column_types, one_row, only_file, quoted
from factbound.data.staging import Heading, Origin, Staged, Workspace, listed, note
from factbound.data.tidy import NoTableError
from factbound.data.tidy.cells import cleaned
from factbound.data.tidy.columns import choose_readings
from factbound.errors import InputError


def read_parquet(work: Workspace, origin: Origin) -> list[Staged]:
    reader = f"read_parquet({only_file(origin.file)}, hive_partitioning = false)"
    try:
        types = column_types(work.con, reader)
        cells = [f"{_simplified(quoted(name), kind)} AS c{place}" for place, (name, kind) in enumerate(types.items())]
        raw = work.table(f"SELECT row_number() OVER () AS row, {', '.join(cells)} FROM {reader}")
    except duckdb.Error as error:
        raise InputError(f"{origin} is damaged or is not a Parquet file. Export it again.") from error
    if not one_row(work.con, f"SELECT count(*) FROM {raw}")[0]:
        raise NoTableError(origin)
    headings = [Heading(name, origin.definitions.of(name)) for name in types]
    texts = {place: headings[place] for place, kind in enumerate(types.values()) if _is_read_as_text(kind)}
    readings = choose_readings(work, origin, raw, texts)
    typed = (f"{readings[p].leniently(f'c{p}')} AS c{p}" if p in readings else f"c{p}" for p in range(len(types)))
    table = work.table(f"SELECT {', '.join(typed)} FROM {raw}")
    work.drop(raw)
    notes = [found for reading in readings.values() for found in reading.notes]
    if zoned := [name for name, kind in types.items() if kind == "TIMESTAMP WITH TIME ZONE"]:
        notes.append(note("utc", columns=listed(zoned)))
    if floats := [name for name, kind in types.items() if kind in ("FLOAT", "DOUBLE")]:
        counts = ", ".join(f"count(*) FILTER (NOT isfinite({quoted(name)}))" for name in floats)
        found = zip(floats, one_row(work.con, f"SELECT {counts} FROM {reader}"), strict=True)
        notes += [note("missing_marks", column=name, marks="NaN, inf", count=n) for name, n in found if n]
    return [Staged(origin, table, headings, notes)]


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
