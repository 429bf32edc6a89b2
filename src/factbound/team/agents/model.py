"""The model that a Strands agent talks to: the journal first, and otherwise the provider, within the window."""

import json
from collections.abc import AsyncGenerator
from dataclasses import replace
from typing import Any, NoReturn

from strands.models import Model, ModelInfo
from strands.types.content import Messages
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from factbound.team.agents.context import NEAR_LIMIT, Context, size
from factbound.team.agents.schemas import lean
from factbound.team.briefs.text import tokens
from factbound.team.calls.gateway import Gateway, Overflow, Request
from factbound.team.calls.journal import Journal
from factbound.team.calls.streams import Reply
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
        if self._journal.has(key):
            self.replayed += 1
        else:
            tools = list(map(lean, tool_specs or []))
            await self._ask(key, Request(self._agent, self._role, system_prompt or "", tools, messages))
        stored = self._journal.get(key)
        context.cut, context.summary = stored["cut"], stored["summary"]
        for event in stored["events"]:
            yield event

    async def _ask(self, key: str, request: Request) -> None:
        """Puts the provider's reply in the journal."""
        context, messages = self._context, request.messages

        def keep(reply: Reply) -> None:
            self._journal.put(key, {"cut": context.cut, "summary": context.summary, "events": reply.events(messages)})

        window = self._gateway.models.window - self._gateway.output_limit(self._role)
        room = int(window * NEAR_LIMIT) - tokens(request.system + json.dumps(request.tools))
        if size(context.view(messages)) > room:
            await context.shorten(messages, room, self._summarise)
        while True:
            view = context.view(messages)
            try:
                return await self._gateway.call(replace(request, messages=view), keep)
            except Overflow:
                if not await context.shorten(messages, min(room, int(size(view) * NEAR_LIMIT)), self._summarise):
                    raise

    async def _summarise(self, cut: int, older: str) -> str:
        key = f"{self._agent}.summary-{cut}"
        if not self._journal.has(key):
            messages: Messages = [{"role": "user", "content": [{"text": older}]}]
            request = Request(self._agent, replace(self._role, cached=False), prompt("summariser"), [], messages)
            await self._gateway.call(request, lambda reply: self._journal.put(key, reply.text))
        return str(self._journal.get(key))

    @property
    def model_info(self) -> ModelInfo:
        """Strands takes the signatures off any reasoning that this does not show to be the provider's own."""
        return self._gateway.client(self._role).model_info

    def get_config(self) -> dict[str, Any]:
        return {"context_window_limit": self._gateway.models.window}

    def update_config(self, **_: Any) -> NoReturn:
        raise TypeError("A run's models are fixed when it starts.")

    def structured_output(self, *_: Any, **__: Any) -> NoReturn:
        raise TypeError("Agents answer through their tools.")
