"""A Spark Connect server, in a session of the run's own."""

import logging
import re
import threading
import uuid
import warnings
from collections.abc import Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from factbound.data.engines.address import Address
from factbound.data.engines.server import Columns, Row, Server, kind_of_column, too_slow
from factbound.errors import InputError

_SETTINGS = {
    "spark.sql.variable.substitute": "false",  # Or ${env:NAME} in a string would read the server's environment.
    "spark.sql.parser.escapedStringLiterals": "false",
    "spark.sql.ansi.doubleQuotedIdentifiers": "false",
    "spark.sql.ansi.enabled": "true",
    "spark.sql.session.timeZone": "UTC",
    "spark.sql.orderByOrdinal": "true",
    "spark.sql.groupByOrdinal": "true",
}
_KINDS = {
    "integer": "(tiny|small|big)?int",
    "number": "float|double",
    "date": "date",
    "datetime": "timestamp(_ntz)?",
    "boolean": "boolean",
    "text": r"string( collate .*)?|(var)?char\(.*",
}
_HINT = "Check the address, and give any token in SPARK_CONNECT_AUTHENTICATE_TOKEN or in the URL."
_RETRIES = 3


class Spark(Server):
    dialect = "spark"
    sha256 = "sha2({}, 256)"
    replaced = "regexp_replace({0}, {1}, {2})"
    lower = "lower({})"

    def __init__(self, address: Address) -> None:
        super().__init__(address)
        self._lock = threading.Lock()
        self._session: Any = None

    def stream(self, sql: str, seconds: float) -> Generator[Row]:
        tag, late = uuid.uuid4().hex, threading.Event()
        with self._working() as session:

            def interrupt() -> None:
                late.set()
                session.interruptTag(tag)

            timer = threading.Timer(seconds, interrupt)
            session.addTag(tag)
            timer.start()
            try:
                table = session.sql(sql).toArrow()
            except Exception:
                if late.is_set():
                    raise too_slow(seconds) from None
                raise
            finally:
                timer.cancel()
                session.removeTag(tag)
        yield from zip(*(column.to_pylist() for column in table.columns), strict=True)

    @contextmanager
    def _working(self) -> Iterator[Any]:
        session = self._connected()
        from pyspark.errors import PySparkException

        try:
            yield session
        except PySparkException as error:
            is_lost = re.search("UNAVAILABLE|RETRIES_EXCEEDED|INVALID_HANDLE", str(error).partition("\n")[0])
            raise (self.unreachable(error, "Try again.") if is_lost else self.refused(error)) from None

    def _connected(self) -> Any:
        with self._lock:
            self._session = self._session or self._connect()
            return self._session

    def _connect(self) -> Any:
        warnings.filterwarnings("ignore", module=r"pyspark\.")  # About pandas, which is not used, and retries.
        try:
            from pyspark.sql.connect.client.retries import DefaultPolicy
            from pyspark.sql.connect.session import SparkSession
        except ImportError:
            raise InputError('Spark needs an extra. In Factbound\'s folder, run: pip install ".[spark]"') from None
        for name in ("SQLQueryContextLogger", "DataFrameQueryContextLogger"):
            logging.getLogger(name).disabled = True  # They print a failed query, and so the pseudonyms' key.
        try:
            session = SparkSession(self.address.for_driver)
            session.client.set_retry_policies([DefaultPolicy(max_retries=_RETRIES)])  # The default waits ten minutes.
            for name, value in _SETTINGS.items():
                session.conf.set(name, value)
        except Exception as error:
            raise self.unreachable(error, _HINT) from None
        return session

    def default_schema(self) -> str:
        return str(self.rows("SELECT current_schema()")[0][0])

    def table_names(self, schema: str) -> list[str]:
        return sorted(name for _, name, temporary in self.rows(f"SHOW TABLES IN {self.path(schema)}") if not temporary)

    def columns(self, schema: str, table: str) -> Columns:
        with self._working() as session:
            found = session.table(self.path(schema, table)).dtypes
        return {name: kind_of_column(sql_type, _KINDS) for name, sql_type in found}

    def path(self, schema: str, *table: str) -> str:
        """A schema may be written with its catalog."""
        return ".".join(map(self.quoted, [*schema.split("."), *table]))

    def row_hash(self, cells: Sequence[str]) -> str:
        return f"xxhash64(to_json(struct({', '.join(cells)})))"

    def close(self) -> None:
        if self._session is not None:
            with suppress(Exception):  # A server that has gone needs no goodbye.
                self._session.stop()
            self._session = None
