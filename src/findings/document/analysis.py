"""A native paper's source to its document, its statements, its mentions and every problem found on the way.

Nothing here reads a file or writes one: all that it knows comes through its arguments.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Literal

from findings.base.comments import without_comments
from findings.base.deferred import dataclass
from findings.base.forms import validate
from findings.base.problems import FindingsError, MistakeError, Problem, Problems, suggest
from findings.checks.catalogue import OF_PAPERS
from findings.checks.evaluation import Grounds
from findings.checks.silencing import silenced_in_place
from findings.checks.standing import Claimed, Said
from findings.checks.statistics.catalogue import contradictions_in_study
from findings.document.blocks import Body
from findings.document.draft import Draft, Library
from findings.document.front import FrontMatter
from findings.document.head import check_assessments, front_text, front_to_document, sources_in
from findings.document.private_keys import PublicWords, hide_keys
from findings.evidence.printed import in_digits
from findings.evidence.values import Value
from findings.kernel.marks import marks_of, verdict_statements
from findings.manuscript.bindings import Given
from findings.manuscript.conventions import Conventions
from findings.manuscript.markdown.reader import Native, read_native
from findings.manuscript.mentions import Mention
from findings.manuscript.text import Source
from findings.manuscript.yaml_text import Yaml
from findings.record import nodes
from findings.record.document import Document, Reference
from findings.record.nodes import find
from findings.record.statements import Statement, Statements
from findings.study.roots import Roots
from findings.study.verdicts import Verdicts

if TYPE_CHECKING:
    from findings.document.tracked.tracking import Tracking

MAX_PAPER_BYTES = 5_000_000


@dataclass
class Analysis:
    paper: Native
    front: FrontMatter
    document: Document
    problems: list[Problem]
    """Those with a `fix` are the edits that would mend the paper."""
    published: str
    """The source as it is stored with a version."""
    words: PublicWords
    tracking: "Tracking | None"
    draft: Draft

    @property
    def shown(self) -> list[Value]:
        return self.draft.shown

    @property
    def source(self) -> Source:
        return self.paper.manuscript.sources[0]

    @property
    def roots(self) -> Roots:
        return self.draft.roots

    @property
    def mentions(self) -> list[Mention]:
        return list(dict.fromkeys(mention for passage in self.draft.passages for mention in passage.mentions))

    @property
    def unbound(self) -> list[Mention]:
        return list(dict.fromkeys(mention for passage in self.draft.passages for mention in passage.unbound))

    @property
    def checked(self) -> list[Mention]:
        return [bound.mention for passage in self.draft.passages for bound in passage.numbers if bound.agrees]

    def stated_by(self, number: nodes.Number) -> list[Statement]:
        return self.draft.stated_by(number)

    @property
    def statements(self) -> Statements:
        stated = [statement for mark in marks_of(self.document) for statement in self.draft.stated_by(mark)]
        return Statements(self.document.named_results, stated + verdict_statements(self.document))


def analyse(
    source: Source,
    verdicts: Verdicts,
    library: Library,
    conventions: Conventions,
    track: "Callable[[str], Tracking] | None" = None,
    closed: Iterable[str] = (),
) -> Analysis:
    """`track` reads the manuscript that the front matter names. `closed` are results that are known to stay so."""
    paper = read_native(source)
    yaml, front = paper.front, validate(FrontMatter, paper.front.loaded)
    draft = Draft(
        Grounds(Roots(verdicts, front.values, library.latest_version), Given(front.given), conventions), library
    )
    draft.grounds.shows_unsourced = front.unsourced == "show"
    results = verdicts.evidence.results.values()
    said_closed = {*front.closed, *(output.name for output in results if output.access == "closed")}
    draft.closed = said_closed.difference(front.open).union(closed)
    draft.problems.extend(paper.manuscript.problems)
    _check_declarations(draft, front, yaml)
    document = front_to_document(draft, front, yaml)
    tracking = _tracking(paper, front, track)
    if tracking:
        _add_manuscript(draft, document, tracking)
    else:
        document.body = Body(draft).blocks(paper.manuscript.blocks)
    notes = {key: front_text(draft, yaml, read.note, "reading", key, "note") for key, read in front.reading.items()}
    draft.problems.extend(contradictions_in_study((tracking or paper).manuscript, draft.passages))
    _resolve(draft, document)
    _add_evidence(draft, document)
    document.names, document.decimal_comma = sorted(conventions.used), conventions.decimal_comma
    document.pins = dict(sorted(draft.roots.pins.items()))
    document.terms = list(draft.terms.values())
    for key in dict.fromkeys(key for mark in find([document.prose, notes], nodes.Citation) for key in mark.keys):
        depth = front.reading[key].depth if key in front.reading else "unrecorded"
        document.references.append(Reference(draft.works[key], depth, notes.get(key, [])))
    with draft.at(yaml.range("citation_style"), "bad-citation"):
        library.style_citations(front.citation_style, document)
    for key in front.reading.keys() - draft.works.keys():
        hint = suggest(key, draft.works, "Cite it.")
        draft.error(yaml.range("reading", key), "bad-citation", f"the paper does not cite {key}", hint)
    _check_standing(draft, front, yaml, document)
    check_assessments(draft, yaml, document)
    silences = paper.manuscript.silences + (tracking.manuscript.silences if tracking else [])
    problems = silenced_in_place(draft.problems, silences)
    published = without_comments(source.value)
    hide_keys(draft, words := PublicWords(draft, published))
    found = list(Problems(with_columns(source, problems)))
    return Analysis(paper, front, document, found, published, words, tracking, draft)


def _tracking(paper: Native, front: FrontMatter, track: "Callable[[str], Tracking] | None") -> "Tracking | None":
    def refuse(key: str, message: str, hint: str) -> FindingsError:
        return FindingsError(paper.front.range(key).problem("invalid-key", message, hint))

    if not front.manuscript or not track:
        if not front.title:
            raise refuse("title", "title is missing", "Add it, or name a `manuscript` that has one.")
        if front.pdf:
            raise refuse("pdf", "pdf is for a tracked manuscript", "Name its source under `manuscript`.")
        return None
    if paper.manuscript.blocks:
        hint = "Delete it, or move it into a key such as `meaning`."
        raise refuse("manuscript", "this paper tracks a manuscript, so its own text would not be published", hint)
    try:
        return track(front.manuscript)
    except MistakeError as mistake:
        raise refuse("manuscript", mistake.message, mistake.hint) from None


def _add_manuscript(draft: Draft, document: Document, tracking: "Tracking") -> None:
    from findings.document.tracked.excerpts import Excerpts

    draft.grounds.can_rewrite = tracking.can_rewrite
    draft.problems.extend([*tracking.manuscript.problems, *tracking.placement.problems])
    excerpts = Excerpts(draft, tracking)
    document.manuscript, document.authors = tracking.path, document.authors or tracking.manuscript.authors
    document.title = document.title or excerpts.title() or [PurePosixPath(tracking.path).name]
    document.body = excerpts.body()


def with_columns(source: Source, problems: Iterable[Problem]) -> Iterator[Problem]:
    """A problem that knows only its line of this file is given the whole of it."""
    for problem in problems:
        if problem.path == source.shown and problem.line and not problem.column:
            yield source.line(problem.line).problem(problem.code, problem.message, problem.hint, problem.severity)
        else:
            yield problem


def _check_declarations(draft: Draft, front: FrontMatter, yaml: Yaml) -> None:
    evidence = draft.verdicts.evidence
    for name in front.values:
        with draft.at(yaml.range("values", name), "bad-expression"):
            if name in evidence.plans or name in evidence.results:
                raise MistakeError(f"{name} already names a plan or a result", "Give this value another name.")
            draft.roots[name]
    for key in ("open", "closed"):
        for said in getattr(front, key):
            # One file of a folder may be opened. Naming one to close it would publish its name.
            folder = evidence.results.get(said.partition("/")[0])
            name = folder.name if key == "open" and folder and folder.files is not None else said
            if name not in evidence.results or (key == "open" and name in front.closed):
                message = (
                    f"{name} is both open and closed" if name in evidence.results else f"no result is called {name}"
                )
                draft.error(
                    yaml.range(key),
                    "invalid-key",
                    message,
                    suggest(name, evidence.results.keys() - {name}, "Keep one."),
                )
    for key, meaning in front.given.items():
        if not in_digits(key) or not meaning:
            hint = 'Write the number as the paper has it, then what it is: "60 s": window length.'
            draft.error(yaml.range("given", key), "invalid-key", f"{key} does not declare a number", hint)


def _resolve(draft: Draft, document: Document) -> None:
    """Fill in what could be named before it was defined."""
    for reference, place in draft.references:
        target = reference.target if reference.target in draft.targets else f"sec-{reference.target}"
        if target not in draft.targets:
            hint = suggest(reference.target, draft.targets, f"Add {{#{reference.target}}} to what it points at.")
            draft.error(place, "bad-reference", f"nothing in the paper has the id {reference.target}", hint)
        reference.children = reference.children or [draft.targets.get(target, f"@{reference.target}")]
        reference.target = target if target in draft.targets else ""
    labels: dict[str, int] = {}
    for mark, label, place in draft.footnote_marks:
        if label not in draft.footnotes:
            hint = f"Add a line [^{label}]: its text."
            draft.error(place, "bad-reference", f"the footnote [^{label}] is never written", hint)
        mark.number = labels.setdefault(label, len(labels) + 1)
    document.footnotes = [draft.footnotes[label][0] if label in draft.footnotes else [] for label in labels]
    for label in draft.footnotes.keys() - labels.keys():
        hint = f"Put [^{label}] in the text, or delete it."
        draft.error(draft.footnotes[label][1], "bad-reference", f"nothing refers to the footnote [^{label}]", hint)
    for repeat, place in draft.repeats:
        if claim := draft.claims.get(repeat.id):
            repeat.children, repeat.basis = claim.sentence, claim.basis
        else:
            hint = suggest(repeat.id, draft.claims, f"Write [its sentence]{{claim {repeat.id}}} once.")
            draft.error(place, "bad-reference", f"the claim {repeat.id} is never worded", hint)


def _add_evidence(draft: Draft, document: Document) -> None:
    verdicts = draft.verdicts
    draft.problems.extend(verdicts.problems)
    document.plans = [locked.record for locked in verdicts.evidence.plans.values()]
    document.runs, document.verdicts, document.forecasts = verdicts.evidence.runs, verdicts.counted, verdicts.forecasts
    plans: dict[Literal["verdicts", "forecasts"], set[str]] = {
        "verdicts": {verdict.plan for verdict in document.verdicts},
        "forecasts": {forecast.plan for forecast in document.forecasts},
    }
    for kind, names in plans.items():
        # The body may place these tables, but cannot leave a plan's rows out.
        if kind not in draft.placed_tables and any(f"{kind} {name}" not in draft.placed_tables for name in names):
            from findings.document import plan_tables

            document.tables[kind] = plan_tables.build(draft, kind)


def _check_standing(draft: Draft, front: FrontMatter, yaml: Yaml, document: Document) -> None:
    authored = replace(document, tables={}).prose if front.outcome == "held" else []
    outcome, rung = Said(front.outcome, yaml.range("outcome")), Said(front.rung, yaml.range("rung"))
    claimed = Claimed(draft.verdicts, outcome, rung, bool(front.bound), bool(front.rival), sources_in(authored))
    draft.problems.extend(problem for check in OF_PAPERS for _, problem in check.problems(claimed))
