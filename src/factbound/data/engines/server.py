"""What a database server must offer."""

import re
from abc import ABC, abstractmethod
from collections.abc import Generator, Sequence
from typing import Any, ClassVar

from sqlglot import exp

from factbound.data.engines.address import Address
from factbound.data.engines.translation.writing import TYPES
from factbound.errors import FormulaError, InputError

Row = tuple[Any, ...]
Columns = dict[str, str]
"""A table's columns in order, each with its kind: one of those in TYPES, or OPAQUE."""
OPAQUE = "opaque"
"""Arrays, JSON and the like, which are read as text."""

OWN_QUERY_SECONDS = 1_800.0
"""The limit on Factbound's own passes over a whole table, for the profile and the extract."""


class Server(ABC):
    """Connects at its first query, and is safe to use from several threads."""

    dialect: ClassVar[str]
    sha256: ClassVar[str]
    """SQL for the hash of the text {} in hexadecimal."""
    replaced: ClassVar[str]
    """SQL for the text {0} with every match of the pattern {1} replaced by {2}."""
    lower: ClassVar[str]

    def __init__(self, address: Address) -> None:
        self.address = address

    @abstractmethod
    def stream(self, sql: str, seconds: float) -> Generator[Row]:
        """Raises FormulaError if the query fails, and InputError if the server cannot be reached."""

    @abstractmethod
    def default_schema(self) -> str: ...

    @abstractmethod
    def table_names(self, schema: str) -> list[str]: ...

    @abstractmethod
    def columns(self, schema: str, table: str) -> Columns: ...

    @abstractmethod
    def row_hash(self, cells: Sequence[str]) -> str:
        """SQL for a whole number that depends on every cell."""

    @abstractmethod
    def close(self) -> None: ...

    def rows(self, sql: str) -> list[Row]:
        return list(self.stream(sql, OWN_QUERY_SECONDS))

    def typed(self, value: str, kind: str) -> str:
        """SQL for a value in the type, and with the order, that it would have in DuckDB."""
        return f"CAST({value} AS {TYPES[self.dialect][kind]})"

    def quoted(self, name: str) -> str:
        return exp.to_identifier(name, quoted=True).sql(self.dialect)

    def path(self, schema: str, *table: str) -> str:
        return ".".join(map(self.quoted, [schema, *table]))

    def literal(self, text: str) -> str:
        return exp.Literal.string(text.replace("\0", "")).sql(self.dialect)

    def refused(self, error: object) -> FormulaError:
        return FormulaError(f"The database could not run the query: {self._cause(error)}.")

    def unreachable(self, error: object, hint: str) -> InputError:
        return InputError(f"There is no connection to {self.address.public} ({self._cause(error)}). {hint}")

    def _cause(self, error: object) -> str:
        """Later lines echo the query, which may hold the pseudonyms' key."""
        return " ".join(self.address.without_secrets(str(error)).strip().partition("\n")[0].split())[:300].rstrip(".")


def kind_of_column(sql_type: str, kinds: dict[str, str]) -> str:
    """Money stays exact, as it does in a file. Other decimals become doubles."""
    if size := re.fullmatch(r"(?:numeric|decimal)\((\d+),(\d+)\)", sql_type):
        digits, places = map(int, size.groups())
        if not places and digits <= 18:
            return "integer"
        return "decimal" if places <= 4 and digits - places <= 15 else "number"
    return next((kind for kind, pattern in kinds.items() if re.fullmatch(pattern, sql_type)), OPAQUE)


def too_slow(seconds: float) -> FormulaError:
    return FormulaError(f"The query ran over {seconds:g} seconds. Check its joins, or do less.")
