"""PostgreSQL, read in one read-only transaction, so that a whole run sees the same rows."""

import threading
from collections.abc import Generator, Sequence
from contextlib import suppress

import psycopg

from factbound.data.engines.address import Address
from factbound.data.engines.server import Columns, Row, Server, kind_of_column, too_slow

_BEGIN = """
    BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY;
    SET LOCAL standard_conforming_strings = on; SET LOCAL TimeZone = 'UTC'; SET LOCAL DateStyle = 'ISO, YMD';
    SET LOCAL extra_float_digits = 1; SET LOCAL jit = off;
    SET LOCAL enable_parallel_append = off; -- It would shuffle the branches of a UNION ALL.
    SELECT 1; SAVEPOINT start"""
_KINDS = {
    "integer": "smallint|integer|bigint",
    "number": "numeric|real|double precision",
    "date": "date",
    "datetime": "timestamp.* zone",
    "boolean": "boolean",
    "text": r"text|citext|uuid|character( varying)?(\(\d+\))?|time.* zone",
}
_TABLES = """
    SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = {schema} AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
        AND has_any_column_privilege(c.oid, 'SELECT') ORDER BY 1"""
_COLUMNS = """
    SELECT attname, CASE typtype
        WHEN 'e' THEN 'text' WHEN 'd' THEN format_type(typbasetype, typtypmod) ELSE format_type(atttypid, atttypmod) END
    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid JOIN pg_class c ON c.oid = attrelid
        JOIN pg_namespace n ON n.oid = relnamespace
    WHERE nspname = {schema} AND relname = {table} AND attnum > 0 AND NOT attisdropped
        AND has_column_privilege(attrelid, attnum, 'SELECT') ORDER BY attnum"""
_HINT = "Check the address, and give the password in PGPASSWORD, in .pgpass or in the URL."
_DEFAULTS: dict[str, str | int | None] = {"connect_timeout": 15, "application_name": "factbound"}


class Postgres(Server):
    dialect = "postgres"
    sha256 = "encode(sha256(convert_to({}, 'UTF8')), 'hex')"
    replaced = "regexp_replace({0}, {1}, {2}, 'g')"
    lower = 'lower({} COLLATE "default")'

    def __init__(self, address: Address) -> None:
        super().__init__(address)
        self._lock = threading.Lock()
        self._connection: psycopg.Connection[Row] | None = None

    def stream(self, sql: str, seconds: float) -> Generator[Row]:
        with self._lock:
            connection = self._connected()
            try:
                connection.execute(f"SET LOCAL statement_timeout = {round(seconds * 1000)}")
                yield from connection.cursor().stream(sql)
            except psycopg.errors.QueryCanceled:
                raise too_slow(seconds) from None
            except psycopg.Error as error:
                raise (self.unreachable(error, "Try again.") if connection.broken else self.refused(error)) from None
            finally:
                with suppress(psycopg.Error):
                    connection.execute("ROLLBACK TO start")  # This also frees the tables' locks.

    def _connected(self) -> psycopg.Connection[Row]:
        if self._connection is not None:
            with suppress(psycopg.Error):
                self._connection.execute("")  # A server may end a transaction that idles during a plan's review.
        if self._connection is None or self._connection.closed:
            try:
                options = _DEFAULTS | psycopg.conninfo.conninfo_to_dict(self.address.for_driver)
                conninfo = psycopg.conninfo.make_conninfo("", **options, client_encoding="utf8")
                self._connection = psycopg.connect(conninfo, autocommit=True, prepare_threshold=None)
                self._connection.execute(_BEGIN)
            except psycopg.Error as error:
                self.close()
                raise self.unreachable(error, _HINT) from None
        return self._connection

    def default_schema(self) -> str:
        return self.rows("SELECT current_schema()")[0][0] or "public"

    def table_names(self, schema: str) -> list[str]:
        return [name for (name,) in self.rows(_TABLES.format(schema=self.literal(schema)))]

    def columns(self, schema: str, table: str) -> Columns:
        found = self.rows(_COLUMNS.format(schema=self.literal(schema), table=self.literal(table)))
        return {name: kind_of_column(sql_type, _KINDS) for name, sql_type in found}

    def typed(self, value: str, kind: str) -> str:
        return super().typed(value, kind) + (' COLLATE "C"' if kind == "text" else "")

    def row_hash(self, cells: Sequence[str]) -> str:
        return f"CAST(CAST('x' || left(md5(CAST(ROW({', '.join(cells)}) AS TEXT)), 16) AS BIT(64)) AS BIGINT)"

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
