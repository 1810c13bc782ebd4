"""A paper for other places: LaTeX, Word, LaTeX macros of its values, and an RO-Crate."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Literal, get_args

from findings.archive.changes import compare
from findings.archive.gathering import gather
from findings.base.files import replace
from findings.base.problems import MistakeError, refusal
from findings.document.analysis import Analysis
from findings.evidence.printed import print_like
from findings.evidence.values import Lazy, Value, is_number, leaves, spell
from findings.record import nodes
from findings.record.nodes import find
from findings.render.compiler import draw_alone
from findings.render.figures import figure_file, make_figures
from findings.render.sections.apparatus import apparatus
from findings.render.writers import pandoc
from findings.study.closed import is_public
from findings.workflow.authoring.examining import Examined, examine
from findings.workflow.filing import access
from findings.workflow.filing.closed_names import analysis_to_publish
from findings.workflow.publish.crate import crate
from findings.workspace.exports import write_exports
from findings.workspace.folder import Where, Workspace

Format = Literal["latex", "docx", "macros", "crate"]

_DIGIT_WORDS = ["Zero", "One", "Two", "Three", "Four", "Five", "Six", "Seven", "Eight", "Nine"]
_MOST_MACROS = 2_000


def export(number: str, formats: Sequence[Format] = (), *, out: Where = None, workspace: Where = None) -> list[Path]:
    """Write the given formats, or all that apply. The crate is of the filed version; the rest, of the working paper."""
    study = Workspace(workspace).study(number)
    wanted = set(formats or get_args(Format)) - ({"crate"} if not formats and not study.timeline.latest else set())
    files: dict[str, bytes] = {}
    try:
        if wanted - {"crate"}:
            analysis = (examined := examine(study)).passed()
            if analysis.tracking:
                if {"latex", "docx"} & set(formats):
                    raise MistakeError(f"this study's text is {analysis.tracking.path}", "Use that file as it is.")
                wanted -= {"latex", "docx"}
            files |= {f"{study.number}-values.tex": _macros(examined)} if "macros" in wanted else {}
            files |= _documents(examined, analysis, [target for target in get_args(pandoc.Target) if target in wanted])
        files |= {f"{study.number}-crate.zip": crate(study)} if "crate" in wanted else {}
    except MistakeError as mistake:
        raise refusal(study.paper, mistake.message, mistake.hint) from None
    folder = Path(out) if out else study.workspace.root / "exports" / study.number
    write_exports(folder, files)
    return [folder / name for name in files]


def _documents(examined: Examined, analysis: Analysis, targets: list[pandoc.Target]) -> dict[str, bytes]:
    analysis = analysis_to_publish(examined, access.decide(examined.study, examined.evidence, analysis))
    study, document, files = examined.study, analysis.document, dict[str, bytes]()
    filed = study.timeline.document(study.timeline.latest) if study.timeline.latest else None
    version = max(study.timeline.versions) if filed and not compare(filed, document) else None
    dossier = gather(study.timeline, study.number, document, version)
    fonts = study.workspace.theme.fonts
    figures = make_figures(dossier, examined.fetch, fonts).files if targets else {}
    drawn: list[nodes.Chart | nodes.Image] = [*find(document.prose, nodes.Chart), *find(document.prose, nodes.Image)]
    for target in targets:
        names, pictures, kind = {}, {}, "pdf" if target == "latex" else "png"
        for figure in drawn:
            if (name := figure_file(figure)) in figures:
                names[figure.id] = name.replace(".svg", f".{kind}")
                pictures[names[figure.id]] = (
                    draw_alone(figures[name], name, fonts, format=kind, ppi=300)
                    if name.endswith(".svg")
                    else figures[name]
                )
        tree = pandoc.PandocWriter(dossier, names, target).document(apparatus(dossier, study.workspace.settings))
        with tempfile.TemporaryDirectory() as folder:
            for name, data in pictures.items():
                replace(Path(folder, name), data)
            made = pandoc.convert(tree, target, Path(folder))
        files |= {f"{study.number}.tex": made} | pictures if target == "latex" else {f"{study.number}.docx": made}
    return files


def _named_values(examined: Examined) -> Iterator[tuple[list[str], Value | None]]:
    """None in place of a value that the paper does not print, of a result that filing would keep closed."""
    analysis, evidence = examined.readable(), examined.evidence
    results = access.decide(examined.study, evidence, analysis)
    opening = {result.sha256 for result in results} - {result.sha256 for result in results if not result.is_opened}
    said_open = {
        name for name, output in evidence.results.items() if output.sha256 in opening or evidence.is_public(output)
    }
    quoted = {
        f"{number}.{o.name}"
        for number, pin in analysis.document.pins.items()
        for o in pin.outputs
        if is_public(examined.study.ledger, pin.study, o)
    }
    public = said_open | quoted | evidence.plans.keys()
    printed = {(value.path, spell(value.data)) for value in analysis.shown}
    for name in analysis.document.values:
        if isinstance((whole := analysis.roots[name]).data, Lazy):
            continue  # Another name for a folder.
        for value in leaves(whole, _MOST_MACROS) if isinstance(whole.data, dict | list) else [whole]:
            keys, part = list[str](), value
            while part is not whole and part.parent is not None:
                keys, part = [spell(part.key), *keys], part.parent
            is_printed = (value.path, spell(value.data)) in printed and all(
                key.isdigit() or key in analysis.words for key in keys
            )
            yield ([name, *keys], value) if is_printed or value.sources <= public else ([name], None)


def _macros(examined: Examined) -> bytes:
    """Each value as the paper first prints it, or else to three figures."""
    printed = {
        number.value: number.text for number in reversed(list(find(examined.readable().document.prose, nodes.Number)))
    }
    lines = {"": "% Written by `findings export`. Do not edit: export again."}
    for keys, value in _named_values(examined):
        if value is None:
            lines[f"% {keys[0]}"] = (
                f"% Left out of {keys[0]}: what the paper does not print, since its result is closed."
            )
            continue
        words = [word for key in keys for word in re.findall("[A-Za-z]+|[0-9]", key)]
        macro = "val" + "".join(_DIGIT_WORDS[int(w)] if w.isdigit() else w[0].upper() + w[1:] for w in words)
        if macro in lines:
            raise MistakeError(f"two values would both be the macro \\{macro}", "Rename one of them.")
        said = printed.get(spell(value.data), "")
        text = (
            said if re.search(r"\d", said) else print_like(value.data) if is_number(value.data) else spell(value.data)
        )
        lines[macro] = f"\\newcommand{{\\{macro}}}{{{pandoc.latex_text(text)}}}"
    return "\n".join(lines.values()).encode() + b"\n"
