"""Leaving out the notes that an author has asked not to see. An error is never left out."""

from collections.abc import Iterable, Iterator
from itertools import product

from findings.base.problems import REFUSED, MistakeError, Problem, suggest
from findings.checks.catalogue import CODES
from findings.manuscript.model import Silence

_OF_NOTES = [name for name, code in CODES.items() if "note" in code.severities and name != REFUSED]


def require_notes(codes: list[str]) -> None:
    for code in codes or [""]:
        if code not in _OF_NOTES:
            why = f"{code} is an error, which cannot be silenced" if code in CODES else f"no note has the code {code!r}"
            raise MistakeError(why, "Mend what it finds." if code in CODES else suggest(code, _OF_NOTES), "bad-silence")


def silenced_in_place(problems: Iterable[Problem], silences: list[Silence]) -> Iterator[Problem]:
    asked = {
        place
        for silence in silences
        for place in product([silence.place.in_source()[0].shown], silence.codes, silence.lines)
    }
    for problem in problems:
        if problem.severity == "error" or (problem.path, problem.code, problem.line) not in asked:
            yield problem
    for silence in silences:
        try:
            require_notes(silence.codes)
        except MistakeError as mistake:
            yield silence.place.problem(mistake.code, mistake.message, mistake.hint)
