"""Running a plan's command so that nothing of it outlives an interrupt."""

import json
import os
import platform
import re
import shlex
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from findings.base.patterns import lazy
from findings.base.problems import MistakeError
from findings.base.version import __version__
from findings.study.plan import Plan

SIGNING_KEY_VARIABLE = "FINDINGS_SIGNING_KEY"

_GRACE_SECONDS = 3
# Asked for their versions. Any other program might take --version for an order to start work.
_INTERPRETERS = lazy(r"python[\d.]*|Rscript|R|julia|node|snakemake|dvc|jupyter|make|octave")


# Its input ends when the process that holds the other end does.
_WATCHMAN = """
import os, signal, sys
if command := sys.stdin.read():
    os.killpg(int(command), signal.SIGKILL) if os.name == "posix" else os.system(f"taskkill /T /F /PID {command}")
"""


def parameters_json(plan: Plan) -> str:
    return json.dumps(plan.parameters, default=float)


def _environment() -> dict[str, str]:
    """A plan's code, which may be a stranger's, never sees the signing key."""
    return {name: value for name, value in os.environ.items() if name != SIGNING_KEY_VARIABLE}


def command_words(plan: Plan, folder: Path) -> list[str]:
    if not plan.command:
        raise MistakeError("this plan has no command", "Use `with findings.run(…)` in Python, or --start and --finish.")
    program, *arguments = shlex.split(plan.command)
    if not (found := shutil.which(folder / program if "/" in program else program)):
        raise MistakeError(
            f"the program {program} was not found", "Install it, or activate the environment that has it."
        )
    return [str(found), *arguments]


def tool_versions(words: list[str]) -> dict[str, str]:
    tools = {"findings": __version__, "system": f"{platform.system()} {platform.machine()}"}
    if words and _INTERPRETERS.fullmatch(name := Path(words[0]).name.removesuffix(".exe")):
        with suppress(OSError, subprocess.TimeoutExpired):
            said = subprocess.run(
                [words[0], "--version"], input=b"", capture_output=True, env=_environment(), timeout=20
            )
            if version := re.search(rb"\d+(\.\d+)+", said.stdout + said.stderr):
                tools[name] = version[0].decode()
    return tools


@contextmanager
def _termination_as_interrupt() -> Iterator[None]:
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if is_main and hasattr(signal, name)]
    # Under nohup the hang-up is ignored, and must stay so.
    before = {n: signal.signal(n, signal.default_int_handler) for n in numbers if signal.getsignal(n) == signal.SIG_DFL}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def execute(words: list[str], plan: Plan, folder: Path, imports: Sequence[Path] = ()) -> int:
    """Python looks in the folders of `imports` before it looks among what is installed."""
    environment = _environment() | {"FINDINGS_PARAMETERS": parameters_json(plan)}
    if imports:
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, [*map(str, imports), environment.get("PYTHONPATH")]))
    with _termination_as_interrupt(), _watchman() as watch:
        child = subprocess.Popen(words, cwd=folder, env=environment, stdin=subprocess.DEVNULL, start_new_session=True)
        try:
            watch(child.pid)
            return child.wait()
        except BaseException:
            _stop(child)
            raise


@contextmanager
def _watchman() -> Iterator[Callable[[int], object]]:
    """A process that stops the command if this one is killed outright, and so can no longer record it."""
    words = [sys.executable, "-I", "-S", "-c", _WATCHMAN]
    watchman = subprocess.Popen(words, stdin=subprocess.PIPE, bufsize=0, start_new_session=True, env=_environment())
    pipe = watchman.stdin
    assert pipe
    try:
        yield lambda command: pipe.write(str(command).encode())
    finally:
        watchman.kill()
        watchman.communicate()


def _stop(child: "subprocess.Popen[bytes]") -> None:
    if os.name != "posix":
        subprocess.run(["taskkill", "/T", "/F", "/PID", str(child.pid)], capture_output=True)
        return
    try:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(child.pid, signal.SIGINT)
            child.wait(_GRACE_SECONDS)
    finally:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(child.pid, signal.SIGKILL)
        child.wait()
