"""Finds columns that are the ratio of two others, and warns of a mean taken over them."""

from itertools import permutations

from sqlglot import exp

from factbound.data import Dataset, Table
from factbound.data.sql import quoted
from factbound.ledger.lineage import Lineage

_SAMPLE_ROWS = 60
_MAX_COLUMNS = 40
_MIN_DISTINCT = 4


def _stored_parts(dataset: Dataset, table: Table, name: str) -> tuple[str, str] | None:
    """The two columns whose quotient, allowing for rounding, is this column as a fraction or a percentage."""
    numeric = [column.name for column in table.columns if column.type in ("integer", "number") and column.name != name]
    others = numeric[:_MAX_COLUMNS]
    picks = ", ".join(map(quoted, [name, *others]))
    rows = dataset.query(f"SELECT {picks} FROM {quoted(table.name)} WHERE {quoted(name)} <> 0", _SAMPLE_ROWS).rows
    if len({row[0] for row in rows}) < _MIN_DISTINCT:
        return None
    slack = 0.51 * 10 ** -max(len(f"{row[0]:.6f}".rstrip("0").partition(".")[2]) for row in rows)
    for top, bottom in permutations(range(1, len(others) + 1), 2):
        usable = [row for row in rows if row[top] is not None and row[bottom]]
        if len(usable) < _MIN_DISTINCT or len({row[bottom] for row in usable}) == 1:
            continue
        if any(all(abs(scale * row[top] / row[bottom] - row[0]) <= slack for row in usable) for scale in (1, 100)):
            return others[top - 1], others[bottom - 1]
    return None


def mean_of_ratio_warnings(lineage: Lineage, dataset: Dataset) -> list[str]:
    found = (_parts(lineage, dataset, mean.this) for mean in lineage.tree.find_all(exp.Avg))
    return [
        f"A mean of ratios weighs small and large rows alike. The overall rate is sum({top}) / sum({bottom})."
        for top, bottom in dict.fromkeys(filter(None, found))
    ]


def _parts(lineage: Lineage, dataset: Dataset, node: exp.Expr) -> tuple[str, str] | None:
    node = node.unnest()
    if isinstance(node, exp.Div):
        top, bottom = node.left.find(exp.Column), node.right.find(exp.Column)
        if top and bottom:
            return top.name, bottom.name
    if isinstance(node, exp.Mul | exp.Div) and node.right.is_number:
        return _parts(lineage, dataset, node.left)
    if not isinstance(node, exp.Column):
        return None
    source = lineage.source(node)
    table_name = source.name if isinstance(source, exp.Table) else None
    for table in dataset.profile.tables:
        for column in table.columns if table.name.lower() == table_name else ():
            if column.name.lower() == node.name and column.type == "number":
                return _stored_parts(dataset, table, column.name)
    return next((_parts(lineage, dataset, definition) for definition in lineage.definitions(node)), None)
