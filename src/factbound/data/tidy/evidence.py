"""Gathers what the choice of types rests on. In a long table, a sample spares most cells from being classed."""

from collections.abc import Callable
from functools import partial

from factbound.data.sql import Connection, one_row
from factbound.data.staging import Heading, Origin, Workspace
from factbound.data.tidy.columns import choose_readings
from factbound.data.tidy.reading import Reading, unchanged
from factbound.data.tidy.spellings import Spelling, spellings
from factbound.errors import InputError

SAMPLE_ROWS = 4_000
_FEWEST_SAMPLED_CELLS = 100

Seen = dict[int, list[Spelling]]


def read_columns(
    work: Workspace, origin: Origin, table: str, headings: dict[int, Heading], *, may_use_decimal_comma: bool = False
) -> dict[int, Reading]:
    """The reading of each named column of a table of text, whose rows are numbered in `row`."""
    choose = partial(choose_readings, origin, work.options, headings, may_use_decimal_comma=may_use_decimal_comma)
    step = one_row(work.con, f"SELECT count(*) FROM {table}")[0] // SAMPLE_ROWS
    settled = _settled_by_sample(work.con, table, list(headings), step, choose) if step > 2 else {}
    rest = spellings(work.con, table, [place for place in headings if place not in settled])
    return choose(rest | settled)


def _settled_by_sample(
    con: Connection, table: str, places: list[int], step: int, choose: Callable[[Seen], dict[int, Reading]]
) -> Seen:
    """The columns in which every other cell is like the sample's, or is a mark for a missing value."""
    sample = spellings(con, f"(FROM {table} WHERE hash(row) % {step} = 0)", places)
    try:
        readings = choose(sample)
    except InputError:
        return {}
    values = {place: [spelling for spelling in sample[place] if not spelling.is_missing] for place in places}
    sizes = {place: sum(spelling.count for spelling in values[place]) for place in places}
    likely = {
        p: reading.surely for p, reading in readings.items() if reading.surely and sizes[p] >= _FEWEST_SAMPLED_CELLS
    }
    checked = {place: surely for place, surely in likely.items() if surely is not unchanged}
    unlike = (f"CASE WHEN ({surely(f'c{p}')}) ISNULL THEN c{p} END AS c{p}" for p, surely in checked.items())
    others = spellings(con, f"(SELECT row, {', '.join(unlike)} FROM {table})", checked)
    return {place: values[place] + others[place] for place in likely if all(s.is_missing for s in others[place])}
