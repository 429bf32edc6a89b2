"""Gathers what the choice of types rests on. In a long table, a sample spares most cells from being classed."""

from collections.abc import Callable
from contextlib import suppress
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
    if step > 2:
        with suppress(InputError):  # The rest may settle what the sample leaves in doubt.
            if readings := _by_sample(work.con, table, list(headings), step, choose):
                return readings
    return choose(spellings(work.con, table, headings))


def _by_sample(
    con: Connection, table: str, places: list[int], step: int, choose: Callable[[Seen], dict[int, Reading]]
) -> dict[int, Reading] | None:
    """The sample stands for a column in which every other cell is like its own, or is a mark for a missing value."""
    sample = spellings(con, f"(FROM {table} WHERE hash(row) % {step} = 0)", places)
    guessed = choose(sample)
    values = {place: [spelling for spelling in sample[place] if not spelling.is_missing] for place in places}
    well_sampled = [place for place in places if sum(s.count for s in values[place]) >= _FEWEST_SAMPLED_CELLS]
    likely = {place: surely for place in well_sampled if (surely := guessed[place].surely)}
    checked = {place: surely for place, surely in likely.items() if surely is not unchanged}
    unlike = (f"CASE WHEN ({surely(f'c{p}')}) ISNULL THEN c{p} END AS c{p}" for p, surely in checked.items())
    others = spellings(con, f"(SELECT row, {', '.join(unlike)} FROM {table})", checked)
    settled = {place: values[place] + others[place] for place in likely if all(s.is_missing for s in others[place])}
    readings = choose(spellings(con, table, [place for place in places if place not in settled]) | settled)
    # What other columns prove, such as the decimal mark, may have changed a reading since its cells were checked.
    return readings if all(readings[p].leniently("c") == guessed[p].leniently("c") for p in settled) else None
