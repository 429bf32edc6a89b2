"""Follow-up questions. Each run has one conversation, and the least recently used is forgotten."""

import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass, field

from factbound.api.questions import Answer

MAX_CONVERSATIONS = 8
Ask = Callable[[str], Answer]


@dataclass
class _Conversation:
    closing: ExitStack = field(default_factory=ExitStack)
    turn: threading.Lock = field(default_factory=threading.Lock)
    ask: Ask | None = None
    is_forgotten: bool = False

    def close(self) -> None:
        self.ask = None
        self.closing.close()

    def close_if_forgotten(self) -> None:
        """It never waits for a model: a question under way comes here again when it ends."""
        if self.is_forgotten and self.turn.acquire(blocking=False):
            try:
                self.close()
            finally:
                self.turn.release()


class Conversations:
    def __init__(self) -> None:
        self._open: dict[str, _Conversation] = {}
        self._lock = threading.Lock()

    def ask(self, job_id: str, question: str, fresh: AbstractContextManager[Ask]) -> Answer:
        """`fresh` is entered only if the run has no conversation yet."""
        with self._lock:
            self._open[job_id] = talk = self._open.pop(job_id, None) or _Conversation()
            stale = list(self._open)[:-MAX_CONVERSATIONS]
        for other in stale:
            self.forget(other)
        try:
            with talk.turn:
                try:
                    talk.ask = talk.ask or talk.closing.enter_context(fresh)
                    return talk.ask(question)
                except BaseException:
                    talk.close()
                    raise
        finally:
            talk.close_if_forgotten()

    def forget(self, job_id: str) -> None:
        with self._lock:
            talk = self._open.pop(job_id, None)
        if talk:
            talk.is_forgotten = True
            talk.close_if_forgotten()

    def close(self) -> None:
        """Questions under way are broken off, since their temporary files hold real values."""
        for talk in list(self._open.values()):
            talk.close()
