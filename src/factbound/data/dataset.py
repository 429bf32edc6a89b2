"""The tables of one run, open for untrusted queries."""

import glob
import re
import threading
from contextlib import ExitStack
from pathlib import Path
from typing import Self

import duckdb

from factbound.data import guard, p_values
from factbound.data.limits import memory_limit
from factbound.data.measure import digest
from factbound.data.profile import Profile
from factbound.data.pseudonyms import Pseudonyms
from factbound.data.results import Result, fetch
from factbound.data.sql import Connection, connect, literal, literals, quoted, rows
from factbound.errors import FormulaError, InputError
from factbound.run.scratch import scratch_folder

DATABASE = Path("data", "tables.duckdb")
PROFILE = Path("data", "profile.json")
LINK = Path("data", "server.json")
PRIVATE = Path("private")

MAX_SECONDS = 60.0
MAX_MEMORY = "2GB"
MAX_SPILL = "20GB"
_CATALOG = "factbound_data"


class Dataset:
    def __init__(self, folder: Path, profile: Profile) -> None:
        self.profile = profile
        self.database = folder / DATABASE
        self.pseudonyms = Pseudonyms(folder / PRIVATE)
        with ExitStack() as opened:
            spill = opened.enter_context(scratch_folder()) / "spill"
            self._con = opened.enter_context(_locked_engine(self.database, profile, spill))
            self._opened = opened.pop_all()
        self._lacks_p_values = True
        self._lock = threading.Lock()

    @staticmethod
    def open(folder: Path) -> "Dataset":
        try:
            profile = Profile.model_validate_json((folder / PROFILE).read_bytes())
            if not (folder / LINK).exists():
                return Dataset(folder.absolute(), profile)
            from factbound.data.engines.remote import RemoteDataset

            return RemoteDataset(folder.absolute(), profile)
        except (OSError, ValueError, duckdb.Error) as error:
            raise InputError(f"{folder} holds no readable tables. Name the folder of an earlier run.") from error

    def query(self, sql: str, max_rows: int = 10_000) -> Result:
        """Run one read-only SELECT under the limits. Safe to call from several threads."""
        with self._lock:
            # Only on first use, since registering them imports numpy.
            if self._lacks_p_values and p_values.CALL.search(sql):
                p_values.register(self._con)
                self._lacks_p_values = False
        try:
            with self._cursor() as cursor:
                reads_rows = guard.check(cursor, sql, [table.name for table in self.profile.tables])
                return (self._read_rows if reads_rows else fetch)(cursor, sql, max_rows)
        except duckdb.InterruptException as error:
            raise FormulaError(f"The query ran over {MAX_SECONDS:g} seconds. Check its joins, or do less.") from error
        except (duckdb.OutOfMemoryException, MemoryError) as error:
            raise FormulaError("The query ran out of memory. Check its joins, or aggregate earlier.") from error
        except (duckdb.Error, OverflowError, UnicodeError) as error:
            raise FormulaError(_without_noise(str(error))) from error

    def digest(self) -> dict[str, str]:
        """A hash of each table as it is now, whatever the order of its rows."""
        gone = [table.name for table in self.profile.tables if table.in_place and not Path(table.in_place).exists()]
        with self._cursor() as cursor:
            return {name: digest(cursor, quoted(name)) for (name,) in rows(cursor, "SHOW TABLES") if name not in gone}

    def prepare_for_scripts(self) -> None:
        """Makes sure that `database` is there. Tables on a server are extracted only once a script needs them."""

    def samples(self) -> dict[str, int]:
        """The tables of which scripts see only a sample, with the rows in each sample."""
        return {}

    def reconnect(self, url: str) -> None:
        """Reaches the run's server through a URL that may hold its password."""
        raise InputError("This run holds its own tables, so it takes no database URL.")

    def _read_rows(self, cursor: Connection, sql: str, max_rows: int) -> Result:
        return fetch(cursor, sql, max_rows)

    def _cursor(self) -> Connection:
        return self._con.cursor().execute(f"USE {_CATALOG}")

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _locked_engine(database: Path, profile: Profile, spill: Path) -> Connection:
    # Attached, not opened: connections that open one file share one engine, and so its settings and their lock.
    con = connect(spill)
    con.execute(f"ATTACH {literal(database)} AS {_CATALOG} (READ_ONLY)")
    in_place = [table.in_place for table in profile.tables if table.in_place]
    settings = (
        # The engine would let COPY write to these files too. The guard, which admits only a SELECT, prevents that.
        f"allowed_paths = [{literals([*in_place, *map(glob.escape, in_place)])}]",
        f"memory_limit = '{memory_limit(profile.memory_limit) or MAX_MEMORY}'",
        f"max_temp_directory_size = '{MAX_SPILL}'",
        f"max_execution_time = {round(MAX_SECONDS * 1000)}",
        "autoload_known_extensions = false",
        "enable_external_access = false",
        "lock_configuration = true",
    )
    con.execute(";".join(f"SET GLOBAL {setting}" for setting in settings))
    return con


def _without_noise(message: str) -> str:
    """The cause and any hint, without the echo of the query or a list of every overload."""
    cause = re.split(r"\n\s*(?:LINE \d+:|Candidate functions:|Stack Trace:)", message)[0]
    return " ".join(re.sub(r"^(?:[\w ]+ Error: )+", "", cause).split())[:500]
