"""All that has been met so far while one paper becomes a document."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import field, replace
from typing import Protocol, TypeVar

from findings.base.deferred import dataclass
from findings.base.languages import with_decimal_comma
from findings.base.problems import REFUSED, FindingsError, MistakeError, Problem, Problems
from findings.checks.evaluation import Evaluated, Grounds
from findings.document.rows import Derived
from findings.evidence.values import Value
from findings.ledger.store import WithdrawnError
from findings.manuscript.model import Passage
from findings.manuscript.text import Range
from findings.record import nodes
from findings.record.document import Definition, Document
from findings.record.statements import Statement
from findings.record.work import Work
from findings.study.roots import Roots
from findings.study.verdicts import Verdicts

Checked = TypeVar("Checked")


class Library(Protocol):
    """What a paper draws on besides its own study. Each method raises a MistakeError for an unknown name."""

    def definition(self, name: str) -> Definition: ...

    def work(self, key: str) -> Work: ...

    def style_citations(self, style: str, document: Document) -> None:
        """Fill in how its citations and references are printed."""

    def figure(self, path: str) -> tuple[str, str | None]:
        """Its hash, and the name of the result that it is."""

    def study(self, number: str) -> str: ...

    def latest_version(self, number: str) -> str:
        """The entry of the version of another finding that is quoted."""


@dataclass
class Draft:
    grounds: Grounds
    library: Library
    closed: set[str] = field(default_factory=set)
    """The results that the author has closed, or that filing will keep so."""
    problems: Problems = field(default_factory=Problems)
    passages: list[Evaluated] = field(default_factory=list)
    claims: dict[str, nodes.Claim] = field(default_factory=dict)
    repeats: list[tuple[nodes.Claim, Range]] = field(default_factory=list)
    targets: dict[str, str] = field(default_factory=dict)
    """What a cross-reference to each id prints."""
    references: list[tuple[nodes.CrossReference, Range]] = field(default_factory=list)
    footnote_marks: list[tuple[nodes.FootnoteMark, str, Range]] = field(default_factory=list)
    footnotes: dict[str, tuple[nodes.Blocks, Range]] = field(default_factory=dict)
    terms: dict[str, Definition] = field(default_factory=dict)
    works: dict[str, Work] = field(default_factory=dict)
    placed_tables: set[str] = field(default_factory=set)
    shown: list[Value] = field(default_factory=list)
    """Every value of a result that is printed, as a number or as a label."""
    drawn: list[tuple[nodes.Number | nodes.Assertion, Derived]] = field(default_factory=list)
    """The marks whose expression or statement may name keys that the paper does not."""
    gaps: dict[Problem, str] = field(default_factory=dict)
    """Each note of numbers that have no source, with the words that it is about."""
    set_as: dict[Passage, nodes.Inlines] = field(default_factory=dict)
    """The very list that each passage became, in which a preview marks errors."""
    _stated: dict[int, tuple[object, list[Statement]]] = field(default_factory=dict)

    @property
    def roots(self) -> Roots:
        return self.grounds.roots

    @property
    def verdicts(self) -> Verdicts:
        return self.grounds.roots.verdicts

    def in_its_marks(self, stated: Statement) -> Statement:
        """A generated number, with the decimal mark of the paper's language."""
        if not self.grounds.conventions.decimal_comma:
            return stated
        return replace(stated, text=with_decimal_comma(stated.text), decimal_mark=",")

    def stating(self, node: Checked, *statements: Statement) -> Checked:
        """Remember what a number, an assertion or a guide says of the evidence."""
        self._stated[id(node)] = (node, list(statements))
        return node

    def stated_by(self, node: object) -> list[Statement]:
        return self._stated[id(node)][1]

    def error(self, place: Range, code: str, message: str, hint: str) -> None:
        self.problems.extend([place.problem(code, message, hint)])

    def report(self, place: Range, error: MistakeError | FindingsError, code: str) -> Problem:
        """`code` is for a problem that has none of its own."""
        found = Problems(located(error, place, code), code)
        self.problems.extend(found)
        return next(iter(found))

    @contextmanager
    def at(self, place: Range, code: str) -> Iterator[None]:
        try:
            yield
        except (MistakeError, FindingsError) as error:
            self.report(place, error, code)


def located(error: MistakeError | FindingsError, place: Range, code: str) -> tuple[Problem, ...]:
    if isinstance(error, WithdrawnError):
        hint = "Record the result again without what had to go, or take this out."
        return (place.problem(error.problems[0].code, "this rests on evidence that was withdrawn", hint),)
    if isinstance(error, MistakeError):
        return (place.problem(code if error.code == REFUSED else error.code, error.message, error.hint),)
    return error.problems


def fault(problem: Problem, shown: nodes.Inlines) -> nodes.Fault:
    """The words at fault, marked for a preview."""
    return nodes.Fault(f"{problem.message}. {problem.hint}", shown)
