"""Turn a freshly forked process into a confined one."""

import math
import os
import resource
import sysconfig
import zoneinfo
from pathlib import Path

from factbound.sandbox import landlock, libc, syscalls
from factbound.sandbox.installation import PACKAGE, package_folders
from factbound.sandbox.records import MEGABYTE, Limits

_OPEN_FILES = 256
# DuckDB refuses to connect unless it can read its control group's limits.
_SYSTEM_FILES = ("/etc/ld.so.cache", "/dev/urandom", "/sys/fs/cgroup", "/sys/devices/system/cpu")
_OWN_PROCESS_FILES = ("/proc/self/cgroup", "/proc/self/maps", "/proc/self/status")


def library_paths() -> list[Path]:
    """The library folders themselves, never a whole prefix: a virtual environment may be a project's folder."""
    mapped = (line.split(maxsplit=5)[-1] for line in os.fsdecode(Path("/proc/self/maps").read_bytes()).splitlines())
    shared = {Path(file).parent for file in mapped if file.endswith(".so") or ".so." in file}
    standard = sysconfig.get_path("stdlib")
    named: list[str | Path] = [PACKAGE, standard, *package_folders(), *shared, *zoneinfo.TZPATH, *_SYSTEM_FILES]
    paths = {Path(path).resolve() for path in named if os.access(path, os.R_OK)}
    return [path for path in paths if paths.isdisjoint(path.parents)]


def confine(libraries: list[Path], database: Path, scratch: Path, limits: Limits) -> None:
    """Confine this process for good, or raise."""
    if len(list(Path("/proc/self/task").iterdir())) > 1:
        raise OSError("another thread is running, and it would stay free")
    for path in (database, scratch):
        if exposed := set(libraries).intersection(path.parents):
            raise OSError(f"{path.parent} lies inside {exposed.pop()}, which scripts can read")
    _set_limits(limits)
    own_files = [path for path in map(Path, _OWN_PROCESS_FILES) if path.exists()]
    landlock.restrict(readable=[*libraries, *own_files, database], writable=[scratch, Path(os.devnull)])
    libc.drop_capabilities()
    syscalls.restrict()


def _set_limits(limits: Limits) -> None:
    loaded = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    for kind, wanted in (
        (resource.RLIMIT_AS, loaded + limits.memory_mb * MEGABYTE),
        (resource.RLIMIT_FSIZE, limits.disk_mb * MEGABYTE),
        (resource.RLIMIT_NOFILE, _OPEN_FILES),
        (resource.RLIMIT_CORE, 0),
        # The host keeps the time. This stops a script whose host is suspended.
        (resource.RLIMIT_CPU, math.ceil(2 * limits.seconds) + 1),
    ):
        ceiling = resource.getrlimit(kind)[1]
        allowed = wanted if ceiling == resource.RLIM_INFINITY else min(wanted, ceiling)
        resource.setrlimit(kind, (allowed, allowed))
