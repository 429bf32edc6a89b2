"""A report's earlier versions. A new one takes the report's place wholly or not at all."""

import filecmp
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from factbound.run.files import write_whole

VERSIONS = "versions"
_DRAFT = "report.md"
REPORT_FILES = (
    *(_DRAFT, "report.docx", "report.html", "report.pdf", "report.pptx", "report.xlsx"),
    *("citations.json", "calculation_metadata.json"),
)
"""By name, since any other file, such as report.final.docx, is the user's."""
_SCRAP = Path(VERSIONS, ".scrap")
_OUTGOING = Path(VERSIONS, ".outgoing")
"""A whole copy of the version that is being replaced. The replacement counts once this has got its number."""
_NEW_DRAFT = ".new"


def earlier_versions(folder: Path) -> int:
    """The highest number among them, since a person may have deleted some."""
    return max((int(path.name) for path in (folder / VERSIONS).glob("*") if path.name.isdecimal()), default=0)


def is_being_replaced(folder: Path) -> bool:
    """Or was, when a command was killed."""
    return (folder / _OUTGOING).is_dir()


@contextmanager
def new_version(folder: Path, draft: str, *, keep_old: bool = True) -> Iterator[None]:
    """Puts the draft in place, for the block to write its documents."""
    try:
        write_whole(folder / _SCRAP / _NEW_DRAFT, draft)
        for path in _version_in(folder):
            shutil.copy2(path, folder / _SCRAP)
        (folder / _SCRAP).rename(folder / _OUTGOING)
        write_whole(folder / _DRAFT, draft)
        yield
        (folder / _OUTGOING).rename(
            folder / (Path(VERSIONS, str(earlier_versions(folder) + 1)) if keep_old else _SCRAP)
        )
        shutil.rmtree(folder / _SCRAP, ignore_errors=True)
    except BaseException:
        with suppress(OSError):  # The next command that changes the run tries again.
            undo_unfinished(folder)
        raise


def undo_unfinished(folder: Path) -> None:
    """Brings back the version whose replacement was stopped. A draft that a person has edited since then stays."""
    outgoing = folder / _OUTGOING
    if is_being_replaced(folder):
        is_edited = (folder / _DRAFT).exists() and not filecmp.cmp(folder / _DRAFT, outgoing / _NEW_DRAFT, False)
        for path in _version_in(folder):
            if not (outgoing / path.name).exists():
                path.unlink()
        for path in _version_in(outgoing):
            if not (is_edited and path.name == _DRAFT):
                write_whole(folder / path.name, path.read_bytes())
        outgoing.rename(folder / _SCRAP)
    shutil.rmtree(folder / _SCRAP, ignore_errors=True)


def _version_in(folder: Path) -> list[Path]:
    return [path for name in (*REPORT_FILES, "run.json") if (path := folder / name).is_file()]
