"""A reply as the events that a client streamed: whether it is whole, and the tidy form in which it is kept."""

import json
import uuid
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from pydantic_core import from_json
from strands.types.content import Messages
from strands.types.streaming import StreamEvent

from factbound.team.calls.faults import UNREADABLE, Fault

_REFUSALS = ("refusal", "content_filtered", "guardrail_intervened")
_ENDINGS = ("end_turn", "stop_sequence", "tool_use", "max_tokens")
_GUESS_ENDINGS = ("ollama", "llamacpp")
"""Their clients report tool use wherever a call has begun. They and OpenAI's report any other cut as an end of turn."""


@dataclass
class _Block:
    kind: str
    """text, toolUse or reasoningContent"""
    pieces: list[Any] = field(default_factory=list)
    call: Any = None


@dataclass
class Reply:
    blocks: list[_Block] = field(default_factory=list)
    stop: str | None = None
    usage: Any = None

    @classmethod
    def of(cls, events: list[Any]) -> "Reply":
        reply, block = cls(), None
        for event in events:
            if call := event.get("contentBlockStart", {}).get("start", {}).get("toolUse"):
                reply.blocks.append(block := _Block("toolUse", call=call))
            for kind, piece in event.get("contentBlockDelta", {}).get("delta", {}).items():
                if not block or block.kind != kind:
                    reply.blocks.append(block := _Block(kind))
                block.pieces.append(piece)
            if "contentBlockStop" in event:
                block = None
            reply.stop = event.get("messageStop", {}).get("stopReason") or reply.stop
            reply.usage = event.get("metadata", {}).get("usage") or reply.usage
        return reply

    @property
    def text(self) -> str:
        return "".join(_text(block) for block in self.blocks if block.kind == "text")

    @property
    def calls_tool(self) -> bool:
        return any(block.call for block in self.blocks)

    def flaw(self, provider: str) -> Fault | None:
        if self.stop in _REFUSALS:
            return Fault("fatal", "The model refused the request; reword it or choose another model.")
        if self.stop == "model_context_window_exceeded":
            return Fault("overflow", "The reply does not fit the model's context; check the window setting.")
        # Where a client makes up the ending, only the missing usage gives a cut away.
        may_be_cut = self.stop == "end_turn" or provider in _GUESS_ENDINGS
        if self.stop not in _ENDINGS or (may_be_cut and not (self.usage or {}).get("totalTokens")):
            return Fault("transient", f"{UNREADABLE}; try again later.")
        if not self.calls_tool and self.stop != "max_tokens" and (self.stop == "tool_use" or not self.text.strip()):
            return Fault("transient", "The model's reply was empty; try again or choose another model.")
        return None

    def events(self, earlier: Messages) -> list[StreamEvent]:
        """The reply in a form that the provider accepts back, as the next turn of this conversation."""
        stop = "max_tokens" if self.stop == "max_tokens" else "tool_use" if self.calls_tool else "end_turn"
        events: list[Any] = [{"messageStart": {"role": "assistant"}}]
        for start, deltas in self._mended(earlier):
            events.append({"contentBlockStart": {"start": start}})
            events += [*({"contentBlockDelta": {"delta": delta}} for delta in deltas), {"contentBlockStop": {}}]
        events.append({"messageStop": {"stopReason": stop}})
        return [*events, {"metadata": {"usage": self.usage}}] if self.usage else events

    def _mended(self, earlier: Messages) -> Iterator[tuple[object, list[object]]]:
        parts = (part for message in earlier for part in message["content"])
        taken = {part["toolUse"]["toolUseId"] for part in parts if "toolUse" in part}
        for block in self.blocks:
            if block.call:
                call_id = block.call.get("toolUseId")
                if not call_id or call_id in taken:
                    call_id = uuid.uuid4().hex[:9]
                taken.add(call_id)
                start = {"toolUse": {"toolUseId": call_id, "name": block.call.get("name") or "unnamed"}}
                yield start, [{"toolUse": {"input": _arguments(block)}}]
            elif block.kind == "text" and _text(block).strip():
                yield {}, [{"text": _text(block)}]
            # Claude wants its signed reasoning back as it was, but refuses a turn that ends in it.
            elif block.kind == "reasoningContent" and self.stop != "max_tokens":
                yield {}, [{block.kind: piece} for piece in block.pieces]


def _text(block: _Block) -> str:
    """A character may have come in two halves. One that stays a half could not be written to a file."""
    return "".join(filter(None, block.pieces)).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _arguments(block: _Block) -> str:
    """Strands would run the tool with no arguments in place of broken ones. As a string, they are turned back."""
    arguments = "".join(piece.get("input") or "" for piece in block.pieces).strip() or "{}"
    try:
        from_json(arguments.encode(), allow_inf_nan=False)
    except ValueError as error:
        return json.dumps(f"They are not valid JSON: {error}.")
    return arguments
