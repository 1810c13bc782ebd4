"""The one way to read a workspace's files, and so the key of everything that is remembered about them.

- An `observed` function asks a question of the files or of the ledger. It is answered once, failures too.
- A `remembered` function's value is cached with the questions that it asked, and is used again only while every one
  of them has the same answer. So no dependency is listed by hand.
- A remembered function is given only its subject and plain values. What it needs, it reads through those.
"""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, wraps
from importlib import import_module
from pathlib import Path
from typing import Any, ClassVar, Concatenate, ParamSpec, TypeVar

from findings.base.cache import Cache, fingerprint, installation
from findings.base.files import MAX_TEXT_BYTES, decode, files_under, inside, read_limited, sha256
from findings.base.problems import FindingsError, MistakeError

P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S", bound="Subject")
Reads = dict[tuple[Any, ...], str]
"""The digest of each answer, by its subject's role, its question and that question's arguments."""

_QUESTIONS: dict[str, Callable[..., Any]] = {}


class Subject:
    """What questions are asked of: the files, the workspace or the ledger."""

    role: ClassVar[str]

    def __init__(self, snapshot: "Snapshot") -> None:
        self.snapshot = snapshot
        self.answers: dict[tuple[Any, ...], _Answer] = {}
        snapshot.subjects[self.role] = self


class _Answer:
    def __init__(self, subject: Subject, question: str, arguments: tuple[Any, ...]) -> None:
        self.value: Any = None
        self.error: Exception | None = None
        # Only this answer is depended on, and not all that was read to find it.
        outer, subject.snapshot.reads = subject.snapshot.reads, None
        try:
            self.value = _QUESTIONS[question](subject, *arguments)
        except (FindingsError, MistakeError, OSError) as error:
            self.error = error
        finally:
            subject.snapshot.reads = outer

    @cached_property
    def digest(self) -> str:
        if isinstance(self.value, bytes):
            return sha256(self.value)
        return fingerprint(self.error, sorted(self.value) if isinstance(self.value, frozenset) else self.value)


def _answer(subject: Subject, question: str, arguments: tuple[Any, ...]) -> _Answer:
    if (answer := subject.answers.get((question, arguments))) is None:
        answer = subject.answers[question, arguments] = _Answer(subject, question, arguments)
    return answer


def observed(function: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], T]:
    """Its arguments are text, numbers or None, and its answer must not be changed by those who ask."""
    _QUESTIONS[question := f"{function.__module__}:{function.__qualname__}"] = function

    @wraps(function)
    def ask(subject: S, /, *arguments: P.args, **_: P.kwargs) -> T:
        answer = _answer(subject, question, arguments)
        if (reads := subject.snapshot.reads) is not None:
            reads[subject.role, question, *arguments] = answer.digest
        if answer.error:
            raise answer.error
        return answer.value  # type: ignore[no-any-return]

    return ask


def remembered(function: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], T]:
    """Its value is anything in JSON but null. One value is kept for each first argument."""

    @wraps(function)
    def recall(subject: S, /, *arguments: P.args, **keywords: P.kwargs) -> T:
        snapshot, slot = subject.snapshot, f"{function.__module__}:{function.__qualname__} {arguments[:1]}"
        given = [sha256(item) if isinstance(item, bytes) else item for item in (*arguments, keywords)]
        value: T | None = snapshot.recall(slot, given)
        if value is None:
            with snapshot.recording() as reads:
                value = function(subject, *arguments, **keywords)
            snapshot.keep(slot, given, reads, value)
        return value

    return recall


class Snapshot(Subject):
    """The files under a folder as they were when each was first read. Paths are from that folder."""

    role = "files"

    def __init__(self, root: Path, cache: Cache | None = None) -> None:
        self.root = root
        self.cache = cache or Cache()
        self.subjects: dict[str, Subject] = {}
        self.reads: Reads | None = None
        super().__init__(self)

    @observed
    def content(self, path: str, limit: int) -> bytes:
        return read_limited(self.root / path, path, limit)

    def read(self, path: str, limit: int = MAX_TEXT_BYTES) -> bytes:
        """A file that may be published, and so must lie in the workspace."""
        self.require_inside("", path)
        return self.content(path, limit)

    def text(self, path: str, limit: int = MAX_TEXT_BYTES) -> str:
        return decode(self.read(path, limit), path)

    @observed
    def require_inside(self, folder: str, path: str) -> None:
        inside(self.root, self.root / folder, path)

    @observed
    def exists(self, path: str) -> bool:
        return os.path.isfile(self.root / path)  # noqa: PTH113 - false, and no error, for any path that cannot be

    @observed
    def hash(self, path: str) -> str | None:
        return self.cache.file_hash(self.root / path) if self.exists(path) else None

    @observed
    def listing(self, folder: str, listed: str) -> list[str]:
        return list(files_under(self.root / folder, listed))

    def files_in(self, reads: Reads) -> list[str]:
        """The paths of the files that were read, or looked for, in a recording."""
        asked = {f"{__name__}:Snapshot.{question}" for question in ("content", "exists")}
        return list(dict.fromkeys(read[2] for read in reads if read[1] in asked))

    def hashes_in(self, reads: Reads) -> dict[str, str | None]:
        """The hash of each file as it was read in a recording; None for one that was looked for and is missing."""
        found: dict[str, str | None] = {}
        for (_, question, *given), digest in reads.items():
            if question == f"{__name__}:Snapshot.content":
                is_read = not _answer(self, question, tuple(given)).error
                found[given[0]] = digest if is_read else self.hash(given[0])
            elif question == f"{__name__}:Snapshot.exists" and not self.exists(given[0]):
                found[given[0]] = None
        return found

    def forget(self) -> None:
        """Read everything afresh from now on, as is needed after a write."""
        for subject in self.subjects.values():
            subject.answers.clear()

    @contextmanager
    def recording(self) -> Iterator[Reads]:
        outer, reads = self.reads, Reads()
        self.reads = reads
        try:
            yield reads
        finally:
            self.reads = outer
            if outer is not None:
                outer |= reads

    def keep(self, slot: str, arguments: object, reads: Reads, value: object) -> None:
        self.cache.put(slot, fingerprint(installation(), arguments), [list(reads.items()), value])

    def recall(self, slot: str, arguments: object) -> Any:
        """What was kept for these arguments, if all that it read is still the same; else None."""
        if not self.cache.folder or not (kept := self.cache.get(slot, fingerprint(installation(), arguments))):
            return None
        # In the order in which they were read, so that nothing is asked which only an outdated answer led to.
        for (role, question, *given), digest in kept[0]:
            if question not in _QUESTIONS and question.startswith("findings."):
                import_module(question.partition(":")[0])
            if role not in self.subjects or _answer(self.subjects[role], question, tuple(given)).digest != digest:
                return None
        if self.reads is not None:
            self.reads |= {tuple(read): digest for read, digest in kept[0]}
        return kept[1]
