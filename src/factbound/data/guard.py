"""Admits one SELECT over the data's tables and nothing else.

The check reads the engine's own parse tree, so no query can mean one thing here and another when it runs.
"""

import json
import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from typing import Any

from factbound.data.sql import Connection, literal, one_row
from factbound.errors import FormulaError

Node = dict[str, Any]

_TABLE_FUNCTIONS = ("range", "generate_series", "unnest", "json_each", "json_tree")
_SYSTEM_VIEW = re.compile(r"(duckdb|pragma|pg|sqlite)_")
_SYSTEM_FUNCTION = re.compile(
    r"(duckdb|pragma|pg)_\w+|json_(de)?serialize_\w+"
    r"|current_setting|getenv|getvariable|get_block_size|nextval|setval|setseed|sleep_ms|write_log"
)


def check(con: Connection, sql: str, tables: Sequence[str]) -> bool:
    """Whether the query, once admitted, reads any rows of the tables."""
    nodes = list(_nodes(_parse(con, sql)))
    local = {entry["key"].lower() for node in nodes if "cte_map" in node for entry in node["cte_map"]["map"]}
    # Outside its scope, a WITH clause's name would fall through to the system view of that name.
    readable = {name for name in local if not _SYSTEM_VIEW.match(name)} | {name.lower() for name in tables}
    for node in nodes:
        match node:
            case {"type": "BASE_TABLE"}:
                _check_table(node, readable, tables)
            case {"type": "TABLE_FUNCTION"} if node["function"].get("function_name") not in _TABLE_FUNCTIONS:
                name = node["function"].get("function_name")
                raise FormulaError(f"{name}() is not allowed. Select from the tables: {_listed(tables)}.")
            case {"type": "SHOW_REF", "query": None}:
                raise FormulaError(f"SHOW is not allowed. Use DESCRIBE on one of the tables: {_listed(tables)}.")
            case {"function_name": str(name)} if _SYSTEM_FUNCTION.fullmatch(name.lower()):
                raise FormulaError(f"{name}() is not allowed: a query may read only the data.")
            case {"type": "INSERT_QUERY_NODE" | "UPDATE_QUERY_NODE" | "DELETE_QUERY_NODE" | "COPY_QUERY_NODE"}:
                raise FormulaError("Only a SELECT is allowed: the data is read-only.")
    return _reads_rows(nodes, tables)


def _reads_rows(nodes: list[Node], tables: Sequence[str]) -> bool:
    described = {id(part) for node in nodes if node.get("show_type") == "DESCRIBE" for part in _nodes(node)}
    read = (node for node in nodes if node.get("type") == "BASE_TABLE" and id(node) not in described)
    return not {node["qualified_name"]["path"][-1].lower() for node in read}.isdisjoint(map(str.lower, tables))


def _parse(con: Connection, sql: str) -> Node:
    if "\0" in sql:
        raise FormulaError("The query holds a NUL character. Remove it.")
    statements = con.extract_statements(sql)
    if len(statements) != 1:
        raise FormulaError(f"Send exactly one SELECT statement, not {len(statements)}.")
    try:
        tree: Node = json.loads(one_row(con, f"SELECT json_serialize_sql({literal(sql)})")[0])
    except RecursionError:
        raise FormulaError("The query is nested too deeply. Simplify it.") from None
    if tree["error"]:
        hint = " PIVOT needs its values listed: ON column IN (…)." if "pivot" in sql.lower() else ""
        raise FormulaError(f"Only a SELECT is allowed: the data is read-only.{hint}")
    return tree


def _nodes(tree: Node) -> Iterator[Node]:
    waiting: list[object] = [tree]
    while waiting:
        item = waiting.pop()
        if isinstance(item, dict):
            yield item
            waiting.extend(item.values())
        elif isinstance(item, list):
            waiting.extend(item)


def _check_table(node: Node, readable: set[str], tables: Sequence[str]) -> None:
    path = node["qualified_name"]["path"]
    *schema, name = (part.lower() for part in path)
    if schema == ["information_schema"] and name in ("tables", "columns"):
        return
    if schema not in ([], ["main"]) or name not in readable:
        nearest = get_close_matches(name, tables, n=1)
        hint = f'Did you mean "{nearest[0]}"?' if nearest else f"The tables are: {_listed(tables)}."
        raise FormulaError(f'There is no table "{".".join(path)}". {hint}')


def _listed(tables: Sequence[str]) -> str:
    return ", ".join(tables[:20]) + (", …" if len(tables) > 20 else "")
