"""Faults at every write, a full disk, kills, rival writers and Ctrl-C."""

import errno
import os
import random
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from lab import COMMAND
from scenarios import BODY, RESULT, RULE, add_study, commit, details, git, ledger_of, lines, reword, start_git

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


class Killed(BaseException):
    pass


class Disk:
    """Fails the nth write under a folder, and every later one. After a kill, nothing can be tidied away either."""

    watching = None

    def __init__(self, root, failing, is_kill):
        self.root, self.failing, self.is_kill, self.writes = str(root), failing, is_kill, 0

    def write(self, frees_space=False):
        self.writes += 1
        if self.writes >= self.failing and self.is_kill:
            raise Killed
        if self.writes == self.failing or (self.writes > self.failing and not frees_space):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    @classmethod
    def audit(cls, event, arguments):
        if (disk := cls.watching) and event in ("open", "os.mkdir", "os.rename", "os.remove", "os.truncate"):
            path = str(arguments[0])
            is_read = event == "open" and not arguments[2] & (os.O_WRONLY | os.O_RDWR)
            is_idle = path.endswith(".lock") or (event == "os.mkdir" and Path(path).is_dir())
            if path.startswith(disk.root) and not is_read and not is_idle:
                disk.write(frees_space=event not in ("open", "os.mkdir"))


@pytest.fixture(scope="session")
def _audited():
    sys.addaudithook(Disk.audit)


@pytest.fixture
def failing(_audited, monkeypatch):
    monkeypatch.setattr(os, "fsync", lambda file: Disk.watching and Disk.watching.write())

    @contextmanager
    def watch(*arguments):
        Disk.watching = Disk(*arguments)
        try:
            with suppress(Killed):
                yield Disk.watching
        finally:
            Disk.watching = None

    return watch


def before_lock(lab):
    lab.plan(RULE, number="F2")
    return ["lock", "F2", "main"]


def before_run(lab):
    lab.write("studies/F1/next.json", RESULT | {"extra": 1})
    return ["run", "F1", "main"]


def before_file(lab):
    add_study(lab, "F2")
    return ["file", "F2"]


def before_correct(lab):
    lab.paper(BODY + " More words.")
    return ["correct", "F1", "--type", "wording", "--reason", "Fuller."]


def before_merge(lab):
    git(start_git(lab), "checkout", "-b", "side")
    lab.ok("new", "Theirs")
    commit(lab)
    git(lab, "checkout", "main")
    lab.ok("new", "Ours")
    commit(lab)
    assert git(lab, "merge", "side", check=False).returncode
    return ["merge"]


def before_build(lab):
    lab.ok("build")
    reword(lab)
    return ["build"]


def before_first_build(lab):
    return ["build"]


WRITERS = [before_lock, before_run, before_file, before_correct, before_merge]


class Trial:
    """One command, from one starting state, held to what it does when nothing goes wrong."""

    def __init__(self, start, prepare):
        self.start, self.words = start, prepare(start)
        self.acknowledged = [line for line in lines(start) if "entries/" in line]
        (lab := self.fresh()).ok(*self.words)
        self.entries, self.site = len(lines(lab)), lab.files("site")

    def fresh(self):
        shutil.rmtree(root := self.start.root.with_name("trial"), ignore_errors=True)
        return self.start.copy(root)

    def check(self, lab, succeeded):
        command = self.words[0]
        if succeeded:
            assert len(lines(lab)) == self.entries
        # Until a merge is repeated, the ledger may still hold git's conflict.
        assert (said := lab("verify")).code == 0 or (command == "merge" and "`findings merge`" in said), said
        was_recorded = command in ("file", "correct") and len(lines(lab)) == self.entries
        assert (said := lab(*self.words)).code == was_recorded, said
        lab.ok("verify")
        assert lines(lab)[: len(self.acknowledged)] == self.acknowledged
        assert len(lines(lab)) == self.entries or command == "run"
        assert lab.files("site") == self.site


def fail_writes(trial, failing, is_kill, step):
    with failing((lab := trial.fresh()).root, sys.maxsize, False) as sound:
        lab.ok(*trial.words)
    assert sound.writes > 10
    for nth in range(sound.writes, 0, -step):
        lab, said = trial.fresh(), None
        with failing(lab.root, nth, is_kill):
            said = lab(*trial.words)
        assert said is None or said.code == 0 or "no space left" in said, said
        trial.check(lab, said is not None and said.code == 0)


