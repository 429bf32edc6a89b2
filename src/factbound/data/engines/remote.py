"""A run's tables on a server. DuckDB holds them empty, and so checks each query and names and types its result."""

import hashlib
import json
import threading
from contextlib import closing
from decimal import Decimal
from itertools import chain
from pathlib import Path
from typing import Any

from factbound.data import dataset, p_values
from factbound.data.dataset import LINK, PRIVATE, Dataset
from factbound.data.engines import extract
from factbound.data.engines.address import parse_address
from factbound.data.engines.link import Link, Reader, RemoteTable, server_at
from factbound.data.engines.names import RemotePseudonyms
from factbound.data.engines.server import OPAQUE, Server
from factbound.data.engines.translation import translate
from factbound.data.engines.translation.kinds import kind_of_type, parse_type
from factbound.data.profile import Profile
from factbound.data.results import MAX_CELL_BYTES, TOO_LONG, Result, collect, fetch
from factbound.data.sql import Connection
from factbound.errors import FormulaError, InputError

EXTRACT = Path("data", "extract.duckdb")
_MAX_SENT_ROWS = 10_000


class RemoteDataset(Dataset):
    def __init__(self, folder: Path, profile: Profile, server: Server | None = None) -> None:
        link = Link.read(folder / LINK)
        super().__init__(folder, profile)
        self.database = folder / EXTRACT
        self.pseudonyms = self._names = RemotePseudonyms(folder / PRIVATE)
        self._reader = Reader(server or server_at(parse_address(link.url)), link, lambda: self.pseudonyms.key)
        self._names.reader = self._reader
        self._extracting = threading.Lock()
        self._schema = {
            name.lower(): {column.lower(): kind for column, kind in table.visible_kinds().items()}
            for name, table in link.tables.items()
        }

    def reconnect(self, url: str) -> None:
        reader, address = self._reader, parse_address(url)
        if address.place != reader.server.address.place:
            raise InputError(f"The run reads {reader.link.url}. Give that database, or use `factbound refresh`.")
        reader.server.close()
        reader.server = server_at(address)

    def measure(self, sql: str, seconds: float) -> Result:
        """Factbound's own query, which may take longer than an agent's."""
        with self._cursor() as cursor:
            return self._on_server(cursor, sql, _MAX_SENT_ROWS, seconds)

    def digest(self) -> dict[str, str]:
        server, link = self._reader.server, self._reader.link
        present = server.table_names(link.namespace)
        return {name: self._digest(table) for name, table in link.tables.items() if table.name in present}

    def prepare_for_scripts(self) -> None:
        with self._extracting:
            if not self.database.exists():
                extract.write_tables(self.database, self._reader.link, lambda t: extract.sampled_rows(self._reader, t))

    def samples(self) -> dict[str, int]:
        limits = {name: extract.row_limit(table) for name, table in self._reader.link.tables.items()}
        return {table.name: limits[table.name] for table in self.profile.tables if table.rows > limits[table.name]}

    def close(self) -> None:
        self._reader.server.close()
        super().close()

    def _read_rows(self, cursor: Connection, sql: str, max_rows: int) -> Result:
        if p_values.CALL.search(sql):
            raise FormulaError(
                "The database has no p-values. Record the statistics, then take p-values from that fact."
            )
        return self._on_server(cursor, sql, max_rows, dataset.MAX_SECONDS)

    def _on_server(self, cursor: Connection, sql: str, max_rows: int, seconds: float) -> Result:
        server, relation = self._reader.server, cursor.sql(sql)
        columns, types = relation.columns, [str(sql_type) for sql_type in relation.types]
        kinds = [kind_of_type(parse_type(sql_type)) for sql_type in types]
        query = translate(sql, self._schema, server.dialect, self._reader.select, self._constant)
        names = [f"c{place}" for place in range(len(columns))]
        cells = ", ".join(map(self._bounded, names, kinds))
        limited = f"SELECT {cells} FROM ({query}) AS result({', '.join(names)}) LIMIT {max_rows + 1}"
        with closing(server.stream(limited, seconds)) as rows:
            result = collect(columns, types, ([list(map(_as_kind, row, kinds))] for row in rows), max_rows)
        self._names.notice(chain.from_iterable(result.rows))
        return result

    def _constant(self, sql: str) -> Result:
        with self._cursor() as cursor:
            return fetch(cursor, sql, _MAX_SENT_ROWS)

    def _bounded(self, cell: str, kind: str) -> str:
        if kind in ("integer", "decimal"):
            return cell  # A sum may outgrow the column's type.
        typed = self._reader.server.typed(cell, kind)
        return f"left({typed}, {MAX_CELL_BYTES + 1})" if kind == "text" else typed

    def _digest(self, table: RemoteTable) -> str:
        reader = self._reader
        now = reader.server.columns(reader.link.namespace, table.name)
        kinds = {column: "text" if kind == OPAQUE else kind for column, kind in now.items() if column in table.kinds}
        totals = f"count(*), sum(CAST({reader.row_hash(table)} AS DECIMAL(20, 0)))"
        contents = reader.server.rows(f"SELECT {totals} FROM {reader.source(table)}") if kinds == table.kinds else []
        return hashlib.sha256(json.dumps([kinds, contents], default=str).encode()).hexdigest()[:32]


def _as_kind(cell: Any, kind: str) -> Any:
    if isinstance(cell, str) and len(cell) > MAX_CELL_BYTES:
        raise FormulaError(TOO_LONG)
    if isinstance(cell, int | float | Decimal) and kind in ("integer", "decimal"):
        return int(cell) if kind == "integer" else float(cell)
    return cell
