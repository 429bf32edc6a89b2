"""`mcp`."""

import secrets
import threading
from collections.abc import Sequence
from typing import Unpack

from mcp.server.mcpserver import MCPServer
from mcp.types import ToolAnnotations

from factbound.api import options as given
from factbound.api.kept import KeptTables
from factbound.api.options import Location, Modelling
from factbound.mcp_server.folders import Folders
from factbound.mcp_server.tools import Tools
from factbound.run.scratch import scratch_folder

_KEPT_READINGS = 4
_INSTRUCTIONS = (
    "Analyses data files in these folders: {folders}. A relative path starts at the first. The server's model is "
    "{model}; with none, `report` surveys the data and does not interpret the request. Personal values come back as "
    "pseudonyms, such as person_bcdfghjk. The documents hold the real ones, so give their paths to the user."
)


def mcp(folders: Sequence[Location] = (), **options: Unpack[Modelling]) -> None:
    """Serves MCP on standard input and output until the client leaves. Tools reach only `folders`, or this one."""
    modelling = given.settled(options)
    reachable, lock = Folders(folders), threading.Lock()
    instructions = _INSTRUCTIONS.format(folders=", ".join(map(str, reachable.roots)), model=modelling["model"])
    server = MCPServer("factbound", instructions=instructions, log_level="WARNING")
    with scratch_folder() as scratch:
        tables = KeptTables(scratch / "tables", _KEPT_READINGS, lambda: lock, secrets.token_bytes(32))
        tools = Tools(reachable, modelling, tables)
        for tool in (tools.profile, tools.sql, tools.ask, tools.verify):
            server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True))
        server.add_tool(tools.report, annotations=ToolAnnotations(destructive_hint=False))
        server.run()
