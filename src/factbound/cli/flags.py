"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from factbound.errors import InputError

# The help says in words what these two are. Typer would list each with its Python type.
Data = Annotated[list[str], Argument(metavar="DATA", hidden=True)]
RunFolder = Annotated[Path, Argument(metavar="RUN", hidden=True)]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Yes = Annotated[bool, Option("--yes", "-y", help="Approve the plan without asking.")]
Formats = Annotated[
    str | None, Option("--format", metavar="LIST", help="Any of docx,html,pdf,pptx,xlsx. The default is docx,html.")
]
Template = Annotated[
    Path | None, Option(metavar="FILE.docx", help="A Word file whose styles, header and footer to use.")
]
Definitions = Annotated[
    Path | None,
    Option(
        metavar="FILE", help="Your metrics, targets and control totals. The default is definitions.yaml by the data."
    ),
]

Group = dict[str, Any]


def _group(**options: tuple[Any, str, str]) -> Group:
    return {
        name: Annotated[kind | None, Option(metavar=metavar, help=help)]
        for name, (kind, metavar, help) in options.items()
    }


READING = _group(
    columns=(str, "FILE", "A JSON file of column definitions."),
    personal=(list[str], "COLUMN", "Treat this column as personal."),
    reveal=(list[str], "COLUMN", "Let models see this column as it is."),
    date_order=(str, "dmy|mdy|ymd", "Settles dates such as 1/2/2025."),
    decimal=(str, "point|comma", "Settles numbers such as 1.234."),
    header_row=(int, "N", "The row of column names, or 0 for none."),
    extra_fields=(str, "keep", "Keep fields beyond the header's last column."),
    stray_cells=(str, "missing", "Read cells that do not fit their column as missing."),
    memory_limit=(str, "SIZE", "How much memory the engine uses before it spills to disk, such as 4GB."),
)
MODELLING = _group(
    model=(str, "PROVIDER:ID", "bedrock, anthropic, openai, ollama or llamacpp; or none, the default."),
    role_model=(list[str], "ROLE=MODEL", "Another model for one role, such as validator."),
    window=(int, "TOKENS", "The size of the model's context. The default is 100,000."),
    parallel=(int, "N", "How many agents work at once. The default is 4."),
    skills=(list[str], "DIR", "A folder of further skills."),
    max_calls=(int, "N", "Stop after this many model calls. The default is 150."),
    max_tokens=(int, "N", "Stop after this many tokens. The default is 2,000,000."),
    max_cost=(float, "USD", "Stop at this cost. The default is 10."),
    max_minutes=(float, "N", "Stop after this long. The default is 60."),
)


def taking(*groups: Group) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Adds groups of options to a command, which gets them as `**options` for the API."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @wraps(command)
        def call(role_model: list[str] | None = None, **given: Any) -> None:
            command(**given, **({"role_models": _pairs(role_model)} if role_model else {}))

        own = [p for p in inspect.signature(command).parameters.values() if p.kind != p.VAR_KEYWORD]
        shared = [
            inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
            for group in groups
            for name, annotation in group.items()
        ]
        call.__signature__ = inspect.Signature([*own, *shared])  # type: ignore[attr-defined]
        call.__annotations__ = {parameter.name: parameter.annotation for parameter in [*own, *shared]}
        return call

    return decorate


def _pairs(choices: list[str]) -> dict[str, str]:
    if not all("=" in choice for choice in choices):
        raise InputError("--role-model takes ROLE=MODEL, such as validator=anthropic:claude-sonnet-4-6.")
    return {role.lower(): model for role, _, model in (choice.partition("=") for choice in choices)}


def listed(formats: str | None) -> list[str]:
    return [name.strip().lower() for name in formats.split(",")] if formats is not None else []
