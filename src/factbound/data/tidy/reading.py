"""How one column's text becomes values."""

from collections.abc import Callable
from dataclasses import dataclass, field

from factbound.data.profile import ColumnType, Note
from factbound.data.sql import matches
from factbound.data.staging import listed, note

Conversion = Callable[[str], str]
"""From SQL for a cell to SQL for its value."""


@dataclass(frozen=True)
class Reading:
    type: ColumnType
    leniently: Conversion
    """NULL where the cell has no value."""
    surely: Conversion | None = None
    """For a cell not seen when the reading was chosen: NULL if it might have changed the reading or its notes."""
    notes: list[Note] = field(default_factory=list)
    marks: dict[str, int] = field(default_factory=dict)
    """Marks for a missing value, such as N/A, with their counts."""

    @property
    def is_numeric(self) -> bool:
        return self.type in ("integer", "number")

    @property
    def may_hold_words(self) -> bool:
        """Among numbers and dates, words stand only as strays."""
        return self.type == "text" or not self.surely

    def all_notes(self, column: str) -> list[Note]:
        missing = note("missing_marks", column=column, marks=listed(list(self.marks)), count=sum(self.marks.values()))
        return [*self.notes, missing] if self.marks else self.notes


def unchanged(cell: str) -> str:
    return cell


def as_text(*notes: Note) -> Reading:
    return Reading("text", unchanged, None if any(found.warning for found in notes) else unchanged, list(notes))


def if_shaped(pattern: str, convert: Conversion) -> Conversion:
    return lambda cell: f"CASE WHEN {matches(cell, pattern)} THEN {convert(cell)} END"
