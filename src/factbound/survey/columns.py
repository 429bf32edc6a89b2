"""Tells what each column is: a date, a measure, an outcome, a category, a key, or nothing to analyse."""

from collections import Counter
from dataclasses import dataclass, field, replace
from datetime import date, timedelta

import numpy as np

from factbound.ledger import Cell
from factbound.survey import hints, outcomes
from factbound.survey.fields import Date, Group, Kind, Metric
from factbound.survey.frames import Frame, Source
from factbound.survey.notebook import Notebook
from factbound.survey.redundancy import distinct_keys
from factbound.survey.screening import Bools, Floats

_MAX_GROUPS = 60
_LONGEST_LABEL = 45
_ADDITIVE = {"revenue": 1.0, "money": 0.9, "profit": 0.8, "cost": 0.65, "quantity": 0.5, "tally": 0.55, "budget": 0.3}
_MONEY = {"revenue", "money", "profit", "cost", "budget", "price"}
EPOCH = date(1970, 1, 1)


@dataclass
class Columns:
    dates: list[Date] = field(default_factory=list)
    metrics: list[Metric] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    keys: list[Group] = field(default_factory=list)
    """Ids that several rows share."""
    row_ids: list[Source] = field(default_factory=list)


def understand(frame: Frame, notes: Notebook) -> Columns:
    reader = _Reader(frame, notes)
    for source in frame.columns:
        if any(value is not None for value in source.cells):
            reader.read(source)
    return replace(reader.found, keys=distinct_keys(reader.found.keys))


class _Reader:
    def __init__(self, frame: Frame, notes: Notebook) -> None:
        self._frame, self._notes = frame, notes
        self.found = Columns()
        stated = {self._currency(source) for source in frame.columns if source.column.sum is not None} - {""}
        self._shared_currency = stated.pop() if len(stated) == 1 else ""

    def read(self, source: Source) -> None:
        column, hinted = source.column, source.hints
        if column.type.startswith("date"):
            self._date(source, hinted)
        elif "ignored" in hinted:
            return
        elif column.sum is None or ({column.min, column.max, column.distinct} == {0, 1, 2} and column.max == 1):
            self._labels(source, hinted)
        elif (
            "year" in hinted
            and self._is_own(source)
            and column.type == "integer"
            and 1500 < float(column.min or 0) <= float(column.max or 0) < 2200
        ):
            self._year(source)
        elif self._is_code(source, hinted):
            self._labels(source, hinted)
        elif self._is_own(source):
            self._measure(source, hinted)

    def _is_own(self, source: Source) -> bool:
        """A looked-up number repeats on many rows, so it cannot be summed or tested as theirs."""
        return source.table is self._frame.table

    def _is_code(self, source: Source, hinted: frozenset[str]) -> bool:
        column = source.column
        if column.type != "integer":
            return False
        if "code" in hinted or (hinted & {"category", "calendar"} and column.distinct <= _MAX_GROUPS):
            return True
        low, high = int(column.min or 0), int(column.max or 0)
        if hinted & {*_ADDITIVE, "level", "result"} or source.table.rows < 20:
            return False
        counts_rows = column.distinct == source.table.rows == high - low + 1
        is_rounded = all(value % 10 == 0 for value in source.cells if value is not None)
        recurs = low >= 1000 and len(str(low)) == len(str(high)) and column.distinct * 5 <= min(source.table.rows, 250)
        return counts_rows or (recurs and not is_rounded and high - low > 20 * column.distinct)

    def _date(self, source: Source, hinted: frozenset[str]) -> None:
        days = np.array(source.cells, dtype=float)
        blank = np.isnan(days)
        if self._is_own(source) and ("outcome" in hinted or blank.mean() > 0.3):
            self.found.metrics += outcomes.of_presence(source, hinted | {"censored"}, self._notes)
        if "birth" in hinted or source.column.distinct < 2 or not self._is_own(source):
            return
        sql, strays, outside = source.sql, *_stray_dates(source, days)
        self.found.dates.append(
            Date(
                sql=f"CASE WHEN NOT ({strays}) THEN {sql} END" if strays else sql,
                label=hints.readable(source.title),
                headers=source.headers,
                hints=hinted,
                weight=1 - blank.mean() - 0.5 * ("planned" in hinted),
                days=np.where(outside, np.nan, days),
                has_time=source.column.type == "datetime",
                strays=strays,
            )
        )

    def _year(self, source: Source) -> None:
        """A year, with the month if a column holds one, stands in for a date."""
        if source.column.distinct < 5 and not self._month():
            self._labels(source, frozenset())
            return
        month = self._month()
        months = 12 * (np.array(source.cells, dtype=float) - 1970) + (
            np.array(month.cells, dtype=float) - 1 if month else 0
        )
        days = np.nan_to_num(months).astype("datetime64[M]").astype("datetime64[D]").astype(float)
        headers = (source.column.name, *([month.column.name] if month else []))
        sql = f"make_date(CAST({source.sql} AS INTEGER), {f'CAST({month.sql} AS INTEGER)' if month else 1}, 1)"
        known = np.where(np.isnan(months), np.nan, days)
        label, hinted = hints.readable((month or source).title), frozenset({"calendar"})
        self.found.dates.append(Date(sql=sql, label=label, headers=headers, hints=hinted, weight=0.4, days=known))

    def _month(self) -> Source | None:
        numbers = (s for s in self._frame.columns if s.column.type == "integer" and self._is_own(s))
        fitting = (s for s in numbers if 1 <= float(s.column.min or 0) < float(s.column.max or 0) <= 12)
        return next((source for source in fitting if "month" in source.hints), None)

    def _currency(self, source: Source) -> str:
        name = source.column.name
        noted = [str(note.values.get("unit", "")) for note in source.table.notes if note.values.get("column") == name]
        return hints.currency(" ".join([name, source.column.description, *noted]))

    def _measure(self, source: Source, hinted: frozenset[str]) -> None:
        column, sql, values = source.column, source.sql, np.array(source.cells, dtype=float)
        if (
            "fraction" in hinted
            and column.type == "number"
            and 0 <= float(column.min or 0) <= float(column.max or 0) < 1
        ):
            hinted = hinted - _MONEY | {"rate"}
        additive = [weight for hint, weight in _ADDITIVE.items() if hint in hinted and not hinted & {"level", "rate"}]
        for note in source.table.notes:
            code = note.values.get("code", 0)
            if note.key == "missing_code" and note.values["column"] == column.name and (not additive or int(code) < 0):
                sql, values = f"nullif({sql}, {code})", np.where(values == code, np.nan, values)
        if np.isnan(values).all() or (np.nanmin(values) == np.nanmax(values) and not additive):
            return
        kind: Kind = "amount" if additive else "level"
        weight = max(additive, default=0.7 if "result" in hinted else 0.35 if "tenure" in hinted else 0.45)
        weight += 0.05 * ("overall" in hinted) - 0.1 * (column.distinct < 8) - 0.3 * float(np.isnan(values).mean())
        unit = self._currency(source) or (self._shared_currency if hinted & _MONEY and "rate" not in hinted else "")
        if "rate" in hinted and not hinted & _MONEY - {"profit"} and np.nanmax(np.abs(values)) <= 1:
            unit = "%"
        label = hints.readable(source.title)
        self.found.metrics.append(
            Metric(
                sql=sql,
                label=label,
                headers=(column.name,),
                hints=hinted,
                weight=weight,
                kind=kind,
                values=values,
                unit=unit,
            )
        )

    def _labels(self, source: Source, hinted: frozenset[str]) -> None:
        column = source.column
        counts = Counter(value for value in source.cells if value is not None)
        filled = counts.total()
        if "optional" in hinted and 0.05 < filled / len(source.cells) < 0.95 and self._is_own(source):
            self.found.metrics += outcomes.of_presence(source, hinted, self._notes)
        if (
            self._is_own(source)
            and len(counts) > 0.9 * filled
            and column.distinct > 0.75 * (source.table.rows - column.nulls)
        ):
            self.found.row_ids.append(source)
        elif len(counts) > 1 and np.median([len(str(name)) for name in counts]) <= _LONGEST_LABEL:
            group = _group(source, hinted, counts)
            is_category = len(counts) <= _MAX_GROUPS and (filled >= 3 * len(counts) or len(counts) <= 6)
            (self.found.groups if is_category else self.found.keys).append(group)
            if is_category and self._is_own(source):
                self.found.metrics += outcomes.of_values(source, group, self._frame, self._notes)


