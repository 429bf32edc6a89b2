"""Writes typed tables into the run's database, and describes them."""

from functools import partial

from factbound.data.measure import digest, measure, suspected_codes
from factbound.data.profile import Column, Table
from factbound.data.sql import one_row, path_text, quoted, rows
from factbound.data.staging import Staged, Workspace, note

CATALOG = "published"
# Two places more than cents keep medians exact, and 19 digits make the engine multiply in 38.
_MONEY = "DECIMAL(19, 4)"
# Compressing text that seldom repeats takes as long as reading the whole file, and makes no query faster.
_MAX_COMPRESSED_LABELS = 50_000


def store(work: Workspace, name: str, staged: Staged, personal: list[int]) -> Table:
    target = f"{CATALOG}.main.{quoted(name)}"
    count, columns = measure(work, staged)
    staged.forget_labels(work)
    _write(work, target, staged, columns)
    for place in personal:
        columns[place].personal = True
    notes = staged.notes + suspected_codes(partial(rows, work.con), staged.table, columns)
    notes += [note("in_place")] * staged.in_place
    return Table(
        name=name,
        source=path_text((staged.origin.archive or staged.origin.file).name),
        rows=count,
        columns=columns,
        notes=notes,
        digest=digest(work.con, target),
        in_place=path_text(staged.origin.file.resolve()) if staged.in_place else None,
    )


def _write(work: Workspace, target: str, staged: Staged, columns: list[Column]) -> None:
    money, types = _money(work, staged), staged.types(work)
    # Through 18 digits, which the engine converts to far faster.
    cells = (f"c{p}{f'::DECIMAL(18, 2)::{_MONEY}' * (p in money)} AS {quoted(c.name)}" for p, c in enumerate(columns))
    select = f"SELECT {', '.join(cells)} FROM {staged.table}"
    if staged.in_place:
        work.con.execute(f"CREATE VIEW {target} AS {select}")
        return
    definitions = (
        f"{quoted(column.name)} {_MONEY if place in money else kind}"
        + " USING COMPRESSION uncompressed" * (column.type == "text" and column.distinct > _MAX_COMPRESSED_LABELS)
        for place, (column, kind) in enumerate(zip(columns, types, strict=True))
    )
    work.con.execute(f"CREATE TABLE {target} ({', '.join(definitions)}); INSERT INTO {target} {select}")


def _money(work: Workspace, staged: Staged) -> set[int]:
    """Columns of whole cents. As floats, a long sum of them would drift, and differently on each run."""
    floats = [p for p, kind in enumerate(staged.types(work)) if kind == "DOUBLE"]
    checks = ", ".join(f"bool_and(if(abs(c{p}) >= 1e13, false, round(c{p} * 100) / 100 = c{p}))" for p in floats)
    found = one_row(work.con, f"SELECT {checks} FROM {staged.table}") if floats else ()
    return {place for place, is_money in zip(floats, found, strict=True) if is_money}
