"""The facts of one run. The only way in is a formula."""

import re
import threading
from collections.abc import Callable, Container, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from factbound.data import Dataset
from factbound.errors import FormulaError
from factbound.ledger import scripts, store
from factbound.ledger.cells import NAME
from factbound.ledger.checks import compute_checked
from factbound.ledger.company import Constant, company_constants
from factbound.ledger.compare import same_result, same_values
from factbound.ledger.compute import compute
from factbound.ledger.facts import SURVEY, Computed, Fact, Sources, Spec
from factbound.ledger.script_checks import Script
from factbound.ledger.wording import check_labels, settle_units
from factbound.run.files import write_whole
from factbound.sandbox import Sandbox

_RESERVED = {"and", "or", "not", "if", "author", "assume", "select", "with", "from", "values", "pivot", "unpivot"}
_MAX_ID = 60


class Ledger:
    """Safe to use from several threads. `facts` is replaced, never changed, and lists a fact after those it uses."""

    def __init__(self, folder: Path, dataset: Dataset, sandbox: Sandbox, facts: Mapping[str, Fact] = {}) -> None:
        self.folder = folder
        self.dataset = dataset
        self.sandbox = sandbox
        self.facts = dict(facts)
        self._ids = {name.casefold(): name for name in facts}
        self._lock = threading.RLock()

    def record(self, spec: Spec, origins: Container[str] | None = None) -> Fact:
        """Runs and checks a formula, and stores its result. An author may replace a fact of its own.

        With `origins`, the formula can read only those authors' facts.
        """
        return self._store(self.try_out(spec, _by(origins, self._readable(spec))))

    def try_out(self, spec: Spec, readable: Mapping[str, Fact]) -> Fact:
        """What `record` would store, if the formula could read only these facts."""
        if spec.origin == SURVEY:
            return self._fact(spec, compute(spec.formula, self.dataset, readable))
        return self._fact(spec, self.compute_checked(spec.formula, readable, is_new=True))

    def compute_checked(self, formula: str, readable: Mapping[str, Fact], *, is_new: bool) -> Computed:
        try:
            return compute_checked(formula, self.dataset, readable, self._excused, is_new=is_new)
        except RecursionError:
            raise FormulaError("The formula has too many steps to be traced. Split it into several facts.") from None

    def record_script(
        self,
        source: str,
        origin: str,
        claim: Callable[[str, str], None] = lambda *_: None,
        origins: Container[str] | None = None,
    ) -> tuple[scripts.ScriptRun, dict[str, Fact | FormulaError]]:
        """Runs a script, and stores each thing that it tracked or gives the reason why not."""
        run, outcomes = self.try_script(source, origin, _by(origins, self.facts))
        for name, fact in outcomes.items():
            try:
                if isinstance(fact, Fact):
                    claim(name, origin)
                    if not set(fact.uses) <= self._readable(fact).keys():
                        raise FormulaError(f"{name} cannot be computed from itself. Track it under a new id.")
                    outcomes[name] = self._store(fact, run.products[name].png)
            except FormulaError as error:
                outcomes[name] = error
        return run, outcomes

    def try_script(
        self, source: str, origin: str, readable: Mapping[str, Fact]
    ) -> tuple[scripts.ScriptRun, dict[str, Fact | FormulaError]]:
        run = self.run_script(source, readable)
        outcomes: dict[str, Fact | FormulaError] = {}
        if not run.products:
            return run, outcomes
        with ThreadPoolExecutor() as pool:
            shaken, again = pool.map(lambda shake: self.run_script(source, readable, shaken=shake), (True, False))
        script = Script(source, again, shaken)
        for name, product in run.products.items():
            try:
                script.check(product)
                outcomes[name] = self._fact(product.spec.model_copy(update={"origin": origin}), product.result)
            except FormulaError as error:
                outcomes[name] = error
        return run, outcomes

    def run_script(self, source: str, readable: Mapping[str, Fact], *, shaken: bool = False) -> scripts.ScriptRun:
        self.dataset.prepare_for_scripts()
        return scripts.run_script(source, self.sandbox, self.dataset.profile, readable, shaken=shaken)

    def mark(self, changes: Mapping[str, Mapping[str, object]]) -> None:
        """Notes the outcome of checks, by fact id."""
        with self._lock:
            marked = {name: self.facts[name].model_copy(update=update) for name, update in changes.items()}
            self.facts = self.facts | marked

    def lineage(self, ids: Iterable[str]) -> list[Fact]:
        """These facts and all that they rest on, in the ledger's order."""
        facts, wanted, pending = self.facts, set(), list(ids)
        while pending:
            if (name := pending.pop()) in facts and name not in wanted:
                wanted.add(name)
                pending += facts[name].uses
        return [facts[name] for name in (filter(wanted.__contains__, facts) if len(wanted) > 1 else wanted)]

    def sources(self, fact: Fact) -> Sources:
        return self._sources([*self.lineage(fact.uses), fact])[fact.id]

    def samples(self, fact: Fact) -> dict[str, int]:
        """The tables of which a script behind this fact saw only a sample, with the rows in each sample."""
        if not (samples := self.dataset.samples()):
            return {}
        in_scripts: set[str] = set()
        tables: set[str] = set()
        for item in reversed([*self.lineage(fact.uses), fact]):
            # A script reads a derived table by running its query on the sample.
            if item.kind == "script" or (item.signature and item.id in in_scripts):
                in_scripts.update(item.uses)
                tables.update(item.reads)
        return {name: rows for name, rows in samples.items() if name in tables}

    def save(self) -> None:
        with self._lock:
            store.save(self.folder, self.facts.values(), self._sources(self.facts.values()))

    def _sources(self, facts: Iterable[Fact]) -> dict[str, Sources]:
        """Each of the facts comes after those that it uses."""
        file_of = {table.name: table.source for table in self.dataset.profile.tables}
        found: dict[str, Sources] = {}
        for fact in facts:
            own = [Sources([file_of[name]], columns) for name, columns in fact.reads.items() if name in file_of]
            parts = [*(found[name] for name in fact.uses if name in found), *own]
            files = dict.fromkeys(file for part in parts for file in part.files)
            columns = dict.fromkeys(column for part in parts for column in part.columns)
            found[fact.id] = Sources(list(files), list(columns))
        return found

    def _excused(self, result: Computed) -> set[Constant]:
        metrics = [fact for fact in self.facts.values() if fact.by_company and fact.kind == "sql" and not fact.uses]
        return company_constants(metrics, [result, *self.lineage(result.uses)]) if metrics else set()

    def _dependents(self, fact_id: str) -> list[Fact]:
        found: dict[str, Fact] = {}
        for fact in self.facts.values() if fact_id in self.facts else ():
            if any(name == fact_id or name in found for name in fact.uses):
                found[fact.id] = fact
        return list(found.values())

    def _readable(self, spec: Spec) -> dict[str, Fact]:
        """The facts that a formula with this id may read without going round in a circle."""
        if not re.fullmatch(NAME, spec.id) or len(spec.id) > _MAX_ID or spec.id.lower() in _RESERVED:
            raise FormulaError(f"{spec.id[:_MAX_ID]!r} cannot be an id. Use a short name of letters, digits and _.")
        if any(table.name.casefold() == spec.id.casefold() for table in self.dataset.profile.tables):
            raise FormulaError(f"{spec.id} is the name of a table. Choose another id.")
        if spec.id not in self.facts:
            return self.facts
        hidden = {spec.id, *(fact.id for fact in self._dependents(spec.id))}
        return {name: fact for name, fact in self.facts.items() if name not in hidden}

    def _fact(self, spec: Spec, result: Computed) -> Fact:
        if not (result.rows or result.signature or result.picture) and spec.origin != SURVEY:
            raise FormulaError("The result has no rows. Check the filters against the data's values.")
        inputs = [self.facts[name] for name in result.uses]
        assumptions = [spec.id] if result.kind == "assumption" else _assumptions(inputs)
        fields = {name: getattr(spec, name) for name in Spec.model_fields}
        fact = Fact(**fields, **dict(result), assumptions=assumptions)
        if spec.origin != SURVEY:
            fact.units = settle_units(fact)
            check_labels(fact, self.dataset.profile, inputs)
        if result.kind == "script" and (sampled := ", ".join(self.samples(fact))):
            fact.warnings = [f"Scripts see only a sample of {sampled}. Take totals, counts and extremes from SQL."]
        return fact

    def _store(self, fact: Fact, png: bytes | None = None) -> Fact:
        with self._lock:
            twin = self.facts.get(self._ids.get(fact.id.casefold(), ""), fact)
            if (twin.id, twin.origin) != (fact.id, fact.origin):
                raise FormulaError(f"The id {twin.id} is taken. Choose another.")
            unchanged = (twin.description, twin.formula) == (fact.description, fact.formula)
            # Neither sending a fact again nor rewording it clears a dispute over its value.
            if (unchanged or twin.rederivation == "disputed") and same_values(twin, fact):
                fact.rederivation, fact.second_formula = twin.rederivation, twin.second_formula
            facts, pictures = self._readable(fact) | {fact.id: fact}, {fact.id: png}
            for stale in self._dependents(fact.id):
                facts[stale.id], pictures[stale.id] = self._recomputed(stale, facts)
            # Only now, since a change that breaks any dependent is refused whole.
            for name, picture in pictures.items():
                self._keep_files(facts[name], picture)
            self.facts, self._ids[fact.id.casefold()] = facts, fact.id
        return fact

    def _recomputed(self, stale: Fact, facts: Mapping[str, Fact]) -> tuple[Fact, bytes | None]:
        png = None
        try:
            if stale.kind != "script":
                result = compute(stale.formula, self.dataset, facts)
            elif product := self.run_script(stale.formula, facts).products.get(stale.id):
                result, png = product.result, product.png
            else:
                raise FormulaError("its script no longer gives it.")
        except FormulaError as error:
            raise FormulaError(f"The change would break {stale.id}, which reads this fact: {error}") from None
        assumptions = _assumptions(facts[name] for name in result.uses)
        checks = {"replay": "pending"} | ({} if same_result(stale, result) else {"rederivation": "none"})
        return stale.model_copy(update={**dict(result), **checks, "assumptions": assumptions}), png

    def _keep_files(self, fact: Fact, png: bytes | None) -> None:
        if fact.picture and png:
            write_whole(self.folder / fact.picture, png)
        if fact.signature and fact.kind == "script":
            store.save_rows(self.folder, fact)


def _assumptions(inputs: Iterable[Fact]) -> list[str]:
    return list(dict.fromkeys(name for fact in inputs for name in fact.assumptions))


def _by(origins: Container[str] | None, facts: Mapping[str, Fact]) -> Mapping[str, Fact]:
    return facts if origins is None else {name: fact for name, fact in facts.items() if fact.origin in origins}
