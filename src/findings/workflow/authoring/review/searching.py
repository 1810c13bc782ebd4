"""Looking for candidates in another process, since that takes seconds and no choice may wait for it."""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass, field
from pathlib import Path

from findings.base.problems import FindingsError
from findings.base.stored import from_json, to_json
from findings.matching.leads import State
from findings.workflow.authoring.proposing import proposals_for
from findings.workflow.authoring.review.offers import Offer, offer_of
from findings.workflow.authoring.review.survey import Survey
from findings.workflow.authoring.telling import Telling
from findings.workspace.folder import Workspace


@dataclass
class Proposal:
    state: State
    offers: list[Offer]


@dataclass
class SearchResult:
    proposals: dict[str, Proposal] = field(default_factory=dict)
    answers: dict[str, str] = field(default_factory=dict)
    """What the files said when they were read for this search."""
    failure: str = ""


def search(root: Path, number: str) -> SearchResult:
    try:
        analysis, matches = proposals_for(study := Workspace(root).study(number))
    except FindingsError as error:
        return SearchResult(failure=" ".join(f"{found.message}. {found.hint}" for found in error.problems))
    survey, evidence = Survey(analysis), analysis.roots.verdicts.evidence
    result, telling = SearchResult(answers=survey.answers), Telling(study, analysis)
    for found in matches:
        offers = [offer_of(evidence, each.expression, each.value, each.files, each.reason) for each in found.candidates]
        for offer in offers:
            offer.reason = "; ".join(filter(None, [offer.reason, telling.warning(offer.expression)]))
        result.proposals[survey.keys[found.mention]] = Proposal(found.state, offers)
    return result


class Searcher:
    """One process, started when it is first needed, that searches one study after another."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self._turn = threading.Condition()
        self._waiting: dict[str, Callable[[SearchResult], None]] = {}
        self._is_closed = False
        self._process: subprocess.Popen[bytes] | None = None
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def ask(self, number: str, on_result: Callable[[SearchResult], None]) -> None:
        """This takes the place of any request for the study that has not been begun."""
        with self._turn:
            self._waiting[number] = on_result
            self._turn.notify()

    def close(self) -> None:
        with self._turn:
            self._is_closed = True
            self._turn.notify()
            if self._process:
                self._process.kill()
        self._thread.join()
        self._end_process()

    def _work(self) -> None:
        while True:
            with self._turn:
                self._turn.wait_for(lambda: self._waiting or self._is_closed)
                if self._is_closed:
                    return
                on_result = self._waiting.pop(number := next(iter(self._waiting)))
                self._process = process = self._process or self._new_process()
            if line := _exchange(process, number):
                on_result(from_json(SearchResult, line, "the search"))
            else:
                self._end_process()
                on_result(SearchResult(failure="the search was stopped. It starts again with the next choice."))

    def _new_process(self) -> "subprocess.Popen[bytes]":
        # Without -P, a script in the current folder could stand in for a module.
        command = [sys.executable, "-P", "-m", __name__, str(self.root)]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def _end_process(self) -> None:
        with self._turn:
            process, self._process = self._process, None
        if process:
            process.communicate()


def _exchange(process: "subprocess.Popen[bytes]", number: str) -> bytes:
    """Nothing, if the process has ended."""
    assert process.stdin
    assert process.stdout
    with suppress(OSError):
        os.write(process.stdin.fileno(), f"{number}\n".encode())
    line = process.stdout.readline()
    return line if line.endswith(b"\n") else b""


def _answer_requests(root: Path) -> None:
    # Ctrl-C is for the server, which ends this process itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(os, "nice"):
        os.nice(5)
    for line in sys.stdin:
        with redirect_stdout(sys.stderr):
            result = search(root, line.strip())
        sys.stdout.buffer.write(to_json(result))
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    _answer_requests(Path(sys.argv[1]))
