"""A paper's source to one checked document, with every problem found on the way."""

import re
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Literal, get_args

from findings.base.forms import validate
from findings.base.problems import MistakeError, Problems, suggest
from findings.base.yaml import front_matter
from findings.document import plan_tables
from findings.document.front import FrontMatter
from findings.evidence.expressions import evaluate
from findings.evidence.printed import in_digits
from findings.evidence.values import Lazy, Value
from findings.ledger.entry import NUMBER_PATTERN
from findings.paper.blocks import Body
from findings.paper.inlines import Passage
from findings.paper.scope import Library, Scope, Yaml
from findings.paper.source import Source
from findings.record import nodes
from findings.record.document import Dataset, Document, Enumeration, Pin, Reference, Statement, Treatment
from findings.record.nodes import Inlines, find
from findings.record.words import listed
from findings.study.outcome import reasons_not_held
from findings.study.verdicts import Verdicts

RULES = 1
"""Raise this when a change could refuse, or read differently, a paper that passed before."""

MAX_PAPER_BYTES = 5_000_000
_MAX_VALUE_DEPTH = 10
_CONTROL = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f\u202a-\u202e\u2066-\u2069]")


@dataclass
class Checked:
    document: Document
    scope: Scope


class Roots(Lazy):
    """The names that expressions can start from: results, plans, `values` and other findings."""

    def __init__(self, verdicts: Verdicts, values: dict[str, str], library: Library) -> None:
        super().__init__({name: partial(self._value, name) for name in values} | verdicts.makers())
        self.expressions = values
        self.library = library
        self.pins: dict[str, Pin] = {}
        self._open: list[str] = []

    def __contains__(self, name: object) -> bool:
        if name not in self.makers and re.fullmatch(NUMBER_PATTERN, number := str(name)):
            self.pins[number], root = self.library.quote(number)
            self.makers[number] = lambda: root
        return name in self.makers

    def _value(self, name: str) -> Value:
        if name in self._open or len(self._open) > _MAX_VALUE_DEPTH:
            raise MistakeError(f"the value {name} is defined through itself, or through too many others", "Shorten it.")
        self._open.append(name)
        try:
            return evaluate(self.expressions[name], self)
        finally:
            self._open.pop()


def read_front_matter(source: Source) -> tuple[FrontMatter, Yaml, int]:
    loaded, start, body = front_matter(source.text, source.shown, "title: …")
    return validate(FrontMatter, loaded), Yaml(loaded, source, start, body), body


def check_paper(source: Source, verdicts: Verdicts, library: Library, problems: Problems) -> Checked:
    front, yaml, body_start = read_front_matter(source)
    roots = Roots(verdicts, front.values, library)
    scope = Scope(source, library, verdicts, roots, problems, front.given)
    for match in _CONTROL.finditer(source.text):
        scope.error(source.line_at(match.start()), f"there is a control character, U+{ord(match[0]):04X}", "Delete it.")
    for offset in source.unclosed:
        line = source.written.count("\n", 0, offset) + 1
        scope.error(line, "this comment is never closed, so it would be published", "End it with -->.")
    _check_declarations(scope, front, yaml)
    document = _front_to_document(scope, front, yaml)
    document.body = Body(scope, body_start).blocks()
    notes = {key: _text(scope, yaml, read.note, "reading", key, "note") for key, read in front.reading.items()}
    _resolve(scope, document)
    _add_evidence(scope, document)
    document.pins = dict(sorted(roots.pins.items()))
    document.terms = list(scope.terms.values())
    for key in dict.fromkeys(key for mark in find([document.prose, notes], nodes.Citation) for key in mark.keys):
        depth = front.reading[key].depth if key in front.reading else "unrecorded"
        document.references.append(Reference(scope.works[key], depth, notes.get(key, [])))
    for key in front.reading.keys() - scope.works.keys():
        scope.error(yaml.line("reading", key), f"the paper does not cite {key}", suggest(key, scope.works, "Cite it."))
    _check_status(scope, front, yaml, document)
    return Checked(document, scope)


def _text(scope: Scope, yaml: Yaml, markdown: str, *path: str | int) -> Inlines:
    return Passage(scope, yaml.region(*path)).of_text(markdown) if markdown else []


def _check_declarations(scope: Scope, front: FrontMatter, yaml: Yaml) -> None:
    evidence = scope.verdicts.evidence
    for name in front.values:
        with scope.at(yaml.line("values", name)):
            if name in evidence.plans or name in evidence.results:
                raise MistakeError(f"{name} already names a plan or a result", "Give this value another name.")
            scope.roots[name]
    for key, meaning in front.given.items():
        if not in_digits(key) or not meaning:
            hint = 'Write the number as the paper has it, then what it is: "60 s": window length.'
            scope.error(yaml.line("given", key), f"{key} does not declare a number", hint)


