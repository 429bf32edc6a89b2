"""Turns findings into a draft. Every part is put to the Auditor first, and one that it turns back is left out."""

from collections.abc import Iterable

from factbound.errors import FormulaError
from factbound.ledger import Fact
from factbound.ledger.expressions import Expression
from factbound.reports.compile import Brief, Rejected, audited_blocks
from factbound.reports.document import Paragraph, plain
from factbound.survey import hints
from factbound.survey.leads import Finding, Lead
from factbound.survey.limits import Line
from factbound.survey.notebook import Notebook
from factbound.survey.overview import Overview
from factbound.survey.selection import Chosen
from factbound.survey.study import Study

_ON_PAGE_ONE = 5
_ACTIONS = 3
_SELF_EVIDENT = ("dominant", "concentrated")
"""Nobody asks whether these are chance."""


class Writer:
    def __init__(self, notes: Notebook, brief: Brief, overview: Overview) -> None:
        self._notes, self._brief, self._overview = notes, brief, overview
        self._holder: Fact = overview.fact

    def follow(self, study: Study, lead: Lead) -> Finding | None:
        """Odd data can leave a formula with nothing to compute, and then there is no finding."""
        try:
            finding = lead.confirm()
            if not finding or not Expression(finding.holds, self._notes.ledger.facts).value():
                return None
        except FormulaError:
            return None
        if not study.is_main:
            finding.words["table"] = self._notes.name(hints.readable(study.table_name))
        if lead.echoes:
            others = self._notes.listed(metric.label for metric in lead.echoes)
            finding.remarks.append(self._notes.say("remark.echoes", others=others))
        if finding.chart and not self._passes(self._chart(finding)):
            finding.chart = ""
        return (
            finding
            if self._passes(f"## {self.headline(finding)}", self._body(finding), self._action(finding))
            else None
        )

    def _passes(self, *lines: str) -> bool:
        return self._audited("\n\n".join(lines)) is not None

    def _audited(self, source: str) -> list[object] | None:
        self._notes.vouch_for_names(self._holder, source)
        try:
            return list(audited_blocks(source, self._notes.ledger, self._brief)[0].blocks)
        except Rejected:
            return None

    def as_text(self, source: str) -> str:
        blocks = self._audited(source) or []
        return " ".join(plain(block.text) for block in blocks if isinstance(block, Paragraph)).replace("\u00a0", " ")

    def _say(self, finding: Finding, part: str) -> str:
        return self._notes.say(f"{finding.wording}.{part}", **finding.words)

    def _guarded(self, finding: Finding, text: str, otherwise: str) -> str:
        """On other data the claim may be false, and then the other words stand."""
        return f"{{if {finding.holds}: {text}|{otherwise}}}"

    def headline(self, finding: Finding, part: str = "headline") -> str:
        otherwise = self._notes.say("page.lapsed_headline", topic=self._say(finding, "caption"))
        claim = self._say(finding, part)
        if table := finding.words.get("table"):
            claim = self._notes.say("page.in_table", claim=claim, table=table)
        return self._guarded(finding, claim, otherwise)

    def _title(self, finding: Finding) -> str:
        """The claim in brief, since its figures follow at once and its section has the headline."""
        title = self.headline(finding, "title")
        return title if self._passes(f"## {title}") else self.headline(finding)

    def _body(self, finding: Finding, *, in_full: bool = True) -> str:
        sentences = [self._say(finding, "body"), *finding.context, *(finding.remarks if in_full else ())]
        if finding.p and in_full and finding.wording not in _SELF_EVIDENT:
            key = "remark.tested" if "tested" in finding.words else "remark.p"
            sentences.append(self._notes.say(key, p=finding.p.id, **finding.words))
        return self._guarded(finding, " ".join(sentences), self._notes.say("page.lapsed"))

    def _chart(self, finding: Finding) -> str:
        return f"@chart {finding.chart} | {self._say(finding, 'caption')}" if finding.chart else ""

    def _action(self, finding: Finding) -> str:
        if not finding.is_actionable or not self._notes.has(f"{finding.wording}.action"):
            return ""
        otherwise = self._notes.say("page.lapsed_action", topic=self._say(finding, "caption"))
        return f"@action {self._guarded(finding, self._say(finding, 'action'), otherwise)}"

    def draft(self, study: Study, chosen: list[Chosen], flat: list[Line], limits: list[Line]) -> str:
        lines = self._page_one(study, chosen)
        lines += self._sound(f"@note {line.source}" for line in limits if line.qualifies_title)
        limits = [line for line in limits if not line.qualifies_title]
        for item in chosen:
            lines += [f"## {self.headline(item.finding)}", self._body(item.finding), self._chart(item.finding)]
        for section, listed in (("flat", flat), ("limit", limits)):
            if bullets := self._sound(f"- {line.source}" for line in listed):
                lines += [f"## {self._notes.say(f'{section}.heading')}", "\n".join(bullets)]
                lines += [self._notes.say("flat.note")] * (section == "flat")
        draft = "\n\n".join(filter(None, lines)) + "\n"
        self._notes.vouch_for_names(self._holder, draft)
        return draft

    def _sound(self, lines: Iterable[str]) -> list[str]:
        wanted = list(filter(None, lines))
        return wanted if self._passes(*wanted) else [line for line in wanted if self._passes(line)]

    def _page_one(self, study: Study, chosen: list[Chosen]) -> list[str]:
        notes, overview = self._notes, self._overview
        has_story = bool(chosen) and chosen[0].is_a_story
        findings = [item.finding for item in chosen]
        if has_story:
            title, opening = self._title(findings[0]), [self._body(findings[0], in_full=False), *overview.sentences]
        else:
            is_quiet = not any(finding.p for finding in findings) and study.frame.rows >= 30 and study.focus.metrics
            topic = study.words(table=hints.readable(study.table_name))
            title = notes.say(
                "page.figure_title" if overview.main_figure else "page.title", figure=overview.main_figure, **topic
            )
            opening = [*overview.sentences, *[notes.say("page.quiet", unchanged=overview.unchanged)] * bool(is_quiet)]
        others = [f"- {self.headline(finding)}" for finding in findings[has_story:_ON_PAGE_ONE]]
        actions: dict[str, str] = {}
        for item in chosen:
            if action := self._action(item.finding):
                actions.setdefault(item.lead.kind, action)
        request = self._brief.request and notes.say("page.not_interpreted", request=notes.name(self._brief.request))
        lines = [
            " ".join(self._sound(opening)),
            "\n".join(self._sound(overview.key_figures)),
            f"### {notes.say('page.also' if has_story else 'page.findings')}" if others else "",
            "\n".join(others),
            "\n".join(list(actions.values())[:_ACTIONS]),
            *self._sound([overview.warning and f"@warning {overview.warning}", request and f"@note {request}"]),
        ]
        return [f"# {title}", *lines]
