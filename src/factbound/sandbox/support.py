"""Whether this machine can confine a script."""

import sys


def unavailable() -> str | None:
    """Say why scripts cannot be confined here, or return None if they can."""
    if not sys.platform.startswith("linux"):
        return "Scripts can be confined only on Linux."
    from factbound.sandbox import landlock

    if not landlock.version():
        return "Scripts cannot be confined without Landlock. Use Linux 5.13 or later with Landlock enabled."
    try:
        import pyseccomp  # noqa: F401
    except (ImportError, OSError, RuntimeError):
        return "Scripts cannot be confined without libseccomp. Install the system's libseccomp2 package."
    return None
