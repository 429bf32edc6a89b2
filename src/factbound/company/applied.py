"""How the definitions met one run's data. The survey, the team and the documents all read it from the run folder."""

from pathlib import Path

from pydantic import BaseModel, ValidationError

from factbound.catalogue import say
from factbound.company.definitions import ROWS
from factbound.company.periods import FiscalYear
from factbound.errors import InputError

APPLIED = "definitions_applied.json"


class AppliedMetric(BaseModel):
    name: str
    formula: str
    table: str
    unit: str
    fact: str


class Comparison(BaseModel):
    """One metric's targets, or its control totals, set against the data in a fact with a row for each."""

    metric: str
    fact: str
    widest: int
    """The row that covers the most, to speak of first."""
    partial: list[int]
    """The rows whose period the data covers only in part."""


class Unused(BaseModel):
    """An entry that does not apply to this data. `kind` and `reason` are keys of the catalogue."""

    kind: str
    entry: str
    reason: str
    detail: str = ""


class Applied(BaseModel):
    measure: str = ""
    table: str = ""
    """The main measure's."""
    date: str = ""
    fiscal_year: FiscalYear = FiscalYear()
    names: dict[str, dict[str, str]] = {}
    metrics: list[AppliedMetric] = []
    targets: list[Comparison] = []
    control_totals: list[Comparison] = []
    unused: list[Unused] = []

    @classmethod
    def read(cls, folder: Path) -> "Applied | None":
        try:
            return cls.model_validate_json((folder / APPLIED).read_bytes())
        except FileNotFoundError:
            return None
        except ValidationError:
            raise InputError(f"{folder / APPLIED} cannot be read. Restore it, or run the report again.") from None

    def display_name(self, key: str, lang: str) -> str:
        """Empty where the file gives none in this language."""
        return next(
            (names.get(lang, "") for name, names in self.names.items() if name.casefold() == key.casefold()), ""
        )

    def label(self, metric: str, lang: str) -> str:
        plain = say(lang, "company.rows") if metric == ROWS else metric.replace("_", " ")
        return self.display_name(metric, lang) or plain

    def unused_texts(self, lang: str) -> list[str]:
        """A sentence for all the entries of one kind that have the same reason."""
        alike: dict[tuple[str, str], list[str]] = {}
        for unused in self.unused:
            reason = say(lang, f"company.why_{unused.reason}", detail=unused.detail)
            alike.setdefault((say(lang, f"company.kind_{unused.kind}"), reason), []).append(unused.entry)
        return [
            say(lang, "company.unused", kind=kind, entries="; ".join(entries), reason=reason)
            for (kind, reason), entries in alike.items()
        ]
