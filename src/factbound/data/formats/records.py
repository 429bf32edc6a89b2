"""JSON and JSON Lines. Nested records become columns such as customer.city, and lists of records tables."""

import re
from dataclasses import dataclass, field, replace

import duckdb

from factbound.data.encoding import as_utf8, encoding_of
from factbound.data.formats.typed import read_typed
from factbound.data.limits import MAX_COLUMNS, MAX_NESTING, check_columns
from factbound.data.sql import exists, literal, literals, one_row, only_file, rows
from factbound.data.staging import Origin, Staged, Workspace, listed, note
from factbound.data.tidy import Grid, NoTableError, tidy_all
from factbound.errors import InputError

_MAX_DOCUMENT_BYTES = 1_000_000_000
_ROW, _PARENT_ROW = "_row", "_parent_row"

Keys = tuple[str, ...]


@dataclass
class _Shape:
    """The places in the records that hold a value, and those that hold a list of records."""

    values: list[Keys] = field(default_factory=list)
    lists: list[Keys] = field(default_factory=list)


def read_json(work: Workspace, origin: Origin) -> list[Staged]:
    records, is_document = _parse(work, origin)
    count, kinds = one_row(work.con, f"SELECT count(*), list(DISTINCT json_type(record)) FROM {records}")
    if kinds == ["ARRAY"]:
        return _from_rows(work, origin, records)
    if count == 2 and sorted(kinds) == ["ARRAY", "OBJECT"]:  # A page's particulars beside its records.
        parts = "json_group_object(if(json_type(record) = 'ARRAY', 'data', 'page'), record)"
        return _from_document(work, origin, work.table(f"SELECT {parts} AS record FROM {records}"))
    if kinds != ["OBJECT"]:
        raise NoTableError(origin) if "OBJECT" not in (kinds or []) else _not_records(work, origin, records)
    if count == 1 and is_document and origin.file.suffix.lower() == ".json":
        return _from_document(work, origin, records)
    return _from_records(work, origin, records, 0)


def _parse(work: Workspace, origin: Origin) -> tuple[str, bool]:
    """A table with a row for each line's value or each item of the outer list, and whether the file is neither."""
    copy = as_utf8(origin.file, encoding_of(origin.file), work.new_file(".json"))
    with copy.open(encoding="utf-8") as source:
        start = source.read(1_000_000).lstrip()
    is_list = start.startswith("[") and not re.match(r"\[.*\]\s*\n\s*\[", start)
    # The reader's buffers are as large as the largest value allowed, so a large one is allowed only where need be.
    is_document = not is_list and not re.match(r"[\[{].*[\]}]\s*\n\s*[\[{]", start)
    largest = f", maximum_object_size = {min(copy.stat().st_size + 1_000, _MAX_DOCUMENT_BYTES)}" * is_document
    reader = f"read_json_objects({only_file(copy)}, format = '{'array' if is_list else 'unstructured'}'{largest})"
    try:
        return work.table(f"SELECT NULL::BIGINT AS parent, json AS record FROM {reader}"), is_document
    except duckdb.InvalidInputException as error:
        place = re.search(r"(?:record/value|line) (\d+)", str(error))
        where = f" near record {place[1]}" if place else ""
        raise InputError(f"{origin} is cut short or is not valid JSON{where}. Correct or export it again.") from error


def _not_records(work: Workspace, origin: Origin, records: str) -> InputError:
    (number,) = one_row(work.con, f"SELECT min(rowid) + 1 FROM {records} WHERE json_type(record) <> 'OBJECT'")
    return InputError(f"In {origin}, item {number} is not a record as the others are. Correct or remove it.")


def _from_rows(work: Workspace, origin: Origin, records: str) -> list[Staged]:
    """Lists of cells, with the header among them as in a sheet."""
    (width,) = one_row(work.con, f"SELECT max(json_array_length(record)) FROM {records}")
    if not width:
        raise NoTableError(origin)
    check_columns(origin, width)
    cells = (f"if(json_exists(record, '/{p}'), coalesce(record ->> {p}, ''), NULL) AS c{p}" for p in range(width))
    grid = Grid(work.table(f"SELECT {', '.join(cells)} FROM {records}"), width)
    return [tidied.staged for tidied in tidy_all(work, origin, grid)]


def _from_document(work: Workspace, origin: Origin, document: str) -> list[Staged]:
    """One record that wraps the data: whole columns, records under their ids, or lists of records."""
    if named := _named_rows(work, document):
        return _from_rows(work, origin, named)
    entries = f"(SELECT id, key, value, type FROM {document}, json_each(record))"
    inner = "if(type = 'ARRAY', json_array_length(value)::VARCHAR, list_sort(json_keys(value))::VARCHAR)"
    are_columns = "bool_and(type = 'ARRAY' AND json_type(value, '/0') <> 'OBJECT' OR json_keys(value)[1] = '0')"
    count, alike, by_column, by_id = one_row(
        work.con,
        f"SELECT count(*), count(DISTINCT {inner}) = 1, {are_columns}, bool_and(type = 'OBJECT') FROM {entries}",
    )
    if count > 1 and alike and by_column:
        cells = f"SELECT e.id, e.key, c.key AS line, c.id AS place, c.value FROM {entries} e, json_each(e.value) c"
        record = "to_json(map(list(key ORDER BY id), list(value ORDER BY id)))"
        select = f"SELECT {record} AS record FROM ({cells}) GROUP BY line ORDER BY arg_min(place, id)"
    elif shape := _wrapping(work, origin, document, is_keyed=count > 1 and by_id, alike=alike):
        return _unwrapped(work, origin, document, shape)
    elif count > 1 and by_id:
        select = f"SELECT json_merge_patch(json_object('_key', key), value) AS record FROM {entries} ORDER BY id"
    else:
        raise NoTableError(origin)
    return _from_records(work, origin, work.table(f"SELECT NULL::BIGINT AS parent, record FROM ({select})"), 0)


