"""The agents' roles, with the limits of each."""

import re
from dataclasses import dataclass
from pathlib import Path

_PROMPTS = Path(__file__).parent / "prompts"


def prompt(name: str) -> str:
    """A prompt file, with each `<<other>>` line replaced by that file."""
    text = (_PROMPTS / f"{name}.md").read_text(encoding="utf-8").strip()
    return re.sub(r"<<(\w+)>>", lambda match: prompt(match[1]), text)


@dataclass(frozen=True)
class Role:
    key: str
    turns: int
    """How many replies it gets to finish one task."""
    max_output: int = 4_000
    reply_budget: int = 1_000
    """The tokens of its final reply that reach the Supervisor."""
    cached: bool = False


COORDINATOR = Role("coordinator", turns=2, max_output=2_000)
PLANNER = Role("planner", turns=8)
SUPERVISOR = Role("supervisor", turns=8, cached=True)
CODER = Role("coder", turns=12, max_output=8_000, reply_budget=1_500, cached=True)
TRACKER = Role("tracker", turns=2, max_output=2_000)
VALIDATOR = Role("validator", turns=4, max_output=8_000, reply_budget=800)
REPORTER = Role("reporter", turns=10, max_output=16_000, reply_budget=1_000, cached=True)
DESCRIBER = Role("describer", turns=3, max_output=8_000)
ANALYST = Role("analyst", turns=6, cached=True)
