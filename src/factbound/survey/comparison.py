"""A fair comparison of groups: within the levels of a stronger factor, and counting each real unit once."""

from dataclasses import dataclass

import numpy as np

from factbound.survey.fields import Group
from factbound.survey.screening import Codes, Contrast, Floats, added_by, contrast, crossed, determines, levels, means

_CLUSTERED = 0.02
"""Rows of one unit are taken to be alike if a test says so at this level."""


@dataclass(frozen=True)
class Comparison:
    found: Contrast
    stratum: Group | None = None
    unit: Group | None = None

    def observations(self, name: str, score: str, rows: str) -> str:
        """`rows` is what follows FROM, with a WHERE clause."""
        rows += f" AND {self.stratum.sql} IS NOT NULL" if self.stratum else ""
        columns = f"{name} AS name, {self.stratum.sql if self.stratum else 1} AS s, {score} AS y"
        if not self.unit:
            return f"SELECT {columns} FROM {rows}"
        each = f"SELECT {columns}, {self.unit.sql} AS unit FROM {rows} AND {self.unit.sql} IS NOT NULL"
        return f"SELECT name, s, avg(y) AS y FROM ({each}) AS each_row GROUP BY name, s, unit"


def compare(y: Floats, groups: Codes, stratum: Group | None, units: list[Group], *, rates: bool) -> Comparison:
    """Of the units whose rows are alike, the one that leaves the least evidence decides."""
    by_row = Comparison(contrast(y, groups, stratum.codes if stratum else None, rates=rates), stratum)
    by_unit = (_by_unit(y, groups, stratum, unit) for unit in units if by_row.found.p < 0.05)
    return max(filter(None, by_unit), key=lambda comparison: comparison.found.p, default=by_row)


def _by_unit(y: Floats, groups: Codes, stratum: Group | None, unit: Group) -> Comparison | None:
    if stratum and not determines(unit.codes, stratum.codes):
        stratum = None
    cells = crossed(unit.codes, groups)
    keep = ~np.isnan(y) & (cells >= 0) & (stratum.codes >= 0 if stratum else True)
    if not keep.any():
        return None
    y, cells, groups = y[keep], cells[keep], groups[keep]
    strata = stratum.codes[keep] if stratum else np.zeros(len(y), dtype=np.int64)
    if levels(cells) < levels(groups) + 2 or added_by(y, cells, groups)[1] > _CLUSTERED:
        return None
    present, first = np.unique(cells, return_index=True)
    return Comparison(contrast(means(y, cells)[present], groups[first], strata[first]), stratum, unit)
