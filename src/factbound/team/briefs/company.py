"""The company's definitions as a part of an agent's brief."""

from calendar import month_name
from collections.abc import Iterator

from factbound.company.applied import Applied
from factbound.team.briefs.text import clip, fence, one_line
from factbound.team.workspace import Workspace

_BUDGET = 1_000
_RULE = "Use these formulas exactly, constants included, and these names and this calendar."
_FACTS = "Read or cite the facts in brackets. Code adds the targets and control totals to the report."


def definitions_outline(work: Workspace, *, with_facts: bool = True) -> str:
    """Empty where the run has no definitions file. It holds no value, so the Validator may see it."""
    applied = Applied.read(work.folder)
    if not applied or not (lines := "\n".join(_lines(applied, work.brief.lang, with_facts))):
        return ""
    rule = f"{_RULE} {_FACTS}" if with_facts else _RULE
    return f"{rule}\n{fence(clip(lines, work.share(_BUDGET)))}"


def _lines(applied: Applied, lang: str, with_facts: bool) -> Iterator[str]:
    if applied.measure:
        yield f"Main measure: {applied.measure}"
    if applied.date:
        yield f"Main date: {applied.date}"
    if (year := applied.fiscal_year).starts != 1:
        naming = f", and is named for the calendar year of its {year.named_by}" if year.named_by else ""
        yield f"The fiscal year starts in {month_name[year.starts]}{naming}."
    for metric in applied.metrics:
        unit, fact = f" ({metric.unit})" if metric.unit else "", f" [{metric.fact}]" if with_facts else ""
        yield f"{metric.name}{unit} = {metric.formula} FROM {metric.table}{fact}"
    for kind, comparisons in (("Target", applied.targets), ("Control", applied.control_totals)):
        if comparisons and with_facts:
            facts = ", ".join(f"[{comparison.fact}]" for comparison in comparisons)
            yield f"{kind} facts (item|{kind.lower()}|actual|difference|relative|status): {facts}"
    if names := [f"{key} = {one_line(given[lang], 60)}" for key, given in applied.names.items() if lang in given]:
        yield f"Display names: {'; '.join(names)}"
