"""Run a script's source and say what came of it."""

import ast
import errno
import random
import sys
import traceback
from types import ModuleType

import duckdb
import numpy as np
import pandas as pd

from factbound.sandbox import kit, libraries
from factbound.sandbox.records import Job, Limits, Outcome
from factbound.sandbox.tables import Tables

_FILENAME = "<script>"
_MESSAGE_LENGTH, _LINE_LENGTH = 500, 160
_ADVICE = {
    PermissionError: "A script has one process, no network and only its own folder. Read data with table() or sql().",
    ModuleNotFoundError: "Use pandas, NumPy, SciPy, scikit-learn or DuckDB.",
}
_CANNOT_DRAW = "Drawing needs matplotlib, which is not installed. Track the table instead: a report can chart it."


def run(job: Job, tables: Tables, limits: Limits) -> Outcome:
    tables.begin(job.views, shaken=job.shaken)
    work = kit.begin(tables)
    random.seed(0)
    np.random.seed(0)
    try:
        tree = ast.parse(job.source, _FILENAME)
        _execute(tree)
    except BaseException as error:
        return Outcome(_explain(error, job.source, limits))
    return Outcome(
        calculations=list(work.calculations.values()),
        figures=list(work.figures.values()),
        read=tables.read(_wording(tree)),
    )


def _execute(tree: ast.Module) -> None:
    sys.argv = [_FILENAME]
    main = sys.modules["__main__"] = ModuleType("__main__")
    plt = sys.modules.get("matplotlib.pyplot")  # It is loaded for any script that names it.
    vars(main).update({name: getattr(kit, name) for name in kit.__all__}, pd=pd, np=np, plt=plt)
    try:
        exec(compile(tree, _FILENAME, "exec"), vars(main))
    except SystemExit as request:
        if request.code:
            raise


def _wording(tree: ast.Module) -> str:
    """The strings and attributes of the script: the places where it can name a column."""
    nodes = list(ast.walk(tree))
    strings = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    return "\n".join(strings + [node.attr for node in nodes if isinstance(node, ast.Attribute)])


def _explain(error: BaseException, source: str, limits: Limits) -> str:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == _FILENAME]
    message = f"{type(error).__name__}: {error}"
    if isinstance(error, SyntaxError) and error.filename == _FILENAME and error.lineno:
        lines, message = [error.lineno], f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, MemoryError | duckdb.OutOfMemoryException):
        message = limits.exceeded("memory_mb")
    elif isinstance(error, OSError) and error.errno == errno.EFBIG:
        message = limits.exceeded("disk_mb")
    elif message == "RuntimeError: can't start new thread":
        message = limits.exceeded("threads")
    advice = next((advice for kind, advice in _ADVICE.items() if isinstance(error, kind)), "")
    text = "".join(source.split("\n")[lines[-1] - 1 : lines[-1]]).strip() if lines else ""
    if libraries.draws(text) and not libraries.can_draw():
        advice = _CANNOT_DRAW
    place = f"\nat line {lines[-1]}: {text[:_LINE_LENGTH]}" if lines else ""
    said = message[:_MESSAGE_LENGTH]
    return (f"{said.rstrip('.')}. {advice}" if advice else said) + place
