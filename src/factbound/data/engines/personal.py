"""Finds a server's personal columns by the rules for files, on a sample of each column's values that is not kept."""

from collections.abc import Mapping
from itertools import zip_longest

from factbound.data.definitions import Definitions
from factbound.data.engines.extract import read_rows
from factbound.data.engines.link import Reader, RemoteTable
from factbound.data.engines.server import Row
from factbound.data.privacy.detection import is_named, personal_columns
from factbound.data.privacy.replacement import Replacements
from factbound.data.staging import Heading, Origin, Staged, Workspace

_VALUES = 2_000
_SUSPECTS = 200
_MAX_LENGTH = 2_000
_LIKE_A_CONTACT = r"@|[0-9]{3}[-. ][0-9][0-9]|[0-9]{7}"
_PROSE_WORDS = 5


def find_personal(work: Workspace, reader: Reader, opaque: Mapping[str, list[str]]) -> dict[str, dict[str, str]]:
    """For each table, the kind of each personal column.

    The server cannot replace a name inside a text, so a column that holds one, or may, is hidden whole.
    """
    tables = reader.link.tables
    samples = {
        name: {column: _sample(reader, table, column) for column in table.kinds} for name, table in tables.items()
    }
    staged = {name: _staged(work, tables[name], sample) for name, sample in samples.items()}
    kinds = personal_columns(work, staged)
    inside = Replacements(work, staged, kinds, b"unused")
    found: dict[str, dict[str, str]] = {name: {} for name in tables}
    for name, sample in samples.items():
        for place, (column, values) in enumerate(sample.items()):
            may_hold = place in inside.places(name) or column in opaque[name] or _is_unread_prose(values)
            if place in kinds[name] or (may_hold and not is_named(work.options.reveal, name, column)):
                found[name][column] = kinds[name].get(place, "private")
    return found


def _sample(reader: Reader, table: RemoteTable, column: str) -> list[object]:
    """Values picked evenly, and those from the whole column that look most like an address or a number."""
    server, kind, text = reader.server, table.kinds[column], reader.real_text(table, column)
    if kind == "integer":
        return _firsts(server.rows(f"SELECT {text} FROM {reader.source(table)} WHERE {text} <> '' LIMIT {_VALUES}"))
    if kind != "text":
        return []
    values = f"SELECT DISTINCT left({text}, {_MAX_LENGTH}) AS cell FROM {reader.source(table)} WHERE {text} <> ''"
    cells = f"SELECT cell FROM ({values}) AS cells"
    sample = _firsts(server.rows(f"{cells} ORDER BY md5(cell) LIMIT {_VALUES}"))
    if len(sample) == _VALUES:
        suspect = f"WHERE {server.replaced.format('cell', server.literal(_LIKE_A_CONTACT), server.literal(''))} <> cell"
        sample += _firsts(server.rows(f"{cells} {suspect} ORDER BY md5(cell) LIMIT {_SUSPECTS}"))
    return sample


def _firsts(rows: list[Row]) -> list[object]:
    return [row[0] for row in rows]


def _is_unread_prose(values: list[object]) -> bool:
    return len(values) >= _VALUES and sum(len(str(value).split()) for value in values) >= _PROSE_WORDS * len(values)


def _staged(work: Workspace, table: RemoteTable, sample: Mapping[str, list[object]]) -> Staged:
    rows = read_rows(work.scratch / "sample.json", table.kinds.values(), zip_longest(*sample.values()))
    place = work.scratch / "server"
    return Staged(Origin(place, Definitions(place, None)), work.table(rows), [Heading(name) for name in sample], [])
