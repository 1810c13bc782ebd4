"""Compiling Typst to a tagged PDF/A whose bytes can be had again."""

import json
import re
import tempfile
from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import cache
from pathlib import Path
from typing import Any

from findings.archive.dossier import Dossier
from findings.base.files import sha256, sha256_file
from findings.base.problems import MistakeError
from findings.base.settings import Settings
from findings.base.version import __version__
from findings.render.figures import Fetch, Figures
from findings.render.sections.sources import result_files
from findings.render.svg_safety import require_inert
from findings.render.writers.typst import STYLE_FILE, TypstWriter
from findings.render.writers.typst_maths import string

MAX_ATTACHED_BYTES = 10_000_000
FONT_HINT = "Put a .ttf or .otf font that has it (Noto has most scripts) in a fonts/ folder beside findings.toml."

_STANDARD = "a-3a"
_PUBLISHED_FONTS = "../assets/fonts"
# PDF/A needs a date.
_PROBE = "#set document(date: datetime(year: 2000, month: 1, day: 1))\n"


def typst_sources(
    dossier: Dossier, figures: Figures, settings: Settings, style: bytes, fetch: Fetch
) -> dict[str, bytes]:
    """The Typst file and all that it imports."""
    sources = {STYLE_FILE: style} | {name: data for name, data in figures.files.items() if not name.endswith(".csv")}
    attachments = {}
    for name, file in result_files(dossier.document).items():
        output = dossier.document.results[name][0]
        if 0 < output.size <= MAX_ATTACHED_BYTES and output.sha256 not in dossier.withdrawals:
            sources[file], attachments[file] = fetch(output.sha256), f"The result {name}, SHA-256 {output.sha256}"
    return sources | {f"{dossier.number}.typ": TypstWriter(dossier, figures, settings).source(attachments).encode()}


def typeset(dossier: Dossier, sources: dict[str, bytes], fonts: Sequence[Path]) -> tuple[bytes, bytes]:
    """The PDF and its receipt. Safe to call from several threads."""
    main = f"{dossier.number}.typ"
    timestamp = int(datetime.fromisoformat(dossier.filing.time).timestamp()) if dossier.filing else 0
    pdf = _compile(sources, main, fonts, pdf_standards=[_STANDARD], timestamp=timestamp)
    receipt = {
        "finding": dossier.number,
        "version": dossier.version,
        "pdf": {"file": f"{dossier.number}.pdf", "sha256": sha256(pdf)},
        "source": {"file": main, "sha256": sha256(sources[main])},
        "imports": {name: sha256(data) for name, data in sorted(sources.items()) if name != main},
        "fonts": {font.name: sha256_file(font) for font in fonts},
        "tools": {"findings": __version__, "typst": _typst_version()},
        **_commands(dossier.number, timestamp, has_fonts=bool(fonts)),
    }
    return pdf, json.dumps(receipt, indent=1).encode() + b"\n"


def _commands(number: str, timestamp: int, *, has_fonts: bool) -> dict[str, str]:
    """Builds of one version of Typst compress differently, so the same bytes need the same package."""
    arguments = f"'{number}.typ', '{number}.pdf', ignore_system_fonts=True, pdf_standards=['{_STANDARD}']"
    flags = f"--ignore-system-fonts --pdf-standard {_STANDARD}"
    if has_fonts:
        arguments += f", font_paths=['{_PUBLISHED_FONTS}']"
        flags += f" --font-path {_PUBLISHED_FONTS}"
    return {
        "install": f"pip install typst=={_package_version()}",
        "command": f'python -c "import typst; typst.compile({arguments}, timestamp={timestamp})"',
        "same_pages": f"typst compile {flags} --creation-timestamp {timestamp} {number}.typ",
    }


@cache
def _fonts(files: tuple[Path, ...]) -> Any:
    import typst

    return typst.Fonts(include_system_fonts=False, font_paths=sorted({file.parent for file in files}))


@cache
def _package_version() -> str:
    import typst

    return str(vars(typst)["__version__"])


@cache
def _typst_version() -> str:
    import typst

    return str(json.loads(typst.Compiler(font_paths=_fonts(())).eval("str(sys.version)")))


def _compile(sources: dict[str, bytes], main: str, fonts: Sequence[Path], **options: Any) -> bytes:
    import typst

    # The folder is Typst's whole world, so that nothing in a paper or a template can read another file.
    with tempfile.TemporaryDirectory() as folder:
        for name, data in sources.items():
            Path(folder, name).parent.mkdir(exist_ok=True)
            Path(folder, name).write_bytes(data)
        try:
            compiler = typst.Compiler(Path(folder, main), Path(folder), _fonts(tuple(fonts)))
            compiled = compiler.compile(**options)
        except typst.TypstError as error:
            if re.search("could not be displayed|missing glyph", error.message):
                raise MistakeError(f"the PDF's fonts cannot show all of the text: {error.message}", FONT_HINT) from None
            place = re.search(r"([\w.-]+\.typ:\d+)", error.diagnostic)
            hint = "If you have a templates/style.typ of your own, look there first."
            raise MistakeError(f"Typst failed{f' at {place[1]}' if place else ''}: {error.message}", hint) from None
    assert isinstance(compiled, bytes)
    return compiled


def pdf_to_svg(data: bytes, name: str) -> bytes:
    """A PDF figure's first page, in a form that both a page and a PDF/A file can hold."""
    return draw_alone(data, name, (), format="svg")


def check_image(data: bytes, name: str, fonts: Sequence[Path] = ()) -> None:
    if name.lower().endswith(".svg"):
        require_inert(data, name)
    elif name.lower().endswith(".pdf"):
        data, name = pdf_to_svg(data, name), f"{name}.svg"
    draw_alone(data, name, fonts, pdf_standards=[_STANDARD])


def draw_alone(data: bytes, name: str, fonts: Sequence[Path], **options: Any) -> bytes:
    file = f"figure{Path(name).suffix.lower()}"
    source = f'{_PROBE}#set page(width: auto, height: auto, margin: 0pt)\n#image("{file}", alt: "figure")'
    try:
        return _compile({"main.typ": source.encode(), file: data}, "main.typ", fonts, **options)
    except MistakeError as mistake:
        reason = mistake.message.partition(": ")[2]
        raise MistakeError(f"{name} cannot be drawn: {reason}", "Export it again as PNG, JPEG, SVG or PDF.") from None


def missing_glyphs(characters: Iterable[str], fonts: Sequence[Path]) -> list[str]:
    """The first few characters that no font of the PDF has."""
    group = sorted(characters)
    source = f"{_PROBE}#{string(' '.join(group))}"
    try:
        _compile({"main.typ": source.encode()}, "main.typ", fonts, pdf_standards=[_STANDARD])
    except MistakeError:
        if len(group) == 1:
            return group
        found = missing_glyphs(group[: len(group) // 2], fonts)
        return found if found[2:] else found + missing_glyphs(group[len(group) // 2 :], fonts)
    return []
