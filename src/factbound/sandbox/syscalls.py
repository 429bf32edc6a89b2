"""Which system calls a script may make. Any other is refused, including those that kernels have yet to gain."""

import errno
import fcntl
import mmap
import os
import stat
import termios
from collections.abc import Iterator

import pyseccomp
from pyseccomp import EQ, MASKED_EQ, Arg

_CLONE_THREAD = 0x10000

_ALLOWED = (
    # Memory
    "brk mprotect mremap msync munmap madvise membarrier",
    # Open files
    "read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek _llseek close close_range",
    "dup dup2 dup3 pipe pipe2 fsync fdatasync ftruncate ftruncate64 fadvise64 getdents getdents64",
    # Paths: Landlock decides which may change
    "stat stat64 lstat lstat64 fstat fstat64 newfstatat fstatat64 statx statfs fstatfs access faccessat faccessat2",
    "readlink readlinkat getcwd chdir fchdir unlink unlinkat rmdir rename renameat renameat2",
    # Time and waiting
    "clock_gettime clock_gettime64 clock_getres clock_nanosleep clock_nanosleep_time64 gettimeofday time times",
    "nanosleep alarm getitimer setitimer pause poll ppoll select pselect6",
    # The process itself
    "exit exit_group futex futex_time64 rseq set_robust_list set_tid_address sched_yield sched_getaffinity getcpu",
    "getpid getppid gettid getuid geteuid getgid getegid getrandom getrlimit getrusage sysinfo uname",
    "rt_sigaction rt_sigprocmask rt_sigreturn sigreturn sigaltstack restart_syscall",
)
# Other commands can have signals sent to another process, or change a file that is open only for reading.
_FCNTL_COMMANDS = ("F_DUPFD", "F_DUPFD_CLOEXEC", "F_GETFD", "F_SETFD", "F_GETFL", "F_SETFL", "F_GETLK", "F_SETLK")
_IOCTL_COMMANDS = (termios.TCGETS, termios.FIOCLEX, termios.FIONCLEX, termios.FIONBIO)

Rule = tuple[str, list[Arg]]


def restrict() -> None:
    """Make every call that is not listed here fail, in this thread and those it starts."""
    rules = pyseccomp.SyscallFilter(pyseccomp.ERRNO(errno.EPERM))
    # A filter cannot see the flags of clone3. Told that it is missing, the C library falls back on clone.
    rules.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "clone3")
    plain: list[Rule] = [(name, []) for group in _ALLOWED for name in group.split()]
    for name, conditions in (*plain, *_file_rules(), *_process_rules()):
        rules.add_rule(pyseccomp.ALLOW, name, *conditions)
    rules.load()


def _file_rules() -> Iterator[Rule]:
    # Before Linux 6.2, Landlock lets a file be truncated by opening it for reading.
    for name, flags in (("open", 1), ("openat", 2)):
        yield name, [Arg(flags, MASKED_EQ, os.O_TRUNC, 0)]
        for mode in (os.O_WRONLY, os.O_RDWR):
            yield name, [Arg(flags, MASKED_EQ, os.O_TRUNC | os.O_ACCMODE, os.O_TRUNC | mode)]
    # A folder that its owner cannot enter could be neither measured nor removed.
    for name, mode in (("mkdir", 1), ("mkdirat", 2)):
        yield name, [Arg(mode, MASKED_EQ, stat.S_IRWXU, stat.S_IRWXU)]
    # A shared mapping can hold memory and fill files without counting toward a limit.
    for name in ("mmap", "mmap2"):
        yield name, [Arg(3, MASKED_EQ, mmap.MAP_SHARED, 0)]
    for name in ("fcntl", "fcntl64"):
        yield from ((name, [Arg(1, EQ, getattr(fcntl, command))]) for command in _FCNTL_COMMANDS)
    yield from (("ioctl", [Arg(1, EQ, command)]) for command in _IOCTL_COMMANDS)


def _process_rules() -> Iterator[Rule]:
    yield "clone", [Arg(0, MASKED_EQ, _CLONE_THREAD, _CLONE_THREAD)]
    yield "prlimit64", [Arg(0, EQ, 0), Arg(2, EQ, 0)]  # Its own limits, and only to read them.
    for name in ("kill", "tgkill"):
        yield name, [Arg(0, EQ, os.getpid())]
