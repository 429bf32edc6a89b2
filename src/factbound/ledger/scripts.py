"""Runs a script in the sandbox and turns what it tracked into results for the ledger."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import cast

from factbound.data import Profile
from factbound.errors import FormulaError
from factbound.ledger.compare import same_number
from factbound.ledger.compute import result_columns
from factbound.ledger.facts import MAX_ROWS, Cell, Computed, Fact, Importance, Spec, identifier, is_numeric
from factbound.ledger.sql import DIALECT, as_query
from factbound.sandbox import Outcome, Sandbox, Tracked

_SMALL_COUNT = 100
_LARGEST_SETTING = 12
_CLOCK = re.compile(r"""\b(utc)?(now|today)\(|\(["'](now|today)["']\)|\bcurrent_(date|timestamp)\b""", re.IGNORECASE)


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


def literals(source: str) -> tuple[list[float], list[str]]:
    """The numbers and the strings that the script's author typed."""
    values = [node.value for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Constant)]
    return [v for v in values if isinstance(v, int | float)], [v for v in values if isinstance(v, str)]


def check_reads_no_clock(source: str) -> None:
    """Today's date is the same in two runs, and another when the report is verified."""
    if _CLOCK.search(ast.unparse(ast.parse(source))):
        raise FormulaError("A script must give the same result on any day. Use the data's last date, not today's.")


def check_moves_with_data(product: Product, shaken: ScriptRun) -> None:
    """A computed figure changes when the data is shaken, and a typed one does not."""
    if shaken.error:
        raise FormulaError(
            f"The script fails when run again on slightly different data ({shaken.error}). "
            "It must not rely on exact rows or values."
        )
    result, other = product.result, shaken.products.get(product.spec.id)
    if not result.reads and not result.uses:
        raise FormulaError("The script reads no table, so its result does not depend on the data.")
    if other is None:
        return
    if product.png is not None and product.png == other.png:
        raise FormulaError("The figure does not depend on the data.")
    typed = {abs(number) for number in literals(product.spec.formula)[0]}
    # A table's first column is its key: a year, a cluster's number, a band's edge.
    for place in range(1 if len(result.rows) > 1 else 0, min(len(result.columns), len(other.result.columns))):
        pairs = zip(result.rows, other.result.rows, strict=False)
        unmoved = [row[place] for row, twin in pairs if same_number(row[place], twin[place])]
        sizes = [abs(cell) for cell in unmoved if isinstance(cell, int | float) and not isinstance(cell, bool)]
        if len(result.columns) > 1:
            # Degrees of freedom, a number of clusters, a rank: settings that stand beside the results.
            sizes = [size for size in sizes if size not in range(_LARGEST_SETTING + 1)]
        if _looks_typed(sizes, typed, whole_column=len(unmoved) == len(result.rows)):
            fix = "Compute them, or leave the column out if it is only a setting."
            raise FormulaError(f"Values in {result.columns[place]} stay the same when the data changes. {fix}")


def _looks_typed(unmoved: list[float], typed: set[float], whole_column: bool) -> bool:
    """Small counts and single cells can stay put by chance, so they are suspect only where the script holds them."""
    telling = [size for size in unmoved if size not in (0, 1)]
    large = [size for size in telling if size > _SMALL_COUNT or not float(size).is_integer()]
    if whole_column and telling:
        return typed.issuperset(telling) or (bool(large) and len(unmoved) == 1)
    return not typed.isdisjoint(large)