@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize("prepare", [*WRITERS, before_build])
def test_a_fault_at_some_writes(filed, failing, prepare, fault):
    # Storing one file takes four or five steps, so an odd stride meets each of them in turn.
    step = 31 if prepare is before_build else 3 if fault == "kill" else 7
    fail_writes(Trial(filed, prepare), failing, fault == "kill", step)


@pytest.mark.slow
@pytest.mark.parametrize("fault", ["kill", "full disk"])
@pytest.mark.parametrize("prepare", [*WRITERS, before_build, before_first_build])
def test_a_fault_at_every_write(filed, failing, prepare, fault):
    fail_writes(Trial(filed, prepare), failing, fault == "kill", step=1)


@posix_only
def test_the_system_cuts_a_line_of_the_log_in_half(filed):
    import resource

    trial = Trial(filed, before_lock)
    lab, limit = trial.fresh(), len(filed.read("ledger/log.txt")) + 70
    done = subprocess.run(
        [*COMMAND, *trial.words],
        cwd=lab.root,
        capture_output=True,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (done.returncode, len(lines(lab)[-1])) == (1, 70), done.stderr
    assert b"Traceback" not in done.stderr
    trial.check(lab, succeeded=False)


@pytest.mark.slow
@posix_only
def test_two_hundred_kills_at_random_moments(filed, tmp_path):
    chance, trials, kills = random.Random(1), [], 0
    for prepare in (*WRITERS, before_build):
        trial = Trial(filed.copy(tmp_path / prepare.__name__ / "start"), prepare)
        lab, began = trial.fresh(), time.monotonic()
        subprocess.run([*COMMAND, *trial.words], cwd=lab.root, capture_output=True, check=True)
        trials.append((trial, time.monotonic() - began))
    while kills < 200:
        trial, seconds = chance.choice(trials)
        lab = trial.fresh()
        with subprocess.Popen([*COMMAND, *trial.words], cwd=lab.root, stdout=subprocess.PIPE) as process:
            # The first half of a command's time goes on imports.
            with suppress(subprocess.TimeoutExpired):
                process.wait(seconds * chance.uniform(0.5, 1))
            process.kill()
            process.communicate()  # Returns once a run's orphaned child has let go of the pipe.
        kills += process.returncode == -signal.SIGKILL
        trial.check(lab, process.returncode == 0)


APPENDER = """
import sys, findings
for n in range(10):
    file = f"studies/F1/results/r{sys.argv[1]}_{n}.json"
    open(file, "w").write('{"x": %d}' % n)
    print(findings.adopt("F1", f"r{sys.argv[1]}_{n}", file).run.entry)
print(findings.new("A study"))
"""


def test_eight_processes_append_at_once(filed):
    commands = ([sys.executable, "-c", APPENDER, str(n)] for n in range(8))
    processes = [subprocess.Popen(words, cwd=filed.root, stdout=subprocess.PIPE, text=True) for words in commands]
    said = [process.communicate()[0].split() for process in processes]
    assert [process.returncode for process in processes] == [0] * 8
    assert len({entry for *entries, _ in said for entry in entries} & set(ledger_of(filed).log)) == 80
    assert {number for *_, number in said} == {f"F{n}" for n in range(2, 10)}
    assert "93 entries" in filed.ok("verify")


# It spoils its output, and leaves a child of its own that ignores Ctrl-C.
SLEEPER = """
import os, signal, time
open("results/run.json", "w").write("half")
if os.fork() == 0:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    print("started", flush=True)
time.sleep(60)
"""


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_an_interrupted_run_is_listed_and_leaves_no_process(filed, name):
    result, script = filed.read("studies/F1/results/run.json"), filed.read("studies/F1/analysis/give.py")
    filed.write("studies/F1/analysis/give.py", SLEEPER)
    process = subprocess.Popen(
        [*COMMAND, "run", "F1", "main"],
        cwd=filed.root,
        stdout=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert b"started\n" in iter(process.stdout.readline, b"")
    filed.ok("new", "The ledger is free meanwhile")
    process.send_signal(getattr(signal, name))
    process.communicate(timeout=20)  # Any survivor would hold the pipe open.
    assert process.returncode == 130
    assert details(filed, "finish")["state"] == "interrupted"
    assert "interrupted" in filed.ok("log", "F1")
    assert filed.read("studies/F1/results/run.json") == result
    filed.write("studies/F1/analysis/give.py", script)
    filed.ok("verify")


def test_an_edited_result_fails_verify_unless_a_run_is_open(filed):
    filed.write("studies/F1/results/run.json", "{}")
    assert "run.json: error: this file differs" in filed.refused("verify")
    filed.ok("run", "F1", "main", "--start")
    assert "run.json: note: this file differs" in filed.ok("verify")