def _group(source: Source, hinted: frozenset[str], counts: Counter[Cell]) -> Group:
    names: list[Cell] = sorted(counts, key=str)
    places = {name: place for place, name in enumerate(names)}
    yes = hints.yes_of(*names) if len(names) == 2 else None
    marks = {"numbered": source.column.type == "integer", "yes_or_no": yes is not None}
    weight = 0.6 if hinted & {"code", "optional", "calendar"} else 1.0 if "segment" in hinted else 0.85
    return Group(
        sql=source.sql,
        label=hints.without_code_word(source.title),
        headers=(source.column.name,),
        hints=hinted | {mark for mark, applies in marks.items() if applies},
        weight=(0.6 if yes is not None and "outcome" in hinted else weight) * counts.total() / len(source.cells),
        codes=np.array([places.get(value, -1) for value in source.cells]),
        names=names,
        yes=yes,
        joins=source.joins,
    )


def _stray_dates(source: Source, days: Floats) -> tuple[str, Bools]:
    """Dates such as 1900-01-01 would stretch the calendar. Gives the condition that picks them, and the rows."""
    low, high = np.nanpercentile(days, [2, 98], method="nearest")
    reach = max(2 * (high - low), 3650)
    first, last = ((date.fromisoformat(str(end)[:10]) - EPOCH).days for end in (source.column.min, source.column.max))
    limits = [("<", low - reach)] * int(first < low - reach) + [(">", high + reach)] * int(last > high + reach)
    strays = " OR ".join(f"{source.sql} {sign} DATE '{EPOCH + timedelta(int(day))}'" for sign, day in limits)
    return strays, (days < low - reach) | (days > high + reach)
