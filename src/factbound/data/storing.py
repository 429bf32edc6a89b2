"""Writes typed tables into the run's database, and describes them."""

from factbound.data.measure import digest, measure, suspected_codes
from factbound.data.profile import Table
from factbound.data.sql import column_types, one_row, path_text, quoted
from factbound.data.staging import Staged, Workspace, note

CATALOG = "published"
# Two places more than cents keep medians exact, and 19 digits make the engine multiply in 38.
_MONEY = "DECIMAL(18, 2)::DECIMAL(19, 4)"


def store(work: Workspace, name: str, staged: Staged, personal: list[int]) -> Table:
    target, money = f"{CATALOG}.main.{quoted(name)}", _money(work, staged)
    cells = (f"c{p}{f'::{_MONEY}' * (p in money)} AS {quoted(h.name)}" for p, h in enumerate(staged.headings))
    kind = "VIEW" if staged.in_place else "TABLE"
    work.con.execute(f"CREATE {kind} {target} AS SELECT {', '.join(cells)} FROM {staged.table}")
    count, columns = measure(work, staged)
    for place in personal:
        columns[place].personal = True
    notes = staged.notes + suspected_codes(work.con, staged.table, columns) + [note("in_place")] * staged.in_place
    return Table(
        name=name,
        source=path_text((staged.origin.archive or staged.origin.file).name),
        rows=count,
        columns=columns,
        notes=notes,
        digest=digest(work.con, target),
        in_place=path_text(staged.origin.file.resolve()) if staged.in_place else None,
    )


def _money(work: Workspace, staged: Staged) -> set[int]:
    """Columns of whole cents. As floats, a long sum of them would drift, and differently on each run."""
    floats = [p for p, kind in enumerate(column_types(work.con, staged.table).values()) if kind == "DOUBLE"]
    checks = ", ".join(f"bool_and(if(abs(c{p}) >= 1e13, false, round(c{p} * 100) / 100 = c{p}))" for p in floats)
    found = one_row(work.con, f"SELECT {checks} FROM {staged.table}") if floats else ()
    return {place for place, is_money in zip(floats, found, strict=True) if is_money}
