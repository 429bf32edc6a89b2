"""From a database URL to a run's tables, which stay where they are."""

from contextlib import ExitStack
from pathlib import Path

from factbound.data.dataset import DATABASE, LINK, PRIVATE, PROFILE, Dataset
from factbound.data.definitions import Definitions
from factbound.data.engines.address import Address, parse_address
from factbound.data.engines.extract import write_tables
from factbound.data.engines.link import Link, Reader, RemoteTable, server_at
from factbound.data.engines.measuring import measure
from factbound.data.engines.personal import find_personal
from factbound.data.engines.remote import RemoteDataset
from factbound.data.engines.server import OPAQUE, OWN_QUERY_SECONDS, Columns, Server
from factbound.data.options import ReadOptions
from factbound.data.profile import Column, Profile, Source, Table
from factbound.data.pseudonyms import KEY_FILE
from factbound.data.sources import distinct_names, identifier
from factbound.data.sql import connect, reserved_words
from factbound.data.staging import Workspace, listed, note
from factbound.errors import FormulaError, InputError
from factbound.run.files import write_whole
from factbound.run.scratch import scratch_folder

_MAX_UNNAMED_TABLES = 50


def attach(url: str, folder: Path, options: ReadOptions, key: bytes, *, pseudonymise: bool) -> Dataset:
    server, folder = server_at(parse_address(url)), folder.absolute()
    with ExitStack() as on_failure:
        on_failure.callback(server.close)
        try:
            link, profile = _inspect(server, options, pseudonymise)
            _write(folder, link, key)
            dataset = on_failure.enter_context(RemoteDataset(folder, profile, server))
            _measure(dataset, server.address)
            write_whole(folder / PROFILE, profile.model_dump_json(indent=1))
        except FormulaError as error:
            raise InputError(f"{server.address.public} cannot be read. {error}") from None
        except OSError as error:
            raise InputError(f"{folder} cannot be written ({error.strerror}). Choose another folder.") from error
        on_failure.pop_all()
    return dataset


def _inspect(server: Server, options: ReadOptions, pseudonymise: bool) -> tuple[Link, Profile]:
    address = server.address
    namespace = address.schema or server.default_schema()
    found = {name: _columns(server, namespace, name) for name in _chosen_tables(server, namespace)}
    with scratch_folder() as scratch, connect(spill=scratch / "spill") as con:
        reserved = reserved_words(con)
        names = dict(zip(distinct_names(identifier(name, reserved) for name in found), found, strict=True))
        opaque = {name: [c for c, kind in found[remote].items() if kind == OPAQUE] for name, remote in names.items()}
        tables = {
            name: RemoteTable(name=remote, kinds=found[remote] | dict.fromkeys(opaque[name], "text"))
            for name, remote in names.items()
        }
        link = Link(url=address.public, namespace=namespace, tables=tables)
        personal = find_personal(Workspace(con, scratch, options), Reader(server, link, bytes), opaque)
        definitions = Definitions(scratch / "server", options.columns)
    for name, table in tables.items():
        table.personal = personal[name] if pseudonymise else {}
    outlines = [_outline(name, table, namespace, personal[name], definitions) for name, table in tables.items()]
    return link, Profile(tables=outlines, sources=[], memory_limit=options.memory_limit)


def _chosen_tables(server: Server, namespace: str) -> list[str]:
    address, present = server.address, server.table_names(namespace)
    where = f"The schema {namespace} of {address.place}"
    if not present:
        raise InputError(f"{where} has no table that this user may read. Name another with schema=NAME in the URL.")
    if not address.tables and len(present) > _MAX_UNNAMED_TABLES:
        raise InputError(f"{where} has {len(present)} tables. Choose some with tables=ONE,ANOTHER in the URL.")
    spellings = {name.lower(): name for name in present} | {name: name for name in present}
    if unknown := [name for name in address.tables if name not in spellings and name.lower() not in spellings]:
        raise InputError(f'{where} has no table "{unknown[0]}". Choose from: {listed(present, 30)}.')
    return list(dict.fromkeys(spellings.get(name) or spellings[name.lower()] for name in address.tables)) or present


def _columns(server: Server, namespace: str, table: str) -> Columns:
    columns = server.columns(namespace, table)
    if len({name.lower() for name in columns}) < len(columns):
        raise InputError(f"{table} has columns whose names differ only in case. Read it through a view.")
    return columns


def _outline(name: str, table: RemoteTable, schema: str, personal: dict[str, str], definitions: Definitions) -> Table:
    columns = [
        Column.model_validate(
            {"name": column, "type": kind.replace("decimal", "number"), "nulls": 0, "distinct": 0}
            | {"personal": column in personal, "description": definitions.of(column)}
        )
        for column, kind in table.visible_kinds().items()
    ]
    notes = [note("personal", columns=listed(list(table.personal), 20))] if table.personal else []
    return Table(name=name, source=f"{schema}.{table.name}", rows=0, columns=columns, notes=notes)


def _write(folder: Path, link: Link, key: bytes) -> None:
    write_whole(folder / LINK, link.model_dump_json(indent=1))
    write_tables(folder / DATABASE, link, lambda _: ())
    (folder / PRIVATE).mkdir(mode=0o700, exist_ok=True)
    write_whole(folder / PRIVATE / KEY_FILE, key)
    (folder / PRIVATE / KEY_FILE).chmod(0o600)


def _measure(dataset: RemoteDataset, address: Address) -> None:
    profile, digests = dataset.profile, dataset.digest()
    for table in profile.tables:
        measure(table, lambda sql: dataset.measure(sql, OWN_QUERY_SECONDS).rows)
        table.digest = digests[table.name]
        profile.sources.append(
            Source(path=f"{address.public}#{table.source}", size=table.rows, fingerprint=table.digest)
        )
