"""The rows that are screened. They are chosen and ordered by content, so the same data gives the same sample."""

from collections.abc import Mapping
from typing import Any

from factbound.data import Column, Dataset

LARGE = 500_000
"""Up to this many rows every engine gives the same sample. Beyond it each uses its own, far faster, hash."""
_HASHED_COLUMNS = 40
_KEPT_LETTERS = 200
_PRIME = 100_000_007

Row = tuple[Any, ...]


def cell_sql(sql: str, column: Column) -> str:
    if column.type.startswith("date"):
        return f"epoch({sql}) / 86400"
    return f"left({sql}, {_KEPT_LETTERS})" if column.type == "text" else sql


def one_in(every: int, *columns: str) -> str:
    """A condition that picks rows by these columns. The second hash keeps it apart from any that made the data."""
    return f"hash(hash({', '.join(columns)})) % {every} = 0"


def sample(
    dataset: Dataset, picks: list[str], source: str, content: Mapping[str, Column], size: int, rows: int
) -> list[Row]:
    """About `size` of the source's `rows`. `content` gives the columns that choose them, by their SQL."""
    # Pseudonyms are left out, since they differ from run to run.
    usable = dict([(sql, column) for sql, column in content.items() if not column.personal][:_HASHED_COLUMNS])
    mark = _fingerprint(usable)
    if rows <= size:
        return dataset.query(f"SELECT {', '.join(picks)} FROM {source} ORDER BY {mark}", size).rows
    chosen = f"{mark} < '{16**8 * size // rows:08x}'"
    if rows > LARGE and usable:
        chosen = one_in(rows // size, *usable)
    found = dataset.query(f"SELECT {mark}, {', '.join(picks)} FROM {source} WHERE {chosen} ORDER BY 1", 2 * size)
    if found.truncated or len({row[0] for row in found.rows}) < size / 4:
        return _in_proportion(dataset, picks, source, mark, size / rows)
    return [row[1:] for row in found.rows]


def _in_proportion(dataset: Dataset, picks: list[str], source: str, mark: str, part: float) -> list[Row]:
    """Equal rows are chosen all together or not at all, so a table of few different rows is thinned evenly instead."""
    names = ", ".join(f"c{place}" for place in range(len(picks)))
    named = ", ".join(f"{pick} AS c{place}" for place, pick in enumerate(picks))
    query = f"""WITH kinds AS (SELECT {mark} AS mark, {named}, count(*) AS n FROM {source} GROUP BY ALL),
running AS (SELECT kinds.*, sum(n) OVER (ORDER BY mark, {names}) AS so_far FROM kinds),
thinned AS (SELECT running.*, floor(so_far * {part:e}) - floor((so_far - n) * {part:e}) AS copies FROM running)
SELECT copies, {names} FROM thinned WHERE copies > 0 ORDER BY so_far"""
    return [row[1:] for row in dataset.query(query, LARGE).rows for _ in range(int(row[0]))]


def _fingerprint(columns: Mapping[str, Column]) -> str:
    """Numbers are folded into one, for speed."""
    texts, terms = [], []
    for place, (sql, column) in enumerate(columns.items(), 2):
        if column.type in ("text", "boolean"):
            texts.append(sql)
        else:
            terms.append(f"({_whole(sql, column)} % {_PRIME}) * {pow(7919, place, _PRIME)}")
    return f"md5(concat_ws('|', {', '.join([' + '.join(terms) or '0', *texts])}))"


def _whole(sql: str, column: Column) -> str:
    """Engines write times and fractions differently, and whole numbers alike."""
    if column.type.startswith("date"):
        return f"CAST(floor(coalesce(epoch({sql}), 0)) AS BIGINT)"
    return f"CAST(floor(least(greatest(CAST({sql} AS DOUBLE), -1e14), 1e14) * 1024) AS BIGINT)"
