"""What a user can say about how to read the data. Each field is the command-line flag of the same name."""

from typing import Literal

from pydantic import BaseModel

DateOrder = Literal["dmy", "mdy", "ymd"]
DecimalMark = Literal["point", "comma"]


class ReadOptions(BaseModel, frozen=True):
    columns: str | None = None
    """The path of a file of column definitions."""
    personal: list[str] = []
    """Columns to treat as personal, as COLUMN or TABLE.COLUMN."""
    reveal: list[str] = []
    """Columns to leave as they are, though they look personal."""
    date_order: DateOrder | None = None
    """Whether 1/2/2025 has the day or the month first, where the data does not show it."""
    decimal: DecimalMark | None = None
    """The decimal mark, where the data does not show it."""
    header_row: int | None = None
    """The row that holds the column names, counted from 1. With 0, no row does."""
    extra_fields: Literal["keep"] | None = None
    """Read fields beyond the header's last column as columns of their own."""
    stray_cells: Literal["missing"] | None = None
    """Read cells that do not fit a column of numbers or dates as missing, instead of keeping the column as text."""
    memory_limit: str | None = None
    """The engine's memory, such as 4GB, for reading and for queries. Beyond it, work spills to disk."""
