from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

THREE_MEGABYTES = "import os, time, tempfile\nblock = bytes(3 << 20)\n"


@pytest.mark.parametrize(
    ("source", "limit"),
    [
        ("hoard = []\nwhile True: hoard.append(np.empty(1 << 20))", "memory limit of 200 MB"),
        ("sql('SELECT list(i) FROM range(1000000000) t(i)')", "memory limit of 200 MB"),
        ("while True: print('x' * 100)", "output limit of 10000 bytes"),
        ("open('big', 'wb').write(bytes(5 << 20))", "disk limit of 4 MB"),
        (THREE_MEGABYTES + "for name in 'ab': open(name, 'wb').write(block)", "disk limit of 4 MB"),
        (
            THREE_MEGABYTES + "hidden = [tempfile.TemporaryFile() for _ in 'ab']\n"
            "for file in hidden: file.write(block)\ntime.sleep(9)",
            "disk limit of 4 MB",
        ),
        ("for name in range(10**6): open(str(name), 'w')", "disk limit of 200 files"),
        ("import os\nfor _ in range(1200): os.mkdir('deep'); os.chdir('deep')", "disk limit"),
        ("import threading, time\nfor _ in range(12): threading.Timer(9, int).start()\ntime.sleep(9)", "8 threads"),
        ("import threading, time\nwhile True: threading.Thread(target=time.sleep, args=[9]).start()", "8 threads"),
        ("import os\nwhile True: os.fork()", "A script has one process"),
        ("import multiprocessing; multiprocessing.Pool(2)", "A script has one process"),
        ("track_calculation('a', 'x' * (2 << 20), '')", "result limit of 1 MB"),
        ("import resource; resource.prlimit(0, resource.RLIMIT_AS, (-1, -1))", "PermissionError"),
        ("import ctypes; ctypes.string_at(0)", "Segmentation fault"),
        ("import os; os._exit(7)", "exit status 7"),
        ("import os, time; os.closerange(0, 9); time.sleep(60)", "close only its own files"),
        ("import os; os.close(3)", "close only its own files"),
        ("def f(): f()\nf()", "RecursionError"),
        ("input()", "EOFError"),
    ],
)
def test_script_is_stopped_and_the_next_one_runs(tight, source, limit):
    outcome = tight.run(source)
    assert limit in outcome.error
    assert len(outcome.output) <= 10_000
    assert tight.run("print(len(table('sales')))").output == "200\n"


def test_several_are_stopped_at_once_and_leave_nothing_behind(tight):
    limits = {
        "import signal; signal.signal(signal.SIGTERM, signal.SIG_IGN)\nwhile True: pass": "time limit of 1.5 s",
        "import time; time.sleep(60)": "time limit of 1.5 s",
        "import signal; os.kill(os.getpid(), signal.SIGSTOP)": "time limit of 1.5 s",
        "bytearray(1 << 30)": "memory limit",
        "while True: print('x' * 100)": "output limit",
        "open('big', 'wb').write(bytes(5 << 20))": "disk limit",
    }
    whereabouts = "import os; print(f'/proc/{os.getpid()}'); print(os.getcwd())\n"
    with ThreadPoolExecutor(len(limits)) as pool:
        outcomes = list(pool.map(tight.run, [whereabouts + source for source in limits]))
    for outcome, limit in zip(outcomes, limits.values(), strict=True):
        assert limit in outcome.error
        process, folder = map(Path, outcome.output.splitlines()[:2])
        assert not process.exists() and not folder.exists()


def test_script_within_the_limits_is_left_alone(tight):
    outcome = tight.run(THREE_MEGABYTES + "open('a', 'wb').write(block); np.ones(10 << 20); time.sleep(0.05)")
    assert outcome.error is None
