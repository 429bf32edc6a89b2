"""The one door to the providers: caps, retries, the record of what was sent, and the meter."""

import asyncio
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from strands.models import Model
from strands.types.content import Messages
from strands.types.session import encode_bytes_values
from strands.types.streaming import StreamEvent
from strands.types.tools import ToolSpec

from factbound.errors import FactboundError
from factbound.run.events import Events, ModelCall, Notice
from factbound.run.folder import SENT
from factbound.run.settings import Models
from factbound.run.usage import Budget, Usage
from factbound.team.calls import prices, providers
from factbound.team.calls.faults import Fault, diagnose
from factbound.team.calls.providers import ModelName
from factbound.team.roles import Role

ATTEMPTS = 4
FIRST_WAIT = 1.0
LONGEST_WAIT = 60.0
_REFUSALS = ("refusal", "content_filtered", "guardrail_intervened")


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
        self._clients: dict[tuple[ModelName, int, bool], Model] = {}
        self._unpriced: set[ModelName] = set()

    def stop(self, failure: BaseException) -> None:
        """Calls under way finish and are kept. No new one starts."""
        self.failure = self.failure or failure

    def output_limit(self, role: Role) -> int:
        return min(role.max_output, self.models.window // 4)

    async def call(self, request: Request) -> list[StreamEvent]:
        for attempt in range(ATTEMPTS):
            if self.failure:
                raise self.failure
            self.budget.admit()
            outcome = await self._attempt(request)
            if not isinstance(outcome, Fault):
                return outcome
            if outcome.kind == "overflow":
                raise Overflow(outcome.sentence)
            wait = FIRST_WAIT * 2**attempt if outcome.retry_after is None else outcome.retry_after
            if outcome.kind == "fatal" or attempt == ATTEMPTS - 1 or wait > LONGEST_WAIT:
                raise FactboundError(outcome.sentence)
            await asyncio.sleep(wait)
        raise AssertionError("the last attempt returns or raises")

    async def _attempt(self, request: Request) -> list[StreamEvent] | Fault:
        name = ModelName.parse(self.models.of(request.role.key))
        client = self._client(name, request.role)
        self._keep_copy(request, name)
        events: list[StreamEvent] = []
        time_cap = asyncio.timeout(self.budget.seconds_left)
        try:
            async with time_cap:
                async for event in client.stream(request.messages, request.tools or None, request.system):
                    events.append(event)
            fault = _flaw(events)
        except Exception as error:
            fault = self._out_of_time() if time_cap.expired() else diagnose(error)
        self._meter(request, name, events, fault)
        return fault or events

    def _out_of_time(self) -> Fault:
        cap = f"{self.models.caps.minutes:g} minutes"
        return Fault("fatal", None, f"The run reached its cap of {cap}; raise --max-minutes if it needs more.")

    def _client(self, name: ModelName, role: Role) -> Model:
        limit = self.output_limit(role)
        key = (name, limit, role.cached)
        if key not in self._clients:
            self._clients[key] = providers.build(name, max_tokens=limit, cache=role.cached, window=self.models.window)
        return self._clients[key]

    def _keep_copy(self, request: Request, name: ModelName) -> None:
        sent = {"agent": request.agent, "model": str(name), "system": request.system, "tools": request.tools}
        with (self._folder / SENT).open("a", encoding="utf-8") as log:
            log.write(json.dumps(encode_bytes_values({**sent, "messages": request.messages})) + "\n")

    def _meter(self, request: Request, name: ModelName, events: list[StreamEvent], fault: Fault | None) -> None:
        reported = _last(events, "metadata").get("usage")
        used = prices.tokens(name, reported) if reported else prices.Tokens()
        call = ModelCall(
            agent=request.agent,
            role=request.role.key,
            model=str(name),
            input_tokens=used.input,
            output_tokens=used.output,
            cache_read_tokens=used.cache_read,
            cache_write_tokens=used.cache_write,
            cost_usd=prices.cost(name, used) if reported else 0.0,
            error=fault.sentence if fault else None,
        )
        if call.cost_usd is None and name not in self._unpriced:
            self._unpriced.add(name)
            self._events.emit(Notice(text=f"The price of {name} is unknown, so the cap on cost does not count it."))
        self.budget.charge(call)
        self._usage.add(call)
        self._usage.write(self._folder)
        self._events.emit(call)


def _last(events: list[StreamEvent], kind: str) -> Any:
    return next((event.get(kind) for event in reversed(events) if kind in event), {})


def reply_text(events: list[StreamEvent]) -> str:
    return "".join(event.get("contentBlockDelta", {}).get("delta", {}).get("text") or "" for event in events)


def _flaw(events: list[StreamEvent]) -> Fault | None:
    stop = _last(events, "messageStop").get("stopReason")
    if stop in _REFUSALS:
        return Fault("fatal", None, "The model refused the request; reword it or choose another model.")
    if stop == "model_context_window_exceeded":
        return Fault("overflow", None, "The reply does not fit the model's context; check the window setting.")
    calls_tool = any("toolUse" in event.get("contentBlockStart", {}).get("start", {}) for event in events)
    # Some clients report a cut stream as an ordinary end of turn. Only its missing usage gives it away.
    counted = _last(events, "metadata").get("usage", {}).get("totalTokens")
    if not stop or (stop == "end_turn" and not counted):
        return Fault("transient", None, "The provider's reply was cut off or unreadable; try again later.")
    if not calls_tool and stop != "max_tokens" and (stop == "tool_use" or not reply_text(events).strip()):
        return Fault("transient", None, "The model's reply was empty; try again or choose another model.")
    return None
