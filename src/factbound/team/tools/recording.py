"""The tools through which an agent's formulas and scripts reach the ledger."""

import asyncio
import re
from collections.abc import Container
from dataclasses import dataclass, field

from pydantic import BaseModel

from factbound import sandbox
from factbound.errors import FormulaError
from factbound.ledger import SURVEY, Fact, Importance, Spec
from factbound.run.files import write_whole
from factbound.team.agents.member import Done, Member, Tool
from factbound.team.briefs.outlines import facts_outline
from factbound.team.briefs.text import fence, one_line
from factbound.team.replies import reply
from factbound.team.workspace import Workspace

OUTPUT_SHOWN = 500
_PREVIEW = 900
_ERROR = 400


class NewFact(BaseModel):
    id: str
    about: str
    formula: str
    units: dict[str, str] = {}
    importance: Importance = "medium"


class Edit(BaseModel):
    old: str
    new: str


def edited(text: str, edits: list[Edit]) -> str:
    for edit in edits:
        if (count := text.count(edit.old)) != 1:
            raise FormulaError(f"{one_line(edit.old, 60)!r} occurs {count} times, not once. No edit was made.")
        text = text.replace(edit.old, edit.new)
    return text


@dataclass(frozen=True)
class Receipt:
    """What became of some facts, in words for the agent that sent them."""

    stored: str
    refused: str
    """Empty unless a fact was turned back."""
    warnings: list[str]

    def __str__(self) -> str:
        return "\n".join(filter(None, [self.stored, *self.warnings, self.refused]))


@dataclass
class Recorder:
    work: Workspace
    member: Member
    origin: str
    last_script: str = ""
    """What `edits` apply to."""
    recorded: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    _refused: set[str] = field(default_factory=set)
    _waiting: list[NewFact] = field(default_factory=list)
    """Facts that read a refused one. They run by themselves once it is stored, so nobody types them again."""
    _script_calls: list[str] = field(default_factory=list)

    @property
    def _origins(self) -> set[str] | None:
        """A step that could read a step running beside it would get other results on resume."""
        steps = self.work.state.plan.leading_to(self.origin)
        return {SURVEY, *(step.origin for step in steps)} if steps else None

    def tools(self) -> list[Tool]:
        return [self.record] if sandbox.unavailable() else [self.record, self.script]

    async def record(self, facts: list[NewFact], done: bool = False) -> str | Done:
        """Run formulas, in order, and store the results as facts. Reuse an id to replace your fact."""
        return self._outcome(await self.store(facts), "", done)

    async def store(self, facts: list[NewFact]) -> Receipt:
        outcomes: dict[str, Fact | FormulaError] = {}
        sent = {new.id for new in facts}
        waiting, self._waiting = [new for new in self._waiting if new.id not in sent], []
        for new in [*facts, *waiting]:
            spec = Spec(description=new.about, origin=self.origin, **new.model_dump(exclude={"about"}))
            try:
                self.work.claim(new.id, self.origin)
                outcomes[new.id] = await asyncio.to_thread(self.work.ledger.record, spec, self._origins)
            except FormulaError as error:
                missing = self._refused - self.work.ledger.facts.keys() - {new.id}
                if missing.intersection(re.findall(r'(?:no table|no fact) ["\'](\w+)', str(error))):
                    self._waiting.append(new)
                else:
                    outcomes[new.id] = error
                self._refused.add(new.id)
        return self._receipt(outcomes, sent)

    async def script(self, source: str = "", edits: list[Edit] = [], done: bool = False) -> str | Done:  # noqa: B006
        """Run a Python script, or your last one again with edits."""
        if source.startswith("# saved as") or not (source or (edits and self.last_script)):
            raise FormulaError("Give the script's source, or edits to your last script.")
        self.last_script = edited(source or self.last_script, edits)
        self._script_calls = [*([] if source else self._script_calls), self.member.call_id]
        file = f"code/{self.member.name}-{len(self.files) + 1}.py"
        self.files.append(file)
        write_whole(self.work.folder / file, self.last_script)
        run, outcomes = await asyncio.to_thread(
            self.work.ledger.record_script, self.last_script, self.origin, self.work.claim, self._origins
        )
        output = self._output(run.output, file)
        if run.error:
            raise FormulaError(f"{fence(one_line(run.error, _ERROR))}\n{output}Fix it with `edits`.")
        receipt = self._receipt(outcomes)
        if not receipt.refused:
            self.member.context.saved.update(dict.fromkeys(self._script_calls, file))
        return self._outcome(receipt, output, done)

    def _output(self, output: str, script_file: str) -> str:
        if len(output) <= OUTPUT_SHOWN:
            return f"{fence(output.strip())}\n" if output.strip() else ""
        file = script_file.removesuffix(".py") + ".out"
        write_whole(self.work.folder / file, output)
        return f"{fence(output[:OUTPUT_SHOWN])}\nThe rest of the output is in {file}.\n"

    def _receipt(self, outcomes: dict[str, Fact | FormulaError], sent: Container[str] = ()) -> Receipt:
        stored = [outcome for outcome in outcomes.values() if isinstance(outcome, Fact)]
        self.recorded += [fact.id for fact in stored if fact.id not in self.recorded]
        errors = [
            f"{name}: {one_line(error, _ERROR)}" for name, error in outcomes.items() if isinstance(error, Exception)
        ]
        refused = ["Not stored, so send only these again:", fence("\n".join(errors))] if errors else []
        # A fact that was left waiting, and never sent again, must not hold up every later call.
        if self._waiting and (errors or any(new.id in sent for new in self._waiting)):
            waiting = ", ".join(new.id for new in self._waiting)
            refused.append(f"These will run once the facts they read are stored: {waiting}.")
        return Receipt(
            facts_outline(stored, self.work.share(_PREVIEW), described=False),
            "\n".join(refused),
            [f"Warning on {fact.id}: {warning}" for fact in stored for warning in fact.warnings],
        )

    def _outcome(self, receipt: Receipt, output: str, done: bool) -> str | Done:
        if receipt.refused:
            raise FormulaError(f"{output}{receipt}")
        if done and self.recorded and not receipt.warnings:
            return Done(reply("SUCCESS", f"recorded {', '.join(self.recorded)}", files=", ".join(self.files)))
        return f"{output}{receipt}".strip() or "Nothing was printed or recorded."
