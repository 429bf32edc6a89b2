"""A table with no pattern in it. Its columns are named by role until it is written out."""

import numpy as np
import pandas as pd

from benchmarks.planted.shapes import KOREAN, Shape

CATEGORIES = ("group", "segment", "channel", "extra")
_ROWS = (200, 5_000)
_MONTHS = (6, 9, 12, 18, 24, 36)
_MIN_ROWS_A_MONTH = 20
_FLAGS = (("No", "Yes"), ("N", "Y"), (0, 1), ("false", "true"))


class Sample:
    def __init__(self, shape: Shape, rng: np.random.Generator, min_months: int = 0) -> None:
        self.shape, self.rng = shape, rng
        self.korean = rng.random() < 0.25
        style = KOREAN if self.korean else rng.integers(3)
        self.headers = {role: names.split("|")[style] for role, names in shape.headers.items()}
        self.has_status = rng.random() < 0.3
        self.has_parts = "price" in self.headers and rng.random() < 0.6
        self.uneven = rng.random() < 0.5
        if self.has_status:
            self.headers["outcome"] = self.headers["status"]
        size = round(np.exp(rng.uniform(*np.log(_ROWS))))
        self._lay_out_calendar(size, min_months)
        self.rows = self._draw_rows(size)

    def _lay_out_calendar(self, size: int, min_months: int) -> None:
        months = max(min_months, self.rng.choice([m for m in _MONTHS if size / m >= _MIN_ROWS_A_MONTH]))
        first = pd.Period("2020-01", "M") + int(self.rng.integers(30))
        self.last_whole_month = first + int(months) - 1
        stub = int(self.rng.integers(5, 20)) if self.rng.random() < 0.4 else 0
        self.days = pd.date_range(first.start_time, self.last_whole_month.end_time + pd.Timedelta(days=stub))

    def _draw_rows(self, size: int) -> pd.DataFrame:
        rng = self.rng
        quantity = 1 + rng.poisson(1.2, size) if self.has_parts else 1
        return pd.DataFrame(
            {
                "id": 100_001 + np.arange(size),
                "day": rng.integers(len(self.days), size=size),
                "hour": rng.uniform(0, 24, size),
                "lag": self._skewed(rng.uniform(6, 15), size),
                "entity": rng.integers(size // rng.integers(2, 5), size=size),
                **{role: self._categories(role, size) for role in CATEGORIES},
                "code": rng.choice(rng.integers(10_000, 99_999, 25), size),
                "quantity": quantity,
                "measure": quantity * self._skewed(self.shape.measure, size),
                "driver": self._skewed(self.shape.driver, size),
                "outcome": rng.random(size) < rng.uniform(0.1, 0.3),
            }
        )

    def _skewed(self, median: float, size: int) -> np.ndarray:
        if self.rng.random() < 0.7:
            return median * self.rng.lognormal(0, self.rng.uniform(0.3, 0.9), size)
        form = self.rng.uniform(2, 6)
        return median * self.rng.gamma(form, 1 / form, size)

    def _labels(self, role: str) -> list[str]:
        return self.shape.labels[role].split("|")[KOREAN if self.korean else 0].split(",")

    def _categories(self, role: str, size: int) -> np.ndarray:
        shuffled = self.rng.permutation(self._labels(role))
        labels = shuffled[: self.rng.integers(3, len(shuffled) + 1)]
        weights = np.linspace(1, 2 if self.uneven else 1, len(labels))
        return self.rng.choice(labels, size, p=weights / weights.sum())

    def pick(self, role: str) -> str:
        return str(self.rng.choice(sorted(set(self.rows[role]))))

    def repeat_units(self) -> None:
        """Rows come from a few units, such as stores, that differ at random. The groups that own them do not."""
        count = int(self.rng.integers(12, 40))
        unit = self.rng.integers(count, size=len(self.rows))
        self.rows["unit"] = unit
        self.rows["group"] = np.resize(sorted(set(self.rows.group)), count)[unit]
        self.rows["measure"] *= self.rng.lognormal(0, 0.3, count)[unit]
        self.rows["driver"] = self._skewed(self.shape.driver, count)[unit]

    def table(self) -> pd.DataFrame:
        """The rows as a business would export them."""
        rows = self.rows.sort_values(["day", "hour"])
        # Ids follow the order of the rows, and the copies of a record share one.
        rows["id"] = rows.id.min() + pd.factorize(rows.id)[0]
        columns = {**rows, **self._dates(rows), **self._amounts(rows), "driver": rows.driver.round(1)}
        flags = self._labels("status") if self.has_status else _FLAGS[len(rows) % len(_FLAGS)]
        columns["outcome"] = rows.outcome.map(dict(zip((False, True), flags, strict=True)))
        columns["entity"] = rows.entity.map("C{:05d}".format)
        if "unit" in rows:
            columns["unit"] = rows.unit.map("U-{:02d}".format)
        if not self.has_parts:
            del columns["quantity"]
        return pd.DataFrame({header: columns[role] for role, header in self.headers.items() if role in columns})

    def _dates(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        start = self.days[0] + pd.to_timedelta(rows.day + rows.hour / 24, unit="D")
        end = start + pd.to_timedelta(rows.lag, unit="D")
        form = "%Y-%m-%d %H:%M:%S" if self.shape.timestamps else "%Y-%m-%d"
        return {"date": start.dt.strftime(form), "end": end.dt.strftime(form)}

    def _amounts(self, rows: pd.DataFrame) -> dict[str, pd.Series]:
        price = (rows.measure / rows.quantity).round(2)
        amount = {"measure": (price * rows.quantity).round(2)}
        return {**amount, "price": price} if self.has_parts else amount
