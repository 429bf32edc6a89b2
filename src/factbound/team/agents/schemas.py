"""Tool schemas in as few tokens as will do, since every call pays for them."""

from typing import Any

from pydantic import TypeAdapter, ValidationError
from strands.types.tools import ToolSpec

# The SDK fills each missing description with "Property NAME", which says nothing.
_UNNEEDED = ("title", "default", "description", "$defs")
_MAX_FAULTS = 5


def parameters(adapter: TypeAdapter[Any]) -> dict[str, Any]:
    schema = adapter.json_schema()
    compact: dict[str, Any] = _compact(schema, schema.get("$defs", {}))
    return compact


def lean(tool: ToolSpec) -> ToolSpec:
    return {**tool, "inputSchema": {"json": _compact(tool["inputSchema"]["json"], {})}}


def _compact(node: Any, definitions: dict[str, Any]) -> Any:
    """With references inlined, which some providers' clients would drop."""
    if not isinstance(node, dict):
        return node
    if "$ref" in node:
        return _compact(definitions[node["$ref"].rpartition("/")[2]], definitions)
    kept = {key: _compact(value, definitions) for key, value in node.items() if key not in _UNNEEDED}
    if "properties" in node:
        kept.pop("additionalProperties", None)
        kept["properties"] = {name: _compact(value, definitions) for name, value in node["properties"].items()}
    return kept


def explain(error: ValidationError) -> str:
    faults = [f"{'.'.join(map(str, fault['loc']))}: {fault['msg']}" for fault in error.errors()[:_MAX_FAULTS]]
    return f"The arguments do not fit the tool. {'; '.join(faults)}."
