"""Text that comes from the data or from the request, which a draft may repeat whatever it looks like."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import cached_property

from factbound.data import Profile
from factbound.ledger import Fact

_QUOTED = re.compile(r'["“‘「]([^"”’」]+)["”’」]')
_QUOTE_WORDS = 4
_LONGEST = 200


def normalise(text: str) -> str:
    """One spelling for lookalike characters, and no invisible ones."""
    visible = (char for char in unicodedata.normalize("NFKC", text) if unicodedata.category(char) not in ("Cf", "Mn"))
    return re.sub(r"\s+", " ", "".join(visible))


class Labels:
    def __init__(self, profile: Profile, facts: Iterable[Fact], request: str) -> None:
        self._profile = profile
        self._facts = list(facts)
        self._request = normalise(request).casefold().strip()

    @cached_property
    def _names(self) -> set[str]:
        tables = self._profile.tables
        names = [name for table in tables for name in (table.name, table.source)]
        names += [text for table in tables for column in table.columns for text in (column.name, *column.values)]
        names += [name.replace("_", " ") for name in names if "_" in name]
        return {normalise(name).strip() for name in names}

    @cached_property
    def _all(self) -> set[str]:
        cells = {cell for fact in self._facts for row in fact.rows for cell in row if isinstance(cell, str)}
        given = {label for fact in self._facts for label in fact.labels.values()}
        return self._names | {normalise(text).strip() for text in cells | given}

    @cached_property
    def _maskable(self) -> list[str]:
        """A label with no letter in it could pass for any figure."""
        worded = [label for label in self._all if len(label) <= _LONGEST and re.search(r"[^\W\d_]", label)]
        return sorted(worded, key=len, reverse=True)

    def knows(self, text: str) -> bool:
        return normalise(text).strip() in self._all or normalise(text).casefold().strip() == self._request

    def spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Where labels, and quotations from the request, stand in a normalised text."""
        for match in _QUOTED.finditer(text):
            quote = match[1].casefold().strip(" .,")
            if quote in self._request and (len(quote.split()) >= _QUOTE_WORDS or quote == self._request.strip(" .,")):
                yield match.span(1)
        lowered = text.lower()
        for label in self._maskable:
            if label.lower() in lowered:
                # A one-word label such as "Higher" or "Double" must not excuse that word in running text.
                flags = re.IGNORECASE if re.search(r"[\d ]", label) else 0
                pattern = rf"(?<![A-Za-z\d])(?<!\d[.,]){re.escape(label)}(?![A-Za-z\d]|[.,]\d)"
                yield from (match.span() for match in re.finditer(pattern, text, flags))
