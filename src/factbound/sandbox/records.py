"""What goes into the sandbox and what comes out."""

from dataclasses import dataclass, field

MEGABYTE = 1 << 20
MAX_ROWS = 200_000
IMPORTANCES = ("high", "medium", "low")

Cell = bool | int | float | str | None


@dataclass(frozen=True)
class Limits:
    """What one script may use."""

    seconds: float = 60
    memory_mb: int = 2048
    """On top of the libraries that are already loaded."""
    disk_mb: int = 256
    files: int = 1000
    threads: int = 32
    output_bytes: int = 1_000_000
    result_mb: int = 64
    """Calculations and figures together."""

    def exceeded(self, limit: str) -> str:
        """Tell a script's author that the named limit stopped it, and what to do about that."""
        advice = {
            "seconds": "time limit of {:g} s. Aggregate in SQL, or use whole columns instead of loops",
            "memory_mb": "memory limit of {} MB. Select fewer columns, or aggregate in SQL",
            "disk_mb": "disk limit of {} MB. Keep intermediate results in memory",
            "files": "disk limit of {} files. Keep intermediate results in memory",
            "threads": "limit of {} threads. Work in one thread",
            "output_bytes": "output limit of {} bytes. Print a summary instead",
            "result_mb": "result limit of {} MB. Track smaller tables and fewer figures",
        }
        return f"The script was stopped at the {advice[limit].format(getattr(self, limit))}."


@dataclass(frozen=True)
class Job:
    source: str
    views: dict[str, str]
    shaken: bool


@dataclass(frozen=True)
class Tracked:
    """A result that the script recorded, as a table. A scalar is one row of one column named "value"."""

    id: str
    description: str
    importance: str
    units: dict[str, str]
    columns: list[str]
    types: list[str]
    rows: list[list[Cell]]


@dataclass(frozen=True)
class Figure:
    id: str
    description: str
    png: bytes


@dataclass(frozen=True)
class Outcome:
    """A script that failed has an error and its output, and nothing else."""

    error: str | None = None
    output: str = ""
    calculations: list[Tracked] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    read: dict[str, list[str]] = field(default_factory=dict)
    """Each table or view read through the kit, with those of its columns that the script names."""
