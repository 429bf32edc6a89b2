"""The tools. Their docstrings and signatures are what the client's model reads."""

from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass
from itertools import count
from typing import Annotated, Any, Literal

from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel, Field

import factbound
from factbound.api.kept import KeptTables
from factbound.api.masking import masked_report, masked_text
from factbound.api.options import sources
from factbound.api.running import DEFAULT_FORMATS
from factbound.api.watching import watch
from factbound.data import Dataset, ReadOptions
from factbound.errors import FactboundError
from factbound.mcp_server import summaries
from factbound.mcp_server.folders import Folders
from factbound.run.events import Listener

Summary = dict[str, Any]
Data = Annotated[list[str], Field(min_length=1, description="Files or folders.")]


class Reading(BaseModel, extra="forbid", frozen=True):
    """How to read the data, where an error or a note asks for it."""

    # Neither `reveal` nor `header_row`, which would make column names of any row's personal values.
    personal: list[str] = Field(default=[], description="Further columns to treat as personal.")
    date_order: Literal["dmy", "mdy", "ymd"] | None = None
    decimal: Literal["point", "comma"] | None = None
    extra_fields: Literal["keep"] | None = None
    stray_cells: Literal["missing"] | None = None


_PLAIN = Reading()


@dataclass(frozen=True)
class Tools:
    folders: Folders
    modelling: dict[str, Any]
    """The choice of models, made when the server started."""
    tables: KeptTables

    async def profile(self, context: Context, data: Data, reading: Reading = _PLAIN) -> Summary:
        """How the data is read: each table's SQL name, rows, columns and notes."""

        def work(_: Listener) -> Summary:
            with self._open(data, reading) as dataset:
                return summaries.of_tables(dataset)

        return await _with_progress(context, work)

    async def sql(self, context: Context, data: Data, query: str, reading: Reading = _PLAIN) -> Summary:
        """One read-only SELECT in DuckDB's dialect. Only the first 50 rows come back, so aggregate."""

        def work(_: Listener) -> Summary:
            with self._open(data, reading) as dataset:
                return summaries.of_rows(dataset.query(query, summaries.MAX_ROWS))

        return await _with_progress(context, work)

    async def ask(self, context: Context, data: Data, question: str, reading: Reading = _PLAIN) -> Summary:
        """A short answer in which code computed every figure, with the formulas. The server must have a model."""

        def work(listener: Listener) -> Summary:
            options = {"on_event": listener, "real_values": False, **self._options(reading)}
            return summaries.of_answer(factbound.ask(self.folders.data(data), question, kept=self.tables, **options))

        return await _with_progress(context, work)

    async def report(
        self,
        context: Context,
        data: Data,
        request: str = "",
        out: Annotated[str | None, Field(description="A new folder. The default is under runs/.")] = None,
        lang: Literal["en", "ko"] | None = None,
        formats: tuple[Literal["docx", "html", "pdf", "pptx", "xlsx"], ...] = DEFAULT_FORMATS,  # type: ignore[assignment]
        reading: Reading = _PLAIN,
    ) -> Summary:
        """Writes a checked report, which can take minutes. Returns its opening words and the documents' paths."""

        def work(listener: Listener) -> Summary:
            files, folder = self.folders.data(data), self.folders.new_run(out)
            options = {"lang": lang, "formats": formats, **self._options(reading)}
            run = factbound.report(files, request, out=folder, yes=True, on_event=listener, kept=self.tables, **options)
            words = masked_report(folder) if run.status == "done" else masked_text(folder, run.answer)
            return {
                "status": run.status,
                "summary": summaries.clipped(words),
                "run": str(folder),
                "documents": list(map(str, run.documents)),
                "cost_usd": run.usage.total.cost_usd,
            }

        return await _with_progress(context, work)

    async def verify(self, context: Context, run: str, data: list[str] | None = None) -> Summary:
        """Runs a report's formulas again, on the run's own tables or on `data`, and checks its figures."""

        def work(_: Listener) -> Summary:
            folder = self.folders.run(run)
            found = factbound.verify(folder, self.folders.data(data or []))
            wrong_facts = (f"{name}: {difference}" for name, difference in found.wrong_facts.items())
            problems = (masked_text(folder, line) for line in (*found.changed_data, *wrong_facts, *found.wrong_figures))
            return {
                "ok": found.ok,
                "facts": found.facts,
                "problems": summaries.first(problems),
                "not_replayed": found.not_replayed,
            }

        return await _with_progress(context, work)

    def _open(self, data: list[str], reading: Reading) -> Dataset:
        return self.tables.open(sources(self.folders.data(data)), ReadOptions(**reading.model_dump()))

    def _options(self, reading: Reading) -> dict[str, Any]:
        return {**reading.model_dump(), **self.modelling}


async def _with_progress(context: Context, work: Callable[[Listener], Summary]) -> Summary:
    steps = count(1)
    try:
        async with aclosing(watch(work)) as news:
            while isinstance(item := await anext(news), str):
                await context.report_progress(next(steps), message=item)
            return item
    except (FactboundError, OSError) as error:
        raise ToolError(str(error)) from error
