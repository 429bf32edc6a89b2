import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import duckdb
import pytest

from factbound.errors import FactboundError, InputError
from factbound.sandbox import Sandbox, unavailable

WHERE = "import os; print(os.getppid(), os.path.dirname(os.getcwd()))"


def eventually(condition):
    deadline = time.monotonic() + 10
    while not (result := condition()) and time.monotonic() < deadline:
        time.sleep(0.01)
    return result


def ended(pid):
    try:
        return "(zombie)" in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return True


def test_scripts_run_side_by_side_and_share_nothing(run):
    source = "import time; start = time.time(); pd.mark = getattr(pd, 'mark', 0) + {}; time.sleep(0.5)\n"
    source += "print(pd.mark, start, time.time())"
    with ThreadPoolExecutor(4) as pool:
        outputs = pool.map(lambda number: map(float, run(source.format(number)).output.split()), range(4))
    marks, starts, ends = zip(*outputs, strict=True)
    assert marks == (0, 1, 2, 3) and max(starts) < min(ends)


def test_warm_process_restarts_and_leaves_nothing_behind(database, tmp_path):
    late = tmp_path / "late.duckdb"
    with Sandbox(late) as sandbox:
        sandbox.warm()
        late.write_bytes(database.read_bytes())
        first, first_home = sandbox.run(WHERE).output.split()
        os.kill(int(first), signal.SIGKILL)
        assert eventually(lambda: ended(first))
        second, second_home = sandbox.run(WHERE).output.split()
    duckdb.connect(late).close()  # Refused if any process still has it open.
    assert ended(second) and not Path(first_home).exists() and not Path(second_home).exists()


def test_script_starts_again_if_the_warm_process_is_killed_under_it(database):
    with Sandbox(database) as sandbox, ThreadPoolExecutor(2) as pool:
        first, home = sandbox.run(WHERE).output.split()
        source = f"import os, time; open('begun', 'w'); time.sleep(60 * (os.getppid() == {first})); print('done')"
        running = [pool.submit(sandbox.run, source) for _ in range(2)]
        assert eventually(lambda: len(list(Path(home).glob("*/begun"))) == 2)
        os.kill(int(first), signal.SIGKILL)
        assert [script.result().output for script in running] == ["done\n"] * 2
    assert not Path(home).exists()
    with pytest.raises(FactboundError, match="run ended"):
        sandbox.run("print('late')")


def test_slow_libraries_are_loaded_only_once_a_script_needs_them(database):
    loaded = "import sys; print([name for name in ('sci' 'py', 'mat' 'plotlib') if name in sys.modules])"
    with Sandbox(database) as sandbox:
        assert sandbox.run(loaded).output == "[]\n"
        assert sandbox.run(loaded + "; table('shops').area.plot()").output == "['matplotlib']\n"


def test_paths_need_not_be_ascii_in_a_locale_that_is(database, tmp_path):
    (temporary := tmp_path / "임시 é").mkdir()
    script = "open('한', 'w').write('글'); print(len(table('sales')))"
    program = f"""
import pathlib, sys, factbound.sandbox
with factbound.sandbox.Sandbox(pathlib.Path(sys.argv[1])) as sandbox:
    print(sandbox.run({script!a}))"""
    plain = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0", "HOME": "/missing", "TMPDIR": temporary}
    printed = subprocess.check_output([sys.executable, "-c", program, database], env=plain, text=True)
    assert "error=None, output='200" in printed and not list(temporary.iterdir())


def test_killing_the_host_ends_the_warm_process_and_its_scripts(database):
    script = "import os, time; open(f'{os.getpid()}.pid', 'w'); time.sleep(60)"
    program = f"""
from pathlib import Path
from factbound.sandbox import Sandbox
sandbox = Sandbox(Path({str(database)!r}))
print(sandbox.run({WHERE!r}).output, flush=True)
sandbox.run({script!r})
"""
    with subprocess.Popen([sys.executable, "-c", program], stdout=subprocess.PIPE, text=True) as host:
        warm, home = host.stdout.readline().split()
        (marker,) = eventually(lambda: list(Path(home).glob("*/*.pid")))
        host.kill()
    assert eventually(lambda: ended(warm) and ended(marker.stem))
    assert not Path(home).exists()


def test_a_warm_process_that_cannot_start_is_named(database, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/bin/false")
    with Sandbox(database) as sandbox, pytest.raises(FactboundError, match="sandbox did not start"):
        sandbox.run("print(1)")


@pytest.mark.parametrize(
    ("remove", "reason"),
    [
        (lambda patch: patch.setattr(sys, "platform", "darwin"), "only on Linux"),
        (lambda patch: patch.setattr("factbound.sandbox.landlock.version", lambda: 0), "without Landlock"),
        (lambda patch: patch.setitem(sys.modules, "pyseccomp", None), "without libseccomp"),
    ],
)
def test_no_script_runs_where_it_cannot_be_confined(database, monkeypatch, remove, reason):
    remove(monkeypatch)
    assert reason in unavailable()
    with Sandbox(database) as sandbox, pytest.raises(InputError, match=reason):
        sandbox.run("print(1)")


def test_import_needs_nothing_heavy_or_particular_to_linux():
    absent = ["duckdb", "fcntl", "numpy", "pandas", "pydantic", "pyseccomp", "resource", "termios"]
    program = f"import sys; sys.modules.update(dict.fromkeys({absent})); import factbound.sandbox"
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
