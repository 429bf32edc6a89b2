"""What the app's files must have in common with the rest of the package."""

import ast
import re
from pathlib import Path

import factbound
from factbound.reports.writers import palette

PACKAGE = Path(factbound.__file__).parent
STATIC = PACKAGE / "web" / "static"


def sentences(file):
    """Each text in the file, with {} for what is filled in."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.JoinedStr):
            yield "".join(part.value if isinstance(part, ast.Constant) else "{}" for part in node.values)
        elif isinstance(node, ast.Constant):
            yield str(node.value)


def test_each_translated_error_is_one_that_the_server_gives():
    said = [sentence for file in PACKAGE.rglob("*.py") for sentence in sentences(file)]
    translations = (STATIC / "js" / "strings" / "ko-errors.js").read_text(encoding="utf-8")
    starts = [re.sub(r"\{\w+\}", "{}", key) for _, key in re.findall(r"""(?m)^  (["'])(.+?)\1:""", translations)]
    assert starts and [start for start in starts if not any(sentence.startswith(start) for sentence in said)] == []


def test_the_app_has_the_colours_of_the_reports():
    style = (STATIC / "css" / "base.css").read_text(encoding="utf-8")
    assert dict(re.findall(r"--(\w+): #(\w+);", style)).items() >= palette.NAMED.items()
