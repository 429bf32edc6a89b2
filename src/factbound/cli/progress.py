"""Shows a run's events: a live checklist at a terminal, and plain lines when piped."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console, Group
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from factbound.cli.streams import can_ask, printable, prompt, tell
from factbound.reports.plaintext import aligned
from factbound.run.events import AgentTurn, Checklist, Event, ModelCall, Notice, Stage, StepStatus
from factbound.run.review import Proposal
from factbound.run.usage import Spent, Usage

_MARKS: dict[StepStatus, tuple[str, str, str]] = {
    "open": ("○", "-", "dim"),
    "working": ("◐", ">", "cyan"),
    "done": ("●", "+", "green"),
    "failed": ("✗", "x", "red"),
}
"""A sign, its stand-in at a terminal that lacks it, and a style."""
_APPROVALS = ("", "y", "yes", "ok", "네", "예")
_REFUSALS = ("n", "no", "q", "quit", "아니요")


class Lines:
    def __init__(self) -> None:
        self.usage = Usage()
        self._items: list[tuple[str, StepStatus]] = []

    def show(self, event: Event) -> None:
        match event:
            case Stage(name=text) | Notice(text=text):
                tell(text)
            case Checklist(items=items):
                for text, status in (item for item in items if item not in self._items):
                    tell(f"[{status}] {text}")
                self._items = items
            case ModelCall():
                self.usage.add(event)
                counts = f"{event.input_tokens:,} tokens in, {event.output_tokens:,} out"
                tell(f"{event.agent}: {'the call failed' if event.error else counts}")

    def review(self, proposal: Proposal) -> str | None:
        if not can_ask():
            return None
        tell("", "The plan:", *(f"  {step}" for step in proposal.steps), "")
        changes = f", or type changes ({proposal.changes_left} left)" if proposal.changes_left else ""
        answer = prompt(f"Enter to approve, n to decide later{changes}: ")
        return None if answer is None or answer.lower() in _REFUSALS else "" if answer.lower() in _APPROVALS else answer

    def close(self) -> None:
        if self.usage.roles:
            head = ["Role", "Calls", "Input", "Output", "Cache reads", "Peak context", "Cost"]
            rows = [_row(role, spent) for role, spent in {**self.usage.roles, "all": self.usage.total}.items()]
            tell("", aligned([head, *rows], [False, *[True] * 6]))


class LiveChecklist(Lines):
    def __init__(self, console: Console) -> None:
        super().__init__()
        self._stage = "Reading the data"
        self._working: list[str] = []
        is_plain = console.options.ascii_only
        self._marks = {status: (plain if is_plain else sign, style) for status, (sign, plain, style) in _MARKS.items()}
        self._spinner = Spinner("line" if is_plain else "dots")
        self._live = Live(console=console, get_renderable=self._picture, transient=True)
        self._live.start()

    def show(self, event: Event) -> None:
        match event:
            case Stage(name=name):
                self._stage = name
            case Notice(text=text):
                self._live.console.print(Text(printable(text), "yellow"))
            case Checklist(items=items):
                self._items = items
            case AgentTurn(agent=agent, working=working):
                self._working = [name for name in self._working if name != agent] + [agent] * working
            case ModelCall():
                self.usage.add(event)

    def review(self, proposal: Proposal) -> str | None:
        self._live.stop()
        try:
            return super().review(proposal)
        finally:
            self._live.start()

    def close(self) -> None:
        self._live.stop()
        self._live.console.print(Group(*self._checklist()))
        super().close()

    def _checklist(self) -> list[Text]:
        return [
            Text.assemble(self._marks[status], " ", printable(" ".join(text.split())), no_wrap=True, overflow="crop")
            for text, status in self._items
        ]

    def _picture(self) -> Group:
        total = self.usage.total
        agents = f": {', '.join(self._working)}" if self._working else ""
        self._spinner.text = Text(self._stage + agents)
        spent = f"{total.calls} calls, {total.input_tokens + total.output_tokens:,} tokens, cost {_cost(total)}"
        return Group(*self._checklist(), self._spinner, Text(spent if total.calls else "", "dim"))


def _cost(spent: Spent) -> str:
    return "unknown" if spent.cost_usd is None else f"${spent.cost_usd:.3f}"


def _row(role: str, spent: Spent) -> list[str]:
    counts = (spent.calls, spent.input_tokens, spent.output_tokens, spent.cache_read_tokens, spent.peak_context_tokens)
    return [role.capitalize(), *(f"{count:,}" for count in counts), _cost(spent)]


@contextmanager
def progress() -> Iterator[Lines]:
    display = LiveChecklist(Console(stderr=True)) if sys.stderr.isatty() else Lines()
    try:
        yield display
    finally:
        display.close()
