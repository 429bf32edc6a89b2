"""What a script uses to read the run's tables and record results. These names are also set in its globals."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

import pandas as pd

from factbound.sandbox.records import IMPORTANCES, Figure, Tracked
from factbound.sandbox.tables import Tables
from factbound.sandbox.tabulate import tabulate

if TYPE_CHECKING:
    import matplotlib.figure

__all__ = ["save_figure", "sql", "table", "track_calculation", "value"]


@dataclass
class Work:
    tables: Tables
    calculations: dict[str, Tracked] = field(default_factory=dict)
    figures: dict[str, Figure] = field(default_factory=dict)


_work: Work  # Set only in a script's own process, which runs that one script and ends.


def begin(tables: Tables) -> Work:
    global _work
    _work = Work(tables)
    return _work


def table(name: str) -> pd.DataFrame:
    """A whole table or an earlier fact, in its stored order."""
    return _work.tables.whole(name)


def sql(query: str) -> pd.DataFrame:
    """The result of a DuckDB query over the tables and earlier facts."""
    return _work.tables.query(query)


def value(name: str) -> Any:
    """The single cell of an earlier fact."""
    frame = table(name)
    if frame.shape != (1, 1):
        raise ValueError(f"{name} has {len(frame)} rows and {frame.shape[1]} columns. Read it with table({name!r}).")
    return frame.iloc[:, 0].tolist()[0]


def track_calculation(
    id: str, value: object, description: str, units: Mapping[str, str] | str | None = None, importance: str = "medium"
) -> None:
    """Record a scalar, dict, Series, DataFrame or list of dicts. Recording an id again replaces its value."""
    _check_labels(id, description)
    if importance not in IMPORTANCES:
        raise ValueError(f"importance must be one of {', '.join(IMPORTANCES)}, not {importance!r}.")
    columns, types, rows = tabulate(value)
    if isinstance(value, pd.Series) and isinstance(units, str):
        units = {columns[-1]: units}
    _work.calculations[id] = Tracked(id, description, importance, _units(units, columns, types), columns, types, rows)


def save_figure(id: str, description: str, figure: "matplotlib.figure.Figure | None" = None) -> None:
    """Record a matplotlib figure, by default the current one, and close it."""
    import matplotlib.pyplot as plt

    _check_labels(id, description)
    figure = figure or plt.gcf()
    if not figure.axes:
        raise ValueError("The figure is empty. Draw on it before save_figure, and do not close it.")
    png = io.BytesIO()
    figure.savefig(png, format="png")
    plt.close(figure)
    _work.figures[id] = Figure(id, description, png.getvalue())


def _check_labels(id: object, description: object) -> None:
    if not (isinstance(id, str) and id.isidentifier()):
        raise ValueError(f"The id must be a name of letters, digits and underscores, not {id!r}.")
    if not isinstance(description, str):
        raise TypeError(f"The description must be text, not {type(description).__name__}.")


def _units(units: Mapping[str, str] | str | None, columns: list[str], types: list[str]) -> dict[str, str]:
    if units and isinstance(units, str):
        numeric = [column for column, kind in zip(columns, types, strict=True) if kind in ("BIGINT", "DOUBLE")]
        if len(candidates := numeric or columns) > 1:
            raise ValueError(f"Give units as a dict from column to unit. The columns are: {', '.join(columns)}.")
        return {candidates[0]: units}
    given = {str(column): str(unit) for column, unit in units.items() if unit} if isinstance(units, Mapping) else {}
    if unknown := [column for column in given if column not in columns]:
        raise ValueError(f"units names {unknown[0]!r}, but the columns are: {', '.join(columns)}.")
    return given
