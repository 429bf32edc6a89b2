"""How a run's tables are read from a server: which they are, and where pseudonyms stand for their values."""

from collections.abc import Callable, Mapping
from pathlib import Path

from pydantic import BaseModel

from factbound.data.engines.address import Address
from factbound.data.engines.server import Server
from factbound.data.privacy.replacement import LETTERS

# Longer than for files, where every value is at hand to check that no two collide.
_PSEUDONYM_LETTERS = 16


class RemoteTable(BaseModel):
    name: str
    """Its name on the server."""
    kinds: dict[str, str]
    """Each column's kind on the server."""
    personal: dict[str, str] = {}
    """The kind of pseudonym for each column that is hidden."""

    def visible_kinds(self) -> dict[str, str]:
        return self.kinds | dict.fromkeys(self.personal, "text")


class Link(BaseModel):
    url: str
    """Without its secrets."""
    namespace: str
    tables: dict[str, RemoteTable]

    @classmethod
    def read(cls, file: Path) -> "Link":
        return cls.model_validate_json(file.read_bytes())


def server_at(address: Address) -> Server:
    if address.is_spark:
        from factbound.data.engines.spark import Spark

        return Spark(address)
    from factbound.data.engines.postgres import Postgres

    return Postgres(address)


class Reader:
    """Writes the server's SQL for the tables. `key` is called only where a pseudonym is needed."""

    def __init__(self, server: Server, link: Link, key: Callable[[], bytes]) -> None:
        self.server, self.link, self._key = server, link, key

    def source(self, table: RemoteTable) -> str:
        return f"{self.server.path(self.link.namespace, table.name)} AS source"

    def real(self, table: RemoteTable, column: str) -> str:
        return self.server.typed(f"source.{self.server.quoted(column)}", table.kinds[column])

    def real_text(self, table: RemoteTable, column: str) -> str:
        return self.server.typed(self.real(table, column), "text")

    def visible(self, table: RemoteTable, column: str) -> str:
        """A cell as queries and scripts see it. The pseudonym is the one that the same value gets in a file."""
        if not (kind := table.personal.get(column)):
            return self.real(table, column)
        key, hashed = self._key().hex(), self.server.sha256.format
        keyed = hashed(f"'{key}' || " + hashed(f"'{key}{kind}:' || {self._one_spelling(table, column)}"))
        letters = f"translate(left({keyed}, {_PSEUDONYM_LETTERS}), '0123456789abcdef', '{LETTERS}')"
        return self.server.typed(f"'{kind}_' || {letters}", "text")

    def select(self, name: str, aliases: Mapping[str, str]) -> str:
        """The only way in which a translated query reaches a table. Names are in lower case."""
        table = next(table for known, table in self.link.tables.items() if known.lower() == name)
        cells = [f"{self.visible(table, c)} AS {aliases[c.lower()]}" for c in table.kinds if c.lower() in aliases]
        return f"SELECT {', '.join(cells) or '1 AS one'} FROM {self.source(table)}"

    def row_hash(self, table: RemoteTable) -> str:
        return self.server.row_hash([self.real(table, column) for column in table.kinds])

    def stripped(self, text: str, pattern: str, by: str = "") -> str:
        """In lower case, with every match of the pattern replaced."""
        server = self.server
        return server.replaced.format(server.lower.format(text), server.literal(pattern), server.literal(by))

    def _one_spelling(self, table: RemoteTable, column: str) -> str:
        kind, text = table.personal[column], self.real_text(table, column)
        if kind == "private":
            return text
        if kind in ("person", "email"):
            return "trim(" + self.stripped(text, r"\s+", " ") + ")"
        return f"coalesce(nullif({self.stripped(text, '[^0-9a-z*]')}, ''), {self.server.lower.format(text)})"
