"""Finds skills: folders with a SKILL.md in the Agent Skills format."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import yaml

from factbound.errors import InputError
from factbound.team.briefs.text import one_line

_SHIPPED = Path(__file__).parent / "skills"
_FRONT_MATTER = re.compile(r"---\s*\n(.*?)\n---\s*(?:\n|$)(.*)", re.DOTALL)
_LINE = 200


@dataclass(frozen=True)
class Skill:
    name: str
    description: str
    body: str
    folder: Path
    roles: tuple[str, ...]
    """The roles that are told of it. Empty for all."""


def user_folder() -> Path:
    base = os.environ.get("XDG_CONFIG_HOME") or os.environ.get("APPDATA") or Path.home() / ".config"
    return Path(base) / "factbound" / "skills"


def find_skills(folders: Sequence[str] = ()) -> dict[str, Skill]:
    """A later folder's skill replaces an earlier one of the same name."""
    if missing := [folder for folder in folders if not Path(folder).is_dir()]:
        raise InputError(f"The skills folder {missing[0]} does not exist. Check the path given to --skills.")
    roots = [_SHIPPED, user_folder(), *map(Path, folders)]
    files = [file for root in roots for file in sorted([*root.glob("SKILL.md"), *root.glob("*/SKILL.md")])]
    return {skill.name: skill for skill in map(_read, files)}


def skills(folders: Sequence[str] = ()) -> list[Skill]:
    """The skills that agents can load: those shipped, the user's, and those in these folders."""
    return list(find_skills(folders).values())


def _read(file: Path) -> Skill:
    try:
        match = _FRONT_MATTER.match(file.read_text(encoding="utf-8-sig"))
        if not match:
            raise ValueError("no front matter")
        front = yaml.safe_load(match[1])
        roles = str((front.get("metadata") or {}).get("roles", "")).split()
        description = one_line(front["description"], _LINE)
        return Skill(str(front["name"]), description, match[2].strip(), file.parent, tuple(roles))
    except (OSError, ValueError, KeyError, AttributeError, yaml.YAMLError) as error:
        raise InputError(f"{file} is not a skill. Start it with `name` and `description` between --- lines.") from error


def listing(skills: Iterable[Skill], role: str) -> str:
    lines = [f"- {skill.name}: {skill.description}" for skill in skills if role in skill.roles or not skill.roles]
    return "\n".join(["Skills, to `look` up only if you need the method:", *lines]) if lines else ""
