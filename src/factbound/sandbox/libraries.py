"""Load and set up what scripts use, in the warm process, so that no script pays for it."""

import importlib
import io
import os

import duckdb
import matplotlib.pyplot as plt
from matplotlib import font_manager
from noto_cjk_sans_jp_regular import FONT_PATH

from factbound.sandbox.tables import ONE_THREAD


def load() -> None:
    for name in ("numpy.random", "scipy.stats", "sqlglot.dialects.duckdb"):
        importlib.import_module(name)
    # A process's first connection builds the parser and takes twice as long as a later one.
    with duckdb.connect(config=ONE_THREAD) as connection:
        connection.execute("SELECT 1, 'text'").df()
    _set_up_charts()


def _set_up_charts() -> None:
    # It spared the import a search of the system's fonts. Left set, it would hide the one added here too.
    os.environ.pop("MPL_IGNORE_SYSTEM_FONTS")
    font_manager.fontManager.addfont(str(FONT_PATH))
    plt.style.use(
        {
            "font.family": ["DejaVu Sans", "Noto Sans CJK JP"],
            "figure.figsize": (8, 4.5),
            "figure.autolayout": True,
            "savefig.dpi": 150,
            "axes.spines.top": False,
            "axes.spines.right": False,
            "axes.grid": True,
            "axes.axisbelow": True,
            "grid.alpha": 0.3,
            "legend.frameon": False,
        }
    )
    # The first picture loads the drawing code. It has no text, as children must not share an open font file.
    plt.figure(figsize=(1, 1)).savefig(io.BytesIO(), format="png")
    plt.close()
