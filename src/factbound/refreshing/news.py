"""What the survey finds in the new data that it did not find in the old."""

import json
import re
from pathlib import Path
from typing import Any

from factbound.catalogue import say
from factbound.ledger import Ledger
from factbound.refreshing.reading import Reader
from factbound.reports.compile import Brief
from factbound.reports.draft import split_lines
from factbound.survey import survey
from factbound.survey.analyst import FINDINGS

MAX_NEW = 3


def _findings(folder: Path) -> list[dict[str, Any]]:
    return json.loads((folder / FINDINGS).read_bytes()) if (folder / FINDINGS).exists() else []


def _pattern(finding: dict[str, Any]) -> tuple[object, ...]:
    return finding["kind"], set(finding["columns"]), finding["subject"], finding["direction"]


def new_findings(draft: str, earlier: Path, ledger: Ledger, brief: Brief) -> str:
    """A section to add to the draft, or nothing. The survey's own draft has a section for each finding, in order."""
    reader, known = Reader(ledger, brief), list(map(_pattern, _findings(earlier)))
    told = [reader.read(line.source, line.kind).text.split() for line in split_lines(draft) if "heading" in line.kind]
    sections = re.split(r"^## ", survey(ledger, brief).draft, flags=re.MULTILINE)[1:]
    new = [
        f"### {section}"
        for finding, section in zip(_findings(ledger.folder), sections, strict=False)
        if _pattern(finding) not in known and finding["headline"].split() not in told
    ]
    return f"\n## {say(brief.lang, 'refresh.new_findings')}\n\n{''.join(new[:MAX_NEW])}" if new else ""
