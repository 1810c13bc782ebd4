"""A paper for other places: LaTeX, Word, LaTeX macros of its values, and an RO-Crate."""

import os
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Literal, get_args

from findings.archive.changes import compare
from findings.archive.dossier import Dossier
from findings.archive.gathering import gather
from findings.base.files import decode, read_limited, replace
from findings.base.problems import MistakeError, refusal
from findings.record import nodes
from findings.record.nodes import find
from findings.render.compiler import draw_alone, draw_source
from findings.render.figures import figure_file, make_figures
from findings.render.writers import word
from findings.render.writers.latex.template import ARTICLE, check_template, latex_paper
from findings.render.writers.submission import Submission, submission
from findings.render.writers.word_styles import check_reference
from findings.workflow.authoring.examining import Examined, examine
from findings.workflow.filing import access
from findings.workflow.filing.closed_names import analysis_to_publish, staying_closed
from findings.workflow.publish.crate import crate
from findings.workflow.publish.macros import macros
from findings.workspace.exports import write_exports
from findings.workspace.folder import Where, Workspace

Format = Literal["latex", "docx", "macros", "crate"]
File = str | os.PathLike[str]

_TEMPLATES: dict[str, Format] = {".tex": "latex", ".docx": "docx"}
_BESIDE_A_TEMPLATE = (".cls", ".sty", ".bst", ".clo")


def export(
    number: str,
    formats: Sequence[Format] = (),
    *,
    out: Where = None,
    templates: Sequence[File] = (),
    workspace: Where = None,
) -> list[Path]:
    """Write the given formats, or all that apply. The crate is of the filed version; the rest, of the working paper.

    `templates` may hold a .tex file for LaTeX and a .docx file for Word. With no formats, only theirs are written.
    """
    study, given = Workspace(workspace).study(number), _by_format(templates, formats)
    formats = formats or list(given)
    wanted = set(formats or get_args(Format)) - ({"crate"} if not formats and not study.timeline.latest else set())
    files: dict[str, bytes] = {}
    try:
        if wanted - {"crate"}:
            paper = Exportable(examine(study))
            if tracking := paper.analysis.tracking:
                if {"latex", "docx"} & set(formats):
                    raise MistakeError(f"this study's text is {tracking.path}", "Use that file as it is.")
                wanted -= {"latex", "docx"}
            files |= {f"{study.number}-values.tex": macros(paper.analysis, paper.public)} if "macros" in wanted else {}
            files |= _latex(paper, given.get("latex")) if "latex" in wanted else {}
            files |= _word(paper, given.get("docx")) if "docx" in wanted else {}
        files |= {f"{study.number}-crate.zip": crate(study)} if "crate" in wanted else {}
    except MistakeError as mistake:
        raise refusal(study.paper, mistake.message, mistake.hint) from None
    folder = Path(out) if out else study.workspace.root / "exports" / study.number
    write_exports(folder, files)
    return [folder / name for name in files]


def _by_format(templates: Sequence[File], formats: Sequence[Format]) -> dict[Format, Path]:
    given: dict[Format, Path] = {}
    for path in map(Path, [templates] if isinstance(templates, str | os.PathLike) else templates):
        if not (kind := _TEMPLATES.get(path.suffix.lower())) or kind in given:
            raise refusal(str(path), "this cannot be a template", "Give one .tex file, one .docx file, or one of each.")
        if formats and kind not in formats:
            raise refusal(str(path), "this template would not be used", f"Add --to {kind}.")
        given[kind] = path
    return given


class Exportable:
    """A working paper that passes the check, with no more of a closed result than filing would publish."""

    def __init__(self, examined: Examined) -> None:
        self.examined, self.study = examined, examined.study
        results = access.decide(self.study, examined.evidence, examined.passed())
        self.analysis = analysis_to_publish(examined, results)
        opened = self.analysis.document.named_results.keys() - staying_closed(examined, results)
        self.public = opened | examined.evidence.plans.keys()

    @cached_property
    def _dossier(self) -> Dossier:
        timeline, document = self.study.timeline, self.analysis.document
        filed = timeline.document(timeline.latest) if timeline.latest else None
        version = max(timeline.versions) if filed and not compare(filed, document) else None
        return gather(timeline, self.study.number, document, version)

    @cached_property
    def submission(self) -> Submission:
        return submission(self._dossier, self.study.workspace.settings)

    @cached_property
    def _figures(self) -> dict[str, bytes]:
        return make_figures(self._dossier, self.examined.fetch, self.study.workspace.theme.fonts).files

    def pictures(self, kind: Literal["pdf", "png"]) -> tuple[dict[str, str], dict[str, bytes]]:
        """Each figure's file by its id, and those files. A drawing becomes a file of this kind."""
        names, files, prose, fonts = {}, {}, self.analysis.document.prose, self.study.workspace.theme.fonts
        figures: list[nodes.Chart | nodes.Image] = [*find(prose, nodes.Chart), *find(prose, nodes.Image)]
        for figure in figures:
            if data := self._figures.get(name := figure_file(figure)):
                names[figure.id] = name.replace(".svg", f".{kind}")
                is_drawing = name.endswith(".svg")
                files[names[figure.id]] = draw_alone(data, name, fonts, format=kind, ppi=300) if is_drawing else data
        return names, files


def _latex(paper: Exportable, template: Path | None) -> dict[str, bytes]:
    frame, number, fonts = ARTICLE, paper.study.number, paper.study.workspace.theme.fonts
    beside = {}
    if template:
        check_template(frame := decode(read_limited(template, str(template)), str(template)), str(template))
        siblings = (file for file in sorted(template.parent.iterdir()) if file.suffix in _BESIDE_A_TEMPLATE)
        beside = {file.name: read_limited(file, str(file)) for file in siblings}
    names, pictures = paper.pictures("pdf")
    made = latex_paper(paper.submission, names, number, frame)
    files = {f"{number}.tex": made.tex.encode()} | ({f"{number}.bib": made.bib.encode()} if made.bib else {})
    return files | beside | pictures | {name: draw_source(source, fonts) for name, source in made.drawn.items()}


def _word(paper: Exportable, template: Path | None) -> dict[str, bytes]:
    reference = read_limited(template, str(template)) if template else None
    if reference is not None:
        check_reference(reference, str(template))
    return {f"{paper.study.number}.docx": as_word(paper.submission, *paper.pictures("png"), reference)}


def as_word(paper: Submission, names: dict[str, str], files: dict[str, bytes], reference: bytes | None = None) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for name, data in files.items():
            replace(Path(folder, name), data)
        return word.convert(word.WordWriter(paper, names).document(), Path(folder), reference)
