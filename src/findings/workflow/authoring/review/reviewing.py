"""The review of one study: its choices and their undoing, and what a page has yet to learn of them."""

import threading
import time
import weakref
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial

from findings.base.files import sha256
from findings.base.problems import FindingsError, MistakeError, Problem, refusal
from findings.render.marked_text import PageBlock
from findings.workflow.authoring.answering import Insistence, checked_answer
from findings.workflow.authoring.review.paper import ReviewedPaper, ReviewStep
from findings.workflow.authoring.review.searching import Proposal, Searcher, SearchResult
from findings.workflow.authoring.review.survey import NumberRun, ReviewedNumber
from findings.workflow.authoring.saving import write_all
from findings.workspace.folder import Workspace

_LOG = "ledger/log.txt"
_LOOK_EVERY_SECONDS = 0.5
_MOST_UNDONE = 500


@dataclass
class ReviewNews:
    version: int
    reading: int
    """Counts the times that the files were changed from outside. A choice names the reading that it was made on."""
    title: str
    blocks: list[PageBlock[NumberRun]] | None
    """None if they have not changed."""
    numbers: list[ReviewedNumber]
    """Those that have changed."""
    errors: list[str]
    is_searching: bool
    search_failure: str
    steps: int


class Review:
    """Any thread may call it."""

    def __init__(self, searcher: Searcher, number: str) -> None:
        self.root = searcher.root
        self.number = (place := Workspace(self.root)).study(number).number
        self._cache = place.snapshot.cache
        self._news = threading.Condition()
        self._version = self._reading = self._asked = self._answered = self._first_useful = 0
        self._hashes: dict[str, str | None] = {}
        self._proposals: dict[str, Proposal] = {}
        self._search_failure = ""
        self._steps: deque[tuple[weakref.ref[ReviewedPaper], ReviewStep]] = deque(maxlen=_MOST_UNDONE)
        self._shown: dict[str, tuple[int, ReviewedNumber]] = {}
        self._blocks: tuple[int, list[PageBlock[NumberRun]]] = (0, [])
        self._searcher = searcher
        self._insistence = Insistence()
        with self._news:
            self._read_again()

    def news(self, since: int = -1, wait: float = 0) -> ReviewNews:
        """What has changed since a version, after waiting at most this many seconds for something to."""
        deadline = time.monotonic() + wait
        with self._news:
            self._notice_changes()
            while self._version == since and (left := deadline - time.monotonic()) > 0:
                if not self._news.wait(min(left, _LOOK_EVERY_SECONDS)):
                    self._notice_changes()
            return ReviewNews(
                self._version,
                self._reading,
                self._paper.title if self._paper else self.number,
                self._blocks[1] if self._blocks[0] > since else None,
                [number for version, number in self._shown.values() if version > since],
                list(map(str, self._paper.other_errors if self._paper else self._failure)),
                self._answered < self._asked,
                self._search_failure,
                len(self._steps),
            )

    def answer(self, reading: int, answers: Mapping[str, str]) -> list[str]:
        """Say what numbers are, by their keys: all of them, or none if one answer is refused."""

        def step(paper: ReviewedPaper) -> ReviewStep:
            checked = {}
            for key, said in answers.items():
                proposal = self._proposals.get(key)
                accused = proposal.offers[0].expression if proposal and proposal.state == "disagrees" else ""
                checked[key] = checked_answer(
                    paper.survey.analysis, paper.mention(key), said.strip(), accused, self._insistence
                )
            return paper.answering(checked)

        return self._choose(reading, step)

    def reject(self, reading: int, key: str, expressions: list[str]) -> list[str]:
        return self._choose(reading, lambda paper: paper.rejecting(key, expressions))

    def undo(self) -> list[str]:
        """Put back the bytes that the last choice replaced. Like a choice, it returns the keys of its numbers."""
        with self._news:
            self._notice_changes()
            if not self._steps:
                raise MistakeError("there is nothing to undo")
            made_on, step = self._steps[-1]
            if (paper := self._paper) and made_on() is paper:
                paper.perform(step.reversed, is_undoing=True)
                self._steps.pop()
                self._note_written(step.reversed)
            else:
                write_all(step.reversed.edits)
                self._steps.pop()
                self._read_again()
            return step.keys

    def _choose(self, reading: int, make: Callable[[ReviewedPaper], ReviewStep]) -> list[str]:
        with self._news:
            changed = self._notice_changes()
            if reading != self._reading or not self._paper:
                message = "the files were saved meanwhile, so nothing was written"
                raise refusal(changed[0] if changed else f"studies/{self.number}", message, "Look again, and choose.")
            step = make(self._paper)
            if step.edits:
                self._paper.perform(step)
                self._steps.append((weakref.ref(self._paper), step))
                self._note_written(step)
            return step.keys

    def _note_written(self, step: ReviewStep) -> None:
        self._hashes |= {edit.shown: None if edit.after is None else sha256(edit.after) for edit in step.edits}
        if step.answers:
            self._search()
        self._publish()

    def _notice_changes(self) -> list[str]:
        changed = [path for path, digest in self._hashes.items() if self._hash(path) != digest]
        if _LOG in changed:
            self._proposals = {}
        if changed:
            self._read_again()
        return changed

    def _read_again(self) -> None:
        self._reading += 1
        self._search()
        self._first_useful = self._asked
        self._read()
        self._publish()

    def _read(self) -> None:
        self._hashes = {_LOG: self._hash(_LOG)}
        self._paper: ReviewedPaper | None = None
        self._failure: list[Problem] = []
        place = Workspace(self.root)
        with place.snapshot.recording() as reads:
            try:
                self._paper = ReviewedPaper(place.study(self.number))
            except FindingsError as error:
                self._failure = list(error.problems)
        self._hashes |= place.snapshot.hashes_in(reads)

    def _search(self) -> None:
        self._asked += 1
        self._searcher.ask(self.number, partial(self._found, self._asked))

    def _found(self, ticket: int, result: SearchResult) -> None:
        with self._news:
            if ticket < self._first_useful:
                return
            self._proposals |= result.proposals
            self._answered, self._search_failure = ticket, result.failure
            # The search read the files afresh, so it shows whether they say what the choices were taken to mean.
            is_current = ticket == self._asked and not result.failure and not self._notice_changes()
            if is_current and self._paper and result.answers != self._paper.survey.answers:
                self._read()
            self._publish()

    def _publish(self) -> None:
        self._version += 1
        paper, shown = self._paper, {}
        for key, number in paper.survey.numbers.items() if paper else ():
            assert paper
            now = self._with_offers(number, paper.rejections.of.get(paper.survey.mentions[key], []))
            shown[key] = was if (was := self._shown.get(key)) and was[1] == now else (self._version, now)
        self._shown = shown
        if (blocks := paper.blocks if paper else []) != self._blocks[1]:
            self._blocks = (self._version, blocks)
        self._news.notify_all()

    def _with_offers(self, number: ReviewedNumber, rejected: list[str]) -> ReviewedNumber:
        if number.state != "open":
            return number
        proposal = self._proposals.get(number.key)
        if not proposal and self._answered < self._asked:
            return number
        proposal = proposal or Proposal("unsourced", [])
        if not rejected:
            return replace(number, state=proposal.state, offers=proposal.offers)
        offers = [replace(offer, is_rejected=offer.expression in rejected) for offer in proposal.offers]
        state = "rejected" if not offers or offers[0].is_rejected else proposal.state
        return replace(number, state=state, offers=sorted(offers, key=lambda offer: offer.is_rejected))

    def _hash(self, path: str) -> str | None:
        try:
            return self._cache.file_hash(self.root / path) if (self.root / path).is_file() else None
        except OSError:
            return None
