"""The model that a Strands agent talks to: the journal first, and otherwise the provider, within the window."""

import json
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import Any, NoReturn

from strands.models import Model
from strands.types.content import Messages
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from factbound.team.agents.context import NEAR_LIMIT, Context, size
from factbound.team.agents.schemas import lean
from factbound.team.briefs.text import tokens
from factbound.team.calls.gateway import Gateway, Overflow, Request, reply_text
from factbound.team.calls.journal import Journal
from factbound.team.roles import Role, prompt


class AgentModel(Model):
    def __init__(self, agent: str, role: Role, gateway: Gateway, journal: Journal, context: Context) -> None:
        self.calls = 0
        self.replayed = 0
        self._agent = agent
        self._role = role
        self._gateway = gateway
        self._journal = journal
        self._context = context

    async def stream(
        self, messages: Messages, tool_specs: list[ToolSpec] | None = None, system_prompt: str | None = None, **_: Any
    ) -> AsyncGenerator[StreamEvent, None]:
        self.calls += 1
        key, context = f"{self._agent}.{self.calls}", self._context
        if stored := self._journal.get(key):
            self.replayed += 1
            context.cut, context.summary, events = stored["cut"], stored["summary"], stored["events"]
        else:
            tools = list(map(lean, tool_specs or []))
            events = await self._ask(Request(self._agent, self._role, system_prompt or "", tools, messages))
            self._journal.put(key, {"cut": context.cut, "summary": context.summary, "events": events})
        for event in events:
            yield event

    async def _ask(self, request: Request) -> list[StreamEvent]:
        context, messages = self._context, request.messages
        window = self._gateway.models.window - self._gateway.output_limit(self._role)
        room = int(window * NEAR_LIMIT) - tokens(request.system + json.dumps(request.tools))
        if size(context.view(messages)) > room:
            await context.shorten(messages, room, self._summarise)
        while True:
            view = context.view(messages)
            try:
                return await self._gateway.call(replace(request, messages=view))
            except Overflow:
                if not await context.shorten(messages, min(room, int(size(view) * NEAR_LIMIT)), self._summarise):
                    raise

    async def _summarise(self, cut: int, older: str) -> str:
        key = f"{self._agent}.summary-{cut}"
        if not (summary := self._journal.get(key)):
            messages: Messages = [{"role": "user", "content": [{"text": older}]}]
            request = Request(self._agent, replace(self._role, cached=False), prompt("summariser"), [], messages)
            summary = reply_text(await self._gateway.call(request))
            self._journal.put(key, summary)
        return str(summary)

    def get_config(self) -> dict[str, Any]:
        return {"context_window_limit": self._gateway.models.window}

    def update_config(self, **_: Any) -> NoReturn:
        raise TypeError("A run's models are fixed when it starts.")

    def structured_output(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Agents answer through their tools.")
