"""What code adds to every report: how the data was read, how the figures were checked, and the evidence."""

from collections.abc import Iterator

from factbound.catalogue import say
from factbound.data import Profile
from factbound.ledger import SURVEY, Fact, Ledger
from factbound.ledger.expressions import Expression
from factbound.reports import values
from factbound.reports.citations import Citation, Figure
from factbound.reports.document import Block, Evidence, Heading, Items, Line, Paragraph, Span
from factbound.reports.prose import Prose


def _line(text: str) -> Line:
    return (Span(text),)


def data_warnings(profile: Profile, lang: str) -> list[Block]:
    warnings = [note.text(lang) for table in profile.tables for note in table.notes if note.warning]
    return [Paragraph(_line(" ".join(warnings[:3])), "warning")] if warnings else []


def appendix(profile: Profile, prose: Prose, exhibits: int) -> tuple[Block, ...]:
    lang = prose.lang
    marked = [
        Paragraph(_line(say(lang, f"report.{kind}", numbers="; ".join(dict.fromkeys(numbers)))))
        for kind, numbers in prose.marked.items()
        if numbers
    ]
    return (
        Heading(1, _line(say(lang, "report.appendix_data"))),
        Items(tuple(map(_line, _reading(profile, lang)))),
        Heading(1, _line(say(lang, "report.appendix_checks"))),
        Paragraph(_line(_statement(list(prose.citations.by_fact.values()), exhibits, lang))),
        *marked,
        Heading(1, _line(say(lang, "report.appendix_evidence"))),
    )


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
        files, columns = ledger.sources(fact)
        figures = dict(_exact(figure, ledger, prose) for figure in citation.figures)
        entries.append(
            Evidence(
                number=citation.number,
                fact_id=fact.id,
                description=prose.reveal(fact.description),
                formula=prose.reveal("\n".join(dict.fromkeys(parts))),
                source=", ".join(files) + (f" ({', '.join(columns)})" if columns else ""),
                checks=say(lang, f"report.{check_level(fact)}"),
                figures=tuple(figures.items()),
            )
        )
    return tuple(entries)


def _exact(figure: Figure, ledger: Ledger, prose: Prose) -> tuple[str, str]:
    fact, column = figure.cells.fact, figure.cells.column
    if column is None or figure.address.startswith("count(") or isinstance(figure.cells.values[0], str):
        return figure.address, figure.text
    value = Expression(figure.address, ledger.facts).value()
    return prose.reveal(figure.address), values.exact(value, fact.types[column], fact.unit(column), prose.lang)
