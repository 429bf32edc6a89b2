"""What a definitions file says. Reading it needs no data."""

import re
from dataclasses import dataclass, field, replace
from decimal import Decimal

from factbound.catalogue import languages
from factbound.company.entries import Entry, read_yaml
from factbound.company.formulas import read_formula
from factbound.company.periods import FiscalYear, Period, read_fiscal_year, read_period

ROWS = "rows"
"""The metric that needs no definition: the number of rows."""

_KEYS = ("measure", "date", "fiscal_year", "metrics", "targets", "control_totals", "names")
_METRIC_KEYS = ("formula", "unit", "better", "table", "date")
_FIGURE_KEYS = ("metric", "value", "period", "where")
_UNIT = re.compile(r"%|[^\W\d_]{1,24}")


@dataclass(frozen=True)
class Metric:
    name: str
    formula: str
    unit: str = ""
    lower_is_better: bool = False
    table: str = ""
    date: str = ""


@dataclass(frozen=True)
class Figure:
    """A target or a control total."""

    metric: str
    """A metric's name, a column to sum, or `rows`."""
    value: Decimal
    period: Period | None
    where: dict[str, str]
    tolerance: Decimal
    source: str

    @property
    def scope(self) -> tuple[object, ...]:
        where = sorted((column.casefold(), value.casefold()) for column, value in self.where.items())
        return self.metric.casefold(), self.period and self.period.months, *where, self.source


@dataclass(frozen=True)
class Definitions:
    measure: str = ""
    date: str = ""
    fiscal_year: FiscalYear = field(default_factory=FiscalYear)
    metrics: dict[str, Metric] = field(default_factory=dict)
    """By name, without regard to case."""
    targets: list[Figure] = field(default_factory=list)
    control_totals: list[Figure] = field(default_factory=list)
    names: dict[str, dict[str, str]] = field(default_factory=dict)
    """For a metric or a column, its display name in each language."""


def parse(text: str) -> Definitions:
    """Raises InputError for the first mistake, with its line, its entry and the fix."""
    root = read_yaml(text)
    top = root.fields(_KEYS) if root else {}
    basis = Definitions(
        measure=_text(top, "measure"),
        date=_text(top, "date"),
        fiscal_year=read_fiscal_year(top["fiscal_year"]) if "fiscal_year" in top else FiscalYear(),
        metrics=_metrics(_fields(top, "metrics")),
        names={key: _names(entry) for key, entry in _fields(top, "names").items()},
    )
    return replace(
        basis,
        targets=_figures(top.get("targets"), _FIGURE_KEYS, basis),
        control_totals=_figures(top.get("control_totals"), (*_FIGURE_KEYS, "tolerance", "source"), basis),
    )


def _text(fields: dict[str, Entry], key: str) -> str:
    return fields[key].text if key in fields else ""


def _fields(fields: dict[str, Entry], key: str) -> dict[str, Entry]:
    return fields[key].fields() if key in fields else {}


def _metrics(entries: dict[str, Entry]) -> dict[str, Metric]:
    metrics: dict[str, Metric] = {}
    for name, entry in entries.items():
        fields = {"formula": entry} if entry.is_text else entry.fields(_METRIC_KEYS, ("formula",))
        if "unit" in fields and not _UNIT.fullmatch(fields["unit"].text):
            raise fields["unit"].mistake("Write a currency code such as USD, '%', x, or one word such as days.")
        metrics[name.casefold()] = Metric(
            name=name,
            formula=read_formula(fields["formula"], {key: metric.formula for key, metric in metrics.items()}),
            unit=_text(fields, "unit"),
            lower_is_better="better" in fields and fields["better"].choice("higher", "lower") == "lower",
            table=_text(fields, "table"),
            date=_text(fields, "date"),
        )
    return metrics


def _names(entry: Entry) -> dict[str, str]:
    given = dict.fromkeys(languages(), entry) if entry.is_text else entry.fields(languages())
    return {lang: " ".join(name.text.split()) for lang, name in given.items()}


def _figures(listed: Entry | None, keys: tuple[str, ...], basis: Definitions) -> list[Figure]:
    figures: dict[tuple[object, ...], Figure] = {}
    for entry in listed.items() if listed else ():
        figure = _figure(entry.fields(keys, ("value",) if basis.measure else ("metric", "value")), basis)
        if figures.setdefault(figure.scope, figure) is not figure:
            raise entry.mistake("An earlier entry has the same metric, period and group. Keep one.")
    return list(figures.values())


def _figure(fields: dict[str, Entry], basis: Definitions) -> Figure:
    name, typed = _text(fields, "metric") or basis.measure, fields["value"]
    metric = basis.metrics.get(name.casefold())
    is_rate = bool(metric and metric.unit == "%")
    if typed.text.endswith("%") and not is_rate:
        raise typed.mistake(f"{name} is not a rate. Write a plain number, or define it under metrics with unit: '%'.")
    if is_rate and not typed.text.endswith("%") and abs(typed.number) >= 1:
        raise typed.mistake(f"{name} is a rate. Write the value with its sign, as in {typed.text}%.")
    return Figure(
        metric=name,
        value=typed.number,
        period=read_period(fields["period"], basis.fiscal_year) if "period" in fields else None,
        where={column: value.text for column, value in _fields(fields, "where").items()},
        tolerance=_tolerance(fields.get("tolerance"), typed.number),
        source=_text(fields, "source"),
    )


def _tolerance(entry: Entry | None, value: Decimal) -> Decimal:
    """With none given, the data must round to the figure as it was typed."""
    if entry is None:
        return Decimal("0.5").scaleb(int(value.as_tuple().exponent))
    return abs(entry.number * (value if entry.text.endswith("%") else 1))
