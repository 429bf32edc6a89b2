"""The slow libraries that only some scripts use. The warm process loads each once, when a script first needs it."""

import io
import os
import re
from importlib import import_module
from importlib.util import find_spec

_CHARTS = "matplotlib"
_SIGNS = {
    "scipy.stats": re.compile(r"\bscipy\b"),
    "sklearn.linear_model": re.compile(r"\bsklearn\b"),
    _CHARTS: re.compile(r"\b(plt|matplotlib|save_figure)\b|\.(plot|hist|boxplot)\b"),
}


def can_draw() -> bool:
    """Reports draw their own charts, so matplotlib is there only if the user installed it."""
    return find_spec(_CHARTS) is not None


def draws(source: str) -> bool:
    return bool(_SIGNS[_CHARTS].search(source))


def needed_by(source: str) -> set[str]:
    named = {library for library, sign in _SIGNS.items() if sign.search(source)}
    return named if can_draw() else named - {_CHARTS}


def load(library: str) -> None:
    if library == _CHARTS:
        _set_up_charts()
    else:
        import_module(library)


def _set_up_charts() -> None:
    # It spares the import a search of the system's fonts. Left set, it would hide the one added here too.
    os.environ["MPL_IGNORE_SYSTEM_FONTS"] = "1"
    import matplotlib.pyplot as plt
    from matplotlib import font_manager
    from noto_cjk_sans_jp_regular import FONT_PATH

    del os.environ["MPL_IGNORE_SYSTEM_FONTS"]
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
