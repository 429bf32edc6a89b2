"""Decides what of a conversation a model is sent. The conversation itself is never changed."""

import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field

from strands.types.content import ContentBlock, Message, Messages

from factbound.team.briefs.text import clip, sections, tokens

KEPT_MESSAGES = 10
NEAR_LIMIT = 0.75
"""Of the window. The size is an estimate, and code and numbers take more tokens than it says."""

Summarise = Callable[[int, str], Awaitable[str]]


def transcript(messages: Messages) -> str:
    return "\n".join(f"{message['role']}: {_text(block)}" for message in messages for block in message["content"])


def _text(block: ContentBlock) -> str:
    if "toolUse" in block:
        return f"{block['toolUse']['name']}({json.dumps(block['toolUse']['input'], ensure_ascii=False)})"
    if "toolResult" in block:
        return "\n".join(part.get("text", "") for part in block["toolResult"]["content"])
    return block.get("text", "")


def size(messages: Messages) -> int:
    return tokens(transcript(messages))


@dataclass
class Context:
    pinned: Callable[[], str] = str
    """What must stay word for word when older messages are summarised."""
    saved: dict[str, str] = field(default_factory=dict)
    """Tool calls whose arguments have left the context, each with the file that holds them."""
    cut: int = 1
    """The summary stands for the messages after the first and before this one."""
    summary: str = ""

    def view(self, messages: Messages) -> Messages:
        opening = list(messages[0]["content"])
        if self.summary:
            opening.append({"text": self.summary})
        return [{"role": "user", "content": opening}, *map(self._without_saved, messages[self.cut :])]

    def _without_saved(self, message: Message) -> Message:
        content: list[ContentBlock] = []
        for block in message["content"]:
            call = block.get("toolUse")
            if call and (file := self.saved.get(call["toolUseId"])):
                block = {"toolUse": {**call, "input": {"source": f"# saved as {file}"}}}
            elif call and not isinstance(call["input"], dict):
                # Providers refuse a history in which a call's arguments are not an object.
                block = {"toolUse": {**call, "input": {}}}
            content.append(block)
        return {"role": message["role"], "content": content}

    async def shorten(self, messages: Messages, room: int, summarise: Summarise) -> bool:
        """Summarises the oldest half, or more if the rest would not fit. False if there is nothing left to take."""
        # A cut falls before a reply, so that no tool result is parted from its call.
        places = [at for at in range(self.cut + 1, len(messages)) if messages[at]["role"] == "assistant"]
        if not places:
            return False
        half, recent = (self.cut + len(messages)) // 2, len(messages) - KEPT_MESSAGES
        first = max((at for at in places if at <= min(half, recent)), default=places[0])
        fixed = size(messages[:1]) + tokens(self.pinned()) + room // 8
        shown = list(map(self._without_saved, messages))
        cut = next((at for at in places if at >= first and fixed + size(shown[at:]) <= room), places[-1])
        older = f"{self.summary}\n{transcript(shown[self.cut : cut])}".strip()
        summary = clip(await summarise(cut, clip(older, room)), room // 8)
        self.cut, self.summary = cut, sections(earlier_work=summary, as_it_stands=self.pinned())
        return True
