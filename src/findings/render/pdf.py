"""A finding as a tagged PDF/A whose bytes can be had again."""

import json
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from findings.archive.dossier import Dossier
from findings.base.files import sha256, sha256_file
from findings.base.settings import Settings
from findings.base.version import __version__
from findings.render.compiler import STANDARD, compile_files, package_version, typst_version, with_known_glyphs
from findings.render.figures import Fetch, Figures
from findings.render.sections.folders import open_files, suffix_of
from findings.render.theme import BUILT_IN, Theme
from findings.render.writers.typst import TypstWriter

MAX_ATTACHED_BYTES = 10_000_000

_STYLE_FILE = "style.typ"
_MOST_ATTACHED_FILES = 100
_PUBLISHED_FONTS = "../assets/fonts"


def typst_sources(
    dossier: Dossier, figures: Figures, settings: Settings, theme: Theme, fetch: Fetch
) -> dict[str, bytes]:
    """The Typst file and all that it imports."""
    # A workspace's own style lacks the functions that were added since it was copied.
    own, built_in = theme.read(_STYLE_FILE), (BUILT_IN / _STYLE_FILE).read_bytes()
    styles = ({} if own == built_in else {"built-in.typ": built_in}) | {_STYLE_FILE: own}
    sources = styles | {name: data for name, data in figures.files.items() if not name.endswith((".csv", ".pdf"))}
    attachments = {}
    for name, file in dossier.result_files.items():
        output = dossier.results[name]
        if 0 < output.size <= MAX_ATTACHED_BYTES and dossier.has_file(output.sha256):
            sources[file], attachments[file] = fetch(output.sha256), f"The result {name}, SHA-256 {output.sha256}"
    # Not by their names, since an entry lists its PDF's imports for good, and a file may have to be withdrawn.
    members = (member for member in open_files(dossier).values() if member.size)
    files = {f"attached/{at}{suffix_of(member)}": member for at, member in enumerate(members, 1)}
    if len(files) <= _MOST_ATTACHED_FILES and sum(member.size for member in files.values()) <= MAX_ATTACHED_BYTES:
        for file, member in files.items():
            sources[file], attachments[file] = fetch(member.sha256), f"The file {member.path}, SHA-256 {member.sha256}"
    source = TypstWriter(dossier, figures, settings).source(list(styles), attachments)
    return sources | {f"{dossier.number}.typ": with_known_glyphs(source, theme.fonts).encode()}


def typeset(dossier: Dossier, sources: dict[str, bytes], fonts: Sequence[Path]) -> tuple[bytes, bytes]:
    """The PDF and its receipt. Safe to call from several threads."""
    main = f"{dossier.number}.typ"
    timestamp = int(datetime.fromisoformat(dossier.filing.time).timestamp()) if dossier.filing else 0
    pdf = compile_files(sources, main, fonts, pdf_standards=[STANDARD], timestamp=timestamp)
    receipt = {
        "finding": dossier.number,
        "version": dossier.version,
        "pdf": {"file": f"{dossier.number}.pdf", "sha256": sha256(pdf)},
        "source": {"file": main, "sha256": sha256(sources[main])},
        "imports": {name: sha256(data) for name, data in sorted(sources.items()) if name != main},
        "fonts": {font.name: sha256_file(font) for font in fonts},
        "tools": {"findings": __version__, "typst": typst_version()},
        **_commands(dossier.number, timestamp, has_fonts=bool(fonts)),
    }
    return pdf, json.dumps(receipt, indent=1).encode() + b"\n"


def _commands(number: str, timestamp: int, *, has_fonts: bool) -> dict[str, str]:
    """Builds of one version of Typst compress differently, so the same bytes need the same package."""
    arguments = f"'{number}.typ', '{number}.pdf', ignore_system_fonts=True, pdf_standards=['{STANDARD}']"
    flags = f"--ignore-system-fonts --pdf-standard {STANDARD}"
    if has_fonts:
        arguments += f", font_paths=['{_PUBLISHED_FONTS}']"
        flags += f" --font-path {_PUBLISHED_FONTS}"
    return {
        "install": f"pip install typst=={package_version()}",
        "command": f'python -c "import typst; typst.compile({arguments}, timestamp={timestamp})"',
        "same_pages": f"typst compile {flags} --creation-timestamp {timestamp} {number}.typ",
    }
