"""What code adds to every report: how the data was read, how the figures were checked, and the evidence."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime

from factbound.catalogue import say
from factbound.data import Profile
from factbound.ledger import SURVEY, Fact, Ledger
from factbound.ledger.facts import Cell, is_temporal
from factbound.reports import values
from factbound.reports.additions.cited import in_words
from factbound.reports.citations import Citation
from factbound.reports.document import Block, Calculation, Evidence, Heading, Items, Line, Paragraph, Span
from factbound.reports.prose import Prose


def _line(text: str) -> Line:
    return (Span(text),)


def data_warnings(profile: Profile, prose: Prose) -> list[Block]:
    warnings = [prose.reveal(note.text(prose.lang)) for table in profile.tables for note in table.notes if note.warning]
    return [Paragraph(_line(" ".join(warnings[:3])), "warning")] if warnings else []


def appendix(profile: Profile, prose: Prose, exhibits: int) -> tuple[Block, ...]:
    lang = prose.lang
    marked = [
        Paragraph(_line(say(lang, f"report.{kind}", numbers="; ".join(dict.fromkeys(numbers)))))
        for kind, numbers in prose.marked.items()
        if numbers
    ]
    return (
        Heading(1, _line(say(lang, "report.appendix"))),
        Heading(2, _line(say(lang, "report.appendix_data"))),
        Items(tuple(_line(prose.reveal(text)) for text in _reading(profile, lang))),
        Heading(2, _line(say(lang, "report.appendix_checks"))),
        Paragraph(_line(_statement(list(prose.citations.by_fact.values()), exhibits, lang)), "checks"),
        *marked,
        Heading(1, _line(say(lang, "report.appendix_evidence"))),
    )


def sample_notes(ledger: Ledger, ids: Iterable[str], lang: str) -> Iterator[str]:
    """A sentence for each table of which the scripts behind these facts saw only a sample."""
    samples = {name: rows for fact_id in ids for name, rows in ledger.samples(ledger.facts[fact_id]).items()}
    for table in (table for table in ledger.dataset.profile.tables if table.name in samples):
        sample, rows = (values.write(count, "", "", lang, "full") for count in (samples[table.name], table.rows))
        yield say(lang, "report.sampled", sample=sample, rows=rows, table=table.name)


def _reading(profile: Profile, lang: str) -> Iterator[str]:
    for table in profile.tables:
        size = {"rows": values.write(table.rows, "", "", lang, "full"), "columns": len(table.columns)}
        yield say(lang, "report.table_read", source=table.source, name=table.name, **size)
        yield from (note.text(lang) for note in table.notes)


def _statement(citations: list[Citation], exhibits: int, lang: str) -> str:
    facts = [citation.fact for citation in citations]
    measured = [fact for fact in facts if fact.kind != "assumption"]
    figures = sum(len(citation.figures) for citation in citations) + exhibits
    replayed = sum(fact.replay == "passed" for fact in measured)
    counts = {
        "rederived": sum(fact.rederivation == "agreed" for fact in measured),
        "survey": sum(fact.origin == SURVEY for fact in measured),
        "assumed": len(facts) - len(measured),
    }
    sentences = [say(lang, "report.checks", figures=figures, facts=len(facts), replayed=replayed)]
    sentences += [say(lang, f"report.checks_{name}", count=count) for name, count in counts.items() if count]
    return " ".join([*sentences, say(lang, "report.checks_limits")])


def check_level(fact: Fact) -> str:
    if fact.kind == "assumption":
        return "assumption"
    if fact.replay == "failed" or fact.rederivation == "disputed":
        return "disputed"
    if fact.kind == "supplied":
        return "supplied"
    if fact.replay != "passed":
        return "not_replayed"
    return "rederived" if fact.rederivation == "agreed" else "replayed"


def evidence(ledger: Ledger, prose: Prose) -> tuple[Evidence, ...]:
    """Each formula is printed once: under its own citation, or under the first one that rests on it."""
    lang, cited = prose.lang, prose.citations.by_fact
    printed: dict[str, int] = {}

    def formula(fact: Fact, number: int) -> str:
        first = printed.setdefault(fact.formula, number) if fact.kind == "script" else number
        return fact.formula.strip() if first == number else say(lang, "report.same_script", number=first)

    entries = []
    shown = set(cited)
    for citation in cited.values():
        fact = citation.fact
        inputs = [used for used in ledger.lineage([fact.id]) if used.id not in shown]
        shown.update(used.id for used in inputs)
        parts = [formula(fact, citation.number)]
        parts += [f"-- {used.id}: {used.description}\n{formula(used, citation.number)}" for used in inputs]
        figures = [in_words(figure, ledger, lang) for figure in citation.figures]
        entries.append(
            Evidence(
                number=citation.number,
                fact_id=fact.id,
                description=" ".join([prose.reveal(fact.description), *sample_notes(ledger, [fact.id], lang)]),
                formula=prose.reveal("\n".join(dict.fromkeys(parts))),
                source=_source(fact, ledger),
                checks=say(lang, f"report.{check_level(fact)}"),
                figures=tuple(dict.fromkeys(filter(None, figures))),
            )
        )
    return tuple(entries)


def _source(fact: Fact, ledger: Ledger) -> str:
    files, columns = ledger.sources(fact)
    return ", ".join(files) + (f" ({ledger.dataset.pseudonyms.reveal(', '.join(columns))})" if columns else "")


def calculations(ledger: Ledger, citations: list[Citation], lang: str) -> tuple[Calculation, ...]:
    """Every fact: the cited ones in the report's order, then the rest. A derived table or a picture has no rows."""
    numbers = {citation.fact.id: citation.number for citation in citations}
    reveal = ledger.dataset.pseudonyms.reveal
    return tuple(
        Calculation(
            citation=numbers.get(fact.id),
            fact_id=fact.id,
            description=reveal(fact.description),
            formula=reveal(fact.formula.strip()),
            source=_source(fact, ledger),
            checks=say(lang, f"report.{check_level(fact)}"),
            headers=tuple(reveal(_header(fact, column, lang)) for column in range(len(fact.columns))),
            percent=tuple(fact.unit(column) == "%" for column in range(len(fact.columns))),
            rows=tuple(
                tuple(_typed(cell, sql_type, reveal) for cell, sql_type in zip(row, fact.types, strict=True))
                for row in ([] if fact.signature or fact.picture else fact.rows)
            ),
        )
        for fact in sorted(ledger.facts.values(), key=lambda fact: numbers.get(fact.id, len(numbers) + 1))
    )


def _header(fact: Fact, column: int, lang: str) -> str:
    unit = fact.unit(column)
    name = "" if unit == "%" else values.unit_name(unit, lang)
    name = say(lang, "report.as_fraction", unit=name) if unit == "pp" else name
    return f"{fact.label(column)} ({name})" if name else fact.label(column)


def _typed(cell: Cell, sql_type: str, reveal: Callable[[str], str]) -> Cell | datetime:
    if not isinstance(cell, str):
        return cell
    with suppress(ValueError):
        if is_temporal(sql_type):
            return datetime.fromisoformat(cell).replace(tzinfo=None)
    return reveal(cell)
