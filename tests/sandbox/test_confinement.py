"""Each guard, on the test's own files, listeners and processes. The same code must succeed when it is not confined."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from factbound.sandbox import Sandbox

PRELUDE = """
import ctypes, fcntl, os, resource, signal, socket, subprocess
def syscall(*arguments):
    if ctypes.CDLL(None, use_errno=True).syscall(*arguments) < 0:
        raise OSError(ctypes.get_errno(), 'refused')
"""
ATTEMPT = "try:\n    {}\nexcept PermissionError:\n    print('denied')\nelse:\n    print('allowed')"


@pytest.fixture
def check(run, tmp_path):
    def check(call, **names):
        source = PRELUDE + "".join(f"{name} = {value!r}\n" for name, value in names.items()) + ATTEMPT.format(call)
        assert run(source).output == "denied\n"
        free = subprocess.run([sys.executable, "-IS", "-c", source], cwd=tmp_path, capture_output=True, text=True)
        if free.stdout != "allowed\n" and ("xattr" in call or "syscall" in call):
            pytest.skip("This machine refuses the call even outside the sandbox.")
        assert free.stdout == "allowed\n", free.stderr

    return check


@pytest.mark.parametrize(
    "call",
    [
        "open(file).read()",
        "os.listdir(folder)",
        "open(file, 'a')",
        "open(folder + '/new', 'w')",
        "os.mkdir(folder + '/new')",
        "os.remove(file)",
        "os.rename(file, 'mine')",
        "os.link(file, 'mine')",
        "os.symlink(file, 'mine')",
        "os.truncate(file, 0)",
        "os.open(file, os.O_RDONLY | os.O_TRUNC)",
        "os.chmod(file, 0o777)",
        "os.chown(file, os.getuid(), os.getgid())",
        "os.utime(file, (0, 0))",
        "os.setxattr(file, 'user.note', b'x')",
        "syscall(452, -100, file.encode(), 0o777, 0)  # fchmodat2",
    ],
)
def test_files_outside_are_out_of_reach(check, tmp_path, call):
    (tmp_path / "file").write_text("secret")
    check(call, file=str(tmp_path / "file"), folder=str(tmp_path))


@pytest.mark.parametrize(
    "call",
    [
        "open(folder + '/private/key').read()",
        "os.listdir(folder)",
        "open(database, 'r+b')",
        "os.fchmod(os.open(database, os.O_RDONLY), 0o644)",
        "open(project_file).read()",
    ],
)
def test_the_database_gives_no_way_into_its_folder_or_the_project(check, database, call):
    check(call, database=str(database), folder=str(database.parent), project_file=__file__)


def test_the_folder_around_the_libraries_is_out_of_reach(check):
    check("os.listdir(prefix)", prefix=sys.prefix)


def test_sql_cannot_read_files_even_on_a_connection_of_its_own(sandbox, database):
    query = f"FROM read_text('{database.parent}/private/key')"
    assert "Permission" in sandbox.run(f"sql({query!r})").error
    assert "Permission denied" in sandbox.run(f"import duckdb; duckdb.connect().sql({query!r}).show()").error


@pytest.mark.parametrize(
    ("family", "kind", "call"),
    [
        ("AF_INET", "SOCK_STREAM", "socket.create_connection(address)"),
        ("AF_INET", "SOCK_DGRAM", "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', address)"),
        ("AF_UNIX", "SOCK_STREAM", "socket.socket(socket.AF_UNIX).connect(address)"),
        ("AF_UNIX", "SOCK_DGRAM", "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', address)"),
    ],
)
def test_no_network(check, tmp_path, family, kind, call):
    with socket.socket(getattr(socket, family), getattr(socket, kind)) as listener:
        listener.bind(str(tmp_path / "s") if family == "AF_UNIX" else ("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            listener.listen()
        check(call, address=listener.getsockname())


@pytest.mark.parametrize(
    "call",
    [
        "os.kill(pid, signal.SIGCONT)",
        "fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, pid)",
        "os.setpriority(os.PRIO_PROCESS, pid, 19)",
        "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
        "resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
        "open(f'/proc/{pid}/environ').read()",
        "os.readlink(f'/proc/{pid}/cwd')",
        "syscall(434, pid, 0)  # pidfd_open",
        "syscall(425, 1, bytes(120))  # io_uring_setup",
        "os.fork() or os._exit(0)",
        "subprocess.run(['/bin/sh', '-c', ':'])",
        "os.execv('/bin/sh', ['sh', '-c', 'echo allowed'])",
        "os.memfd_create('room')",
        "import mmap; mmap.mmap(-1, 4096)",
    ],
)
def test_no_reach_to_other_processes_and_no_new_ones(check, call):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        check(call, pid=bystander.pid)


def test_no_tracing(check):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander:
        check("syscall(number, 0x4206, pid, 0, 0)  # PTRACE_SEIZE", number=ptrace_number(), pid=bystander.pid)


def ptrace_number():
    import pyseccomp

    return pyseccomp.resolve_syscall(pyseccomp.Arch.NATIVE, "ptrace")


def test_threads_are_confined_too(run, database):
    source = f"""
from concurrent.futures import ThreadPoolExecutor
print(repr(ThreadPoolExecutor().submit(open, '{database.parent}/private/key').exception()))"""
    assert run(source).output.startswith("PermissionError")


def test_nothing_is_inherited(database, monkeypatch):
    monkeypatch.setenv("API_KEY", "secret")
    source = """
import os
print('API_KEY' in os.environ)
for fd in range(256):
    if os.path.lexists(link := f'/proc/self/fd/{fd}'):
        print(os.readlink(link).partition(':')[0])
"""
    with (database.parent / "private" / "key").open() as key, Sandbox(database) as sandbox:
        os.set_inheritable(key.fileno(), True)
        assert sandbox.run(source).output.split() == ["False", *["pipe"] * 4, str(database)]


def test_scratch_folder_is_writable_private_and_removed(run):
    source = "import os; os.mkdir('a'); open('a/b', 'w').write('x'); os.rename('a/b', 'a/c'); print(os.getcwd())"
    folder = Path(run(source).output.strip())
    assert folder.parent.exists() and not folder.exists()
    assert run(ATTEMPT.format("import os; os.listdir('..')")).output == "denied\n"


def test_script_does_not_run_if_it_cannot_be_confined(tmp_path, database, monkeypatch):
    libraries = tmp_path / "site-packages"
    libraries.mkdir()
    (libraries / "tables.duckdb").write_bytes(database.read_bytes())
    monkeypatch.syspath_prepend(libraries)
    with Sandbox(libraries / "tables.duckdb") as sandbox:
        outcome = sandbox.run("print('ran')")
    assert "was not run" in outcome.error and "which scripts can read" in outcome.error
    assert outcome.output == ""
