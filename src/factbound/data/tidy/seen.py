"""What was seen in a column and in the rest of its table, from which its type is chosen."""

import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import get_args

from factbound.data.options import DateOrder, DecimalMark, ReadOptions
from factbound.data.profile import Note
from factbound.data.staging import Heading, Origin, note
from factbound.data.tidy.spellings import Spelling

ORDERS: tuple[DateOrder, ...] = get_args(DateOrder)
MARKS: tuple[DecimalMark, ...] = get_args(DecimalMark)


@dataclass(frozen=True)
class SeenColumn:
    heading: Heading
    seen: list[Spelling]
    """Without the marks for a missing value."""

    def count(self, *traits: str) -> int:
        """The cells that have any of the traits."""
        return sum(spelling.count for spelling in self.seen if spelling.traits.intersection(traits))

    @property
    def size(self) -> int:
        return sum(spelling.count for spelling in self.seen)

    @property
    def units(self) -> set[str]:
        return {spelling.unit for spelling in self.seen}

    def is_all(self, *traits: str) -> bool:
        return self.count(*traits) == self.size

    def first(self, trait: str) -> Spelling:
        return next(spelling for spelling in self.seen if trait in spelling.traits)

    def only(self, *traits: str) -> "SeenColumn":
        return replace(self, seen=[spelling for spelling in self.seen if spelling.traits.intersection(traits)])

    @property
    def orders(self) -> list[DateOrder]:
        """The orders under which each of its dates exists."""
        return [order for order in ORDERS if self.only(*ORDERS).is_all(order)]

    @property
    def marks(self) -> list[DecimalMark]:
        return [mark for mark in MARKS if self.only(*MARKS).is_all(mark)]

    def note(self, key: str, /, *, warning: bool = False, **values: str | int) -> Note:
        return note(key, warning=warning, column=self.heading.name, **values)


@dataclass(frozen=True)
class Context:
    """What the rest of the table says about a column that can be read in two ways."""

    origin: Origin
    options: ReadOptions
    columns: list[SeenColumn]
    may_use_decimal_comma: bool

    @cached_property
    def is_korean(self) -> bool:
        return any(re.search("[가-힣]", column.heading.name) for column in self.columns)

    @cached_property
    def proved_orders(self) -> list[DateOrder]:
        return list({column.orders[0] for column in self.columns if len(column.orders) == 1})

    @cached_property
    def proved_marks(self) -> list[DecimalMark]:
        return list({c.marks[0] for c in self.columns if len(c.marks) == 1 and c.is_all(*MARKS)})
