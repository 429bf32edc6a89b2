"""The findings for other readers: findings.json, and a few lines for the team."""

from factbound.survey.limits import Line
from factbound.survey.selection import Chosen
from factbound.survey.writing import Writer

_MAX_BYTES = 2_000
"""About 500 tokens."""


def entries(chosen: list[Chosen], headlines: list[str]) -> list[dict[str, object]]:
    return [_entry(item, headline) for item, headline in zip(chosen, headlines, strict=True)]


def _entry(item: Chosen, headline: str) -> dict[str, object]:
    lead, finding = item.lead, item.finding
    reveal = item.study.notes.ledger.dataset.pseudonyms.reveal
    subject = str(finding.subject).lower() if isinstance(finding.subject, bool) else str(finding.subject)
    return {
        "kind": lead.kind,
        "headline": headline,
        "columns": list(dict.fromkeys(reveal(h) for field in (*lead.fields, *lead.echoes) for h in field.headers)),
        "subject": None if finding.subject is None else reveal(subject),
        "direction": "up" if finding.direction > 0 else "down" if finding.direction < 0 else None,
        "p_value": finding.p.value if finding.p else None,
        "facts": [fact.id for fact in finding.evidence],
    }


def digest(writer: Writer, chosen: list[Chosen], headlines: list[str], caveats: list[Line]) -> str:
    """The first findings and the caveats come before the later findings in the claim on space."""
    found = [f"{headline} [{_ids(item)}]" for item, headline in zip(chosen, headlines, strict=True)]
    noted = [text for line in caveats if (text := writer.as_text(line.source))]
    kept, room = set(), _MAX_BYTES
    for line in (*found[:4], *noted, *found[4:]):
        if (size := len(line.encode()) + 3) <= room:
            kept.add(line)
            room -= size
    return "\n".join(f"- {line}" for line in (*found, *noted) if line in kept)


def _ids(item: Chosen) -> str:
    return ", ".join(fact.id for fact in item.finding.evidence if fact.importance != "low")
