"""Rates of things that happen to a row: a yes, a status such as "Cancelled", or a cell that is filled."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from factbound.ledger import Cell
from factbound.survey import hints
from factbound.survey.fields import Group, Metric, sql_value
from factbound.survey.frames import Frame, Source
from factbound.survey.notebook import Notebook

_MAX_STATUSES = 8


def of_values(source: Source, group: Group, frame: Frame, notes: Notebook) -> Iterator[Metric]:
    """A status that gives a rate becomes a lesser category, and one of two values is spoken of by that value."""
    named, size = bool(group.hints & {"outcome", "status"}), len(group.names)
    if "demographic" in group.hints or size > _MAX_STATUSES:
        return
    if group.yes is not None:
        yield share_with(group, group.yes, _rate_label(group.label, notes), 0.85 if named else 0.4)
        return
    adverse = [name for name in group.names if hints.value_is("adverse", name)]
    if not named and (not adverse or size > 3):
        return
    rarest, _ = Counter(cell for cell in source.cells if cell is not None).most_common()[-1]
    for name in (adverse or [rarest] * (size == 2))[:2]:
        # Where several columns can say "Failed", the value alone would not tell them apart.
        if adverse and sum(name in other.column.values for other in frame.columns) < 2:
            label = _rate_label(hints.readable(str(name)), notes)
        else:
            label = notes.say("label.status", column=group.label, value=name)
        yield share_with(group, name, label, 0.85 if adverse else 0.6)
        group.yes, group.weight = name if size == 2 else None, 0.35


def share_with(group: Group, value: Cell, label: str, weight: float) -> Metric:
    return Metric(
        sql=f"CASE WHEN {group.sql} = {sql_value(value)} THEN 1 WHEN {group.sql} IS NOT NULL THEN 0 END",
        label=label,
        headers=group.headers,
        hints=group.hints,
        weight=weight,
        joins=group.joins,
        kind="flag",
        values=np.where(group.codes < 0, np.nan, group.codes == group.names.index(value)),
        unit="%",
    )


def of_presence(source: Source, hinted: frozenset[str], notes: Notebook) -> Iterator[Metric]:
    """Whether a cell is filled can be the point: a promotion was used, a customer has left."""
    if None not in source.cells:
        return
    event = hints.without_date_word(source.title)
    if "outcome" in hints.of_header(event):
        label = _rate_label(event, notes)
    else:
        label = notes.say("label.presence", name=hints.without_code_word(source.title))
    yield Metric(
        sql=f"CASE WHEN {source.sql} IS NULL THEN 0 ELSE 1 END",
        label=label,
        headers=source.headers,
        hints=hinted | {"presence"},
        weight=0.85 if "outcome" in hinted else 0.55,
        kind="flag",
        values=np.array([cell is not None for cell in source.cells], dtype=float),
        unit="%",
    )


def _rate_label(name: str, notes: Notebook) -> str:
    name = name.removeprefix("is ").removeprefix("has ").removesuffix(" flag").removesuffix("여부").strip() or name
    reads_well = " " not in name and not name.endswith("ed") and "outcome" in hints.of_header(name)
    return notes.say("label.rate" if reads_well else "label.quoted_rate", name=name)
