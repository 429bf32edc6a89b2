"""Has facts re-derived, sends each disagreement back to a Coder once, and marks the outcome in the ledger."""

from collections.abc import Iterable
from itertools import count
from math import ceil

from factbound.ledger import Fact
from factbound.team import roles
from factbound.team.agreement import disagreement, needs_validation, scope
from factbound.team.briefs.text import clip, fence
from factbound.team.replies import reply
from factbound.team.workers.coding import code
from factbound.team.workers.validator import rederive
from factbound.team.workspace import Workspace, all_of

BATCH = 4
LARGEST_BATCH = 10
_DISPUTES = 3_000


def _in_order(facts: Iterable[Fact]) -> list[Fact]:
    """By author, whichever step happened to finish first, so that a resumed run forms the same batches."""
    return sorted(facts, key=lambda fact: (len(fact.origin), fact.origin, fact.id))


def _batch_size(facts: int, parallel: int) -> int:
    """Of even batches, since the longest sets the time."""
    largest = min(LARGEST_BATCH, max(BATCH, ceil(facts / parallel)))
    return ceil(facts / ceil(facts / largest))


def _by_formula(facts: Iterable[Fact]) -> list[list[Fact]]:
    """The facts of one script stay together, since their descriptions lean on each other."""
    groups: dict[tuple[bool, str], list[Fact]] = {}
    for fact in facts:
        groups.setdefault(fact.computation, []).append(fact)
    return list(groups.values())


def _batches(facts: list[Fact], size: int) -> list[list[Fact]]:
    batches: list[list[Fact]] = []
    for group in _by_formula(facts):
        if not batches or len(batches[-1]) + len(group) > size:
            batches += [group[start : start + LARGEST_BATCH] for start in range(0, len(group), LARGEST_BATCH)]
        else:
            batches[-1] += group
    return batches


class Validation:
    def __init__(self, work: Workspace) -> None:
        self._work = work
        self._rounds = count(1)
        self._seen: dict[str, tuple[object, ...]] = {
            fact.id: _state(fact) for fact in work.ledger.facts.values() if fact.rederivation != "none"
        }

    async def before_drafting(self) -> str:
        chosen = scope(_in_order(self._work.ledger.facts.values()))
        await self.check(chosen)
        facts = [self._work.ledger.facts[fact.id] for fact in chosen]
        agreed = sum(fact.rederivation == "agreed" for fact in facts)
        disputed = ", ".join(fact.id for fact in facts if fact.rederivation == "disputed")
        insight = f"Still disputed, so not citable: {disputed}." if disputed else ""
        answer = reply("PARTIAL_SUCCESS" if disputed else "SUCCESS", f"re-derived {agreed} of {len(facts)}", insight)
        return self._work.file_reply(roles.VALIDATOR, "validator", "validation", answer)

    async def check(self, facts: Iterable[Fact]) -> None:
        """Checks those of the facts that need it and have not been checked as they now stand."""
        due = [fact for fact in _in_order(facts) if needs_validation(fact) and self._is_new(fact)]
        if not due:
            return
        name = f"{next(self._rounds)}"
        # A run that is resumed with another --parallel must still form the same batches.
        size = self._work.journal.remember(f"batch.{name}", lambda: _batch_size(len(due), self._work.models.parallel))
        batches = _batches(due, size)
        jobs = (rederive(self._work, f"validator-{name}-{at}", batch) for at, batch in enumerate(batches, 1))
        seconds = {fact_id: second for found in await all_of(jobs) for fact_id, second in found.items()}
        disputed = self._judge(seconds)
        origins = dict.fromkeys(fact.origin for fact in disputed)
        await all_of(
            self._settle(f"{name}-{origin.replace(' ', '-')}", [f for f in disputed if f.origin == origin], seconds)
            for origin in origins
        )
        self._seen.update({fact.id: _state(self._work.ledger.facts[fact.id]) for fact in due})

    def _is_new(self, fact: Fact) -> bool:
        return self._seen.get(fact.id) != _state(fact)

    def _judge(self, seconds: dict[str, Fact]) -> list[Fact]:
        """Marks each fact as agreed or disputed, and returns the disputed."""
        ledger = self._work.ledger
        agreed = {name for name, second in seconds.items() if not disagreement(ledger.facts[name], second)}
        ledger.mark(
            {
                name: {"rederivation": "agreed" if name in agreed else "disputed", "second_formula": second.formula}
                for name, second in seconds.items()
            }
        )
        return _in_order(ledger.facts[name] for name in seconds if name not in agreed)

    async def _settle(self, name: str, disputed: list[Fact], seconds: dict[str, Fact]) -> None:
        work, groups = self._work, _by_formula(disputed)
        cases = fence("\n\n".join(_case(group, seconds, work.share(_DISPUTES) // len(groups)) for group in groups))
        scripts = [group[0].formula for group in groups if group[0].kind == "script"]
        last_script = scripts[0] if len(scripts) == 1 else ""
        await code(
            work, f"coder-{name}", disputed[0].origin, roles.prompt("dispute"), last_script, disputed_facts=cases
        )
        before = {fact.id: _state(fact) for fact in disputed}
        # A fact that the Coder left as it was stays disputed: asking again until someone agrees would prove nothing.
        changed = [
            fact for fact in self._judge({f.id: seconds[f.id] for f in disputed}) if _state(fact) != before[fact.id]
        ]
        if changed:
            self._judge(await rederive(work, f"validator-{name}", changed))


def _case(facts: list[Fact], seconds: dict[str, Fact], budget: int) -> str:
    """For facts that share a formula, which is shown once."""
    theirs = "\n".join(dict.fromkeys(seconds[fact.id].formula for fact in facts))
    lines = [f"{fact.id}: {clip(fact.description, budget // 3)}" for fact in facts]
    lines += [f"Your formula: {clip(facts[0].formula, budget // 2)}", f"The Validator's: {clip(theirs, budget // 3)}"]
    lines += [f"First difference in {fact.id}, yours first: {disagreement(fact, seconds[fact.id])}" for fact in facts]
    return "\n".join(lines)


def _state(fact: Fact) -> tuple[object, ...]:
    return fact.description, fact.formula, fact.rows, fact.signature
