"""Runs a script in the sandbox and turns what it tracked into results for the ledger."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from factbound.data import Profile
from factbound.ledger.compute import result_columns
from factbound.ledger.facts import MAX_ROWS, Cell, Computed, Fact, Importance, Spec, identifier, is_numeric
from factbound.ledger.sql import DIALECT, as_query
from factbound.sandbox import Outcome, Sandbox, Tracked


@dataclass(frozen=True)
class Product:
    spec: Spec
    result: Computed
    png: bytes | None = None


@dataclass(frozen=True)
class ScriptRun:
    output: str
    error: str | None
    products: dict[str, Product]


def run_script(
    source: str, sandbox: Sandbox, profile: Profile, facts: Mapping[str, Fact], *, shaken: bool = False
) -> ScriptRun:
    words = set(re.findall(r"\w+", source))
    readable = [fact for fact in facts.values() if fact.id in words and not fact.picture and fact.formula != source]
    views = {fact.id: as_query(fact, profile, facts).sql(DIALECT) for fact in readable}
    outcome = sandbox.run(source, views=views, shaken=shaken)
    base = Computed(
        kind="script",
        columns=[],
        types=[],
        rows=[],
        reads=_known_columns(outcome, profile),
        uses=[name for name in views if name in outcome.read],
    )
    products = [_calculation(tracked, source, base) for tracked in outcome.calculations]
    for figure in outcome.figures:
        spec = Spec(id=figure.id, description=figure.description, formula=source, importance="low")
        products.append(Product(spec, base.model_copy(update={"picture": f"charts/{figure.id}.png"}), figure.png))
    return ScriptRun(outcome.output, outcome.error, {product.spec.id: product for product in products})


def _known_columns(outcome: Outcome, profile: Profile) -> dict[str, list[str]]:
    return {
        table.name: [column.name for column in table.columns if column.name in outcome.read[table.name]]
        for table in profile.tables
        if table.name in outcome.read
    }


def _calculation(tracked: Tracked, source: str, base: Computed) -> Product:
    spec = Spec(
        id=tracked.id,
        description=tracked.description,
        formula=source,
        units={identifier(column): unit for column, unit in tracked.units.items()},
        importance=cast(Importance, tracked.importance),
    )
    rows = [list(row) for row in tracked.rows]
    shape = {"columns": result_columns(list(tracked.columns)), "types": list(tracked.types), "rows": rows}
    signature = _signature(rows, list(tracked.types)) if len(rows) > MAX_ROWS else None
    return Product(spec, base.model_copy(update={**shape, "signature": signature}))


def _signature(rows: list[list[Cell]], types: list[str]) -> list[Cell]:
    numeric = [place for place, sql_type in enumerate(types) if is_numeric(sql_type)]
    return [len(rows), *(sum(float(row[place] or 0) for row in rows) for place in numeric)]
