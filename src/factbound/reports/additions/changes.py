"""What a refreshed report says about the one before it. Code writes this section; it is no part of the draft."""

from pathlib import Path

from pydantic import BaseModel

from factbound.catalogue import entries, say
from factbound.reports.document import Block, Heading, Items, Line, Paragraph, Span, Table

CHANGES = "changes.json"

Row = tuple[str, str, str]


class Changes(BaseModel):
    key_figures: list[Row] = []
    """Label, the last report's value, this one's."""
    restated: list[Row] = []
    """What and when, the last report's value, this one's."""
    taken_out: list[str] = []
    """Statements as the last report had them."""
    for_review: int = 0

    @classmethod
    def read(cls, folder: Path) -> "Changes | None":
        return cls.model_validate_json((folder / CHANGES).read_bytes()) if (folder / CHANGES).exists() else None

    def blocks(self, lang: str) -> list[Block]:
        def words(key: str, **values: object) -> Line:
            return (Span(say(lang, f"refresh.{key}", **values)),)

        def table(key: str, rows: list[Row]) -> Table:
            return Table(words(key), tuple(entries(lang, "refresh")["columns"]), tuple(rows), (False, True, True))

        blocks: list[Block] = [Heading(1, words("heading")), Paragraph(words("method"))]
        if self.for_review:
            blocks.append(Paragraph(words("review_count", count=self.for_review), "warning"))
        if self.key_figures:
            blocks.append(table("key_figures", self.key_figures))
        blocks.append(table("restated", self.restated) if self.restated else Paragraph(words("not_restated")))
        if self.taken_out:
            blocks.append(Paragraph(words("taken_out")))
            blocks.append(Items(tuple((Span(f"“{text}”", italic=True),) for text in self.taken_out)))
        return blocks
