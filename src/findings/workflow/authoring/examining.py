"""One working paper, held to its recorded evidence and to the files in its folder."""

import re
from dataclasses import dataclass, field

from findings.base.files import decode, inside, read_limited, replace, sha256
from findings.base.problems import FindingsError, Problem, Problems
from findings.paper.checker import MAX_PAPER_BYTES, Checked, check_paper
from findings.paper.source import Edit, Source
from findings.record import nodes
from findings.record.document import Document
from findings.record.nodes import find
from findings.study import freshness
from findings.study.evidence import Evidence
from findings.study.verdicts import Verdicts
from findings.workflow.authoring.library import WorkingLibrary
from findings.workspace.folder import Study

# What every built-in font has. Anything else is put to Typst itself.
_UNUSUAL = re.compile(
    "[^\x00-\x7f\xa0-\u017f\u0391-\u03a1\u03a3-\u03a9\u03b1-\u03c9‐-—‘-„†‡•…‰′″€−×≈≠≤≥→←\u2009\u202f⁰ⁱ⁴-⁻]"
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

    def paths(self) -> list[str]:
        """The files and folders that the outcome depends on, from the study's folder."""
        paths = ["paper.md", *self.library.watched, *(output.path for output in self.evidence.results.values())]
        for locked in self.evidence.plans.values():
            paths += [locked.file, *locked.plan.inputs, *locked.plan.code]
        return list(dict.fromkeys(paths))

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
    settings = study.workspace.settings
    around = [document.authors or settings.authors, document.fields, document.plans, settings.title, settings.licence]
    texts = find([document.prose, around], str)
    if unusual := sorted({character for text in texts if not text.isascii() for character in _UNUSUAL.findall(text)}):
        from findings.render.pdf import missing_glyphs

        key = repr((unusual, study.workspace.theme.fingerprint))
        missing = study.workspace.cache.remember(f"glyphs {study.number}", key, lambda: missing_glyphs(unusual, fonts))
        lacking |= dict.fromkeys(missing, "the PDF")
    for character, where in list(lacking.items())[:3]:
        from findings.render.pdf import FONT_HINT

        line = source.line_at(at) if (at := source.text.find(character)) >= 0 else None
        origin = "" if line else ", which comes from a reference, a term, a result or findings.toml"
        problems.error(
            study.paper, f"no font of {where} can show {character} (U+{ord(character):04X}){origin}", FONT_HINT, line
        )


def save_edits(study: Study, source: Source, edits: list[Edit]) -> None:
    """Write the paper back with its own line ends and byte-order mark."""
    file = (study.folder / "paper.md").resolve()
    data, text = file.read_bytes(), source.edited(edits)
    if decode(data, study.paper) != source.written:
        raise FindingsError(Problem(study.paper, None, "the paper was saved while this ran", "Run the command again."))
    text = text.replace("\n", "\r\n") if b"\r\n" in data else text
    replace(file, text.encode("utf-8-sig" if data.startswith(b"\xef\xbb\xbf") else "utf-8"), durable=True)
