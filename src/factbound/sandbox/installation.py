"""Where this interpreter's packages are."""

import sys
from pathlib import Path

PACKAGE = Path(__file__).resolve().parents[1]


def package_folders() -> list[str]:
    """The import path without the working folder and editable projects, which hold a user's own files."""
    return [entry for entry in sys.path if Path(entry).name in ("site-packages", "dist-packages")]
