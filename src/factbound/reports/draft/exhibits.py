"""The spec of a table or a chart: `KIND fact[rows]: column, column=Label; option | Caption`."""

import re
from dataclasses import dataclass

from factbound.errors import FormulaError
from factbound.reports.draft.inline import split_outside

CHART_KINDS = ("bar", "column", "stacked", "line", "scatter", "histogram", "waterfall", "heat")


@dataclass(frozen=True)
class Exhibit:
    kind: str
    address: str
    columns: tuple[tuple[str, str], ...]
    """Each column with the draft source of its label, which may be empty."""
    mark: str
    fold: bool
    caption: str


def parse_exhibit(directive: str, source: str) -> Exhibit:
    spec, *caption = split_outside(source, "|")
    kind = directive
    if directive == "chart":
        kind, _, spec = spec.strip().partition(" ")
        if kind not in CHART_KINDS:
            raise FormulaError(f"A chart's kind is one of {', '.join(CHART_KINDS)}: @chart bar fact: x, y | Caption.")
    if not "".join(caption).strip():
        raise FormulaError("Give it a caption, after |.")
    spec, *options = (part.strip() for part in split_outside(spec, ";", skip_quotes=True))
    if unknown := [option for option in options if not re.fullmatch(r"fold|mark .+|", option)]:
        raise FormulaError(f"Unknown option {unknown[0]!r}. The options are `mark ROW` and `fold`.")
    address, *listed = split_outside(spec, ":", skip_quotes=True)
    named = [part.partition("=") for part in split_outside(":".join(listed), ",") if part.strip()]
    return Exhibit(
        kind=kind,
        address=address.strip(),
        columns=tuple((name.strip(), label.strip()) for name, _, label in named),
        mark=next((option.removeprefix("mark ").strip("[] ") for option in options if option.startswith("mark ")), ""),
        fold="fold" in options,
        caption="|".join(caption).strip(),
    )