def _front_to_document(scope: Scope, front: FrontMatter, yaml: Yaml) -> Document:
    text = partial(_text, scope, yaml)
    document = Document(text(front.title, "title"), text(front.summary, "summary"), front.authors, front.fields)
    document.tier, document.rung, document.outcome = front.tier, front.rung, front.outcome
    document.values = front.values
    document.statements = {key: text(said, key) for key in get_args(Statement) if (said := getattr(front, key))}
    for key in get_args(Enumeration):
        if items := getattr(front, key):
            document.enumerations[key] = [text(item, key, at) for at, item in enumerate(items)]
    for at, data in enumerate(front.data):
        document.datasets.append(Dataset(text(data.name, "data", at, "name"), data.url, data.licence))
    for at, treats in enumerate(front.treats):
        with scope.at(yaml.line("treats", at)):
            number = treats.finding.upper().removeprefix("@")
            if (study := scope.library.study(number)) == scope.verdicts.evidence.timeline.study:
                raise MistakeError("a finding cannot treat itself", "Record a change with `findings correct`.")
            document.treats.append(Treatment(study, number, treats.standing, text(treats.scope, "treats", at, "scope")))
    return document


def _resolve(scope: Scope, document: Document) -> None:
    """Fill in what could be named before it was defined."""
    for reference, place in scope.references:
        target = reference.target if reference.target in scope.targets else f"sec-{reference.target}"
        if target not in scope.targets:
            hint = suggest(reference.target, scope.targets, f"Add {{#{reference.target}}} to what it points at.")
            scope.error(place, f"nothing in the paper has the id {reference.target}", hint)
        reference.children = reference.children or [scope.targets.get(target, f"@{reference.target}")]
        reference.target = target if target in scope.targets else ""
    labels: dict[str, int] = {}
    for mark, label, place in scope.footnote_marks:
        if label not in scope.footnotes:
            scope.error(place, f"the footnote [^{label}] is never written", f"Add a line [^{label}]: its text.")
        mark.number = labels.setdefault(label, len(labels) + 1)
    document.footnotes = [scope.footnotes.get(label, []) for label in labels]
    for label in scope.footnotes.keys() - labels.keys():
        line = scope.source.line_at(scope.source.text.find(f"[^{label}]:"))
        scope.error(line, f"nothing refers to the footnote [^{label}]", f"Put [^{label}] in the text, or delete it.")
    for repeat, place in scope.repeats:
        if claim := scope.claims.get(repeat.id):
            repeat.children, repeat.basis = deepcopy(claim.sentence), claim.basis
        else:
            hint = suggest(repeat.id, scope.claims, f"Write [its sentence]{{claim {repeat.id}}} once.")
            scope.error(place, f"the claim {repeat.id} is never worded", hint)


def _add_evidence(scope: Scope, document: Document) -> None:
    verdicts = scope.verdicts
    scope.problems.extend(verdicts.problems)
    document.plans = [locked.record for locked in verdicts.evidence.plans.values()]
    document.runs, document.verdicts, document.forecasts = verdicts.evidence.runs, verdicts.counted, verdicts.forecasts
    plans: dict[Literal["verdicts", "forecasts"], set[str]] = {
        "verdicts": {verdict.plan for verdict in document.verdicts},
        "forecasts": {forecast.plan for forecast in document.forecasts},
    }
    for kind, names in plans.items():
        # The body may place these tables, but cannot leave a plan's rows out.
        if kind not in scope.placed_tables and any(f"{kind} {name}" not in scope.placed_tables for name in names):
            document.tables[kind] = plan_tables.build(scope, kind)


def _check_status(scope: Scope, front: FrontMatter, yaml: Yaml, document: Document) -> None:
    if front.outcome == "held":
        spans = [span for kind in (nodes.Number, nodes.Assertion) for span in find(document.prose, kind)]
        tabled = {id(span) for span in find(document.tables, nodes.Number)}
        used = {source for span in spans if id(span) not in tabled for source in span.sources}  # type: ignore[attr-defined]
        if reasons := list(reasons_not_held(scope.verdicts, used)):
            hint = "Give another outcome and a `bound`, or run a new plan that `answers` or `repairs` the old one."
            scope.error(yaml.line("outcome"), f"the outcome cannot be held: {listed(reasons)}", hint)
    elif front.outcome not in (None, "pending") and not front.bound:
        scope.error(
            yaml.line("outcome"), f"the outcome {front.outcome} needs a bound", "Add `bound:` what is ruled out."
        )
    has_rule = any(locked.plan.verdicts or locked.withdrawn for locked in scope.verdicts.evidence.plans.values())
    if front.rung in ("hypothesis", "thesis") and not has_rule:
        hint = "Lock a plan with a verdict, or make the rung lead."
        scope.error(yaml.line("rung"), f"the rung {front.rung} needs a locked plan with a rule", hint)
    if front.rung == "thesis" and not front.rival:
        hint = "Add `rival:` the other reading, and the observation that beat it."
        scope.error(yaml.line("rung"), "the rung thesis needs a named rival", hint)
