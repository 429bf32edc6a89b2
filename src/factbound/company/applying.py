"""Records the company's metrics, targets and control totals as facts, and notes each entry that does not apply."""

from collections.abc import Iterator
from contextlib import contextmanager

from factbound.catalogue import say
from factbound.company import comparing
from factbound.company.applied import APPLIED, Applied, AppliedMetric, Comparison, Unused
from factbound.company.binding import BoundMetric, NotApplicable, bind, column_in, date_columns
from factbound.company.comparing import Kind, Row
from factbound.company.definitions import ROWS, Definitions, Figure
from factbound.errors import FormulaError, InputError
from factbound.ledger import Importance, Ledger, Spec
from factbound.ledger.facts import identifier
from factbound.run.files import write_json

_NAME_IN_ID = 36


def apply(definitions: Definitions, ledger: Ledger, lang: str) -> Applied:
    applied = _Applier(definitions, ledger, lang).run()
    write_json(ledger.folder / APPLIED, applied.model_dump())
    return applied


class _Applier:
    def __init__(self, definitions: Definitions, ledger: Ledger, lang: str) -> None:
        self._definitions, self._ledger, self._lang = definitions, ledger, lang
        self._tables = ledger.dataset.profile.tables
        self._applied = Applied(fiscal_year=definitions.fiscal_year)
        self._bound: dict[str, BoundMetric] = {}

    def run(self) -> Applied:
        definitions, applied = self._definitions, self._applied
        self._names()
        for metric in definitions.metrics.values():
            with self._noting("metric", metric.name):
                applied.metrics.append(self._metric(self._bind(metric.name)))
        if definitions.measure:
            with self._noting("measure", definitions.measure):
                main = self._bind(definitions.measure)
                applied.measure, applied.table = main.metric.name, main.tables[0].name
        if definitions.date:
            self._date(definitions.date)
        applied.targets = self._comparisons("target", definitions.targets)
        applied.control_totals = self._comparisons("control", definitions.control_totals)
        return applied

    @contextmanager
    def _noting(self, kind: str, entry: str) -> Iterator[None]:
        try:
            yield
        except NotApplicable as why:
            self._applied.unused.append(Unused(kind=kind, entry=entry, reason=why.reason, detail=why.detail))

    def _bind(self, name: str) -> BoundMetric:
        if name.casefold() not in self._bound:
            self._bound[name.casefold()] = bind(name, self._definitions, self._ledger.dataset)
        return self._bound[name.casefold()]

    def _names(self) -> None:
        for key, names in self._definitions.names.items():
            with self._noting("name", key):
                is_metric = key.casefold() in (ROWS, *self._definitions.metrics)
                if not is_metric and not any(column_in(table, key) for table in self._tables):
                    raise NotApplicable("column", key)
                self._applied.names[key] = names

    def _date(self, name: str) -> None:
        with self._noting("date", name):
            if not any(column_in(table, name) in date_columns(table) for table in self._tables):
                raise NotApplicable("date", name)
            self._applied.date = name

    def _metric(self, bound: BoundMetric) -> AppliedMetric:
        metric = bound.metric
        formula = bound.select(f"{metric.formula} AS value", [])
        fact = self._record("metric", bound, formula, {"value": metric.unit})
        table = bound.tables[0].name
        return AppliedMetric(name=metric.name, formula=metric.formula, table=table, unit=metric.unit, fact=fact)

    def _comparisons(self, kind: Kind, figures: list[Figure]) -> list[Comparison]:
        rows: dict[str, list[Row]] = {}
        for figure in figures:
            item = comparing.item_of(figure, self._ledger.dataset, say(self._lang, "company.everything"))
            with self._noting(kind, f"{figure.metric}, {item}"):
                siblings = rows.get(figure.metric.casefold(), [])
                # The same value can name a group in two columns, as the region North and the warehouse North do.
                if any(row.item == item for row in siblings):
                    item += f" [{', '.join(figure.where)}]"
                row = comparing.row_of(kind, figure, item, self._bind(figure.metric))
                rows[figure.metric.casefold()] = [*siblings, row]
        return [self._comparison(kind, self._bind(name), listed) for name, listed in rows.items()]

    def _comparison(self, kind: Kind, bound: BoundMetric, rows: list[Row]) -> Comparison:
        unit = bound.metric.unit
        supplied = self._record(f"supplied_{kind}s", bound, comparing.supplied_formula(rows), {"value": unit}, "low")
        units = {kind: unit, "actual": unit, "difference": "pp" if unit == "%" else unit, "relative": "%"}
        formula = comparing.comparison_formula(kind, rows, bound, supplied)
        return Comparison(
            metric=bound.metric.name,
            fact=self._record(f"{kind}s", bound, formula, units),
            widest=max(range(len(rows)), key=lambda place: rows[place].reach),
            partial=[place for place, row in enumerate(rows) if row.is_partial],
        )

    def _record(
        self, what: str, bound: BoundMetric, formula: str, units: dict[str, str], importance: Importance = "high"
    ) -> str:
        name = bound.metric.name
        taken = {known.casefold() for known in (*self._ledger.facts, *(table.name for table in self._tables))}
        fact_id = f"{what}_{identifier(name).lower()[:_NAME_IN_ID]}"
        while fact_id.casefold() in taken:
            fact_id += "_"
        spec = Spec(
            id=fact_id,
            description=say(self._lang, f"company.about_{what}", metric=self._applied.label(name, self._lang)),
            formula=formula,
            units={column: unit for column, unit in units.items() if unit},
            labels={column: say(self._lang, f"company.column_{column}") for column in units},
            importance=importance,
            by_company=True,
        )
        try:
            return self._ledger.record(spec).id
        except FormulaError as error:
            raise InputError(f"metrics > {name}: The formula cannot be used. {error}") from None
