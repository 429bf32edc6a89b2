"""The commands."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Exit, Option, Typer

import factbound
from factbound.cli import output, services, streams
from factbound.cli.flags import (
    MODELLING,
    READING,
    Data,
    Definitions,
    Formats,
    Json,
    RunFolder,
    Template,
    Yes,
    listed,
    taking,
)

app = Typer(
    help="Data and a request in, a checked report out.\n\n"
    "DATA is one or more files or folders, or a database URL. RUN is a run's folder.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(services.app)


@app.command()
@taking(MODELLING, READING)
def report(
    data: Data,
    request: Annotated[
        str, Option("--request", "-q", metavar="TEXT", help="What you want to know.", show_default=False)
    ] = "",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="A new folder for the run. The default is under runs/.")
    ] = None,
    lang: Annotated[str | None, Option(metavar="en|ko", help="The default is the request's language.")] = None,
    formats: Formats = None,
    template: Template = None,
    definitions: Definitions = None,
    yes: Yes = False,
    **options: Any,
) -> None:
    """Analyse data and write a report."""
    from factbound.cli.progress import progress

    if formats is not None:
        options["formats"] = listed(formats)
    with progress() as display:
        options |= {"definitions": definitions, "review": display.review, "on_event": display.show}
        run = factbound.report(data, request, out=out, lang=lang, template=template, yes=yes, **options)
    output.run_result(run)


@app.command()
@taking(MODELLING)
def resume(
    run: RunFolder,
    data: Annotated[str | None, Option(metavar="URL", help="The run's database, with its password.")] = None,
    yes: Yes = False,
    **options: Any,
) -> None:
    """Go on with a stopped run. No finished model call is repeated."""
    from factbound.cli.progress import progress

    with progress() as display:
        resumed = factbound.resume(run, data=data, yes=yes, review=display.review, on_event=display.show, **options)
    output.run_result(resumed)


@app.command()
def verify(
    run: RunFolder,
    more: Annotated[list[str] | None, Argument(metavar="DATA", hidden=True)] = None,
    data: Annotated[list[str] | None, Option(metavar="DATA", help="Check against these, not the run's tables.")] = None,
) -> None:
    """Run every formula again, and check the report's figures."""
    if more and not data:
        raise factbound.InputError("verify takes one run. Name data files with --data.")
    verification = factbound.verify(run, [*(data or ()), *(more or ())])
    output.verification(verification)
    raise Exit(0 if verification.ok else 1)


@app.command()
def render(run: RunFolder, formats: Formats = None, template: Template = None) -> None:
    """Audit report.md and write the documents again."""
    streams.show(*map(str, factbound.render(run, listed(formats), template=template)))


@app.command()
@taking(READING)
def refresh(
    run: RunFolder,
    data: Data,
    out: Annotated[Path, Option(metavar="DIR", help="A new folder for the refreshed run.")],
    definitions: Definitions = None,
    **options: Any,
) -> None:
    """Rebuild a report on new data, and say what changed. It needs no model."""
    output.run_result(
        factbound.refresh(run, data, out=out, definitions=definitions, on_event=output.notices, **options)
    )


@app.command()
@taking(MODELLING)
def revise(
    run: RunFolder,
    instruction: Annotated[str, Option("--request", "-q", metavar="TEXT", help="What to change.")],
    **options: Any,
) -> None:
    """Have a finished report changed. The earlier version is kept."""
    from factbound.cli.progress import progress

    with progress() as display:
        revised = factbound.revise(run, instruction, on_event=display.show, **options)
    output.run_result(revised)


@app.command()
@taking(MODELLING, READING)
def ask(
    data: Data,
    question: Annotated[str, Option("--question", "-q", metavar="TEXT", help="What you want to know.")],
    as_json: Json = False,
    definitions: Definitions = None,
    **options: Any,
) -> None:
    """Answer a question briefly, with the formulas. At a terminal, follow-up questions can be typed."""
    with factbound.conversation(data, definitions=definitions, on_event=output.notices, **options) as answer_to:
        if as_json:
            output.show_json(asdict(answer_to(question)))
            return
        output.answer(answer_to(question))
        while sys.stdout.isatty() and (follow_up := streams.prompt("Follow-up (Enter to end): ")):
            output.answer(answer_to(follow_up))


@app.command()
@taking(READING)
def profile(data: Data, as_json: Json = False, **options: Any) -> None:
    """Show how the data is read."""
    found = factbound.profile(data, **options)
    output.show_json(found.public()) if as_json else output.profile(found)


@app.command()
@taking(READING)
def sql(
    data: Data,
    query: Annotated[str, Option("--query", "-q", metavar="SQL", help="One SELECT, in DuckDB's dialect.")],
    as_json: Json = False,
    **options: Any,
) -> None:
    """Run one read-only query."""
    output.query_result(factbound.sql(data, query, **options), as_json)


@app.command("exec")
@taking(READING)
def exec_script(
    data: Data, script: Annotated[Path, Option(metavar="FILE", help="A Python file.")], **options: Any
) -> None:
    """Run one script, confined exactly as the Coder's are."""
    result = factbound.exec(data, script, **options)
    streams.write(result.output)
    if result.error:
        raise factbound.FactboundError(f"The script failed: {result.error}")


@app.command()
def sent(run: RunFolder) -> None:
    """Print exactly what a run sent to models. Each request is a line of JSON."""
    for request in factbound.sent(run):
        output.show_json(request, indent=None)


@app.command()
def skills(
    folders: Annotated[list[str] | None, Option("--skills", metavar="DIR", help="A folder of further skills.")] = None,
) -> None:
    """List the skills that agents can load."""
    streams.show(*(f"{skill.name}: {skill.description}" for skill in factbound.skills(folders or ())))
