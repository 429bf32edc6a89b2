"""The functions that may run on a database server, as functions.toml lists them."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from factbound.errors import FormulaError

_LISTED = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
SYNONYMS: dict[str, str] = _LISTED["synonyms"]
MACROS: dict[str, str] = _LISTED["macros"]


@dataclass(frozen=True)
class Function:
    parameters: list[str]
    kind: str
    templates: dict[str, str]

    def takes(self, kinds: Sequence[str]) -> bool:
        if self.parameters == ["..."]:
            return True
        pairs = zip(self.parameters, kinds, strict=False)
        return len(kinds) == len(self.parameters) and all(wanted in ("_", kind) for wanted, kind in pairs)


def _overloads() -> dict[str, list[Function]]:
    functions: dict[str, list[Function]] = {}
    for signature, (kind, *templates) in _LISTED["functions"].items():
        name, _, parameters = signature.rstrip(")").partition("(")
        by_dialect = {"postgres": templates[0], "spark": templates[-1]}
        functions.setdefault(name, []).append(Function(parameters.replace(",", " ").split(), kind, by_dialect))
    return functions


_FUNCTIONS = _overloads()


def find(name: str, kinds: Sequence[str]) -> Function:
    for function in _FUNCTIONS.get(name, ()):
        if function.takes(kinds):
            return function
    raise unsupported(f"{name}({', '.join(kind or 'NULL' for kind in kinds)})")


def reads_many_rows(name: str) -> bool:
    return any("{over}" in function.templates["spark"] for function in _FUNCTIONS.get(name, ()))


def unsupported(what: str) -> FormulaError:
    return FormulaError(
        f"{what} cannot run on a database server. Use standard SQL there, or record a smaller table and read that fact."
    )
