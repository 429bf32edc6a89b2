"""The keyword options that several commands share, and the settings that they make."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypedDict, TypeVar

from pydantic import BaseModel, ValidationError

from factbound.catalogue import entries, languages
from factbound.data import ReadOptions
from factbound.errors import InputError
from factbound.reports.writers import FORMATS
from factbound.run.settings import NO_MODEL, ROLES, Caps, Models

Location = str | os.PathLike[str]
Data = Location | Sequence[Location]
M = TypeVar("M", bound=BaseModel)


class Reading(TypedDict, total=False):
    columns: Location | None
    personal: Sequence[str] | None
    reveal: Sequence[str] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    decimal: Literal["point", "comma"] | None
    header_row: int | None
    extra_fields: Literal["keep"] | None
    stray_cells: Literal["missing"] | None
    memory_limit: str | None


class Modelling(TypedDict, total=False):
    model: str | None
    role_models: Mapping[str, str] | None
    window: int | None
    parallel: int | None
    skills: Sequence[Location] | None
    max_calls: int | None
    max_tokens: int | None
    max_cost: float | None
    max_minutes: float | None


class Analysing(Reading, Modelling, total=False):
    """The options of a command that reads data and may call models."""


def sources(data: Data) -> list[str]:
    named = [os.fspath(item) for item in ([data] if isinstance(data, str | os.PathLike) else data)]
    if "" in named:  # As from an unset shell variable. It would pass for the current folder.
        raise InputError("The name of the data is empty. Name a file or a folder.")
    return [str(expanded(name)) if name.startswith("~") else name for name in named]


def expanded(path: Location) -> Path:
    """With ~ as the home folder. Any other name that starts so, such as ~sales.csv, is a file's."""
    try:
        return Path(path).expanduser()
    except RuntimeError:
        return Path(path).absolute()


def text(typed: str) -> str:
    """What the user typed. In a locale that is not UTF-8, Python holds its other letters as escapes."""
    return os.fsencode(typed).decode(errors="replace").strip() if re.search("[\udc80-\udcff]", typed) else typed.strip()


def require_known(options: Mapping[str, Any], kind: type) -> None:
    if unknown := options.keys() - kind.__annotations__.keys():
        raise TypeError(f"Unknown option {min(unknown)!r}.")


def require_formats(formats: Sequence[str]) -> list[str]:
    if unknown := [name for name in formats or [""] if name not in FORMATS]:
        raise InputError(f"There is no format {unknown[0]!r}. Choose from: {', '.join(FORMATS)}.")
    return list(dict.fromkeys(formats))


def _updated(base: M, changes: Mapping[str, Any], flag: str = "--") -> M:
    given = {name: value for name, value in changes.items() if value is not None}
    try:
        return type(base).model_validate({**dict(base), **given})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"{flag}{str(fault['loc'][0]).replace('_', '-')}: {fault['msg']}.") from None


def read_options(options: Mapping[str, Any]) -> ReadOptions:
    chosen = {name: options.get(name) for name in ReadOptions.model_fields}
    return _updated(ReadOptions(), {**chosen, "columns": chosen["columns"] and os.path.realpath(chosen["columns"])})


def models(options: Mapping[str, Any], earlier: Models | None = None) -> Models:
    """The models to use, each checked for its key. A resumed run keeps its earlier choices unless given others."""
    base = earlier or Models(default=os.environ.get("FACTBOUND_MODEL") or NO_MODEL)
    changes = {
        "default": options.get("model"),
        "roles": options.get("role_models") or ({} if options.get("model") else None),
        "window": options.get("window"),
        "parallel": options.get("parallel"),
        "skills": [os.path.realpath(folder) for folder in options.get("skills") or ()] or None,
        "caps": _updated(Caps(), {name: options.get(f"max_{name}") for name in Caps.model_fields}, "--max-"),
    }
    chosen = _updated(base, changes)
    if unknown := chosen.roles.keys() - set(ROLES):
        raise InputError(f"There is no role {min(unknown)!r}. Choose from: {', '.join(ROLES)}.")
    if chosen.default == NO_MODEL and chosen.roles:
        raise InputError("--role-model needs --model too, for the other roles.")
    if chosen.default != NO_MODEL:
        from factbound.team.calls import providers
        from factbound.team.skill_library import find_skills

        for name in {chosen.default, *chosen.roles.values()}:
            providers.check(providers.ModelName.parse(name))
        find_skills(chosen.skills)
    return chosen


def settled(options: Mapping[str, Any]) -> dict[str, Any]:
    """A server's choice of models, checked as it starts, in a form that means the same in any process."""
    require_known(options, Modelling)
    chosen = models(options)
    kept = {name: value for name, value in options.items() if value is not None}
    return kept | {"model": chosen.default, "skills": chosen.skills}


def listed_faults(faults: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's errors as a sentence that does not echo the input."""
    return "; ".join(f"{'.'.join(map(str, fault['loc'])) or 'body'}: {fault['msg']}" for fault in faults[:5]) + "."


def language(chosen: str | None, request: str, data_words: str) -> str:
    """The one asked for, or else the request's, or with no request that of the data's headers."""
    if chosen and chosen not in languages():
        raise InputError(f"There is no language {chosen!r}. Choose from: {', '.join(languages())}.")
    words = (request or data_words).split()
    for lang in languages():
        letters = entries(lang, "report")["letters"]
        # An English request may well name a Korean column or two.
        if not chosen and letters and 5 * sum(bool(re.search(letters, word)) for word in words) > 2 * len(words):
            return lang
    return chosen or "en"
