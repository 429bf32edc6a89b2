"""A data analyst whose every figure is computed by code and can be computed again.

Each command is a function here. They load when first used, which keeps the command line quick to start.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from factbound.errors import FactboundError, InputError

if TYPE_CHECKING:
    from factbound.agentcore_server import agentcore
    from factbound.api.checking import render, verify
    from factbound.api.questions import ask, conversation
    from factbound.api.running import report, resume, sent
    from factbound.api.tables import exec, profile, sql
    from factbound.api.updating import refresh, revise
    from factbound.mcp_server.server import mcp
    from factbound.team.skill_library import skills
    from factbound.web.server import serve, worker

_HOMES = {
    "agentcore_server": ("agentcore",),
    "api.checking": ("render", "verify"),
    "api.questions": ("ask", "conversation"),
    "api.running": ("report", "resume", "sent"),
    "api.tables": ("exec", "profile", "sql"),
    "api.updating": ("refresh", "revise"),
    "mcp_server.server": ("mcp",),
    "team.skill_library": ("skills",),
    "web.server": ("serve", "worker"),
}

__all__ = [
    "FactboundError",
    "InputError",
    "agentcore",
    "ask",
    "conversation",
    "exec",
    "mcp",
    "profile",
    "refresh",
    "render",
    "report",
    "resume",
    "revise",
    "sent",
    "serve",
    "skills",
    "sql",
    "verify",
    "worker",
]


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"factbound.{home}"), name)
    raise AttributeError(f"module 'factbound' has no attribute {name!r}")
