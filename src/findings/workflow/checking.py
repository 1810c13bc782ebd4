"""Checking working papers against the recorded evidence."""

import dataclasses
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from findings.base.files import decode, inside, read_limited, replace, sha256
from findings.base.problems import FindingsError, Problem, Problems
from findings.paper.checker import MAX_PAPER_BYTES, Checked, check_paper
from findings.paper.source import Edit, Source
from findings.record import nodes
from findings.record.catalogue import Catalogue
from findings.record.document import Document
from findings.record.nodes import find
from findings.study import freshness
from findings.study.evidence import Evidence
from findings.study.verdicts import Verdicts
from findings.workflow.library import WorkingLibrary
from findings.workflow.quoting import outdated_quotes
from findings.workflow.workspace import Study, Where, Workspace

# What every built-in font has. Anything else is put to Typst itself.
_UNUSUAL = re.compile(
    "[^\x00-\x7f\xa0-\u017f\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9‐-—‘-„†‡•…‰′″€−×≈≠≤≥→←\u2009\u202f⁰-⁻]"
)


@dataclass
class Examined:
    study: Study
    evidence: Evidence
    library: WorkingLibrary
    problems: Problems = field(default_factory=Problems)
    checked: Checked | None = None
    """None when the paper could not be read at all."""
    rests_on: str | None = None
    """See `Version.evidence`."""

    def fetch(self, digest: str) -> bytes:
        """A figure that is not stored yet, or an object that is."""
        return self.library.figures.get(digest) or self.study.ledger.object(digest)

    def passed(self) -> Checked:
        self.problems.stop_on_errors()
        assert self.checked
        return self.checked


def read_paper(study: Study) -> Source:
    file = inside(study.workspace.root, study.folder, "paper.md")
    return Source(decode(read_limited(file, study.paper, MAX_PAPER_BYTES), study.paper), study.paper)


def examine(study: Study) -> Examined:
    evidence = Evidence(study.timeline, study.shown)
    examined = Examined(study, evidence, WorkingLibrary(study, evidence))
    problems = examined.problems
    for check_files in (freshness.check_plans, freshness.check_results, freshness.check_inputs):
        with problems.catching(study.paper):
            check_files(evidence, study.folder, study.workspace.cache, problems)
    with problems.catching(study.paper):
        source = read_paper(study)
        examined.library.watched["paper.md"] = sha256(source.text.encode())
        examined.checked = check_paper(source, Verdicts(evidence), examined.library, problems)
        _check_glyphs(study, source, examined.checked.document, problems)
    return examined


def _check_glyphs(study: Study, source: Source, document: Document, problems: Problems) -> None:
    from findings.render.charts import missing_characters

    fonts, lacking = study.workspace.theme.fonts, dict[str, str]()
    for chart in find(document.body, nodes.Chart):
        lacking |= dict.fromkeys(missing_characters(chart.plot, fonts), "a chart")
    texts = find([document.prose, document.authors, document.fields, document.plans], str)
    if unusual := sorted({character for text in texts if not text.isascii() for character in _UNUSUAL.findall(text)}):
        from findings.render.pdf import missing_glyphs

        key = repr((unusual, study.workspace.theme.fingerprint))
        missing = study.workspace.cache.remember(f"glyphs {study.number}", key, lambda: missing_glyphs(unusual, fonts))
        lacking |= dict.fromkeys(missing, "the PDF")
    for character, where in list(lacking.items())[:3]:
        from findings.render.pdf import FONT_HINT

        line = source.line_at(at) if (at := source.text.find(character)) >= 0 else None
        origin = "" if line else ", which comes from a reference, a term or a result"
        problems.error(
            study.paper, f"no font of {where} can show {character} (U+{ord(character):04X}){origin}", FONT_HINT, line
        )


@dataclass
class Fixed:
    path: str
    line: int
    before: str
    after: str
    sentence: str


@dataclass
class CheckReport:
    problems: list[Problem]
    fixed: list[Fixed]
    numbers: dict[str, int]
    """For each study, how many numbers were checked."""

    @property
    def ok(self) -> bool:
        return all(problem.severity != "error" for problem in self.problems)


def check(
    numbers: Sequence[str] = (),
    *,
    fix: Literal["placeholders", "all"] | None = None,
    strict: bool = False,
    workspace: Where = None,
) -> CheckReport:
    """Check the named studies, or all. Nothing is changed without `fix`; `strict` makes notes errors."""
    place, problems, report = Workspace(workspace), Problems(), CheckReport([], [], {})
    place.settings  # noqa: B018 - read for its errors
    for number in [numbers] if isinstance(numbers, str) else numbers or place.numbers():
        with problems.catching():
            examined = examine(study := place.study(number))
            if fix and examined.checked and (fixed := _fix(study, examined.checked, everything=fix == "all")):
                report.fixed += fixed
                examined = examine(study)
            problems.extend(examined.problems)
            document = examined.checked.document if examined.checked else Document([])
            report.numbers[study.number] = sum(n.origin != "given" for n in find(document.prose, nodes.Number))
            for pin in document.pins.values():
                if (card := Catalogue(place.ledger).cards[pin.study]).retracted:
                    problems.note(
                        study.paper, f"this paper quotes numbers of {card.number}, which is retracted", "Say so."
                    )
    with problems.catching():
        problems.extend(
            note for about, note in outdated_quotes(Catalogue(place.ledger)) if about & report.numbers.keys()
        )
    report.problems = [dataclasses.replace(problem, severity="error") if strict else problem for problem in problems]
    return report


def _fix(study: Study, checked: Checked, *, everything: bool) -> list[Fixed]:
    fixes = [fix for fix in checked.scope.fixes if (everything or fix.is_placeholder) and fix.edit]
    if fixes:
        save_edits(study, checked.scope.source, [fix.edit for fix in fixes if fix.edit])
    return [Fixed(study.paper, fix.place.line, fix.before, fix.after, fix.sentence) for fix in fixes]


def save_edits(study: Study, source: Source, edits: list[Edit]) -> None:
    """Write the paper back with its own line ends and byte-order mark."""
    file = (study.folder / "paper.md").resolve()
    data, text = file.read_bytes(), source.edited(edits)
    if decode(data, study.paper) != source.written:
        raise FindingsError(Problem(study.paper, None, "the paper was saved while this ran", "Run the command again."))
    text = text.replace("\n", "\r\n") if b"\r\n" in data else text
    replace(file, text.encode("utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8"), durable=True)
