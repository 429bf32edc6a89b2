"""What a run has spent, and the caps on it."""

import time
from pathlib import Path

from pydantic import BaseModel

from factbound.errors import FactboundError, InputError
from factbound.run.events import ModelCall
from factbound.run.files import write_json
from factbound.run.settings import Caps

USAGE = "usage.json"


class Spent(BaseModel):
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    peak_context_tokens: int = 0
    cost_usd: float | None = 0.0
    """None where a model's price is unknown."""

    def add(self, call: ModelCall) -> None:
        self.calls += 1
        self.input_tokens += call.input_tokens
        self.output_tokens += call.output_tokens
        self.cache_read_tokens += call.cache_read_tokens
        self.cache_write_tokens += call.cache_write_tokens
        self.peak_context_tokens = max(self.peak_context_tokens, call.input_tokens)
        self.cost_usd = None if self.cost_usd is None or call.cost_usd is None else self.cost_usd + call.cost_usd


class Usage(BaseModel):
    total: Spent = Spent()
    roles: dict[str, Spent] = {}

    def add(self, call: ModelCall) -> None:
        self.total.add(call)
        self.roles.setdefault(call.role, Spent()).add(call)

    @classmethod
    def read(cls, folder: Path) -> "Usage":
        try:
            return cls.model_validate_json((folder / USAGE).read_bytes())
        except FileNotFoundError:
            return cls()
        except ValueError:
            raise InputError(f"{folder / USAGE} is damaged. Delete it to count from zero.") from None

    def write(self, folder: Path) -> None:
        write_json(folder / USAGE, self.model_dump())


class Budget:
    def __init__(self, caps: Caps) -> None:
        self._caps = caps
        self._calls = 0
        self._tokens = 0
        self._cost = 0.0
        self._deadline = time.monotonic() + caps.minutes * 60

    @property
    def seconds_left(self) -> float:
        return self._deadline - time.monotonic()

    def wait_out(self, seconds: float) -> None:
        """Time that a person took does not count."""
        self._deadline += seconds

    @property
    def out_of_time(self) -> str:
        return _reached(f"{self._caps.minutes:g} minutes", "--max-minutes")

    def admit(self) -> None:
        """Counts one more attempt, or raises if a cap is reached."""
        caps = self._caps
        for reached, sentence in (
            (self._calls >= caps.calls, _reached(f"{caps.calls} model calls", "--max-calls")),
            (self._tokens >= caps.tokens, _reached(f"{caps.tokens:,} tokens", "--max-tokens")),
            (self._cost >= caps.cost, _reached(f"${caps.cost:g}", "--max-cost")),
            (self.seconds_left <= 0, self.out_of_time),
        ):
            if reached:
                raise FactboundError(sentence)
        self._calls += 1

    def charge(self, call: ModelCall) -> None:
        self._tokens += call.input_tokens + call.output_tokens
        self._cost += call.cost_usd or 0


def _reached(cap: str, option: str) -> str:
    return f"The run reached its cap of {cap}; raise {option} if it needs more."
