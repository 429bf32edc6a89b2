"""One agent with a context of its own, and the tools that it is given."""

import inspect
import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError
from strands import Agent
from strands.hooks import AfterToolsEvent
from strands.tools import PythonAgentTool
from strands.tools.executors import SequentialToolExecutor
from strands.types.exceptions import EventLoopException, MaxTokensReachedException
from strands.types.tools import ToolResult, ToolSpec, ToolUse

from factbound.errors import FactboundError, FormulaError
from factbound.run.events import AgentTurn, ToolCall
from factbound.team.agents.context import Context
from factbound.team.agents.model import AgentModel
from factbound.team.agents.schemas import explain, parameters
from factbound.team.briefs.text import one_line
from factbound.team.roles import Role, prompt
from factbound.team.workspace import Workspace
from factbound.tracing.privacy import discreet, withholding

# Failures reach the user as one sentence of ours, not as the SDK's log lines.
logging.getLogger("strands").addHandler(logging.NullHandler())

_CUT_OFF = "Your reply was cut off at the length limit. Send it in smaller parts."


@dataclass(frozen=True)
class Done:
    """A tool's result that also ends the agent's turn, with no further model call."""

    reply: str = "Done."


Tool = Callable[..., Awaitable[str | Done]]
"""Its name, docstring and signature are what the model sees. It raises FormulaError for a mistake of the model's."""


class Unfinished(FactboundError):
    """The agent used all its turns."""


class Member:
    def __init__(self, work: Workspace, role: Role, name: str, pinned: Callable[[], str] = str) -> None:
        self.name = name
        self.role = role
        self.context = Context(pinned)
        self.call_id = ""
        """The id of the tool call that is running."""
        self._work = work
        self._model = AgentModel(name, role, work.gateway, work.journal, self.context)
        self._done: Done | None = None

    def equip(self, tools: Sequence[Tool], appendix: str = "") -> "Member":
        self._agent = Agent(
            model=self._model,
            name=self.name,
            system_prompt=f"{prompt(self.role.key)}\n\n{appendix}".strip(),
            tools=[self._adapted(tool) for tool in tools],
            tool_executor=SequentialToolExecutor(),
            hooks=[self._end_if_done],
            callback_handler=None,
            context_manager=False,
            retry_strategy=None,
        )
        self._agent.tracer.tracer = discreet(self._agent.tracer.tracer)
        return self

    async def run(self, message: str, *, insist: str = "", turns: int | None = None) -> str:
        """Works until a tool ends the turn or, unless `insist` says what to do instead, until the model only talks."""
        self._work.events.emit(AgentTurn(agent=self.name, working=True))
        try:
            with withholding():
                return await self._converse(message, insist, turns or self.role.turns)
        finally:
            self._work.events.emit(AgentTurn(agent=self.name, working=False))

    async def _converse(self, message: str, insist: str, turns: int) -> str:
        def used() -> int:
            # Running out is the end of the run for an agent that must finish, so a resumed one gets its turns afresh.
            return self._model.calls - (self._model.replayed if insist else 0)

        last, self._done = used() + turns, None
        while used() < last:
            stop, text = await self._invoke(message, last - used())
            if self._done:
                return self._done.reply
            if stop == "end_turn" and not insist:
                return text
            message = _CUT_OFF if stop == "max_tokens" else "" if stop == "limit_turns" else insist
        role = self.role.key.capitalize()
        raise Unfinished(f"The {role} did not finish in {turns} replies; try again or choose a stronger model.")

    async def _invoke(self, message: str, turns: int) -> tuple[str, str]:
        try:
            result = await self._agent.invoke_async(message or None, limits={"turns": turns})
        except MaxTokensReachedException:
            return "max_tokens", ""
        except Exception as error:
            while isinstance(error, EventLoopException):
                error = error.original_exception
            self._work.gateway.stop(error)
            raise error from None
        if self._work.gateway.failure and not self._done:
            raise self._work.gateway.failure
        return result.stop_reason, str(result).strip()

    def _end_if_done(self, event: AfterToolsEvent) -> None:
        if any(block["toolResult"]["status"] != "success" for block in event.message["content"]):
            self._done = None
        if self._done:
            event.end_turn = "Done."

    def _adapted(self, tool: Tool) -> PythonAgentTool:
        name, adapter = tool.__name__, TypeAdapter[Any](tool)  # type: ignore[arg-type]
        description = " ".join((inspect.getdoc(tool) or "").split())
        spec: ToolSpec = {"name": name, "description": description, "inputSchema": {"json": parameters(adapter)}}

        async def invoke(tool_use: ToolUse, **_: Any) -> ToolResult:
            self.call_id = tool_use["toolUseId"]
            text, failed = await self._use(adapter, tool_use["input"])
            self._work.events.emit(ToolCall(agent=self.name, tool=name, error=text if failed else None))
            status: Any = "error" if failed else "success"
            return {"toolUseId": self.call_id, "status": status, "content": [{"text": text}]}

        return PythonAgentTool(name, spec, invoke)

    async def _use(self, adapter: TypeAdapter[Any], arguments: object) -> tuple[str, bool]:
        if not isinstance(arguments, dict):
            return f"The arguments must be one JSON object. {one_line(arguments, 200)}", True
        try:
            work = adapter.validate_python(arguments)
        except ValidationError as error:
            return explain(error), True
        try:
            outcome = await work
        except FormulaError as error:
            return str(error), True
        except Exception as error:
            # The SDK would hand this to the model. It is the program's own failure, so it ends the run.
            self._work.gateway.stop(error)
            return "The run has stopped.", True
        if isinstance(outcome, Done):
            self._done = outcome
            return "Done.", False
        return outcome, False
