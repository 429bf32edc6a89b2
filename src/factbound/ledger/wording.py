"""Checks on the words that travel with a fact: its description, its units and the labels that its author typed."""

import ast
import re

from sqlglot import exp

from factbound.data import Profile
from factbound.errors import FormulaError
from factbound.ledger.facts import Computed, Fact, identifier
from factbound.ledger.lineage import outputs, value_parts
from factbound.ledger.script_checks import literals
from factbound.ledger.sql import parse

_NUMERAL = re.compile(r"(?<![\d.A-Za-z_])\d[\d,]*(?:\.\d+)?\s?(?:%|percent|퍼센트|x\b|×|배)?")
_DATE = re.compile(r"\d{4}-\d\d(-\d\d)?|\b(19|20)\d\d(?!\d|[,.]\d)")
_SQL_STRING = re.compile(r"'((?:[^']|'')*)'")
_SCALE = re.compile(r"\d|thousand|million|billion|^[천만억조]|백만", re.IGNORECASE)
_HARMLESS_COUNT = 100
_CONVENTIONAL = {0, 5, 80, 90, 95, 99, 100, 1000}
_MAX_UNIT = 24


def settle_units(fact: Fact) -> dict[str, str]:
    if fact.is_scalar and len(fact.units) == 1:
        units = dict.fromkeys(fact.columns, *fact.units.values())
    else:
        units = {fact.columns[fact.column(identifier(column))]: unit for column, unit in fact.units.items()}
    for column, unit in units.items():
        if _SCALE.search(unit) or len(unit) > _MAX_UNIT:
            raise FormulaError(f"{unit!r} is not a unit. Keep values unscaled, in a plain unit such as KRW or days.")
        if unit in ("%", "pp") and _scales_to_percent(fact, column):
            raise FormulaError(f"The unit {unit} takes a fraction, so do not multiply {column} by 100.")
    return units


def _scales_to_percent(fact: Fact, column: str) -> bool:
    """Whether a column was multiplied by 100, which a percentage unit would then do again."""
    if fact.kind != "sql":
        return fact.kind == "expression" and bool(re.search(r"\*\s*100(\.0)?\b|\b100(\.0)?\s*\*", fact.formula))
    if "100" not in fact.formula:
        return False
    pending = outputs(parse(fact.formula), fact.columns.index(column))
    while pending:
        node = pending.pop()
        if isinstance(node, exp.Mul) and any(side.is_number and side.to_py() == 100 for side in node.flatten()):
            return True
        pending.extend(value_parts(node))
    return False


def typed_labels(formula: str, result: Computed) -> dict[str, list[str]]:
    """For each text column, the labels that the formula's author wrote."""
    labels = {}
    for place, column in enumerate(result.columns):
        cells = {cell for row in result.rows if isinstance(cell := row[place], str)}
        if typed := sorted(cell for cell in cells if f"'{cell}'" in formula or f'"{cell}"' in formula):
            labels[column] = typed
    return labels


def check_labels(fact: Fact, profile: Profile, inputs: list[Fact]) -> None:
    """These words reach the reader, so a figure in them must be a setting of the formula and not a claimed result."""
    cells = {cell for row in fact.rows for cell in row if isinstance(cell, str)}
    if fact.kind == "script":
        numbers, strings = literals(ast.parse(fact.formula))
    else:
        strings = _SQL_STRING.findall(fact.formula)
        numbers = [float(number) for number in re.findall(r"\d+(?:\.\d+)?", _SQL_STRING.sub("", fact.formula))]
        numbers += map(float, re.findall(r"(?i)interval\s+'(\d+)", fact.formula))
    numbers += [float(used.rows[0][0] or 0) for used in inputs if used.kind == "assumption"]
    numbers += [
        float(n.replace(",", "")) for used in inputs for n in re.findall(r"\d[\d,]*(?:\.\d+)?", used.description)
    ]
    shown = [text for text in strings if (fact.picture and " " in text) or any(text in cell for cell in cells)]
    numbers += [number - 1 for number in numbers if 0 < number < 2]  # A factor of 1.03 is spoken of as 3%.
    numbers += [1 / number for number in numbers if 2 <= number <= 20]  # And one of five groups as 20%.
    settings = {round(abs(number) * scale, 6) for number in numbers for scale in (1, 100, 1e-3, 1e-4, 1e-6)}
    settings |= {
        round(other, 6) for number in settings for other in (number - 1, number - 0.01, number + 1, 100 - number)
    }
    known = [text for table in profile.tables for column in table.columns for text in (column.name, *column.values)]
    for text in [fact.description, *shown]:
        if numeral := _claimed_figure(text, settings | _CONVENTIONAL, known):
            raise FormulaError(f"{text[:60]!r} states the figure {numeral}. Say what is measured, not the result.")


def _claimed_figure(text: str, settings: set[float], known: list[str]) -> str | None:
    if not _NUMERAL.search(text):
        return None
    bare = _DATE.sub(" ", text)
    for label in sorted((label for label in known if label in bare and re.search(r"\d", label)), key=len, reverse=True):
        bare = re.sub(rf"(?<![\d.,]){re.escape(label)}(?!\d)", " ", bare)
    for numeral in _NUMERAL.findall(bare):
        digits = re.sub(r"[^\d.]", "", numeral)
        is_small_count = numeral.strip(" ,").isdigit() and int(digits) <= _HARMLESS_COUNT
        if not is_small_count and float(digits) not in settings:
            return str(numeral).strip()
    return None