def _named_rows(work: Workspace, document: str) -> str | None:
    """The form {"columns": […], "data": [[…], …]}."""
    lists = "list_prepend(record -> 'columns', record -> '$.data[*]')"
    has_both = "json_type(record, 'columns') = 'ARRAY' AND json_type(record, '$.data[0]') = 'ARRAY'"
    if not exists(work.con, f"FROM {document} WHERE {has_both}"):
        return None
    return work.table(f"SELECT unnest({lists}) AS record FROM {document}")


def _wrapping(work: Workspace, origin: Origin, document: str, *, is_keyed: bool, alike: bool) -> _Shape | None:
    if is_keyed and (alike or one_row(work.con, f"SELECT len(json_keys(record)) FROM {document}")[0] > 10):
        return None
    shape = _shape(work, origin, document, 0)
    return shape if shape.lists else None


def _unwrapped(work: Workspace, origin: Origin, document: str, shape: _Shape) -> list[Staged]:
    tables = [table for keys in shape.lists for table in _from_list(work, origin, document, keys, 0, linked=False)]
    if shape.values:
        tables[0].notes.append(note("keys_left_out", keys=listed([".".join(keys) for keys in shape.values])))
    return tables


def _from_records(work: Workspace, origin: Origin, records: str, depth: int) -> list[Staged]:
    shape = _shape(work, origin, records, depth)
    cells = {_ROW: "row"} if shape.lists else {}
    cells |= {_PARENT_ROW: "parent"} if exists(work.con, f"FROM {records} WHERE parent NOTNULL") else {}
    names = [*cells, *(".".join(keys) for keys in shape.values)]
    if not names:
        raise NoTableError(origin)
    each = [*cells.values(), *(f"cells[{place + 1}]" for place in range(len(shape.values)))]
    pointers = f"record ->> [{literals(map(_pointer, shape.values))}]" if shape.values else "NULL"
    flat = f"SELECT rowid + 1 AS row, parent, {pointers} AS cells FROM {records}"
    selected = ", ".join(f"{cell} AS c{place}" for place, cell in enumerate(each))
    staged = read_typed(work, origin, f"(SELECT {selected} FROM ({flat}))", names)
    if any(len(keys) > 1 for keys in shape.values):
        staged.notes.insert(0, note("flattened"))
    if _PARENT_ROW in cells:
        staged.notes.insert(0, note("nested_list", list=origin.sheet, parent=_PARENT_ROW, row=_ROW))
    nested = [table for keys in shape.lists for table in _from_list(work, origin, records, keys, depth)]
    work.drop(records)
    return [staged, *nested]


def _from_list(
    work: Workspace, origin: Origin, records: str, keys: Keys, depth: int, *, linked: bool = True
) -> list[Staged]:
    """A lone record or value, where others have a list, is a list of one."""
    found = f"(record -> {literal(_pointer(keys))})"
    items = f"unnest(if(json_type({found}) = 'ARRAY', {found} -> '$[*]', [{found}]))"
    select = f"SELECT {'rowid + 1' if linked else 'NULL::BIGINT'} AS parent, {items} AS item FROM {records}"
    record = "if(json_type(item) = 'OBJECT', item, json_object('value', item))"
    table = work.table(f"SELECT parent, {record} AS record FROM ({select}) WHERE json_type(item) <> 'NULL'")
    name = ".".join(filter(None, (origin.sheet, *keys)))
    return _from_records(work, replace(origin, sheet=name), table, depth + len(keys))


def _shape(work: Workspace, origin: Origin, records: str, depth: int) -> _Shape:
    """Every record is looked at: a key that first appears in the last one is a column too."""
    shape = _Shape()

    def visit(parent: Keys) -> None:
        if depth + len(parent) >= MAX_NESTING:
            raise InputError(f"{origin} is nested over {MAX_NESTING} levels deep. Export its records less nested.")
        part = f"record -> {literal(_pointer(parent))}" if parent else "record"
        # Of records with the same keys and kinds of value, the first stands for all.
        in_lists = "(json_type(part, '$.*[0]'), list_transform(json_array_length(part, '$.*'), lambda n: n > 0))"
        unlike = f"""
            SELECT min(row) AS row, arg_min(part, row) AS part
            FROM (SELECT rowid AS row, {part} AS part, json_type(part, '$.*') AS kinds FROM {records})
            GROUP BY json_keys(part), kinds, if(list_contains(kinds, 'ARRAY'), {in_lists}, NULL)"""
        entries = f"""
            SELECT row, unnest(json_keys(part)) AS key, unnest(part -> '$.*') AS value,
                generate_subscripts(json_keys(part), 1) AS place
            FROM ({unlike}) WHERE json_type(part) = 'OBJECT'"""
        found = rows(
            work.con,
            f"""SELECT key, list(DISTINCT json_type(value)), bool_or(json_type(value, '$[0]') = 'OBJECT'),
                count(*) > count(DISTINCT row)
            FROM ({entries}) GROUP BY key ORDER BY min((row, place)) LIMIT {MAX_COLUMNS + 1}""",
        )
        check_columns(origin, len(shape.values) + len(found))
        for key, kinds, holds_records, is_repeated in found:
            if is_repeated:
                raise InputError(f'In {origin}, a record has the key "{key}" twice. Give each value its own key.')
            if holds_records:
                shape.lists.append((*parent, key))
            elif set(kinds) - {"NULL"} == {"OBJECT"}:
                visit((*parent, key))
            else:
                shape.values.append((*parent, key))

    visit(())
    return shape


def _pointer(keys: Keys) -> str:
    return "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in keys)
