"""The one door to the providers: caps, retries, the record of what was sent, and the meter."""

import json
from asyncio import sleep, timeout
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from strands.models import Model
from strands.types.content import Messages
from strands.types.session import encode_bytes_values
from strands.types.tools import ToolSpec

from factbound.errors import FactboundError
from factbound.run.events import Events, ModelCall, Notice
from factbound.run.files import append_line
from factbound.run.folder import SENT
from factbound.run.settings import Models
from factbound.run.usage import Budget, Usage
from factbound.team.calls import prices
from factbound.team.calls.clients import Clients, Wanted
from factbound.team.calls.faults import Fault, diagnose
from factbound.team.calls.providers import ModelName
from factbound.team.calls.streams import Reply
from factbound.team.roles import Role

ATTEMPTS = {"throttled": 7, "transient": 4, "fatal": 1}
"""The waits double, so those for throttling outlast a limit that is counted by the minute."""
FIRST_WAIT = 1.0
LONGEST_WAIT = 60.0


class Overflow(FactboundError):
    """The provider found the request too long."""


@dataclass(frozen=True)
class Request:
    agent: str
    role: Role
    system: str
    tools: list[ToolSpec]
    messages: Messages


class Gateway:
    def __init__(self, folder: Path, models: Models, events: Events) -> None:
        self.models = models
        self.budget = Budget(models.caps)
        self.failure: BaseException | None = None
        self._folder = folder
        self._events = events
        self._usage = Usage.read(folder)
        self._clients = Clients()
        self._unpriced: set[ModelName] = set()

    def stop(self, failure: BaseException) -> None:
        """Calls under way finish and are kept. No new one starts."""
        self.failure = self.failure or failure

    def output_limit(self, role: Role) -> int:
        return min(role.max_output, self.models.window // 4)

    async def call(self, request: Request, keep: Callable[[Reply], None]) -> None:
        """Gives a whole reply to `keep`, before the call is logged: a call that the log shows is never made again."""
        name = ModelName.parse(self.models.of(request.role.key))
        for attempt in count(1):
            if self.failure:
                raise self.failure
            self.budget.admit()
            reply, fault = await self._attempt(request, name)
            if not fault:
                keep(reply)
            self._meter(request, name, reply, fault)
            if not fault:
                return
            if fault.kind == "overflow":
                raise Overflow(fault.sentence)
            wait = FIRST_WAIT * 2 ** (attempt - 1) if fault.retry_after is None else fault.retry_after
            if attempt >= ATTEMPTS[fault.kind] or wait > min(LONGEST_WAIT, self.budget.seconds_left):
                raise FactboundError(fault.sentence)
            await sleep(wait)

    async def _attempt(self, request: Request, name: ModelName) -> tuple[Reply, Fault | None]:
        client = self.client(request.role)
        self._keep_copy(request, name)
        time_cap = timeout(self.budget.seconds_left)
        try:
            async with time_cap:
                stream = client.stream(request.messages, request.tools or None, request.system)
                reply = Reply.of([event async for event in stream])
        except Exception as error:
            return Reply(), Fault("fatal", self.budget.out_of_time) if time_cap.expired() else diagnose(error)
        return reply, reply.flaw(name.provider)

    def client(self, role: Role) -> Model:
        name = ModelName.parse(self.models.of(role.key))
        return self._clients.model(Wanted(name, self.output_limit(role), self.models.window, role.cached))

    def _keep_copy(self, request: Request, name: ModelName) -> None:
        sent = {"agent": request.agent, "model": str(name), "system": request.system, "tools": request.tools}
        append_line(self._folder / SENT, json.dumps(encode_bytes_values({**sent, "messages": request.messages})))

    def _meter(self, request: Request, name: ModelName, reply: Reply, fault: Fault | None) -> None:
        used = prices.tokens(name, reply.usage or {})
        call = ModelCall(
            agent=request.agent,
            role=request.role.key,
            model=str(name),
            input_tokens=used.input,
            output_tokens=used.output,
            cache_read_tokens=used.cache_read,
            cache_write_tokens=used.cache_write,
            cost_usd=prices.cost(name, used) if reply.usage else 0.0,
            error=fault.sentence if fault else None,
        )
        if call.cost_usd is None and name not in self._unpriced:
            self._unpriced.add(name)
            self._events.emit(Notice(text=f"The price of {name} is unknown, so the cap on cost does not count it."))
        self.budget.charge(call)
        self._usage.add(call)
        self._usage.write(self._folder)
        self._events.emit(call)
