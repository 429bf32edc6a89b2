"""Where the analyses record their facts and find their words."""

import re
from collections.abc import Iterable, Mapping
from string import Template

from factbound.catalogue import entries
from factbound.ledger import Fact, Ledger, Spec
from factbound.ledger.facts import Importance
from factbound.reports import values
from factbound.reports.draft import escape

_SLUG = 16


def capitalised(text: str) -> str:
    is_plain = text.split(" ")[0].islower()
    return re.sub(r"^“?\w", lambda first: first[0].upper(), text) if is_plain else text


class Notebook:
    def __init__(self, ledger: Ledger, lang: str) -> None:
        self.ledger = ledger
        self.lang = lang
        self._earlier = set(ledger.facts)
        self._taken = {name.casefold() for name in (*ledger.facts, *(t.name for t in ledger.dataset.profile.tables))}
        self._names: dict[str, None] = {}

    def has(self, key: str) -> bool:
        section, name = key.split(".")
        return name in entries(self.lang, "survey_words")[section]

    def say(self, key: str, /, **words: object) -> str:
        """The catalogue's wording. Its placeholders are written $name, since a draft has its own use for braces."""
        section, name = key.split(".")
        return Template(entries(self.lang, "survey_words")[section][name]).substitute(words)

    def name(self, text: str) -> str:
        """Any name as draft source, whatever digits or braces it holds."""
        self._names[text] = None
        return f'{{"{escape(text)}"}}'

    def listed(self, texts: Iterable[str]) -> str:
        return values.join([self.name(text) for text in texts], self.lang)

    def names(self, **texts: str) -> dict[str, str]:
        """For each placeholder, also its form for the start of a sentence: $measure and $Measure."""
        plain = {key: self.name(text) for key, text in texts.items()}
        return plain | {key.capitalize(): self.name(capitalised(text)) for key, text in texts.items()}

    def new_id(self, *parts: str) -> str:
        slugs = (re.sub(r"[\W_]+", "_", part.lower())[:_SLUG].strip("_") for part in parts)
        stem = "_".join(["s", *filter(None, slugs)])[:48]
        tries = (stem if count == 1 else f"{stem}_{count}" for count in range(1, len(self._taken) + 2))
        free = next(name for name in tries if name.casefold() not in self._taken)
        self._taken.add(free.casefold())
        return free

    def record(
        self,
        fact_id: str,
        about: str,
        formula: str,
        units: Mapping[str, str] = {},
        labels: Mapping[str, str] = {},
        importance: Importance = "medium",
    ) -> Fact:
        self._taken.add(fact_id.casefold())
        spec = Spec(
            id=fact_id,
            description=capitalised(about),
            formula=formula,
            units={column: unit for column, unit in units.items() if unit},
            labels={column: capitalised(label) for column, label in labels.items()},
            importance=importance,
        )
        fact = self.ledger.record(spec)
        usual = {name: self.say(f"column.{name}") for name in fact.columns if self.has(f"column.{name}")}
        self.ledger.mark({fact.id: {"labels": usual | fact.labels}})
        return self.ledger.facts[fact.id]

    def working(self, fact_id: str, about: str, formula: str) -> Fact:
        return self.record(fact_id, about, formula, importance="low")

    def vouch_for_names(self, holder: Fact, draft: str) -> None:
        """The Auditor lets a name pass that labels a fact, so one fact carries the names that the draft uses."""
        used = [text for text in self._names if f'{{"{escape(text)}"}}' in draft]
        labels = holder.labels | {f"name {place}": text for place, text in enumerate(used, 1)}
        self.ledger.mark({holder.id: {"labels": labels}})

    def keep_only(self, ids: Iterable[str]) -> None:
        """Forgets the facts of leads that came to nothing."""
        kept = self._earlier | {fact.id for fact in self.ledger.lineage(ids)}
        self.ledger.facts = {name: fact for name, fact in self.ledger.facts.items() if name in kept}


def cell(fact: Fact, column: str, row: int = 0) -> float:
    value = fact.rows[row][fact.column(column)]
    return float(value) if isinstance(value, int | float) else float("nan")
