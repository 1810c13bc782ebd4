"""All that is known, and all that has been met so far, while one paper is checked."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from findings.base.problems import FindingsError, MistakeError, Problems, refusal
from findings.base.yaml import KeyPath, Loaded
from findings.evidence.printed import Printed, in_digits
from findings.evidence.values import Lazy, Value
from findings.ledger.store import WithdrawnError
from findings.paper.source import Edit, Place, Region, Source
from findings.record import nodes
from findings.record.document import Definition, Pin
from findings.record.work import Work
from findings.study.verdicts import Verdicts


class Library(Protocol):
    """What a paper draws on besides its own study. Each method raises a MistakeError for an unknown name."""

    def definition(self, name: str) -> Definition: ...
    def work(self, key: str) -> Work: ...
    def figure(self, path: str) -> tuple[str, str | None]:
        """Its hash, and the name of the result that it is."""

    def study(self, number: str) -> str: ...
    def quote(self, number: str) -> tuple[Pin, Value]: ...


@dataclass
class Fix:
    place: Place
    before: str
    after: str
    sentence: str
    is_placeholder: bool

    @property
    def edit(self) -> Edit | None:
        return self.place.replaced(self.after)


@dataclass
class Unbound:
    """A typed number with no source, and the words that may say what it is."""

    place: Place
    printed: Printed
    before: str
    after: str
    headings: list[str]
    """The row and column heads of a cell; else nothing."""
    section: str


@dataclass
class Yaml:
    """YAML inside the paper, and where its text starts."""

    loaded: Loaded
    source: Source
    offset: int
    end: int
    verbatim: bool = True
    """False inside a list or a quotation, whose markers shift the offsets."""

    def region(self, *path: str | int) -> Region:
        line, start, end = self.loaded.place(self._as_written(path))
        if self.verbatim:
            return Region(self.source, self.offset + start, self.offset + end, in_yaml=True)
        return Region(self.source, self.source.line_starts[line - 1], self.end, in_yaml=True)

    def line(self, *path: str | int) -> int:
        return self.loaded.line(*self._as_written(path))

    def _as_written(self, path: KeyPath) -> KeyPath:
        return path if path in self.loaded.places else self._spellings.get(path, path)

    @cached_property
    def _spellings(self) -> dict[KeyPath, KeyPath]:
        def tidy(part: str | int) -> str | int:
            return re.sub("[ -]", "_", part.lower()) if isinstance(part, str) else part

        return {tuple(map(tidy, path)): path for path in self.loaded.places}


@dataclass
class Scope:
    source: Source
    library: Library
    verdicts: Verdicts
    roots: Lazy
    problems: Problems
    given: dict[str, str] = field(default_factory=dict)
    section: str = ""
    claims: dict[str, nodes.Claim] = field(default_factory=dict)
    repeats: list[tuple[nodes.Claim, Place]] = field(default_factory=list)
    targets: dict[str, str] = field(default_factory=dict)
    """What a cross-reference to each id prints."""
    references: list[tuple[nodes.CrossReference, Place]] = field(default_factory=list)
    footnote_marks: list[tuple[nodes.FootnoteMark, str, Place]] = field(default_factory=list)
    footnotes: dict[str, nodes.Blocks] = field(default_factory=dict)
    terms: dict[str, Definition] = field(default_factory=dict)
    works: dict[str, Work] = field(default_factory=dict)
    fixes: list[Fix] = field(default_factory=list)
    unbound: list[Unbound] = field(default_factory=list)
    placed_tables: set[str] = field(default_factory=set)

    def error(self, place: Place | int, message: str, hint: str) -> None:
        self.problems.error(self.source.shown, message, hint, place if isinstance(place, int) else place.line)

    def note(self, place: Place | int, message: str, hint: str) -> None:
        self.problems.note(self.source.shown, message, hint, place if isinstance(place, int) else place.line)

    def fault(self, place: Place | int, error: MistakeError | FindingsError, shown: nodes.Inlines) -> nodes.Fault:
        """Record a problem, and mark the words at fault for a draft."""
        if isinstance(error, WithdrawnError):
            error = MistakeError(
                "this rests on evidence that was withdrawn",
                "Record the result again without what had to go, or take this out.",
            )
        if isinstance(error, MistakeError):
            self.error(place, error.message, error.hint)
            return nodes.Fault(f"{error.message}. {error.hint}", shown)
        self.problems.extend(error.problems)
        return nodes.Fault(error.problems[0].message, shown)

    @contextmanager
    def at(self, place: Place | int) -> Iterator[None]:
        try:
            yield
        except (MistakeError, FindingsError) as error:
            self.fault(place, error, [])

    @contextmanager
    def raising_at(self, line: int) -> Iterator[None]:
        try:
            yield
        except MistakeError as mistake:
            raise refusal(self.source.shown, mistake.message, mistake.hint, line) from None

    def origin(self, value: Value) -> nodes.Origin:
        plans = self.verdicts.evidence.plans
        return "plan" if all(source in plans for source in value.sources) else "result"

    @cached_property
    def _given_patterns(self) -> list[tuple[re.Pattern[str], str]]:
        def pattern(key: str) -> re.Pattern[str]:
            words = (re.escape(word).replace("−", "[-−]") for word in re.split(r"(?<=\w)-|\s+", key.strip()))
            return re.compile(r"(?<![\w.,−])" + r"[\s-]?".join(words) + r"(?![\w%]|[.,]\d| %| per ?cent)")

        return [(pattern(key), self.given[key]) for key in sorted(self.given, key=len, reverse=True)]

    def given_as(self, text: str, printed: Printed) -> str | None:
        """What the author declared this number to be, if the words around it are a `given`."""
        start = printed.start + len(printed.before)
        for pattern, meaning in self._given_patterns:
            for match in pattern.finditer(text, max(0, start - 80), printed.end + 80):
                if match.start() <= start and match.end() >= printed.end - len(printed.after):
                    return meaning
        return None

    def is_given(self, size: object) -> bool:
        return any(printed.value == size for key in self.given for printed in in_digits(key))
