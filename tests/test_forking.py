import subprocess
import sys

# In a process of its own, since the test runner's may have threads.
SPREADING = """
import os, threading
from findings.base.forking import spread

parent = os.getpid()
can_fork = os.path.isdir("/proc/self/task") and len(os.sched_getaffinity(0)) > 1
assert spread(abs, []) == []
assert (parent not in spread(lambda _: os.getpid(), range(4))) == can_fork
ticks = []
assert spread(str, range(7), lambda *tick: ticks.append(tick)) == list("0123456")
assert ticks == [(done, 7) for done in range(1, 8)]
assert spread(lambda n: n if os.getpid() == parent else os._exit(9), range(5)) == [0, 1, 2, 3, 4]
for failing in (0, 1):
    try:
        spread(lambda n: 1 / (n - failing), range(4))
    except ZeroDivisionError:
        print("raised")
threading.Thread(target=threading.Event().wait, daemon=True).start()
assert set(spread(lambda _: os.getpid(), range(4))) == {parent}
"""


def test_work_on_several_cores_gives_what_it_would_on_one():
    done = subprocess.run([sys.executable, "-c", SPREADING], capture_output=True, text=True, timeout=60)
    assert (done.stdout.split(), done.stderr, done.returncode) == (["raised", "raised"], "", 0)
