"""A first look at the largest table: its totals, its main breakdowns and its course over time."""

import re
from dataclasses import dataclass
from datetime import date

from factbound.catalogue import say
from factbound.data import Column, Table
from factbound.data.sql import quoted
from factbound.ledger import Ledger, Spec
from factbound.reports.compile import Brief, audited_blocks
from factbound.reports.document import plain
from factbound.reports.draft import escape
from factbound.run.files import write_json

FINDINGS = "findings.json"
_MEASURE = re.compile(r"revenue|sales|amount|total|value|매출|금액|합계", re.IGNORECASE)
_CURRENCY = re.compile(r"\b(KRW|USD|EUR|GBP|JPY)\b")
_BREAKDOWNS = 4
_MAX_GROUPS = 30


@dataclass(frozen=True)
class Survey:
    draft: str
    digest: str
    """The findings in a few lines for the team, with pseudonyms left in place."""


def survey(ledger: Ledger, brief: Brief) -> Survey:
    """Records the survey's facts in the ledger, and writes findings.json."""
    return _FirstLook(ledger, brief).write()


class _FirstLook:
    def __init__(self, ledger: Ledger, brief: Brief) -> None:
        self._ledger, self._brief = ledger, brief
        self._table: Table = max(ledger.dataset.profile.tables, key=lambda table: table.rows)
        numeric = [column for column in self._table.columns if column.sum is not None and not column.personal]
        self._measure = next((column for column in numeric if _MEASURE.search(column.name)), None)
        self._sum = f"sum({quoted(self._measure.name)})" if self._measure else "count(*)"
        self._label = self._measure.name if self._measure else self._say("rows")
        currency = _CURRENCY.search(self._measure.description) if self._measure else None
        self._unit = currency[0] if currency else ""
        self._findings: list[dict[str, object]] = []

    def _say(self, key: str, **values: object) -> str:
        return say(self._brief.lang, f"survey.{key}", **values)

    def _record(self, fact_id: str, description: str, select: str, rest: str = "", key: str = "") -> None:
        labels = {"total": self._label} | ({"name": key} if key else {})
        units = {"total": self._unit, "share": "%"}
        formula = f"SELECT {select} FROM {quoted(self._table.name)} {rest}"
        self._ledger.record(Spec(id=fact_id, description=description, formula=formula, units=units, labels=labels))

    def _section(self, kind: str, fact_id: str, column: Column, chart: str) -> list[str]:
        names = {"fact": fact_id, "measure": _named(self._label), "column": _named(column.name)}
        headline = self._say(kind, **names)
        heading = audited_blocks(headline, self._ledger, self._brief)[0].blocks[0]
        finding = {"kind": kind, "headline": plain(getattr(heading, "text", ())), "columns": [column.name]}
        self._findings.append({**finding, "subject": None, "direction": None, "p_value": None, "facts": [fact_id]})
        return [f"## {headline}", f"@chart {chart} {fact_id}: name, total | {self._say('caption', **names)}"]

    def _over_time(self, column: Column) -> list[str]:
        days = (date.fromisoformat(str(column.max)[:10]) - date.fromisoformat(str(column.min)[:10])).days
        period = f"date_trunc('{'day' if days < 120 else 'month'}', {quoted(column.name)})::DATE"
        about = self._say("caption", measure=self._label, column=column.name)
        rest = f"WHERE {quoted(column.name)} IS NOT NULL GROUP BY 1 ORDER BY 1"
        self._record("over_time", about, f"{period} AS name, {self._sum} AS total", rest, column.name)
        return self._section("course", "over_time", column, "line") if days else []

    def _breakdown(self, place: int, column: Column) -> list[str]:
        select = f"{quoted(column.name)} AS name, {self._sum} AS total"
        about = self._say("caption", measure=self._label, column=column.name)
        rest = f"WHERE {quoted(column.name)} IS NOT NULL GROUP BY 1 ORDER BY 2 DESC"
        self._record(f"breakdown_{place}", about, select, rest, column.name)
        return self._section("breakdown", f"breakdown_{place}", column, "bar")

    def write(self) -> Survey:
        columns = [column for column in self._table.columns if not column.personal]
        self._record("overall", self._say("overall"), f"count(*) AS n, {self._sum} AS total")
        request = self._brief.request
        lines = [
            f"# {self._say('title', table=_named(self._table.name))}",
            f"@kpi {self._say('rows')} | {{overall.n}}",
            f"@kpi {_named(self._label)} | {{overall.total}}" if self._measure else "",
            f"@note {self._say('not_interpreted', request=_named(request))}" if request else "",
        ]
        for column in [column for column in columns if column.type in ("date", "datetime") and column.min][:1]:
            lines += self._over_time(column)
        groups = [column for column in columns if column.type == "text" and 1 < column.distinct <= _MAX_GROUPS]
        for place, column in enumerate(groups[:_BREAKDOWNS], 1):
            lines += self._breakdown(place, column)
        self._ledger.save()
        write_json(self._ledger.folder / FINDINGS, self._findings)
        digest = "\n".join(f"- {finding['headline']} {finding['facts']}" for finding in self._findings)
        return Survey("\n\n".join(filter(None, lines)) + "\n", self._ledger.dataset.pseudonyms.hide(digest))


def _named(text: str) -> str:
    return f'{{"{escape(text)}"}}'
