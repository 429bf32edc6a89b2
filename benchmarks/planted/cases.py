"""Each seed gives one table with one to three planted patterns, and one with none."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from benchmarks.planted import between_groups, entities, flaws, over_time
from benchmarks.planted.sample import CATEGORIES, Sample
from benchmarks.planted.shapes import SHAPES, Shape
from benchmarks.planted.truth import Finding, Truth


@dataclass(frozen=True)
class Pattern:
    name: str
    plant: Callable[[Sample], Truth]
    uses: frozenset[str]
    """Patterns in one table use different columns, so that none hides or explains another."""
    min_months: int = 0

    def fits(self, shape: Shape, months: int) -> bool:
        return ("entity" not in self.uses or "entity" in shape.headers) and months >= self.min_months


def _pattern(plant: Callable[[Sample], Truth], *uses: str) -> Pattern:
    return Pattern(plant.__name__, plant, frozenset(uses))


def _in_time(plant: Callable[[Sample, bool], Truth], *uses: str, min_months: int = 0) -> list[Pattern]:
    return [
        Pattern(
            f"{plant.__name__}_{of}", partial(plant, counts=of == "count"), frozenset(["date", of, *uses]), min_months
        )
        for of in ("count", "measure")
    ]


# They are planted in this order, so that records are copied last.
PATTERNS = (
    _pattern(entities.repeat_difference, "entity", "date", "group"),
    _pattern(entities.cohort_decline, "entity", "date", "group"),
    _pattern(entities.concentration, "entity"),
    *_in_time(over_time.period_change),
    *_in_time(over_time.trend),
    *_in_time(over_time.level_shift),
    *_in_time(over_time.spike),
    *_in_time(over_time.weekly_season),
    *_in_time(over_time.yearly_season, min_months=24),
    *_in_time(over_time.group_departs, "group"),
    _pattern(flaws.date_gap, "date"),
    _pattern(between_groups.dominant_group, "group"),
    _pattern(between_groups.mean_difference, "group", "measure"),
    _pattern(between_groups.duration_difference, "end"),
    _pattern(between_groups.rate_difference, "outcome"),
    _pattern(between_groups.relation, "measure", "driver"),
    _pattern(between_groups.reversed_relation, "measure", "driver", "group"),
    _pattern(flaws.outliers, "measure"),
    _pattern(flaws.blank_cells, "measure"),
    _pattern(flaws.negative_values, "driver"),
    _pattern(flaws.ends_before_start, "end"),
    _pattern(flaws.repeated_records, "id"),
)


@dataclass(frozen=True)
class Case:
    name: str
    sample: Sample
    truths: dict[str, Truth]

    def roles(self, finding: Finding) -> set[str]:
        roles = {role for role, header in self.sample.headers.items() if header in finding["columns"]} - {"status"}
        # An effect on the amount is planted in the unit price, so either column reports it.
        return {"measure" if role == "price" else role for role in roles}

    def claims_falsely(self, finding: Finding) -> bool:
        """For a table with nothing planted: whether the finding claims more than is true by construction."""
        return finding["p_value"] is not None and not self._is_built_in(finding)

    def _is_built_in(self, finding: Finding) -> bool:
        roles, rows = self.roles(finding), self.sample.rows
        amounts = {"measure", "quantity"}
        if "unit" in rows and roles in ({"unit", "measure"}, {"unit", "driver"}, {"unit", "group"}):
            return True
        if self.sample.has_parts and len(finding["columns"]) > 1 and roles <= amounts:
            return self.sample.headers["measure"] in finding["columns"]
        uneven = CATEGORIES if self.sample.uneven else ("group",) if "unit" in rows else ()
        return any(
            roles - amounts == {role} and (finding["subject"], finding["direction"]) == (rows[role].mode()[0], "up")
            for role in uneven
        )


def planted_case(seed: int) -> Case:
    rng = np.random.default_rng([seed, 0])
    first = PATTERNS[seed % len(PATTERNS)]
    shapes = [shape for shape in SHAPES if first.fits(shape, first.min_months)]
    sample = Sample(shapes[seed % len(shapes)], rng, first.min_months)
    chosen = _with_companions(first, sample)
    truths = {pattern.name: pattern.plant(sample) for pattern in PATTERNS if pattern in chosen}
    return Case(f"{seed}-planted-{sample.shape.name}", sample, truths)


def _with_companions(first: Pattern, sample: Sample) -> list[Pattern]:
    chosen, months = [first], len(sample.days) // 30
    for _ in range(sample.rng.integers(3)):
        free = [p for p in PATTERNS if p.fits(sample.shape, months) and not any(p.uses & c.uses for c in chosen)]
        chosen.append(free[sample.rng.integers(len(free))])
    return chosen


def noise_case(seed: int) -> Case:
    sample = Sample(SHAPES[seed % len(SHAPES)], np.random.default_rng([seed, 1]))
    if seed % 3 == 0:
        sample.repeat_units()
    return Case(f"{seed}-noise-{sample.shape.name}", sample, {})
