"""How one column's text becomes values."""

from collections.abc import Callable
from dataclasses import dataclass, field

from factbound.data.profile import ColumnType, Note


@dataclass(frozen=True)
class Reading:
    type: ColumnType
    leniently: Callable[[str], str]
    """SQL for a cell's value, NULL where it has none."""
    holds: Callable[[str], str] | None = None
    """SQL that is true where a further cell, if it has a value, would leave this reading and its notes as they are."""
    notes: list[Note] = field(default_factory=list)

    def strictly(self, cell: str) -> str:
        """SQL for a cell that was not seen when the reading was chosen. It fails rather than misread."""
        holds = self.holds(cell) if self.holds else "false"
        if holds == "true":
            return self.leniently(cell)
        value = f"CASE WHEN {holds} THEN {self.leniently(cell)} END"
        return f"coalesce({value}, CASE WHEN {cell} NOTNULL THEN error('unlike the sample') END)"

    @property
    def is_numeric(self) -> bool:
        return self.type in ("integer", "number")


def as_text(*notes: Note) -> Reading:
    doubtful = any(note.warning for note in notes)
    return Reading("text", lambda cell: cell, None if doubtful else lambda _: "true", list(notes))
