"""The bounded copy of the tables that scripts read, and the empty one against which queries are checked."""

import json
import tempfile
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from factbound.data.engines.link import Link, Reader, RemoteTable
from factbound.data.engines.server import OWN_QUERY_SECONDS, Row
from factbound.data.engines.translation.writing import TYPES
from factbound.data.results import MAX_CELL_BYTES
from factbound.data.sql import connect, literal, only_file, quoted

MAX_ROWS = 100_000
_MAX_CELLS = 3_000_000


def row_limit(table: RemoteTable) -> int:
    return min(MAX_ROWS, _MAX_CELLS // len(table.kinds))


def sampled_rows(reader: Reader, table: RemoteTable) -> Iterable[Row]:
    """Ordered by a hash, the rows are as good as random, and the same on every run."""
    cells = (
        f"left({reader.visible(table, column)}, {MAX_CELL_BYTES})" if kind == "text" else reader.visible(table, column)
        for column, kind in table.visible_kinds().items()
    )
    named = ", ".join(f"{cell} AS c{place}" for place, cell in enumerate(cells))
    sql = f"SELECT {named} FROM {reader.source(table)} ORDER BY {reader.row_hash(table)} LIMIT {row_limit(table)}"
    return reader.server.stream(sql, OWN_QUERY_SECONDS)


def write_tables(database: Path, link: Link, rows_of: Callable[[RemoteTable], Iterable[Row]]) -> None:
    database.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=database.parent) as name:
        scratch = Path(name)
        with connect(spill=scratch / "spill") as con:
            con.execute(f"ATTACH {literal(scratch / database.name)} AS copy_of")
            for table_name, table in link.tables.items():
                rows = read_rows(scratch / "rows.json", table.visible_kinds().values(), rows_of(table))
                columns = ", ".join(map(quoted, table.kinds))
                con.execute(f"CREATE TABLE copy_of.main.{quoted(table_name)} AS FROM ({rows}) AS t({columns})")
        (scratch / database.name).replace(database)


def read_rows(file: Path, kinds: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
    """Saves rows in a file, and gives DuckDB's query for them as the columns c0, c1, …"""
    with file.open("w", encoding="ascii") as lines:
        for row in rows:
            lines.write(json.dumps({"cells": [None if cell is None else str(cell) for cell in row]}) + "\n")
    cells = ", ".join(f"cells[{place + 1}]::{TYPES['duckdb'][kind]} AS c{place}" for place, kind in enumerate(kinds))
    shape = "format = 'newline_delimited', columns = {cells: 'VARCHAR[]'}"
    return f"SELECT {cells} FROM read_json({only_file(file)}, {shape})"
