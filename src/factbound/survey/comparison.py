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

    def cells(self, name: str, score: str, rows: str) -> str:
        """For `significance.contrast`. `rows` is what follows FROM."""
        stratum = f", {self.stratum.sql} AS s" if self.stratum else ""
        keys, each = "name, s" if stratum else "name", f"SELECT {name} AS name{stratum}, {score} AS y"
        observations = f"{each} FROM {rows}"
        if self.unit:
            each += f", {self.unit.sql} AS unit FROM {rows}"
            observations = f"SELECT {keys}, avg(y) AS y FROM ({each}) AS each_row GROUP BY {keys}, unit"
        moments = f"{'s' if stratum else '1 AS s'}, count(y) AS n, avg(y) AS y, var_pop(y) AS yy"
        return f"SELECT name, {moments}\n  FROM ({observations}) AS obs GROUP BY {keys}"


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
